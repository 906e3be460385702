"""Where Graphviz puts a map's rooms, the links between them and the groups around them.

Only sizes and numbers go into the DOT source. So no name can break it, and one layout serves
however the star and the characters move.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from moollm_nb.commands.overview import RoomMap, Way
from moollm_nb.render.engine import run_dot
from moollm_nb.storage import paths

if TYPE_CHECKING:
    from graphviz import Digraph

Point = tuple[float, float]

ROOM_HEIGHT = 42
_POINTS_PER_INCH = 72
_STACK = 5  # A room's dead-end neighbours go in columns of about this many.


@dataclass(frozen=True)
class Link:
    """All the ways between two rooms, drawn as one line."""

    tail: str
    head: str
    forth: tuple[Way, ...]
    back: tuple[Way, ...]


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Layout:
    """In points, with y growing downward. A link's curve is a chain of cubic Béziers."""

    page: Box
    rooms: Mapping[str, Box]
    groups: Mapping[str, Box]
    links: Sequence[tuple[Link, Sequence[Point]]]


def lay_out(chart: RoomMap, widths: Mapping[str, float]) -> Layout:
    """Raises NoLayout if Graphviz cannot do it."""
    rooms = sorted(widths)
    groups, links = groups_of(rooms), links_of(chart)
    found = run_dot(_source(rooms, widths, groups, links))
    objects = {each["name"]: each for each in found["objects"]}
    curves = {edge["id"]: _curve(edge["pos"]) for edge in found.get("edges", ()) if "pos" in edge}
    return Layout(
        _box(found["bb"]),
        {path: _room_box(objects[f"r{n}"], widths[path]) for n, path in enumerate(rooms)},
        {folder: _box(objects[f"cluster{n}"]["bb"]) for n, folder in enumerate(groups)},
        [(link, curves[f"l{n}"]) for n, link in enumerate(links) if f"l{n}" in curves],
    )


def groups_of(rooms: Sequence[str]) -> list[str]:
    """The folders that hold several of the rooms, but not all. Outer ones come first."""
    held = Counter(folder for path in rooms for folder in {path, *paths.ancestors(path)})
    merely_around = {paths.parent(each) for each in held if held[each] == held[paths.parent(each)]}
    several = {folder for folder, count in held.items() if count > 1}
    return sorted(several - merely_around - {paths.ROOT})


def links_of(chart: RoomMap) -> list[Link]:
    """One link for each pair of rooms, pointing down the page where the compass says how."""
    between: defaultdict[tuple[str, str], list[Way]] = defaultdict(list)
    for place in chart.places:
        for way in place.ways:
            if way.target and way.target != place.path:
                between[place.path, way.target].append(way)
    pairs = sorted({(min(pair), max(pair)) for pair in between})
    degree = Counter(path for pair in pairs for path in pair)
    links = []
    for one, other in pairs:
        forth, back = tuple(between[one, other]), tuple(between[other, one])
        lean = _lean(forth) - _lean(back) or degree[one] - degree[other]
        links.append(Link(one, other, forth, back) if lean >= 0 else Link(other, one, back, forth))
    return links


def _lean(ways: Sequence[Way]) -> int:
    """Positive for ways that lead rightward or downward on a map."""
    signs = {"east": 1, "west": -1, "south": 1, "north": -1, "down": 1, "up": -1}
    return next((sign for way in ways for end, sign in signs.items() if way.name.endswith(end)), 0)


def _source(
    rooms: Sequence[str], widths: Mapping[str, float], groups: Sequence[str], links: Sequence[Link]
) -> str:
    from graphviz import Digraph

    graph = Digraph(
        graph_attr={"rankdir": "LR", "nodesep": "0.22", "ranksep": "0.5", "fontsize": "11"},
        node_attr={"shape": "box", "fixedsize": "true", "label": ""},
        edge_attr={"dir": "none"},
    )
    ids = {path: f"r{n}" for n, path in enumerate(rooms)}

    def fill(inside: Digraph, group: str | None) -> None:
        for path in rooms:
            if _innermost(groups, path, *paths.ancestors(path)) == group:
                inside.node(ids[path], width=_inches(widths[path]), height=_inches(ROOM_HEIGHT))
        for n, folder in enumerate(groups):
            if _innermost(groups, *paths.ancestors(folder)) == group:
                cluster = Digraph(f"cluster{n}", graph_attr={"label": "x", "margin": "12"})
                fill(cluster, folder)
                inside.subgraph(cluster)

    fill(graph, None)
    for n, (link, length) in enumerate(zip(links, _lengths(links), strict=True)):
        graph.edge(ids[link.tail], ids[link.head], id=f"l{n}", minlen=str(length))
    return str(graph.source)


def _lengths(links: Sequence[Link]) -> Iterator[int]:
    """Stagger the dead ends off a busy room, which would otherwise make one very long row."""
    degree = Counter(path for link in links for path in (link.tail, link.head))
    ends = Counter(link.tail for link in links if degree[link.head] == 1)
    placed: Counter[str] = Counter()
    for link in links:
        if degree[link.head] == 1:
            yield 1 + placed[link.tail] % min(3, 1 + (ends[link.tail] - 1) // _STACK)
            placed[link.tail] += 1
        else:
            yield 1


def _innermost(groups: Sequence[str], *folders: str) -> str | None:
    return next((folder for folder in folders if folder in groups), None)


def _inches(points: float) -> str:
    return f"{points / _POINTS_PER_INCH:.3f}"


def _point(written: str) -> Point:
    x, y = map(float, written.split(","))
    return x, -y


def _curve(written: str) -> list[Point]:
    return [_point(each) for each in written.split(";")[0].split()]


def _box(written: str) -> Box:
    left, bottom, right, top = map(float, written.split(","))
    return Box(left, -top, right - left, top - bottom)


def _room_box(node: Mapping[str, Any], width: float) -> Box:
    x, y = _point(node["pos"])
    return Box(x - width / 2, y - ROOM_HEIGHT / 2, width, ROOM_HEIGHT)
