"""The lab, driven by the messages that its front end sends."""

import re
import threading

import pytest

import moollm_nb
from moollm_nb.features.map.blocks import MapSettings
from moollm_nb.features.map.layout import NoLayout
from moollm_nb.features.simulation import lab_plots, lab_run
from moollm_nb.magics.vocabulary import room
from moollm_nb.player import make_current, session_of
from moollm_nb.render.text import as_text
from moollm_nb.rules import clock
from moollm_nb.widgets import lab as lab_module
from moollm_nb.widgets.lab import LabView
from moollm_nb.widgets.view import close_all
from moollm_nb.world.errors import CommandError
from tests.worlds import files_of

pytestmark = pytest.mark.with_features

METER = {
    "ADVENTURE.yml": """
        adventure:
          name: Meter
          parameters: {rate: {default: 1, min: 0, max: 5}}
          plots: {level: tank.level}
        navigation: {starting_room: hall/}
    """,
    "hall/ROOM.yml": "room: {name: Hall}",
    "hall/tank.yml": 'object: {level: 0, on_tick: {do: {add: {level: "{params.rate}"}}}}',
}


@pytest.fixture(autouse=True)
def _close_views():
    yield
    close_all()


@pytest.fixture
def town(players):
    players.append(moollm_nb.play("town"))
    return players[-1]


def send(view, **message):
    view._handle_custom_msg(message, [])
    return view


def run_to(view, tick, at_once=1000):
    while view.frame["tick"] < tick:
        assert not send(view, ticks=min(at_once, tick - view.frame["tick"])).error
    return view


def line(view, name):
    return next(dict(lines)[name] for _, lines in view.frame["plots"] if name in dict(lines))


def test_playing_changes_nothing_in_the_world_and_starts_no_thread(town):
    before, threads = files_of(town.world.root, ours=True), set(threading.enumerate())
    view = run_to(send(LabView(town).start(), param="rain", value=5), 6)
    assert view.frame["values"]["rain"] == 5
    assert files_of(town.world.root, ours=True) == before
    assert set(threading.enumerate()) <= threads


def test_any_speed_gives_what_ticks_would_in_the_world(town):
    slow, fast = (run_to(LabView(town).start(), 25, at_once) for at_once in (1, 1000))
    assert slow.frame["plots"] == fast.frame["plots"]
    events = town.do("tick 25").value
    statuses = session_of(town).read(clock.statuses)
    hunger = [each.needs["hunger"] for each in statuses if each.needs]
    assert fast.lab.statuses == statuses
    assert line(fast, "hunger")[-1] == (25, pytest.approx(sum(hunger) / len(hunger)))
    assert fast.frame["events"] == [(each.tick, each.who, each.what) for each in events[-30:]]


def test_a_slider_acts_from_its_tick_and_reset_keeps_it(make_world):
    me = make_world(METER)
    view = run_to(LabView(me).start(), 2)
    run_to(send(send(view, param="rate", value=2), param="rate", value=3), 4)
    assert line(view, "level") == [(0, 0), (1, 1), (2, 2), (3, 5), (4, 8)]
    assert view.frame["marks"] == [(2, "rate", 3)]
    me.do("tick 7")
    assert line(run_to(send(view, reset=True), 8), "level") == [(7, 7), (8, 10)]


def test_a_refusal_is_shown_and_answered(make_world):
    view = send(LabView(make_world(METER)).start(), param="rate", value=9, id="a")
    assert view.error.startswith("rate must be at most 5")
    assert (view.answered, view.frame["values"]) == ({"id": "a", "done": False}, {"rate": 1})


def test_a_run_stops_at_the_very_tick_that_is_refused(make_world, monkeypatch):
    moments = clock.moments

    def refusing(turn, ticks):
        for moment in moments(turn, ticks):
            if moment.tick == 9:
                raise CommandError("Not the ninth.")
            yield moment

    monkeypatch.setattr(clock, "moments", refusing)
    view = LabView(make_world(METER)).start()
    for _ in range(9):
        send(view, ticks=100)
    assert (view.error, line(view, "level")[-1]) == ("Not the ninth.", (8, 8))


