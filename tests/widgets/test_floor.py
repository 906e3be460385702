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
    assert (view.ink["at"], view.ink["remove"], view.ink["add"]) == (1, 0, added)
    assert view.ink["fresh"] and view.ink["by"] == "turtle"
    send(view, redraw=True)
    assert view.ink["whole"] and len(view.ink["add"]) == 2
    send(view, command="undo", ticket=2)
    assert (view.ink["at"], view.ink["remove"], view.ink["add"]) == (1, 1, [])
    house.do("select eraser")
    send(view, command="click 57,57", ticket=3)
    assert len(view.ink["add"]) == 2 and not view.ink["fresh"]
    send(view, command="clean fd 30", ticket=4)
    assert view.ink["remove"] == 2 and view.ink["fresh"]
    house.do("north")
    eventually(lambda: view.ink.get("whole") and view.ink["add"] == [])


def test_the_consoles_map_shows_the_rooms_next_door_until_it_is_unfolded(house):
    chart = ConsoleView(session_of(house)).start().map
    assert (chart.chart["rooms"], chart.chart["partial"]) == (4, True)
    send(chart, fold=False)
    eventually(lambda: chart.chart["rooms"] == len(house.world.rooms))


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


def test_a_procedure_may_be_typed_over_several_lines(house):
    do(house, "create turtle; ride turtle")
    console = ConsoleView(session_of(house)).start()
    for line in ("to square", "repeat 4 [fd 50 rt 90]", "end", "square"):
        send(console, typed=line)
    assert "END" in console.transcript[0]["reply"]
    assert "drew 4 lines" in console.transcript[-1]["reply"]
