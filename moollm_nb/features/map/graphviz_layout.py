"""The usual layout engine: Graphviz places a map's rooms, links and groups.

Only sizes and numbers go into the DOT source. So no name can break it, and one layout serves
however the star and the characters move.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from moollm_nb.features.map.blocks import SMALL_WORLD, RoomMap
from moollm_nb.features.map.graphviz_engine import run_dot
from moollm_nb.features.map.layout import ROOM_HEIGHT, Box, Layout, NoLayout, Point
from moollm_nb.features.map.links import Link, Span, by_compass, by_distance, groups_of, links_of
from moollm_nb.storage import paths

if TYPE_CHECKING:
    from graphviz import Digraph

_POINTS_PER_INCH = 72
_CELL = (1000, 560)
_READABLE = 0.8


def lay_out(chart: RoomMap, widths: Mapping[str, float]) -> Layout:
    """Lay out a map with north at the top, unless that sprawls. It may raise NoLayout."""
    links, tried = links_of(chart), list[Layout]()
    plans = [(by_compass, "TB")] if len(widths) <= SMALL_WORLD else []
    for spans, flow in [*plans, (by_distance, "LR")]:
        try:
            tried.append(_arranged(widths, links, list(spans(links)), flow))
        except NoLayout:
            if spans is by_distance and not tried:
                raise
        if tried and _scale(tried[-1]) >= _READABLE:
            break
    return max(tried, key=_scale)


def _scale(layout: Layout) -> float:
    """Work out how big a layout can be drawn in a notebook's cell."""
    return min(_CELL[0] / layout.page.width, _CELL[1] / layout.page.height)


def _arranged(
    widths: Mapping[str, float], links: Sequence[Link], spans: Sequence[Span], flow: str
) -> Layout:
    ids = {path: f"r{n}" for n, path in enumerate(sorted(widths))}
    groups = groups_of(list(ids))
    graph = _graph_of_rooms(ids, widths, groups, flow)
    for n, (link, span) in enumerate(zip(links, spans, strict=True)):
        tail, head = (link.head, link.tail) if span.backward else (link.tail, link.head)
        graph.edge(ids[tail], ids[head], id=str(n), minlen=str(span.ranks))
    found = run_dot(graph.source)
    objects = {each["name"]: each for each in found["objects"]}
    curves = {int(e["id"]): _curve(e["pos"]) for e in found.get("edges", ()) if "pos" in e}
    return Layout(
        _box(found["bb"]),
        {path: _room_box(objects[node], widths[path]) for path, node in ids.items()},
        {folder: _box(objects[f"cluster{n}"]["bb"]) for n, folder in enumerate(groups)},
        {
            (links[n].tail, links[n].head): curve[::-1] if spans[n].backward else curve
            for n, curve in curves.items()
        },
    )


def _graph_of_rooms(
    ids: Mapping[str, str], widths: Mapping[str, float], groups: Sequence[str], flow: str
) -> Digraph:
    from graphviz import Digraph

    def fill(inside: Digraph, group: str | None) -> Digraph:
        for path, node in ids.items():
            if _innermost(groups, path, *paths.ancestors(path)) == group:
                inside.node(node, width=_inches(widths[path]), height=_inches(ROOM_HEIGHT))
        for n, folder in enumerate(groups):
            if _innermost(groups, *paths.ancestors(folder)) == group:
                room_for_a_name = {"label": "x", "margin": "14", "fontsize": "8"}
                inside.subgraph(fill(Digraph(f"cluster{n}", graph_attr=room_for_a_name), folder))
        return inside

    side_by_side = "0.7" if len(ids) < 10 else "0.35"
    between, across = (side_by_side, "0.6") if flow == "TB" else ("0.25", "0.8")
    graph = Digraph(
        graph_attr={"rankdir": flow, "nodesep": between, "ranksep": across},
        node_attr={"shape": "box", "fixedsize": "true", "label": ""},
        edge_attr={"dir": "none"},
    )
    return fill(graph, None)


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
