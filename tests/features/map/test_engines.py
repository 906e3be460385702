import subprocess
from xml.etree import ElementTree

import pytest

from moollm_nb.features.map.blocks import MapSettings
from moollm_nb.features.map.layout import ROOM_HEIGHT, Box, Layout, NoLayout
from moollm_nb.features.map.links import links_of
from moollm_nb.features.map.svg import map_svg
from moollm_nb.player import session_of
from moollm_nb.widgets.map import MapView


def in_a_row(chart, widths):
    rooms = {path: Box(200 * n, 0, widths[path], ROOM_HEIGHT) for n, path in enumerate(widths)}
    curves = {}
    for link in links_of(chart):
        start, end = rooms[link.tail].left + 50, rooms[link.head].left + 50
        curves[link.tail, link.head] = [(start, 0), (start, -40), (end, -40), (end, 0)]
    return Layout(Box(0, -40, 200 * len(rooms), 40 + ROOM_HEIGHT), rooms, {}, curves)


def use(me, engine):
    session_of(me).states.get(MapSettings).engine = engine


def room_corners(svg):
    groups = ElementTree.fromstring(svg).iterfind(".//{*}g")
    boxes = [each.find("{*}rect") for each in groups if "moollm-room" in each.get("class", "")]
    return [(float(each.get("x")), float(each.get("y"))) for each in boxes]


def drawn(me, line="zoom out"):
    return map_svg(session_of(me).glance(line).blocks[-1])


@pytest.mark.parametrize("line", ["zoom out", "timeline"])
def test_a_sessions_engine_draws_its_maps_and_its_forks(house, monkeypatch, line):
    monkeypatch.delattr(subprocess, "run")
    use(house, in_a_row)
    for me in (house, house.fork()):
        svg = drawn(me, line)
        assert room_corners(svg) == [(200 * n, 0) for n in range(len(house.world.rooms))]
        assert "moollm-link" in svg and "<img" in me.do(line)._repr_html_()


@pytest.mark.parametrize("small", [False, True])
def test_the_live_map_uses_it_too(house, small):
    use(house, in_a_row)
    svg = MapView(session_of(house), small=small).start().chart["svg"]
    assert room_corners(svg)[:2] == [(0, 0), (200, 0)]


def test_another_session_keeps_graphviz(house):
    usual, fork = drawn(house), house.fork()
    use(fork, in_a_row)
    assert drawn(house) == usual != drawn(fork)


def test_an_engine_that_gives_up_leaves_a_list(house):
    def give_up(chart, widths):
        raise NoLayout("There are too many rooms")

    use(house, give_up)
    assert "There are too many rooms, so the map is a list." in house.do("zoom out")._repr_html_()
