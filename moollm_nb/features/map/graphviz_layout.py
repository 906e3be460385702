"""The usual layout engine: rooms are pinned to a grid, and Graphviz draws the graph among them.

Only sizes and numbers go into the DOT source. So no name can break it, and one layout serves
however the star and the characters move. Where Graphviz is missing or fails, `detours` stands in.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from math import dist

from moollm_nb.features.map import detours
from moollm_nb.features.map.bearings import Piece
from moollm_nb.features.map.blocks import RoomMap
from moollm_nb.features.map.graphviz_engine import is_installed, run_dot
from moollm_nb.features.map.grid import Grid
from moollm_nb.features.map.layout import (
    ROOM_HEIGHT,
    Box,
    Curves,
    Layout,
    NoLayout,
    Point,
    heading_size,
    is_crowded,
)
from moollm_nb.features.map.links import Link, groups_of, links_of
from moollm_nb.storage import paths

_POINTS_PER_INCH = 72
_SCREEN = (1000, 560)
_SHAPES = (3.0, 1.7, 0.6, 1.0)  # Columns for each row.
_MOST_EFFORT = 60_000  # About half a second. It is counted, not timed, so that every run is alike.
# Between columns and between rows: as a rule, in a small pane, and on a crowded map.
_GAPS, _CLOSE_GAPS, _CROWDED_GAPS = (46.0, 36.0), (28.0, 30.0), (22.0, 22.0)
_PADDING = 11.0  # Inside a frame.
MOST_OBSTACLES = 150  # Leading lines round rooms takes time as the cube of their number.

Stretch = tuple[float, float]  # Where something begins and ends, along one axis.


def lay_out(chart: RoomMap, widths: Mapping[str, float]) -> Layout:
    """Lay out a map with north at the top, in the shape of a screen."""
    links = tuple(links_of(chart))
    placed = _placed(tuple(sorted(widths.items())), links, chart.grouped)
    if is_installed():
        with suppress(NoLayout):
            return replace(placed, curves=_curves(placed.rooms, links))
    return replace(placed, curves=_own_curves(tuple(placed.rooms.items()), links))


@lru_cache(maxsize=64)
def _own_curves(rooms: tuple[tuple[str, Box], ...], links: tuple[Link, ...]) -> Curves:
    return detours.curves(dict(rooms), links)


@lru_cache(maxsize=64)
def _placed(sizes: tuple[tuple[str, float], ...], links: tuple[Link, ...], grouped: bool) -> Layout:
    """Place the rooms, trying other shapes for one folder after another and keeping what helps."""
    widths = dict(sizes)
    groups = groups_of(list(widths)) if grouped else []
    grid, shapes = Grid(widths, links, groups), dict[str, float]()
    gaps = _CROWDED_GAPS if is_crowded(len(widths)) else _GAPS if grouped else _CLOSE_GAPS
    best = _measured(grid.whole(shapes), widths, gaps)
    folders = ["", *sorted(groups, key=lambda folder: folder.count("/"))]
    changes = [dict.fromkeys(folders, shape) for shape in _SHAPES]
    changes += [{folder: shape} for folder in folders * 2 for shape in _SHAPES]
    for change in changes if groups else ():
        if grid.effort > _MOST_EFFORT:
            break
        other = _measured(grid.whole(shapes | change), widths, gaps)
        if _cost(other, links) < _cost(best, links):
            best, shapes = other, shapes | change
    return best


def _cost(layout: Layout, links: Sequence[Link]) -> float:
    """Weigh how much a layout must shrink to fit a screen, its links' length, and its stairs."""
    at = {path: (box.left, box.top) for path, box in layout.rooms.items()}
    length = sum(dist(at[link.tail], at[link.head]) for link in links)
    upside_down = sum(each.descent * (at[each.head][1] - at[each.tail][1]) < 0 for each in links)
    shrinking = max(layout.page.width / _SCREEN[0], layout.page.height / _SCREEN[1], 0.9)
    return float(shrinking * (1 + length) ** 0.25 * (1 + 3 * upside_down / len(at)))


def _measured(grid: Piece, widths: Mapping[str, float], gaps: Point) -> Layout:
    """Turn cells into points, with space between them for the frames and their names."""
    across, down = gaps
    heights, heading = dict.fromkeys(widths, ROOM_HEIGHT), 1.25 * heading_size(len(widths))
    rooms_x, frames_x, width = _along(grid, 0, widths, across, _PADDING)
    rooms_y, frames_y, height = _along(grid, 1, heights, down, _PADDING + heading)

    def boxes(xs: Mapping[str, Stretch], ys: Mapping[str, Stretch]) -> dict[str, Box]:
        return {
            path: Box(left, ys[path][0], right - left, ys[path][1] - ys[path][0])
            for path, (left, right) in sorted(xs.items())
        }

    return Layout(Box(0, 0, width, height), boxes(rooms_x, rooms_y), boxes(frames_x, frames_y), {})


