"""Choosing a tool on the toolbar is no step, and what is done with it can still be replayed."""

import pytest

from moollm_nb.player import session_of
from moollm_nb.widgets.floor import FloorView
from tests.widgets.test_view import eventually, send
from tests.worlds import do, files_of

CARDS = {"hall/elf.yml": "card: {name: Elf}", "hall/git goblin.yml": "card: {name: Goblin}"}


@pytest.fixture
def me(house_with):
    return house_with(CARDS)


@pytest.fixture
def view(me):
    view = FloorView(session_of(me)).start()
    yield view
    view.close()


def pick(view, tool, load=""):
    send(view, tool=tool, load=load)
    eventually(lambda: view.cursor["tool"] == tool)


def test_undo_and_redo_pass_over_a_choice_and_leave_it_in_hand(me, view):
    me.do("get lamp")
    pick(view, "pen", "blue")
    assert me.do("undo").text == "Undid: get lamp"
    pick(view, "eraser")
    assert me.do("redo").text == "Redid: get lamp"
    pick(view, "pen")
    send(view, command="drag from 0,0 to 9,9", ticket=1)
    assert me.do("history").value[-1] == "select pen blue. drag from 0,0 to 9,9"
    pick(view, "linker")
    send(view, command="undo", ticket=2)
    assert view.cursor["tool"] == "linker" and not (me.world.root / "hall/floor.svg").exists()


def test_typed_commands_use_the_chosen_tool_and_the_transcript_replays(me, view):
    me.do("drag lamp to 50,50")
    pick(view, "pen", "green")
    do(me, "drag 0,0 to 9,9; drag to 30,0")
    pick(view, "stamper", view.cursor["cards"][1][0])
    assert "Stamped Goblin" in me.do("click 70,0").text
    assert "Stamped Elf" in do(me, "click elf; click -70,0").text
    assert do(me, "select selector; drag lamp to 60,60").text.endswith("at 60,60 now.")
    pick(view, "eraser")
    files, lines = files_of(me.world.root), me.do("transcript").value.splitlines()[1:]
    assert lines[1:3] == ["select pen green. drag 0,0 to 9,9", "drag to 30,0"]
    for line in ["restore start", *lines]:
        me.do(line)
    assert files_of(me.world.root) == files


def test_a_refused_gesture_or_choice_takes_no_step(me, view):
    pick(view, "linker")
    send(view, command="drag lamp to 1,1", ticket=1)
    assert "joins two things" in view.error
    send(view, tool="stamper", load="lamp")
    assert "not a card" in view.error
    me.do("get lamp")
    assert me.do("history").value == ["get lamp"]
