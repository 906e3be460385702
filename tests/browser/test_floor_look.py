"""The floor's labels, zoom and drops, and the timeline's pictures, on a laptop's screen."""

import pytest

from tests.browser.test_floor import Floor, journal
from tests.worlds import HOUSE, write_files

expect = pytest.importorskip("playwright.sync_api").expect

NAMES = [
    *("Pneumatic Tube Receiver (Pub)", "The Gong of Gezelligheid", "WWW MMM WWW MMM", "Lamp"),
    *("Donaudampfschifffahrt", "Hendrik van der Berg", "一个非常漂亮的中国花瓶", "Old Oak Chest"),
]
DOORS = ("northeast", "northwest", "southeast", "up", "the-long-dark-corridor", *"abcdef")
EXITS = ", ".join(f"{name}: ../study/" for name in DOORS)
CROWD = {f"hall/t{n}.yml": f"name: {name}" for n, name in enumerate(NAMES * 2)} | {
    "hall/stool.yml": "object: {name: Stool, position: {x: 60, y: 40}}",
    "hall/ROOM.yml": f"room: {{name: Hall, exits: {{{EXITS}}}}}",
}
# Each pair of a label and another thing's label or token whose boxes meet on the screen.
TOUCHING = """pane => {
    const parts = [...pane.querySelectorAll(".moollm-name, .moollm-sign, .moollm-token")];
    const meet = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return parts.filter(one => one.matches("text")).flatMap(one => parts
        .filter(other => other.parentNode !== one.parentNode)
        .filter(other => meet(one.getBoundingClientRect(), other.getBoundingClientRect()))
        .map(other => [one.textContent, other.parentNode.textContent]));
}"""


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_crowded_floor_is_legible_and_zooms_and_so_does_its_past(notebook):
    page = notebook.page
    page.set_viewport_size({"width": 1366, "height": 768})
    write_files(notebook.folder / "house", HOUSE | CROWD)
    cells = ["%load_ext moollm_nb\n%world open house", "%room floor", "%room timeline"]
    notebook.create(cells).run_all().command("filebrowser:toggle-main")
    floor = Floor(notebook, 1)
    token, boards = (
        floor.spot("stool").locator(".moollm-token"),
        floor.view.locator(".moollm-boards"),
    )
    expect(floor.spot("t3").locator(".moollm-emblem")).to_have_text("🏮")
    floor.view.scroll_into_view_if_needed()
    assert floor.pane.locator(".moollm-name").count() > 25
    assert floor.pane.evaluate(TOUCHING) == []

    whole = boards.bounding_box()
    floor.drag((60, 40), (230, 0))
    expect(floor.view).to_contain_text("Stool is at 175,0 now.")
    expect(floor.spot("stool")).to_have_attribute("transform", "translate(175 0)")
    expect(floor.view.locator(".moollm-sketch-selector")).to_have_count(0)
    assert centre(token) == pytest.approx(floor.pixel(175, 0), abs=1)
    assert boards.bounding_box()["width"] == whole["width"]
    assert floor.pane.evaluate(TOUCHING) == []

    def closeness():
        return boards.bounding_box()["width"] / whole["width"]

    top = floor.pane.bounding_box()["y"]
    page.mouse.move(*floor.pixel(0, 0))
    page.mouse.wheel(0, 40)
    page.wait_for_function(
        "([pane, top]) => pane.getBoundingClientRect().y < top",
        arg=[floor.pane.element_handle(), top],
    )
    assert closeness() == pytest.approx(1)
    under = floor.pixel(175, 0)
    page.mouse.move(*under)
    page.keyboard.down("Control")
    page.mouse.wheel(0, -100)
    page.keyboard.up("Control")
    expect(floor.view.locator(".moollm-plan > svg")).to_have_css("--closeness", "1.20")
    assert floor.pixel(175, 0)[1] == pytest.approx(under[1], abs=2)
    floor.pane.press("0")
    floor.view.get_by_label("Larger floor").click()
    floor.pane.press("+")
    assert closeness() == pytest.approx(1.96, abs=0.01)

    x, y = floor.pixel(0, 0)
    floor.pane.press("Shift+ArrowRight")
    page.keyboard.press("Shift+ArrowDown")
    assert floor.pixel(0, 0) == pytest.approx((x - 60, y - 60), abs=1)
    expect(floor.pane).to_be_focused()
    page.mouse.move(*floor.pixel(38, 4))  # The bare floor.
    page.mouse.down()
    x, y = floor.pixel(38, 4)
    page.mouse.move(x - 110, y + 30, steps=3)
    page.mouse.up()
    assert floor.pixel(38, 4) == pytest.approx((x - 110, y + 30), abs=1)
    floor.drag((175, 0), (120, -5))
    expect(floor.spot("stool")).to_have_attribute("transform", "translate(120 5)")
    floor.select("pen")
    floor.drag((114, -40), (114, -100), button="middle")
    floor.drag((114, 30), (114, 60))
    expect(floor.lines).to_have_attribute("points", "114,-30 114,-60")
    expect(floor.view.locator(".moollm-plan > svg")).to_have_css("--closeness", "1.96")
    assert journal(notebook) == [
        *("drag from stool to 175,0", "drag from stool to 120,-5", "drag from 114,30 to 114,60")
    ]
    notebook.screenshot("floor-zoomed")
    floor.select("eraser")
    floor.view.get_by_role("button", name="Undo").click()
    expect(floor.lines).to_have_count(0)
    floor.expect_tool("eraser")

    timeline = notebook.output(2).locator(".moollm-timeline")
    here = timeline.locator(".moollm-here")
    expect(timeline).to_contain_text("Step 4")
    timeline.get_by_role("slider").press("ArrowLeft")
    expect(timeline.locator(".moollm-ink *")).to_have_count(1)
    assert here.locator("text").first.bounding_box()["height"] >= 9
    width = here.bounding_box()["width"]
    timeline.get_by_label("Larger map").click()
    timeline.get_by_role("slider").press("Home")
    expect(timeline).to_contain_text("Step 0")
    assert here.bounding_box()["width"] == pytest.approx(1.4 * width, rel=0.02)
    fill = "boards => getComputedStyle(boards).fill"
    light = boards.evaluate(fill)
    notebook.theme("dark")
    assert timeline.locator(".moollm-boards").evaluate(fill) == boards.evaluate(fill) != light
    notebook.screenshot("timeline-dark", 2)
