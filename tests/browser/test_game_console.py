"""The console in game mode, in a real JupyterLab."""

from playwright.sync_api import expect

from tests.test_mystery import PLATE, PROOF, TESTIMONY


def test_a_game_is_played_in_the_console(notebook):
    notebook.page.set_viewport_size({"width": 1366, "height": 900})
    notebook.create(["%load_ext moollm_nb\n%world play tour --game", "%room console"]).run_all()
    desk = notebook.output(1).locator(".moollm-desk")
    box, log = desk.get_by_label("Command"), desk.get_by_role("log", name="Transcript")
    expect(desk.locator(".moollm-room")).to_have_count(1)
    expect(desk.get_by_role("button", name="selector")).to_have_count(1)
    expect(desk.get_by_role("button", name="eraser")).to_have_count(0)
    for line in ("get lamp", "north", "set me.score 100", "x lamp"):
        box.fill(line)
        box.press("Enter")
    expect(log).to_contain_text("SET is an author's command")
    expect(desk.locator(".moollm-room")).to_have_count(2)
    desk.locator('.moollm-room[data-room="jetty"]').click()
    expect(desk.locator(".moollm-here")).to_have_attribute("data-room", "jetty")
    box.fill("score")
    box.press("Enter")
    expect(log).to_contain_text("in 3 moves")
    expect(log).not_to_contain_text("Fields")
    notebook.screenshot("game-console", 1)


def test_the_mystery_is_won_in_the_console(notebook):
    notebook.page.set_viewport_size({"width": 1366, "height": 900})
    notebook.create(["%load_ext moollm_nb\n%world play mystery --game", "%room console"]).run_all()
    desk = notebook.output(1).locator(".moollm-desk")
    box, log = desk.get_by_label("Command"), desk.get_by_role("log", name="Transcript")
    expect(desk).to_contain_text("January 1907")
    notebook.screenshot("mystery-start", 1)
    for line in (*TESTIMONY, *PLATE, *PROOF, "accuse professor"):
        box.fill(line)
        box.press("Enter")
    expect(log).to_contain_text("DISCOVERER INES MARLOW")
    expect(desk.locator(".moollm-here")).to_have_attribute("data-room", "study")
    notebook.screenshot("mystery-won", 1)
