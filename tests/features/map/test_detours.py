"""Links that are led round the rooms with no Graphviz."""

import sys

import pytest

from moollm_nb.features.map import detours, graphviz_engine
from moollm_nb.features.map.blocks import MapExit, MapRoom, RoomMap
from moollm_nb.features.map.graphviz_layout import lay_out
from moollm_nb.features.map.layout import Box
from moollm_nb.features.map.links import links_of
from moollm_nb.features.map.svg import _points
from tests.features.map.test_bearings import scattered_world


@pytest.fixture(autouse=True)
def _no_graphviz(monkeypatch):
    monkeypatch.setattr(graphviz_engine, "_programs", tuple)
    monkeypatch.setitem(sys.modules, "graphviz", None)


def row(rooms, *links):
    """Return a map of rooms from west to east, with some more links between them."""
    exits = [[MapExit("east", f"r{n + 1}")] if n + 1 < rooms else [] for n in range(rooms)]
    for tail, head in links:
        exits[tail].append(MapExit("tunnel", f"r{head}"))
    return RoomMap("r0", tuple(MapRoom(f"r{n}", "", tuple(at)) for n, at in enumerate(exits)))


def laid_out(chart):
    return lay_out(chart, {room.path: 100 + 7 * (n % 9) for n, room in enumerate(chart.rooms)})


def depth(box: Box, point):
    """Say how far a point is inside a box. Outside it, that is below zero."""
    x, y = point
    return min(x - box.left, box.left + box.width - x, y - box.top, box.top + box.height - y)


@pytest.mark.parametrize("chart", [*map(scattered_world, (1, 5, 6, 7)), row(56, (0, 55), (3, 30))])
def test_every_link_goes_from_wall_to_wall_and_through_no_room(chart):
    layout = laid_out(chart)
    assert len(layout.curves) == len(links_of(chart))
    assert any(len(curve) > 4 for curve in layout.curves.values())
    for (tail, head), curve in layout.curves.items():
        assert depth(layout.rooms[tail], curve[0]) == pytest.approx(0, abs=1e-6)
        assert depth(layout.rooms[head], curve[-1]) == pytest.approx(0, abs=1e-6)
        assert max(depth(box, at) for box in layout.rooms.values() for at in _points(curve)) < 0.01


def test_two_links_round_the_same_room_are_kept_apart():
    curves = laid_out(row(4, (0, 2), (0, 3))).curves
    short, long = (min(y for _, y in _points(curves["r0", end])) for end in ("r2", "r3"))
    assert abs(short - long) > 2


def test_when_the_effort_is_spent_the_other_links_are_straight(monkeypatch):
    monkeypatch.setattr(detours, "MOST_SIGHTINGS", 60)
    chart = row(30, *((n, n + 2) for n in range(28)))
    curves = detours.curves(laid_out(row(30)).rooms, links_of(chart))
    assert len(curves) == 57 and len(curves["r0", "r2"]) > 4 == len(curves["r7", "r9"])
