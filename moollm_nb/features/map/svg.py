"""A map drawn as SVG. The same drawing is the saved picture and, restyled, the live view."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from math import atan2, degrees, dist
from textwrap import wrap

from moollm_nb.features.map import graphviz_layout
from moollm_nb.features.map.blocks import MapExit, MapRoom, RoomMap
from moollm_nb.features.map.layout import Box, Point, heading_size, is_crowded
from moollm_nb.features.map.links import Link, links_of
from moollm_nb.render.prose import escaped
from moollm_nb.render.shapes import (
    ALARM,
    CARD,
    EDGE,
    GOLD,
    GOLD_CARD,
    GREY,
    QUIET,
    canvas,
    fit,
    label,
    tag,
    width_of,
)
from moollm_nb.render.text import one_line
from moollm_nb.storage import paths
from moollm_nb.world.exits import SHORT

_NAME_SIZE, _NOTE_SIZE = 13, 10.5
_WIDEST_NAME, _CROWDED_WIDTH = 160, 150.0
BOLD = 1.14  # How much wider than `width_of` says a name can be, in the widest of the fonts.
_MARGIN, _SIGN_DISTANCE = 18.0, 34.0
_PEOPLE, _SIGNPOST = "#1d7a4d", "#a86f00"
_QUEUE, _MARK = "#6b4fc4", "#d6338a"
_SIGNS = {name: short.upper() for short, name in SHORT.items()} | {"up": "up", "down": "down"}
_PADLOCK = "M-5 -1h10v8h-10zM-3 -1v-3a3 3 0 0 1 6 0v3h-1.5v-3a1.5 1.5 0 0 0 -3 0v3z"


def map_svg(chart: RoomMap, draw_room: Callable[[MapRoom, Box, bool], str] | None = None) -> str:
    """Draw a map. This raises NoLayout if its engine cannot lay it out."""
    crowded = is_crowded(len(chart.rooms))
    draw = draw_room or partial(_room, crowded=crowded)
    lay_out = chart.engine or graphviz_layout.lay_out
    widths = {room.path: _CROWDED_WIDTH if crowded else _width(room) for room in chart.rooms}
    layout = lay_out(chart, widths)
    by_ends = {(link.tail, link.head): link for link in links_of(chart)}
    page, curves = layout.page, [(by_ends[ends], each) for ends, each in layout.curves.items()]
    heading = heading_size(len(chart.rooms))
    return canvas(
        page.left - _MARGIN,
        page.top - _MARGIN,
        page.width + 2 * _MARGIN,
        page.height + 2 * _MARGIN,
        *(_group(folder, box, heading) for folder, box in layout.groups.items()),
        *(_link(link, curve, chart.here) for link, curve in curves),
        *(_mark(box) for path, box in layout.rooms.items() if path in chart.marked),
        *(draw(each, layout.rooms[each.path], each.path == chart.here) for each in chart.rooms),
        *(_signpost(link, curve, chart.here) for link, curve in curves),
        *(_traffic(link, curve, chart) for link, curve in curves),
        *(_queues(each, layout.rooms[each.path]) for each in chart.rooms),
        *(_unfolder(each, layout.rooms[each.path]) for each in chart.rooms if each.folded),
    )


def _name(room: MapRoom) -> list[str]:
    """Wrap a room's name on one line or two, as narrow as it will go."""
    name = one_line(room.name, 200)
    for columns in range(14, 23):
        if len(lines := wrap(name, columns, break_long_words=False)) <= 2:
            break
    else:
        lines = [lines[0], " ".join(lines[1:])]
    return [fit(line, _WIDEST_NAME, _NAME_SIZE) for line in lines]


def _large_name(room: MapRoom, width: float, height: float) -> tuple[list[str], float]:
    """Wrap a room's name to fill a space, and return its lines and their size."""
    name = one_line(room.name, 200)
    for size in range(20, 11, -1):
        for columns in range(22, 7, -2):
            lines = wrap(name, columns, break_long_words=False)
            if len(lines) * size <= height and all(width_of(at, size) <= width for at in lines):
                return lines, size
    return [fit(line, width, 12) for line in _name(room)], 12


def _width(room: MapRoom) -> float:
    return max([112.0, *(BOLD * width_of(line, _NAME_SIZE) + 12 for line in _name(room))])


def _rectangle(box: Box, **attributes: object) -> str:
    return tag("rect", x=box.left, y=box.top, width=box.width, height=box.height, **attributes)