def test_reset_names_broken_yaml_and_a_slider_that_has_gone(make_world):
    me = make_world(METER)
    view = send(LabView(me).start(), param="rate", value=4)
    (me.world.root / "hall/tank.yml").write_text("object: {level: [0\n  - : }}\n")
    adventure = me.world.root / "ADVENTURE.yml"
    adventure.write_text(adventure.read_text().replace("rate", "flow"))
    me.do("look")
    notes = "\n".join(send(view, reset=True).frame["notes"])
    assert re.search(r"hall/tank.yml, line \d", notes)
    assert "The slider rate was not kept" in notes
    assert 'No point for level: "tank.level" has no value in Hall' in notes


def test_reset_follows_the_same_world_played_again_but_no_other(players):
    view = LabView(make_current(moollm_nb.play("town"))).start()
    make_current(moollm_nb.play("town")).do("tick 2")
    assert send(view, reset=True).frame["tick"] == 2
    players.append(make_current(moollm_nb.play("tour")))
    send(run_to(view, 3), reset=True)
    assert (view.frame["tick"], view.setup["world"]) == (2, "Little Appetite")
    assert "has been closed" in view.frame["notes"][0]


def test_a_long_run_holds_no_more_than_a_short_one(make_world, monkeypatch):
    monkeypatch.setattr(lab_plots, "MOST_POINTS", 20)
    monkeypatch.setattr(lab_run, "CHAT_KEPT", 500)
    talker = "character: {location: hall/, autonomous: true, needs: {fun: 5}}"
    stage = "object: {advertisements: {SING: {score: 50, do: [say la la la]}}}"
    view = LabView(make_world(METER | {"hall/al.yml": talker, "hall/mic.yml": stage})).start()
    store = view.lab.fork.world.store

    def held():
        return sum(len(store.files.read(path) or b"") for path, _ in store.files.walk("."))

    early = run_to(view, 50, at_once=7) and held()
    run_to(view, 650, at_once=7)
    assert store.files.read(".moollm/chat/hall.log")
    assert held() < early + 200
    assert len(store.steps()) == 1
    assert line(view, "level") == [(n, n) for n in (*range(0, 650, 64), 650)]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("a=x.y b = x.y + 1", {"a": "x.y", "b": "x.y + 1"}),
        ("a: x.y, x.z", {"a": "x.y", "x.z": "x.z"}),
        (
            'count("a, b", "c")  ;n=has(k)',
            {'count("a, b", "c")': 'count("a, b", "c")', "n": "has(k)"},
        ),
        ("full = x.y == 2, x >= 1", {"full": "x.y == 2", "x >= 1": "x >= 1"}),
    ],
)
def test_plots_are_read_from_the_line(typed, meant):
    assert lab_plots.plots_typed(typed) == {name: {name: each} for name, each in meant.items()}


@pytest.mark.parametrize(
    ("typed", "why"),
    [
        ("a=", "is not an expression to plot"),
        ("tank.levle", "has no value in Hall"),
        (", ".join(f"tank.level + {n}" for n in range(8)), "at most 8 plots"),
    ],
)
def test_what_cannot_be_plotted_is_refused(make_world, typed, why):
    with pytest.raises(CommandError, match=why):
        LabView(make_world(METER), typed)


def test_a_line_has_points_only_while_it_is_a_number(make_world):
    view = LabView(make_world(METER), "room, share=2 / tank.level, full=tank.level > 1").start()
    assert view.frame["notes"][0] == 'No point for room: "room" is not a number.'
    assert line(run_to(view, 2), "share") == [(1, 2), (2, 1)]
    assert line(view, "full") == [(0, 0), (1, 0), (2, 1)]


