"""Finding a room on the live map."""

from xml.etree import ElementTree

import pytest

import moollm_nb
from moollm_nb.features.map.svg import map_svg
from moollm_nb.player import session_of
from moollm_nb.widgets.map import MapView
from tests.features.map.test_verbs import corridor


@pytest.fixture
def opened():
    """Open a map, and return it with a function that sends it a message and gives its answers."""
    views = []

    def open_map(me, *args, **options):
        views.append(view := MapView(session_of(me), *args, **options))
        view.refresh()

        def ask(**message):
            answers = []
            view.send = answers.append
            view._on_message(view, message, None)
            view.refresh()
            return answers

        return view, ask

    yield open_map
    for view in views:
        view.close()


def test_zoom_out_marks_the_room_that_it_names_in_a_small_world_too(house, opened):
    assert (
        map_svg(session_of(house).glance("zoom out reading nook").blocks[0]).count("moollm-mark")
        == 1
    )
    assert "moollm-mark" not in map_svg(session_of(house).glance("zoom out").blocks[0])
    assert opened(house, "reading nook")[0].chart["marked"] == ("study/nook",)


def test_a_search_unfolds_only_a_room_that_is_not_drawn(make_world, opened):
    view, ask = opened(make_world(corridor(40)))
    assert ask(find="r3") == [{"found": ("r3",)}]
    assert (view.chart["rooms"], view.chart["marked"]) == (14, ("r3",))
    ask(find=" R30 ")
    assert (view.chart["rooms"], view.chart["marked"]) == (17, ("r30",))
    ask(unfold="r13")
    assert (view.chart["rooms"], view.chart["marked"]) == (18, ("r30",))
    ask(find="")
    assert "moollm-mark" not in view.chart["svg"]


def test_a_search_reaches_past_a_small_map_and_past_a_name_with_spaces(house, opened):
    view, ask = opened(house, small=True)
    ask(find="reading nook")
    assert view.chart["marked"] == ("study/nook",)
    view, ask = opened(house, "reading nook")
    ask(unfold="hall")
    assert view.unfolded == "study/nook hall"


def test_a_search_for_no_room_says_so_and_keeps_the_mark(house, opened):
    view, ask = opened(house, "study")
    assert ask(find="stduy") == []
    assert "Did you mean study" in view.error and view.chart["marked"] == ("study",)


def test_a_game_s_search_knows_only_the_rooms_that_were_visited(players, opened):
    players.append(me := moollm_nb.play("mystery", game=True))
    view, ask = opened(me)
    me.do("north")
    assert sorted(path for path, _ in ask(list=True)[0]["rooms"]) == ["hall", "kitchen"]
    ask(find="zzz")
    for_no_room = view.error
    for name in ("ice-house", "The Ice House", "yard"):
        assert ask(find=name) == []
        assert view.error == for_no_room.replace("zzz", name)
    assert view.chart["rooms"] == 2


@pytest.mark.parametrize("visibility", ["private", "secret"])
def test_a_search_gives_away_no_hidden_room(house_with, opened, visibility):
    me = house_with({"den/ROOM.yml": f"room: {{name: Den, visibility: {visibility}}}"})
    view, ask = opened(me)
    assert "den" not in dict(ask(list=True)[0]["rooms"])
    assert ask(find="den") == [] and view.error and view.chart["marked"] == ()


def test_a_small_map_has_the_rooms_next_door_all_round_and_no_frames(players, opened):
    players.append(me := moollm_nb.play("tour"))
    me.do("north")
    svg = ElementTree.fromstring(opened(me, small=True)[0].chart["svg"])
    assert svg.find(".//{*}g[@class='moollm-group']") is None
    assert float(svg.get("width")) < 500 and float(svg.get("height")) < 300