def _mark(box: Box) -> str:
    """Draw a ring round a room that was asked for."""
    ring = Box(box.left - 6, box.top - 6, box.width + 12, box.height + 12)
    paint = {"fill": _MARK, "fill_opacity": "0.2", "stroke": _MARK, "stroke_width": 3}
    return _rectangle(ring, rx=14, class_="moollm-mark", **paint)


def _group(folder: str, box: Box, size: float) -> str:
    name = fit(f"{paths.name(folder)}/", box.width - 16, size)
    return tag(
        "g",
        _rectangle(box, rx=14, fill=GREY, fill_opacity="0.1", stroke=GREY, stroke_opacity="0.35"),
        label(name, box.left + 12, box.top + 3 + 0.7 * size, size, text_anchor="start", fill=GREY),
        class_="moollm-group",
    )


def _room(room: MapRoom, box: Box, is_here: bool, crowded: bool) -> str:
    middle, space = box.left + box.width / 2, box.width - (40 if room.folded else 16)
    note, colour, kind = fit(paths.name(room.path), space, _NOTE_SIZE), QUIET, "moollm-note"
    if is_here:
        note = "★ You are here" + (f" ●{len(room.people)}" if room.people else "")
    elif room.people:
        others = f" +{len(room.people) - 1}" if len(room.people) > 1 else ""
        first = fit(f"● {room.people[0]}", space - width_of(others, _NOTE_SIZE), _NOTE_SIZE)
        note, colour, kind = first + others, _PEOPLE, "moollm-people"
    fill, stroke, weight = (GOLD_CARD, GOLD, 2.5) if is_here else (CARD, EDGE, 1.2)
    name, size = _name(room), float(_NAME_SIZE)
    note = note if is_here or room.people or not crowded else ""
    if crowded:
        name, size = _large_name(room, (box.width - 4) / BOLD, box.height - (20 if note else 8))
    top = box.top + (box.height - (size + 1) * (len(name) - 1)) / 2 - (7 if note else 0)
    below = top + (size + 1) * (len(name) - 0.5) + 8.5
    about = "\n".join(_about(room, is_here))
    return tag(
        "g",
        tag("title", escaped(about)),
        _rectangle(box, rx=9, fill=fill, stroke=stroke, stroke_width=weight),
        *(
            label(line, middle, top + (size + 1) * row, size, font_weight="bold")
            for row, line in enumerate(name)
        ),
        label(note, middle, below, _NOTE_SIZE, fill=colour, class_=kind) if note else "",
        _dead_ends(room, box),
        class_="moollm-room moollm-here" if is_here else "moollm-room",
        data_room=room.path,
        data_name=one_line(room.name, 200),
        role="button",
        aria_label=one_line(about.replace("\n", ". ")),
    )


def _about(room: MapRoom, is_here: bool) -> Iterator[str]:
    yield f"{one_line(room.name)} ({room.path})"
    if is_here:
        yield "You are here"
    if room.people:
        yield one_line(f"Here: {', '.join(room.people)}", 300)
    if room.exits:
        yield one_line(f"Exits: {', '.join(map(exit_text, room.exits))}", 600)


def exit_text(way: MapExit) -> str:
    return f"{way.name} → {way.target or 'nowhere'}{' (locked)' if way.locked else ''}"


def _dead_ends(room: MapRoom, box: Box) -> str:
    """Draw a red badge that counts the exits that lead nowhere."""
    count = sum(way.target is None for way in room.exits)
    badge = _badge(f"× {count}", box.left + 8, box.top - 1, 13, ALARM)
    return tag("g", badge, class_="moollm-dangling") if count else ""


def _queues(room: MapRoom, box: Box) -> str:
    """Draw how many items wait in a room, and how many have failed there."""
    badges, right, bottom = "", box.left + box.width, box.top + box.height
    if room.waiting:
        badges += _badge(f"✉ {room.waiting:,}", right - 14, box.top - 1, 17, _QUEUE)
    if room.failed:
        badges += _badge(f"! {room.failed:,}", box.left + 12, bottom, 17, ALARM)
    return tag("g", badges, class_="moollm-queue", pointer_events="none") if badges else ""


def _traffic(link: Link, curve: Sequence[Point], chart: RoomMap) -> str:
    """Draw a dot that runs along a link the way that items are going, and say what they are."""
    dots: list[str] = []
    parts: list[str] = []
    for source, target, what in (each for room in chart.rooms for each in room.traffic):
        if {source, target} == {link.tail, link.head}:
            start, *rest = (
                f"{x:.1f} {y:.1f}" for x, y in (curve if source == link.tail else curve[::-1])
            )
            motion = tag(
                "animateMotion",
                dur="1.4s",
                repeatCount="indefinite",
                path=f"M{start}C{' '.join(rest)}",
            )
            x, y = _midpoint(curve)
            dots.append(tag("circle", motion, r=4, fill=_QUEUE))
            parts.append(_badge(one_line(what, 16), x, y + 16 * len(parts), 15, _QUEUE))
    return tag("g", *dots, *parts, class_="moollm-traffic", pointer_events="none") if parts else ""


