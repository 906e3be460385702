"""A student's notebook, while an agent plays in the same world over MCP."""

import pytest

import moollm_nb
from tests.agent import agent_in

expect = pytest.importorskip("playwright.sync_api").expect


def test_the_map_shows_an_agent_move_and_the_chat_shows_it_speak(notebook):
    root = notebook.folder / "lighthouse"
    moollm_nb.play("tour", into=root).close()
    opening = "%load_ext moollm_nb\n%world open lighthouse --player ada"
    notebook.create([opening, "%zoom_out", "%chat"]).run_all()
    chart, chat = (notebook.output(n).locator(".moollm-view") for n in (1, 2))
    jetty, hall = (chart.locator(f'.moollm-room[data-room="{e}"]') for e in ("jetty", "hall"))
    with agent_in(root, "--player", "robot") as robot:
        robot.do("say Shall I look for the keeper?")
        expect(chat).to_contain_text("Shall I look for the keeper?")
        expect(jetty).to_contain_text("Robot")

        waiting = robot.start("wait", timeout=50)
        chat.get_by_label("Message", exact=True).fill("Yes, try the hall.")
        notebook.page.keyboard.press("Enter")
        heard = waiting.result(60).structured_content["heard"]
        assert heard == [{"who": "ada", "kind": "said", "text": "Yes, try the hall."}]

        robot.do("say On my way.")
        assert not robot.do("north").is_error
        expect(hall).to_contain_text("Robot")
        expect(jetty).not_to_contain_text("Robot")
        expect(chat).to_contain_text("On my way.")
    notebook.screenshot("outside-agent-map", cell=1)
    notebook.screenshot("outside-agent-chat", cell=2)
