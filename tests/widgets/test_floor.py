"""What the floor and the console send to the browser."""

import pytest

from moollm_nb.player import session_of
from moollm_nb.widgets import cells
from moollm_nb.widgets.console import ConsoleView
from moollm_nb.widgets.floor import FloorView
from moollm_nb.widgets.view import close_all
from tests.widgets.test_view import eventually, send
from tests.worlds import do


@pytest.fixture(autouse=True)
def _close_views():
    yield
    close_all()


def test_only_what_is_new_is_sent_until_the_whole_is_asked_for(house):
    do(house, "create turtle; ride turtle; repeat 360 [fd 1 rt 1]")
    view = FloorView(session_of(house)).start()
    assert view.ink["whole"] and len(str(view.ink)) > 3000
    send(view, command="fd 10", ticket=1)
    added = [["#e94560", 2, "0,0 0,-10"]]
    assert view.ink == {"serial": 2, "by": "turtle", "at": 1, "remove": 0, "add": added}
    send(view, redraw=True)
    assert view.ink["whole"] and len(view.ink["add"]) == 2
    send(view, command="undo", ticket=2)
    assert (view.ink["at"], view.ink["remove"], view.ink["add"]) == (1, 1, [])
    house.do("north")
    eventually(lambda: view.ink.get("whole") and view.ink["add"] == [])


def test_every_pane_reports_to_the_transcript_and_only_typing_is_history(house):
    console = ConsoleView(session_of(house)).start()
    send(console, typed="get lamp")
    send(console.inventory, command="drop lamp")
    send(console.floor, command="go east", ticket=1)
    send(console.map, jump="study")
    commands = [entry["command"] for entry in console.transcript]
    assert commands == ["get lamp", "drop lamp", "go east", "zoom in study"]
    assert "locked" in console.transcript[2]["refusal"]
    assert "You are in Study." in console.transcript[3]["reply"]
    assert console.history == ["get lamp"]
    eventually(lambda: "Study" in console.description and console.stack[-1]["name"] == "Study")
    console.close()
    assert cells._cell_of == {}