def _unfolder(room: MapRoom, box: Box) -> str:
    about = f"Unfold {room.folded} more next to {one_line(room.name)}"
    return tag(
        "g",
        tag("title", escaped(about)),
        _badge(f"+{room.folded}", box.left + box.width - 4, box.top + box.height - 2, 19, QUIET),
        class_="moollm-unfold",
        data_room=room.path,
        role="button",
        aria_label=about,
    )


def _badge(words: str, x: float, y: float, height: float, colour: str) -> str:
    size = 2 + height * 0.55
    width = width_of(words, size) + 11
    pill = _rectangle(Box(x - width / 2, y - height / 2, width, height), rx=height / 2, fill=colour)
    return pill + label(words, x, y, size, fill="#fff", font_weight="bold")


def _link(link: Link, curve: Sequence[Point], here: str) -> str:
    ways = (*link.forth, *link.back)
    start, *rest = (f"{x:.1f} {y:.1f}" for x, y in curve)
    dashes = "2 4" if all(way.implied for way in ways) else None
    parts = [
        tag("title", escaped("\n".join(one_line(exit_text(way)) for way in ways))),
        tag("path", d=f"M{start}C{' '.join(rest)}", fill="none", stroke_dasharray=dashes),
    ]
    if not dashes and not (link.forth and link.back):
        parts.append(_arrowhead(curve if link.forth else curve[::-1]))
    if link.locked:
        parts.append(_padlock(_midpoint(curve)))
    near = here in (link.tail, link.head)
    return tag(
        "g",
        *parts,
        stroke=GOLD if near else GREY,
        stroke_width=2.0 if near else 1.3,
        class_="moollm-link",
        data_tail=link.tail,
        data_head=link.head,
    )


def _signpost(link: Link, curve: Sequence[Point], here: str) -> str:
    """Name a direction out of this room at the far end of its link, where links have fanned out."""
    ways = link.forth if link.tail == here else link.back if link.head == here else ()
    short = next((_SIGNS[way.name] for way in ways if way.name in _SIGNS), None)
    if short is None or link.locked:
        return ""
    points = _points(curve if link.tail == here else curve[::-1])
    space = min(_SIGN_DISTANCE, dist(points[0], points[-1]) / 2)
    x, y = next(each for each in reversed(points) if dist(each, points[-1]) >= space)
    sign = _badge(short, x, y, 15, _SIGNPOST)
    return tag("g", sign, class_="moollm-signpost", pointer_events="none")


def _end(curve: Sequence[Point]) -> tuple[float, float, float]:
    """Return where a curve ends, and its heading there in radians."""
    x, y = curve[-1]
    from_x, from_y = next((each for each in reversed(curve) if each != (x, y)), (x, y))
    return x, y, atan2(y - from_y, x - from_x)


def _arrowhead(curve: Sequence[Point]) -> str:
    x, y, heading = _end(curve)
    turn = f"translate({x:.1f} {y:.1f}) rotate({degrees(heading):.0f})"
    return tag("path", d="M-9 -4.5L-1 0L-9 4.5", fill="none", transform=turn)


def _padlock(at: Point) -> str:
    shapes = tag("circle", r=10, fill=ALARM), tag("path", d=_PADLOCK, fill="#fff")
    where = f"translate({at[0]:.1f} {at[1]:.1f})"
    return tag("g", *shapes, stroke="none", transform=where, class_="moollm-locked")


def _midpoint(curve: Sequence[Point]) -> Point:
    """Return the point of a curve that is as far from one end as from the other."""
    return min(_points(curve), key=lambda at: abs(dist(at, curve[0]) - dist(at, curve[-1])))


def _points(curve: Sequence[Point]) -> list[Point]:
    """Return points all along a chain of cubic Béziers."""
    points = []
    for start, step in product(range(0, len(curve) - 1, 3), range(41)):
        a, b, c, d = (complex(*each) for each in curve[start : start + 4])
        t, u = step / 40, 1 - step / 40
        point = u**3 * a + 3 * u * u * t * b + 3 * u * t * t * c + t**3 * d
        points.append((point.real, point.imag))
    return points
