"""A room's floor.svg. Our strokes are polylines of class `pen`; all else in it is left alone.

On the floor y grows northward. In SVG it grows downward, so it is negated in the file.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isfinite

from moollm_nb.world import values
from moollm_nb.world.errors import CommandError

Point = tuple[float, float]

HALF_WIDTH = 200
USUAL_COLOUR = "#e94560"
_OPENING = b'<svg xmlns="http://www.w3.org/2000/svg" class="floor" viewBox="%d %d %d %d">\n'
_OUR_OPENING = re.compile(rb'<svg [^>]*class="floor" viewBox="-(\d{1,12}) [^>]*>\r?\n')
_STROKE = re.compile(rb'[ \t]*<polyline class="pen"([^<>]*)/>\r?\n?')
_ATTRIBUTE = re.compile(r'([\w-]+)="([^"]*)"')
_COLOUR = re.compile(r"#[0-9a-fA-F]{3}(?:[0-9a-fA-F]{3})?|[a-zA-Z]{3,20}")
_STYLE = 'fill="none" stroke-linecap="round" stroke-linejoin="round"'


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]
    colour: str = USUAL_COLOUR
    width: float = 2


def is_colour(text: str) -> bool:
    """A name or a hex code. Nothing else may reach an SVG attribute."""
    return _COLOUR.fullmatch(text) is not None


def strokes_in(raw: bytes | None) -> list[Stroke]:
    return [stroke for found in _STROKE.finditer(raw or b"") if (stroke := _read(found[1]))]


def with_strokes(raw: bytes | None, strokes: Sequence[Stroke]) -> bytes:
    """The file with more strokes at its end, and its view widened for them if it is ours."""
    raw = raw if raw and raw.strip() else _opening(HALF_WIDTH) + b"</svg>\n"
    raw = re.sub(rb"(<svg\b[^<>]*)/>", rb"\1>\n</svg>", raw) if b"</svg>" not in raw else raw
    before, end, after = raw.rpartition(b"</svg>")
    if not end:
        raise CommandError("floor.svg is not a whole SVG file in UTF-8, so it cannot be drawn on.")
    if ours := _OUR_OPENING.match(before):
        half = was = max(1, int(ours[1]))
        reach = max(
            (max(map(abs, axis)) for s in strokes for axis in zip(*s.points, strict=True)),
            default=0,
        )
        while half < reach:
            half *= 2
        before = _opening(half) + before[ours.end() :] if half != was else before
    return before + "".join(map(_written, strokes)).encode() + end + after


def without_strokes(raw: bytes, erase: Callable[[Stroke], bool]) -> bytes:
    return _STROKE.sub(lambda found: b"" if (s := _read(found[1])) and erase(s) else found[0], raw)


def foreign_svg(raw: bytes | None) -> bytes | None:
    """What an author drew besides. It may hold anything, so show it only as an image."""
    rest = _STROKE.sub(b"", raw or b"")
    return rest if len(re.findall(rb"<[A-Za-z]", rest)) > 1 else None


def _opening(half: int) -> bytes:
    return _OPENING % (-half, -half, 2 * half, 2 * half)


def _written(stroke: Stroke) -> str:
    points = " ".join(["%.2f,%.2f" % (x, 0 - y) for x, y in stroke.points])  # noqa: UP031 (speed)
    points = points.replace(".00", "")
    colour = stroke.colour if is_colour(stroke.colour) else USUAL_COLOUR
    pen = f'stroke="{colour}" stroke-width="{stroke.width:g}"'
    return f'  <polyline class="pen" {pen} {_STYLE} points="{points}"/>\n'


def _read(attributes: bytes) -> Stroke | None:
    fields = dict(_ATTRIBUTE.findall(attributes.decode(errors="replace")))
    try:
        numbers = list(map(float, fields.get("points", "").replace(",", " ").split()))
    except ValueError:
        return None
    if len(numbers) < 4 or not isfinite(sum(numbers)):
        return None
    points = tuple((x, 0 - y) for x, y in zip(numbers[::2], numbers[1::2], strict=False))
    colour = fields.get("stroke", "")
    width = values.number(fields.get("stroke-width")) or 2
    return Stroke(points, colour if is_colour(colour) else USUAL_COLOUR, width)
