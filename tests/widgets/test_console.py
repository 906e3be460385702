"""The console takes every command as a cell does, and is docked where the page can dock it."""

import pytest

import moollm_nb
from moollm_nb.player import session_of
from moollm_nb.widgets import cells, dock, notebook_lines
from moollm_nb.widgets.console import ConsoleView
from moollm_nb.widgets.dock import DockView
from moollm_nb.widgets.view import close_all
from tests.widgets.test_view import send

HANDOUT = """; Squares, for Monday
to square :side ; how long a side is
  ; four times round

  repeat 4 [fd :side ; along
            rt 90]
end
square 50 ; try it
"""


@pytest.fixture
def me(tmp_path):
    with moollm_nb.play("tour", into=tmp_path / "tour") as player:
        yield player
        close_all()


@pytest.fixture
def console(me):
    return ConsoleView(session_of(me)).start()


def typed(console, *lines):
    for line in lines:
        send(console, typed=line)
    assert console.error == ""
    last = console.transcript[-1]
    return last.get("refusal") or last["reply"]


@pytest.mark.parametrize("line", ["back to the hall", "home to bed", "to the hall", "repeat 4 [fd"])
def test_on_foot_no_line_is_held_back(console, line):
    typed(console, line)
    assert console.transcript[-1]["refusal"]
    assert "You take" in typed(console, "get lamp")


def test_a_rider_who_asks_to_go_back_to_a_room_is_told_how(console):
    assert "go to ROOM" in typed(console, "n. e. ride turtle", "back to the hall")
    assert console.unfinished == ""


def test_an_open_bracket_is_shown_and_can_be_cancelled(console):
    typed(console, "n. e. ride turtle", "repeat 4 [fd 10", "rt 90")
    assert console.unfinished == "repeat 4 [fd 10\nrt 90"
    send(console, cancel=True)
    assert "drew 1 line" in typed(console, "fd 10")


@pytest.mark.parametrize("lines", [[HANDOUT], [HANDOUT.replace("\n", "\r\n")], HANDOUT.split("\n")])
def test_a_handout_may_be_pasted_or_typed(console, lines):
    assert "drew 4 lines" in typed(console, "n. e. ride turtle", *lines)
    assert not any("refusal" in each for each in console.transcript)


@pytest.mark.parametrize("mistake", ["get moon", "look. get moon", 'expect room == "hall"'])
def test_pasted_lines_stop_at_a_mistake(me, console, mistake):
    assert "Stopped at line 2" in typed(console, f"get lamp\n{mistake}\nnorth")
    assert (me.here.path, len(me.inventory)) == ("jetty", 1)


def test_a_transcript_is_sent_as_a_cell_and_can_be_pasted_back(me, console, monkeypatch):
    sent = []
    monkeypatch.setattr(console, "send", sent.append)
    typed(console, "%room get lamp", "transcript", "north")
    assert {"cell": "%%room --from start\nget lamp"} in sent
    typed(console, "%%room --from start\nget lamp")
    assert (me.here.path, len(me.inventory)) == ("jetty", 1)


@pytest.mark.parametrize(
    "line", ["floor", "console", "timeline", "timeline 0", "zoom out", "needs", "lab"]
)
def test_a_picture_is_shown(console, line):
    assert "<img" in typed(console, line)


def test_look_is_answered_in_full(me, console):
    assert typed(console, "look") == me.do("look")._repr_html_()


def test_a_live_view_opens_in_place_of_the_last_and_closes_with_the_console(console):
    before = len(cells._cell_of)
    for name in ("Timeline", "Goals", "Lab"):
        typed(console, name)
        assert type(console.guest).__name__ == f"{console.guest_name}View" == f"{name}View"
        assert len(cells._cell_of) == before + 1
    send(console, dismiss=True)
    assert (console.guest, len(cells._cell_of)) == (None, before)
    typed(console, "lab")
    console.close()
    assert cells._cell_of == {}


def test_a_failed_expect_is_logged(console):
    assert typed(console, 'expect has("lamp")').startswith('Expected has("lamp"), but')


def test_a_long_tick_shows_its_progress(console):
    seen = []
    console.observe(lambda change: seen.append(change.new), "progress")
    typed(console, "tick 500")
    assert seen[-2:] == [[500, 500], []]


def test_an_interrupt_is_logged_and_stops_the_lines_after_it(me, console):
    def interrupt(_change):
        console.unobserve(interrupt, "progress")
        raise KeyboardInterrupt

    console.observe(interrupt, "progress")
    assert "Stopped at line 1" in typed(console, "tick 500\nnorth")
    assert console.transcript[0]["refusal"].startswith("Interrupted")
    assert (me.here.path, console.progress) == ("jetty", [])


def test_a_variable_is_thrown(console, monkeypatch):
    shell = type("Shell", (), {"user_ns": {"primes": [2, 3]}})
    monkeypatch.setattr(notebook_lines, "get_ipython", lambda: shell)
    assert "primes landed in hall/inbox" in typed(console, "throw primes north")


def test_a_visitor_cannot_throw_a_variable(me, console, monkeypatch):
    shell = type("Shell", (), {"user_ns": {"password": "swordfish"}})
    monkeypatch.setattr(notebook_lines, "get_ipython", lambda: shell)
    monkeypatch.setenv("VOILA_PREHEAT", "False")
    console.receive({"typed": "throw password north"})
    assert "password" in console.transcript[-1]["refusal"]
    assert not list(me.world.root.glob("hall/inbox/password*"))


def test_only_the_latest_console_stays_docked(me):
    pytest.importorskip("sidecar")
    first = DockView(session_of(me)).start()
    send(first, can_dock=True)
    assert (first.note, first.error) == (dock.DOCKED, "")
    second = DockView(session_of(me)).start()
    assert first._sidecar.comm is None and first.console.comm is None
    second.close()
    assert cells._cell_of == {}


def test_the_console_stays_in_its_cell_where_it_cannot_be_docked(me, monkeypatch):
    monkeypatch.setattr(dock, "find_spec", lambda name: True)
    elsewhere = DockView(session_of(me)).start()
    send(elsewhere, can_dock=False)
    assert elsewhere.note == dock.NOT_IN_LAB
    assert elsewhere.console.whole() in elsewhere.whole().children
    monkeypatch.setattr(dock, "find_spec", lambda name: None)
    lacking = DockView(session_of(me)).start()
    send(lacking, can_dock=True)
    assert lacking.note == dock.NO_SIDECAR
    assert lacking.console.whole() in lacking.whole().children