def grid_world(size, people):
    rooms = {
        f"r{x}-{y}/ROOM.yml": f"room: {{world_position: {{x: {x}, y: {y}}}}}"
        for x in range(size)
        for y in range(size)
    }
    cast = {f"r0-0/{name}.yml": f"character: {{{about}}}" for name, about in people.items()}
    return {"ADVENTURE.yml": "navigation: {starting_room: r0-0/}", **rooms, **cast}


def test_a_world_with_coordinates_is_a_grid_with_north_at_the_top(make_world, monkeypatch):
    people = {
        "a": "location: r0-0/, emoji: 🐜🍃🍃",
        "b": "location: r5-0/, color: Red",
        "c": "location: r0-5/, colour: '#00f'",
        "d": "location: r0-5/, color: 'url(x)'",
    }
    view = LabView(make_world(grid_world(6, people))).start()
    cells = [(x // 30, y // 30) for x, y, _ in view.frame["seats"]]
    assert cells == [(0, 5), (5, 5), (0, 0), (0, 0)]
    assert view.frame["seats"][2] != view.frame["seats"][3]
    assert [each.emoji or each.colour for each in view.tokens] == ["🐜", "red", "#00f", "#d0506a"]
    monkeypatch.setattr(lab_module, "MOST_DRAWN", 3)
    assert send(view, ticks=1).frame["notes"] == ["Not drawn: 1 of the 4 characters."]


def test_with_no_layout_engine_the_rooms_are_set_in_rows(town):
    def no_engine(*_):
        raise NoLayout("There is none")

    session_of(town).states.get(MapSettings).engine = no_engine
    view = LabView(town).start()
    assert "Town Square" in view.stage
    assert len(set(view.frame["seats"]) - {None}) == len(view.tokens) > 5


def test_following_a_character_keeps_only_its_events(town):
    view = run_to(send(run_to(LabView(town).start(), 2), follow="Ada"), 6)
    assert {who for _, who, _ in view.frame["events"]} == {"Ada"}
    assert "hunger" in view.frame["followed"]["needs"]


def test_the_bundled_schelling_world_plots_its_segregation(players):
    players.append(moollm_nb.play("schelling"))
    view = LabView(players[-1]).start()
    before = view.frame["seats"]
    run_to(view, 3)
    mover = next(
        who for who, a, b in zip(view.tokens, before, view.frame["seats"], strict=True) if a != b
    )
    assert line(view, "like neighbours")[-1][1] > line(view, "like neighbours")[0][1]
    assert (view.frame["notes"], len(set(view.frame["seats"]))) == ([], len(view.tokens))
    run_to(send(send(view, reset=True), follow=mover.name), 3)
    assert {what.partition(" moves")[0] for _, _, what in view.frame["events"]} == {mover.name}


def test_the_picture_has_the_tick_the_sliders_and_the_plots(make_world):
    view = run_to(send(LabView(make_world(METER)).start(), param="rate", value=2), 3)
    assert re.search(r"(?s)Lab: Meter.*tick 3.*rate = 2.*level", as_text(view.picture()))


def test_a_game_has_no_lab(make_world):
    with pytest.raises(CommandError, match="a game has none"):
        LabView(make_world(METER, game=True))


def test_whatever_else_is_called_lab_keeps_its_meaning(make_world, monkeypatch):
    opened = []
    monkeypatch.setattr(LabView, "show", lambda view: opened.append(view))
    files = {
        "hall/ROOM.yml": "room: {exits: {lab: ../lab/}}",
        "lab/ROOM.yml": "room: {exits: {out: ../hall/}}",
        "lab/lab-coat.yml": "object: {name: Lab Coat}",
        "lab/rain-coat.yml": "object: {name: Rain Coat}",
    }
    me = make_current(make_world(METER | files))
    room("lab then out")
    room("lab")
    with pytest.raises(CommandError, match="Which"):
        room("get coat")
    room("lab")
    assert (me.here.path, [each.id for each in me.inventory], opened) == ("lab", ["lab-coat"], [])
    for typed in ("LAB  # now", "out", "lab view tank.level"):
        room(typed)
    assert (me.here.path, len(opened)) == ("hall", 2)
