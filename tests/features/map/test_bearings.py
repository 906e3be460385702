"""Where rooms lie on the map: at their bearings, apart, and in the shape of a screen."""

import os
import random
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import pytest

import moollm_nb
from moollm_nb.features.map import graphviz_layout
from moollm_nb.features.map.blocks import MapExit, MapRoom, RoomMap
from moollm_nb.features.map.layout import Box
from moollm_nb.features.map.links import links_of
from moollm_nb.features.map.svg import map_svg
from moollm_nb.player import session_of
from moollm_nb.storage import paths

STEPS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
STEPS |= {"northeast": (1, -1), "northwest": (-1, -1), "southeast": (1, 1), "southwest": (-1, 1)}


@pytest.fixture
def placed(monkeypatch):
    """Lay out a map at its rooms' real widths, without waiting for Graphviz to draw its links."""
    monkeypatch.setattr(graphviz_layout, "run_dot", lambda source: {})

    def place(chart):
        layouts = []

        def engine(chart, widths):
            layouts.append(graphviz_layout.lay_out(chart, widths))
            return layouts[0]

        map_svg(RoomMap(chart.here, chart.rooms, engine=engine))
        return layouts[0]

    return place


def whole_map(me):
    return session_of(me).glance("zoom out all").blocks[0]


def compass_exits(chart, layout):
    """Yield each compass exit's room and target, and whether it is drawn exactly that way."""
    for room in chart.rooms:
        for way in room.exits:
            if way.name in STEPS and way.target and way.target != room.path:
                ends = zip(
                    layout.rooms[room.path].middle, layout.rooms[way.target].middle, strict=True
                )
                step = tuple((b > a + 1) - (b < a - 1) for a, b in ends)
                yield room.path, way.target, step == STEPS[way.name]


def overlap(a, b):
    gaps = (a.left - b.left - b.width, b.left - a.left - a.width)
    return max(*gaps, a.top - b.top - b.height, b.top - a.top - a.height) < 0


def assert_nothing_overlaps(layout):
    assert not any(overlap(*pair) for pair in combinations(layout.rooms.values(), 2))
    for folder, frame in layout.groups.items():
        for path, box in layout.rooms.items():
            assert overlap(frame, box) == paths.within(path, folder)
            assert not overlap(Box(frame.left, frame.top, frame.width, 24), box)  # Its name.
    for a, b in combinations(sorted(layout.groups), 2):
        assert overlap(layout.groups[a], layout.groups[b]) == paths.within(b, a)


@pytest.mark.parametrize(
    ("world", "count"), [("tour", 8), ("mystery", 12), ("town", 10), ("factory", 10)]
)
def test_every_compass_exit_of_a_bundled_world_lies_at_its_bearing(placed, players, world, count):
    players.append(moollm_nb.play(world))
    layout = placed(chart := whole_map(players[-1]))
    assert [holds for *_, holds in compass_exits(chart, layout)] == [True] * count
    assert_nothing_overlaps(layout)


@pytest.mark.parametrize(("world", "at_least"), [("adventure3", 0.5), ("adventure4", 0.7)])
def test_in_a_real_world_only_a_maze_or_a_ring_road_is_astray(placed, request, world, at_least):
    layout = placed(chart := whole_map(request.getfixturevalue(world)))
    exits = list(compass_exits(chart, layout))
    assert sum(holds for *_, holds in exits) / len(exits) >= at_least
    astray = [{a, b} for a, b, holds in exits if not holds]
    # The lane's east end leads on to its west end, so one stretch of it must run backward.
    on_the_ring = [ends for ends in astray if all("lane-neverending" in each for each in ends)]
    assert len(on_the_ring) <= 2
    for ends in astray:
        assert ends in on_the_ring or any(each.startswith("maze/") for each in ends)
    assert_nothing_overlaps(layout)
    assert 1.3 < layout.page.width / layout.page.height < 2.2
    assert layout.page.height < 2000


def scattered_world(seed):
    """Make rooms at real places, in folders that ignore those, with some of the true exits."""
    dice = random.Random(seed)
    cells = dice.sample([(x, y) for x in range(7) for y in range(6)], dice.randint(4, 28))
    names = {at: f"{dice.choice(['', '', 'a/', 'a/b/', 'c/'])}r{n}" for n, at in enumerate(cells)}

    def exits(x, y):
        for name, (across, down) in STEPS.items():
            along = (names.get((x + far * across, y + far * down)) for far in range(1, 7))
            if (target := next(filter(None, along), None)) and dice.random() < 0.3:
                yield MapExit(name, target)

    return RoomMap("", tuple(MapRoom(path, path, tuple(exits(*at))) for at, path in names.items()))


def test_exits_that_agree_lie_at_their_bearings_whatever_the_folders(placed):
    for seed in range(40):
        layout = placed(chart := scattered_world(seed))
        assert all(holds for *_, holds in compass_exits(chart, layout)), seed
        assert_nothing_overlaps(layout)


def test_exits_that_would_put_two_rooms_in_one_place_leave_them_apart(placed):
    ways = MapExit("north", "b"), MapExit("east", "c")
    rooms = MapRoom("a", "", ways), MapRoom("b", ""), MapRoom("c", ""), MapRoom("d", "", ways)
    layout = placed(chart := RoomMap("a", rooms))
    assert sum(holds for *_, holds in compass_exits(chart, layout)) == 3
    assert_nothing_overlaps(layout)


def test_up_is_above_and_down_below_in_the_tour(placed, players):
    players.append(moollm_nb.play("tour"))
    rooms = placed(whole_map(players[-1])).rooms
    assert rooms["hall/tower"].top < rooms["hall"].top < rooms["hall/cellar"].top


@pytest.mark.parametrize("rooms", [9, 56])
def test_graphviz_leads_every_link_from_room_to_room_and_through_no_other(rooms):
    ring = (MapRoom(f"r{n}", "", (MapExit("east", f"r{(n + 1) % rooms}"),)) for n in range(rooms))
    chart = RoomMap("r0", tuple(ring))
    layout = graphviz_layout.lay_out(chart, {room.path: 100 for room in chart.rooms})
    assert len(layout.curves) == len(links_of(chart)) == rooms
    for ends, curve in layout.curves.items():
        for path, (x, y) in zip(ends, (curve[0], curve[-1]), strict=True):
            assert overlap(layout.rooms[path], Box(x - 2, y - 2, 4, 4))
    longest = max(layout.curves.values(), key=lambda curve: abs(curve[0][0] - curve[-1][0]))
    assert all(y < 0 or y > 54 for _, y in longest[1:-1])


def test_the_drawing_is_the_same_on_every_run():
    script = (
        "from moollm_nb.features.map.svg import map_svg\n"
        "from tests.features.map.test_bearings import scattered_world\n"
        "print(ascii(map_svg(scattered_world(5))))"
    )
    root = os.pathsep.join(sys.path)
    other = os.environ | {"PYTHONHASHSEED": "12345", "PYTHONPATH": root}
    drawn = subprocess.check_output([sys.executable, "-c", script], env=other, text=True)
    assert drawn.strip() == ascii(svg := map_svg(scattered_world(5)))
    assert len(ElementTree.fromstring(svg).findall(".//{*}g[@data-tail]")) > 10
