"""The console's keys, commands and layouts, in a cell and docked, on a laptop's screen."""

from playwright.sync_api import expect

from tests.browser.driver import PANEL
from tests.widgets.test_console import HANDOUT

START = "%load_ext moollm_nb\n%world play tour"
CUT_OFF = """desk => [...desk.querySelectorAll(":is(.moollm-toolbar, .moollm-tools) button")]
    .filter(each => each.checkVisibility({visibilityProperty: true}))
    .filter(each => each.getBoundingClientRect().right
        > each.closest(".moollm-view").getBoundingClientRect().right)
    .map(each => each.outerHTML)"""


def sources(notebook):
    return [each["source"] for each in notebook.page.evaluate(f"{PANEL}.model.toJSON().cells")]


def enter(desk, *lines):
    for line in lines:
        desk.get_by_label("Command", exact=True).fill(line)
        desk.page.keyboard.press("Enter")


def test_the_console_in_a_cell_and_then_docked(notebook):
    page, cells = notebook.page, [START, "%room console", "%room console --side"]
    page.set_viewport_size({"width": 1366, "height": 768})
    notebook.create(cells)
    page.evaluate("jupyterapp.shell.expandLeft()")
    notebook.run(0)
    desk = notebook.run(1).locator(".moollm-desk")
    box, log = desk.get_by_label("Command", exact=True), desk.get_by_role("log", name="Transcript")

    log.click()
    page.keyboard.type("x lamp\n")
    expect(log).to_contain_text("Storm Lamp")
    assert sources(notebook) == cells
    page.keyboard.press("Control+s")
    page.wait_for_function(f"!{PANEL}.context.model.dirty")
    assert "moollm-still" in notebook.path.read_text()

    enter(desk, "n. e. ride turtle", "repeat 4 [fd 10")
    expect(desk.locator(".moollm-unfinished")).to_contain_text("repeat 4 [fd 10")
    box.press("Escape")
    expect(desk.locator(".moollm-unfinished")).to_be_hidden()
    page.keyboard.insert_text(HANDOUT)
    box.press("Enter")
    expect(log).to_contain_text("drew 4 lines")

    enter(desk, "select pen", "history")
    assert (
        log.get_by_role("cell", name="visitor").last.evaluate(
            "cell => { const all = new Range(); all.selectNodeContents(cell);"
            "return all.getClientRects().length }"
        )
        == 1
    )
    assert desk.evaluate(CUT_OFF) == []

    enter(desk, "timeline")
    expect(desk.get_by_role("slider", name="Step")).to_be_visible()
    desk.get_by_label("Close Timeline").click()
    expect(desk.locator(".moollm-floor")).to_be_visible()
    enter(desk, "transcript")
    expect(log).to_contain_text("This is now a cell")
    assert sources(notebook)[2].startswith("%%room --from start\n")

    docked = page.locator(".jupyterlab-sidecar .moollm-desk")
    expect(notebook.run(3)).to_contain_text("docked on the right")
    enter(docked, "west")
    expect(docked.get_by_label("Description")).to_contain_text("The Round Hall")
    expect(docked.get_by_label("Command", exact=True)).to_be_in_viewport(ratio=1)
    assert docked.bounding_box()["width"] > 300
    expect(docked.locator(".moollm-map")).to_be_hidden()
    assert docked.evaluate(CUT_OFF) == []
    docked.get_by_role("tab", name="Map").click()
    expect(docked.locator(".moollm-map")).to_be_visible()
    assert docked.evaluate(CUT_OFF) == []

    for is_after_a_restart in (False, True):
        enter(docked, "score")
        expect(docked.locator(".moollm-entry").last).to_contain_text("score")
        if is_after_a_restart:
            page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
            notebook.run(0)
        expect(notebook.run(3)).to_contain_text("docked on the right")
        expect(docked.locator(".moollm-entry")).to_have_count(0)
        expect(docked).to_be_visible()
        expect(page.locator(".jp-SideBar").get_by_text("Console")).to_have_count(1)