def _along(
    grid: Piece, axis: int, sizes: Mapping[str, float], gap: float, lead: float
) -> tuple[dict[str, Stretch], dict[str, Stretch], float]:
    """Place the rooms and the frames along one axis, and say how long it is.

    A frame begins `lead` before what it holds. An empty column or row takes only a gap.
    """
    lines = range(grid.size[axis])
    thick, before, after = ([0.0 for _ in lines] for _ in range(3))
    for room, cell in grid.rooms.items():
        thick[cell[axis]] = max(thick[cell[axis]], sizes[room])
    spans = {folder: (first[axis], last[axis]) for folder, (first, last) in grid.frames.items()}
    margins: dict[str, Stretch] = {}
    for folder in sorted(spans, key=len, reverse=True):
        first, last = spans[folder]
        inner = [each for each in margins if paths.within(each, folder)]
        margins[folder] = (
            lead + max([0, *(margins[each][0] for each in inner if spans[each][0] == first)]),
            _PADDING + max([0, *(margins[each][1] for each in inner if spans[each][1] == last)]),
        )
        before[first] = max(before[first], margins[folder][0])
        after[last] = max(after[last], margins[folder][1])
    starts = [before[0]]
    for line in lines[1:]:
        between = max(gap, after[line - 1] + before[line] + gap / 2)
        starts.append(starts[-1] + thick[line - 1] + between)
    middles = {room: starts[at[axis]] + thick[at[axis]] / 2 for room, at in grid.rooms.items()}
    rooms = {room: (at - sizes[room] / 2, at + sizes[room] / 2) for room, at in middles.items()}
    frames = {
        folder: (starts[first] - margins[folder][0], starts[end] + thick[end] + margins[folder][1])
        for folder, (first, end) in spans.items()
    }
    return rooms, frames, starts[-1] + thick[-1] + after[-1]


def _curves(rooms: Mapping[str, Box], links: Sequence[Link]) -> Curves:
    """Lead the links round the rooms that are in their way, unless that would take too long."""
    if not is_crowded(len(rooms)):
        return _drawn(rooms, links, "spline")
    curves = _drawn(rooms, links, "line")
    if len(rooms) <= MOST_OBSTACLES and (blocked := [at for at in links if _is_blocked(at, rooms)]):
        with suppress(NoLayout):
            curves |= _drawn(rooms, blocked[: 2 * MOST_OBSTACLES], "spline")
    return curves


def _is_blocked(link: Link, rooms: Mapping[str, Box]) -> bool:
    """Say whether a straight line between two rooms would touch a third."""
    ends = rooms[link.tail].middle, rooms[link.head].middle
    others = (box for path, box in rooms.items() if path not in (link.tail, link.head))
    return any(box.is_crossed_by(*ends) for box in others)


def _drawn(rooms: Mapping[str, Box], links: Sequence[Link], splines: str) -> Curves:
    """Have Graphviz draw the graph with its rooms pinned, and return its edges."""
    from graphviz import Graph

    graph = Graph(
        # The layout "nop" leaves each node where it is put.
        graph_attr={"layout": "nop", "notranslate": "true", "splines": splines, "esep": "+7"},
        node_attr={"shape": "box", "fixedsize": "true", "label": ""},
    )
    ids = {path: f"r{n}" for n, path in enumerate(rooms)}
    for path, box in rooms.items():
        middle = ",".join(f"{each:.1f}" for each in box.middle)
        graph.node(ids[path], pos=middle, width=_inches(box.width), height=_inches(box.height))
    for n, link in enumerate(links):
        graph.edge(ids[link.tail], ids[link.head], id=str(n))
    drawn = {int(each["id"]): each.get("pos") for each in run_dot(graph.source).get("edges", ())}
    return {(links[n].tail, links[n].head): _curve(at) for n, at in sorted(drawn.items()) if at}


def _inches(points: float) -> str:
    return f"{points / _POINTS_PER_INCH:.3f}"


def _curve(written: str) -> list[Point]:
    pairs = (each.split(",") for each in written.split(";")[0].split())
    return [(float(x), float(y)) for x, y in pairs]
