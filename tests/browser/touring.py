"""A round of the tour in the console, to be played in each front end."""

from playwright.sync_api import expect

TOUR = """%load_ext moollm_nb
%world play tour
import os, time, moollm_nb
me = moollm_nb.current()
def hang(_):
    while True:
        time.sleep(0.02)
me.command("hang")(hang)
me.command("crash")(lambda turn: os._exit(1))
me.agent("Cy")(hang);"""


def enter(desk, line, box="Command"):
    desk.get_by_label(box, exact=True).fill(line)
    desk.get_by_label(box, exact=True).press("Enter")


def play_the_tour(desk):
    """Use each pane, and end on the jetty with the lamp."""
    box, log = desk.get_by_label("Command", exact=True), desk.get_by_role("log", name="Transcript")
    box.press_sequentially("get la")
    box.press("Tab")
    expect(box).to_have_value("get lamp ")
    box.press("Enter")
    expect(desk.locator(".moollm-inventory")).to_contain_text("Storm Lamp")

    desk.locator(".moollm-floor").get_by_text("Fog Bell").click()
    desk.page.get_by_role("menuitem", name="RING").click()
    expect(log).to_contain_text("ring bell", ignore_case=True)

    desk.locator('.moollm-room[data-room="hall"]').click()
    expect(desk.get_by_label("Description")).to_contain_text("The Round Hall")
    expect(desk.locator(".moollm-chat")).to_contain_text("The Round Hall")
    enter(desk, "hello keeper", box="Message")
    expect(desk.locator(".moollm-chat")).to_contain_text("Mind the stairs")

    desk.get_by_role("button", name="Undo").click()
    expect(desk.locator(".moollm-here")).to_have_attribute("data-room", "jetty")


def stop_a_command(desk):
    enter(desk, "hang")
    expect(desk.locator(".moollm-console .moollm-busy")).to_contain_text("Running…")
    desk.get_by_role("button", name="Stop").click()
    expect(desk.get_by_role("log", name="Transcript")).to_contain_text("Interrupted.")
