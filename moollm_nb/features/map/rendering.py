"""A map's text and HTML forms."""

from __future__ import annotations

from collections.abc import Iterator

from moollm_nb.extend import Code, Text, block_html, block_text
from moollm_nb.features.map.graphviz_engine import NoLayout
from moollm_nb.features.map.svg import map_svg, way_text
from moollm_nb.features.map.verbs import Place, RoomMap
from moollm_nb.render.html import blocks_html, picture_html
from moollm_nb.render.text import one_line
from moollm_nb.storage import paths

_FOLDED = "Far rooms are folded. For more: zoom out ROOM, or zoom out all."


@block_text.register
def _text(chart: RoomMap) -> str:
    lines = [f"{'  ' * depth}{line}" for depth, _, line in outline(chart)]
    return "\n".join([*lines, "", _FOLDED] if chart.partial else lines)


@block_html.register
def _html(chart: RoomMap) -> str:
    try:
        svg = map_svg(chart)
    except NoLayout as why:
        return blocks_html([Text(as_a_list(why), "aside"), Code(block_text(chart))])
    names = ", ".join(place.name for place in chart.places)
    picture = picture_html(svg, one_line(f"A map of the rooms, starting from here: {names}", 2000))
    return f"<div>{picture}</div>{block_html(Text(_FOLDED, 'aside')) if chart.partial else ''}"


def as_a_list(why: NoLayout) -> str:
    return f"{why}, so the map is a list."


def outline(chart: RoomMap) -> Iterator[tuple[int, Place, str]]:
    """The rooms as a tree: each one's depth, and a line about it."""
    drawn = {place.path for place in chart.places}
    for place in sorted(chart.places, key=_in_tree_order):
        depth = sum(each in drawn for each in paths.ancestors(place.path) if each != place.path)
        line = f"{place.name} ({place.path})"
        if place.path == chart.here:
            line = f"★ {line}, you are here"
        if place.people:
            line += f" [{', '.join(place.people)}]"
        counts = ((place.waiting, "waiting"), (place.failed, "failed"))
        line += "".join(f" {{{count:,} {word}}}" for count, word in counts if count)
        if declared := [way_text(way) for way in place.ways if not way.implied]:
            line += f": {', '.join(declared)}"
        if place.folded:
            line += f" (+{place.folded} folded)"
        yield depth, place, one_line(line)


def _in_tree_order(place: Place) -> list[str]:
    return [] if place.path == paths.ROOT else place.path.split("/")
