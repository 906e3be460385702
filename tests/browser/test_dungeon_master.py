"""The dungeon master in JupyterLab: in a cell, and in the console."""

import pytest

from tests.conversation.service import Service

expect = pytest.importorskip("playwright.sync_api").expect


def test_a_sentence_is_played_in_a_cell_and_in_the_console(notebook):
    with Service() as service:
        service.will_say({"commands": ["get dinghy", "get lamp"]}, "You <b>seize</b> the lamp.")
        service.will_say({"commands": ["light lamp", "go north"]}, "You step inside, lamp aglow.")
        opening = f"%load_ext moollm_nb\n%world play tour\n%world model tiny {service.url}"
        cells = [opening, "%world dm on\n%room dm Let's steal what we can", "%room console"]
        notebook.create(cells).run_all()
        expect(notebook.output(1)).to_contain_text("You <b>seize</b> the lamp. · tiny")
        notebook.screenshot("dungeon-master", 1)

        desk = notebook.output(2).locator(".moollm-desk")
        desk.get_by_label("Command").fill("I strike a light and wander indoors")
        desk.get_by_label("Command").press("Enter")
        expect(desk.get_by_role("log", name="Transcript")).to_contain_text("lamp aglow. · tiny")
        expect(desk.locator(".moollm-here")).to_have_attribute("data-room", "hall")
        notebook.screenshot("dungeon-master-console", 2)
