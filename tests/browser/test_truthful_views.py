"""Views that are busy, out of date or cut off from their kernel say so."""

import pytest

from tests.browser.driver import PANEL
from tests.worlds import HOUSE, write_files

expect = pytest.importorskip("playwright.sync_api").expect

OPENING = """%load_ext moollm_nb
%world open house
import os, time, moollm_nb
me = moollm_nb.current()
def wait_for(file):
    open("waiting", "w").close()
    while not os.path.exists(file):
        time.sleep(0.02)
me.command("hang")(lambda turn: wait_for("never"))
me.command("crash")(lambda turn: wait_for("boom") or os._exit(1))
me.agent("Cy")(lambda cue: wait_for("never"))"""
CELLS = [OPENING, "%pie", "%room console", "wait_for('go')", "%room hang", "me.here.path"]
KERNEL = f"{PANEL}.sessionContext.session.kernel"


def test_a_view_never_lies(notebook):
    page, house = notebook.page, write_files(notebook.folder / "house", HOUSE)
    page.set_viewport_size({"width": 1366, "height": 768})
    notebook.create(CELLS).page.evaluate("jupyterapp.shell.expandLeft()")
    pie, desk = [notebook.run(cell) for cell in range(3)][1:]
    line, busy = desk.get_by_label("Command", exact=True), desk.locator(".moollm-busy > div")
    message = desk.get_by_label("Message", exact=True)

    def enter(box, text):
        box.fill(text)
        box.press("Enter")

    # A double click acts once, even if the pie has been redrawn between its clicks.
    pie.get_by_role("menuitem", name="north").hover()
    for clicks in (1, 2):
        page.mouse.down(click_count=clicks)
        page.mouse.up(click_count=clicks)
        expect(pie.locator(".moollm-hub")).to_contain_text("Study")
    expect(pie.locator(".moollm-answer")).to_contain_text("Study")
    expect(notebook.run(5)).to_contain_text("'study'")
    enter(line, "south")
    expect(pie.locator(".moollm-answer")).to_be_empty()

    # A running command is stopped, and so is an agent that the chat waits for on a thread.
    enter(line, "hang")
    expect(busy).to_contain_text("hangRunning…")
    notebook.screenshot("truth-running")
    busy.get_by_role("button", name="Stop").click()
    expect(desk).to_contain_text("Interrupted.")
    enter(message, "Cy, hello")
    expect(busy).to_contain_text("Running…")
    busy.get_by_role("button", name="Stop").click()
    expect(desk.locator(".moollm-chat .moollm-error")).to_contain_text("Interrupted.")

    # Behind a busy cell, one command is withdrawn, one runs, and one is out of date by its turn.
    notebook.start(3)
    enter(line, "down")
    expect(busy).to_contain_text("downWaiting for the kernel…")
    busy.get_by_role("button", name="Stop").click()
    expect(line).to_have_value("down")
    for _ in range(2):
        pie.get_by_role("menuitem", name="north").click()
    expect(pie.locator(".moollm-busy > div")).to_have_count(2)
    expect(pie.get_by_role("button", name="Stop").last).to_be_in_viewport()
    notebook.screenshot("truth-waiting")
    (notebook.folder / "go").touch()
    notebook.wait()
    expect(pie.get_by_role("alert")).to_contain_text("Not run: ")
    expect(notebook.run(5)).to_contain_text("'study'")

    (house / "study/ROOM.yml").write_text("room:\n  exits:\n    south\n      to: ../hall/\n")
    expect(pie.locator(".moollm-broken")).to_contain_text("study/ROOM.yml, line ")
    expect(pie.get_by_role("alert")).to_have_count(1)
    expect(pie.get_by_role("alert")).to_be_empty()
    notebook.screenshot("truth-broken", cell=1)

    # An interrupted magic is one line.
    (notebook.folder / "waiting").unlink()
    notebook.start(4)
    while not (notebook.folder / "waiting").exists():
        page.wait_for_timeout(20)
    page.evaluate(f"{KERNEL}.interrupt()")
    notebook.wait()
    assert notebook.errors(4) == [
        "Interrupted. What had finished is kept, and the rest was not done."
    ]

    # A lost connection passes. A crash does not, and what was typed reaches the next console.
    page.evaluate(f"{KERNEL}._updateConnectionStatus('connecting')")
    expect(pie).to_contain_text("The connection to the kernel is lost")
    page.evaluate(f"{KERNEL}.reconnect()")
    expect(pie.locator(".moollm-ended")).to_be_empty()
    enter(line, "crash")
    expect(busy).to_contain_text("Running…")
    enter(message, "anybody there?")
    (notebook.folder / "boom").touch()
    page.locator(".jp-Dialog").get_by_role("button", name="Ok").click()
    expect(pie).to_contain_text("The kernel has stopped")
    expect(desk).to_contain_text("may not have run: crash")
    enter(line, "get lamp")
    expect(line).to_have_value("get lamp")
    expect(message).to_have_value("anybody there?")
    notebook.screenshot("truth-dead")
    notebook.run(0)
    notebook.run(2)
    expect(desk.locator(".moollm-cut-off")).to_have_count(0)
    expect(line).to_have_value("get lamp")
    expect(message).to_have_value("anybody there?")
    notebook.shut_down_kernel()
    expect(desk).to_contain_text("The kernel has stopped")
