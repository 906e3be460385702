"""The floor's tools by mouse and by keyboard, and the console on a laptop's screen."""

import json

import pytest

from tests.worlds import HOUSE, write_files

expect = pytest.importorskip("playwright.sync_api").expect

STUDIO = {
    "hall/workbench.yml": "object: {name: Workbench, position: {x: -100, y: 60}}\n",
    "hall/stool.yml": "object: {name: Stool, position: {x: 100, y: 60}}\n",
    "hall/goblin.yml": "card: {name: Git Goblin}\n",
}
FLOWER = "repeat 12 [repeat 2 [repeat 9 [fd 13 rt 8] rt 108] rt 30]"


class Floor:
    """A live floor, handled in the floor's own coordinates."""

    def __init__(self, notebook, cell):
        self.view = notebook.output(cell).locator(".moollm-floor")
        self.pane, self.mouse = self.view.get_by_role("application"), notebook.page.mouse
        self.lines, self.menu = self.view.locator(".moollm-ink *"), self.view.get_by_role("menu")

    def spot(self, address):
        return self.view.locator(f'[data-address="{address}"]')

    def pixel(self, x, y):
        place = "(svg, [x, y]) => new DOMPoint(x, -y).matrixTransform(svg.getScreenCTM()).toJSON()"
        point = self.pane.locator("svg").evaluate(place, [x, y])
        return point["x"], point["y"]

    def drag(self, start, *stops, button="left"):
        self.mouse.move(*self.pixel(*start))
        self.mouse.down(button=button)
        for stop in stops:
            self.mouse.move(*self.pixel(*stop), steps=5)
        self.mouse.up(button=button)

    def expect_tool(self, tool):
        expect(self.view.get_by_label(tool, exact=True)).to_have_attribute("aria-pressed", "true")

    def select(self, tool):
        self.view.get_by_label(tool, exact=True).click()
        self.expect_tool(tool)


@pytest.fixture
def floor(notebook):
    write_files(notebook.folder / "house", HOUSE | STUDIO)
    notebook.create(["%load_ext moollm_nb\n%world open house", "%room floor"]).run_all()
    floor = Floor(notebook, 1)
    floor.view.scroll_into_view_if_needed()
    return floor


def journal(notebook):
    lines = (notebook.folder / "house/.moollm/journal.jsonl").read_text().splitlines()
    return [json.loads(line)["command"].split(". ")[-1] for line in lines]


def test_each_tool_by_mouse(notebook, floor):
    floor.select("pen")
    floor.drag((-95, 65), (3, 195))
    expect(floor.lines).to_have_attribute("points", "-100,-60 0,-200")
    floor.drag((-60, 0), (-60, -60), (0, -60))
    expect(floor.lines).to_have_count(2)
    floor.select("linker")
    floor.drag((-90, 50), (90, 70))
    expect(floor.view.locator(".moollm-tie")).to_have_count(1)
    floor.select("stamper")
    floor.drag((40, -20))
    expect(floor.spot("goblin-001")).to_be_visible()
    floor.select("selector")
    floor.drag((100, 60), (40, 100))
    expect(floor.spot("stool")).to_have_attribute("transform", "translate(40 -100)")
    floor.drag((-90, 70))
    expect(floor.menu).to_have_attribute("aria-label", "Workbench")
    notebook.screenshot("floor")
    floor.drag((-100, 60))  # The dead centre.
    expect(floor.menu).to_be_hidden()
    floor.select("eraser")
    floor.drag((-80, 130), (-20, 130))
    expect(floor.lines).to_have_count(1)
    floor.drag((-100, 60), (0, 60), button="right")  # A flick to the east, where GET is.
    expect(floor.spot("workbench")).to_have_count(0)
    assert journal(notebook) == [
        "drag from workbench to door-north",
        "drag from -60,0 to -60,-60 then 0,-60",
        "drag from workbench to stool",
        "click at 40,-20",
        "drag from stool to 40,100",
        "drag from -80,130 to -20,130",
        "get workbench",
    ]


def test_the_keyboard_draws_moves_and_chooses(notebook, floor):
    def press(keys):
        for key in keys.split():
            notebook.page.keyboard.press(key)

    floor.pane.press("2")
    floor.expect_tool("pen")
    press("Space ArrowUp ArrowUp ArrowRight Space")
    expect(floor.lines).to_have_attribute("points", "0,0 0,-40 20,-40")
    press("1")
    floor.expect_tool("selector")
    press("n n n n")
    expect(floor.view.locator(".moollm-status")).to_have_text("Stool")
    press("Space ArrowLeft ArrowLeft Enter")
    expect(floor.spot("stool")).to_have_attribute("transform", "translate(60 -60)")
    press("Enter")
    expect(floor.menu).to_be_focused()
    press("Escape")
    expect(floor.pane).to_be_focused()
    press("m")
    expect(floor.menu).to_be_focused()
    press("Enter")
    expect(floor.spot("stool")).to_have_count(0)
    assert journal(notebook)[-1] == "get stool"


def test_the_console_fits_a_laptop_and_survives_a_reload(notebook):
    notebook.page.set_viewport_size({"width": 1366, "height": 768})
    notebook.create(["%load_ext moollm_nb\n%world play tour", "%room console"]).run_all()
    desk, floor = notebook.output(1).locator(".moollm-desk"), Floor(notebook, 1)
    box, log = desk.get_by_label("Command"), desk.get_by_role("log", name="Transcript")

    def enter(*lines):
        for line in lines:
            box.fill(line)
            box.press("Enter")

    enter("nort")
    box.fill("get la")
    box.press("Tab")
    expect(box).to_have_value("get lamp ")
    box.press("Enter")
    expect(desk.locator(".moollm-inventory")).to_contain_text("Storm Lamp")
    enter("north", "east", "say Watch the turtle!")
    expect(log).to_contain_text("Did you mean north?")
    expect(desk.get_by_label("Stack")).to_have_text("The JettyThe Round HallThe Workshop")
    expect(desk.get_by_label("Description")).to_contain_text("Benches")
    expect(desk.locator(".moollm-here")).to_have_attribute("data-room", "workshop")
    expect(desk.get_by_label("Messages")).to_contain_text("Watch the turtle!")

    enter("ride turtle", FLOWER)
    expect(floor.view.locator(".moollm-tracing")).to_be_attached()
    expect(floor.view.locator(".moollm-tracing")).to_have_count(0)
    enter("pencolor orange repeat 12 [repeat 18 [fd 7 rt 20] rt 30]")
    expect(floor.lines).to_have_count(2)
    expect(floor.view.locator(".moollm-tracing")).to_have_count(0)
    drawn = floor.lines.first.get_attribute("points")
    assert len(drawn.split()) == 12 * 18 + 1

    notebook.cell(1).evaluate("cell => cell.scrollIntoView()")
    expect(desk).to_be_in_viewport(ratio=1)
    notebook.screenshot("console")
    notebook.theme("dark")
    notebook.screenshot("console-dark")
    still = "".join(notebook.save()["cells"][1]["outputs"][0]["data"]["text/html"])
    assert "The Jetty" in still and "data:image/svg+xml" in still

    notebook.page.set_viewport_size({"width": 900, "height": 768})
    assert desk.bounding_box()["height"] < 768
    assert desk.locator(".moollm-map").bounding_box()["y"] > box.bounding_box()["y"]

    notebook.reload()
    expect(floor.lines.first).to_have_attribute("points", drawn)
    box.press("ArrowUp")
    box.press("ArrowUp")
    expect(box).to_have_value(FLOWER)
