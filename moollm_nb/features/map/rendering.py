"""A map's text and HTML forms."""

from collections.abc import Iterator

from moollm_nb.extend import Code, Text, block_html, block_text
from moollm_nb.features.map.blocks import MapRoom, RoomMap
from moollm_nb.features.map.layout import NoLayout
from moollm_nb.features.map.svg import exit_text, map_svg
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
    names = ", ".join(room.name for room in chart.rooms)
    about = one_line(f"A map of the rooms, starting from here: {names}", 2000)
    # It fills the cell's width, unless that would make a few rooms taller than a window.
    picture = picture_html(svg, about, f"width:100%;max-height:{_tallest(chart)}px")
    return f"<div>{picture}</div>{block_html(Text(_FOLDED, 'aside')) if chart.partial else ''}"


def _tallest(chart: RoomMap) -> int:
    return 120 + 60 * len(chart.rooms) if len(chart.rooms) < 8 else max(600, 20 * len(chart.rooms))


def as_a_list(why: NoLayout) -> str:
    return f"{why}, so the map is a list."


def outline(chart: RoomMap) -> Iterator[tuple[int, MapRoom, str]]:
    """Yield the rooms as a tree: each one's depth, and a line about it."""
    drawn = {room.path for room in chart.rooms}
    for room in sorted(chart.rooms, key=_in_tree_order):
        depth = sum(each in drawn for each in paths.ancestors(room.path) if each != room.path)
        line = f"{room.name} ({room.path})"
        if room.path == chart.here:
            line = f"★ {line}, you are here"
        if room.people:
            line += f" [{', '.join(room.people)}]"
        counts = ((room.waiting, "waiting"), (room.failed, "failed"))
        line += "".join(f" {{{count:,} {word}}}" for count, word in counts if count)
        if declared := [exit_text(way) for way in room.exits if not way.implied]:
            line += f": {', '.join(declared)}"
        if room.folded:
            line += f" (+{room.folded} folded)"
        yield depth, room, one_line(line)


def _in_tree_order(room: MapRoom) -> list[str]:
    return [] if room.path == paths.ROOT else room.path.split("/")
