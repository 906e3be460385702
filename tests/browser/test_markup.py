"""In a real browser, nothing that a world or a chat says is taken for markup, in any view."""

import pytest

from tests.faults.traps import EVERY_COMMAND, TRAP, trapped_world
from tests.worlds import write_files

expect = pytest.importorskip("playwright.sync_api").expect

STATIC = f"""
import moollm_nb
for line in {[line for line in EVERY_COMMAND if not line.endswith("nothing")]!r}:
    display(moollm_nb.current().do(line))
"""
VIEWS = [
    *("%pie", "%pie imp", "%inventory", "%zoom_out", "%chat"),
    *("%room floor", "%room goals", "%room timeline", "%room console"),
]
# It stays, so it also catches what is drawn for only a moment, such as a tooltip.
LOOK_OUT = """() => {
    window.caught = [];
    const traps = "trap, [onerror], [onload], mjx-container, a[href^=javascript]";
    new MutationObserver(() => caught.push(
        ...[...document.querySelectorAll(traps)].map(each => each.parentNode.outerHTML.slice(0, 99))
    )).observe(document.body, {childList: true, subtree: true});
}"""


def test_every_view_and_output_shows_a_trap_as_text(notebook):
    write_files(notebook.folder / "traps", trapped_world())
    page, fetched = notebook.page, []
    page.on("request", lambda request: fetched.append(request.url))
    cells = ["%load_ext moollm_nb\n%world open traps", STATIC, *VIEWS, "%room get nothing"]
    notebook.create(cells)
    page.evaluate(LOOK_OUT)
    notebook.run_all(may_fail=True)
    assert ["<trap" in each for each in notebook.errors()] == [True]
    views = {
        line: notebook.output(cells.index(line)).locator(".moollm-view").first for line in VIEWS
    }
    for line, view in views.items():
        expect(view).to_be_visible()
        if line != "%room timeline":
            expect(view).to_contain_text("<trap")
    expect(views["%room timeline"].get_by_role("img").first).to_be_visible()
    expect(views["%room floor"].locator("image")).to_have_count(1)  # The scripted floor.svg.

    for line in ("%pie", "%zoom_out", "%room floor"):
        parts = views[line].locator(".moollm-slice, .moollm-room, .moollm-spot")
        assert parts.count() > 2
        for part in parts.all():
            for event in ("pointerover", "pointerenter", "mouseover", "focus"):
                part.dispatch_event(event)
    views["%inventory"].get_by_role("button", name="Examine").first.click()
    expect(views["%inventory"].locator(".moollm-answer")).to_contain_text("<trap")
    views["%chat"].get_by_placeholder("Say something").fill(f"typed {TRAP}")
    page.keyboard.press("Enter")
    expect(views["%chat"]).to_contain_text("typed \"]'><trap>")
    views["%chat"].get_by_placeholder("Search").fill("<trap")
    prompt = views["%room console"].locator(".moollm-prompt textarea")
    for line in ("get nothing", "examine imp", "north"):
        prompt.fill(line)
        prompt.press("Enter")
    expect(views["%zoom_out"].locator(".moollm-here")).not_to_have_attribute("data-room", "start")
    notebook.screenshot("markup", cell=cells.index("%room console"))

    assert page.evaluate("[window.sprung, caught]") == [None, []]
    assert not [url for url in fetched if "far-away" in url and url.startswith("http")]
    page.evaluate("document.body.append(document.createElement('trap'))")
    page.wait_for_function("caught.length > 0")  # The look-out was awake.
