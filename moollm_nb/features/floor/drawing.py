"""A room's floor.svg. Our strokes are polylines of class `pen`; all else in it is left alone.

On the floor y grows northward. In SVG it grows downward, so it is negated in the file.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import isfinite

from moollm_nb.extend import CommandError
from moollm_nb.features.floor import colours
from moollm_nb.storage import encodings, paths
from moollm_nb.storage.files import Files
from moollm_nb.world import folders
from moollm_nb.world.dialects import values

Point = tuple[float, float]

HALF_WIDTH = 200
LARGEST_FLOOR = 16_000_000  # In bytes: about a million lines.
USUAL_COLOUR = "#e94560"
_BLANK = b'<svg xmlns="http://www.w3.org/2000/svg" class="floor" viewBox="%s">\n</svg>\n'
_OUR_OPENING = re.compile(rb'<svg [^>]*class="floor" viewBox="(-(\d{1,12}) [^">]*)"')
# A drawing program may have put the attributes in another order, on several lines.
# A comment matches too, with no attributes, so that a stroke inside one is passed over.
_STROKE = re.compile(
    rb"(?<![ \t])[ \t]*+<polyline\s([^<>]*+)(?:(?<=/)>|>\s*</polyline>)(?:\r\n|\n|\r)?"
    rb"|<!--(?s:.*?)(?:-->|\Z)"
)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_POINTS = re.compile(rb"""((?<![\w-])points\s*=\s*["'])([^"']*)""")
_ID = re.compile(rb"""\sid\s*=\s*(?:"[^"]*"|'[^']*')""")
_RESTYLED = re.compile(r"stroke\s*:")
_HEX_CODE = re.compile(r"#[0-9a-fA-F]{3}(?:[0-9a-fA-F]{3})?")
_STYLE = 'fill="none" stroke-linecap="round" stroke-linejoin="round"'


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]
    colour: str = USUAL_COLOUR
    width: float = 2


def is_colour(text: str) -> bool:
    """A name or a hex code. Nothing else may reach an SVG attribute."""
    return text.lower() in colours.NAMES or _HEX_CODE.fullmatch(text) is not None


def floor_file(files: Files, room: str) -> str:
    return folders.spelt(files, room, "floor.svg") or paths.child(room, "floor.svg")


def read_floor(files: Files, room: str) -> bytes:
    file = floor_file(files, room)
    if len(raw := files.read(file) or b"") > LARGEST_FLOOR:
        raise CommandError(f"{file} is over the limit of {LARGEST_FLOOR:,} bytes. Move it away.")
    return raw


def strokes_in(raw: bytes | None) -> list[Stroke]:
    every = _STROKE.finditer(_as_utf8(raw))
    return [stroke for found in every if (stroke := _read(found[1]))]


def with_strokes(raw: bytes | None, strokes: Sequence[Stroke]) -> bytes:
    """The file with more strokes at its end, and its view widened for them if it is ours."""
    svg = _as_utf8(raw)
    svg = svg if svg.strip() else _BLANK % _view(HALF_WIDTH)
    svg = re.sub(rb"(<svg\b[^<>]*)/>", rb"\1>\n</svg>", svg) if b"</svg>" not in svg else svg
    before, end, after = svg.rpartition(b"</svg>")
    if not end:
        last = encodings.text_of(svg).rstrip().count("\n") + 1
        raise CommandError(f"Cannot draw on floor.svg: line {last}: it ends with no </svg>.")
    if ours := _OUR_OPENING.search(before, 0, 1000):
        half = was = max(1, int(ours[2]))
        reach = max(
            (max(map(abs, axis)) for s in strokes for axis in zip(*s.points, strict=True)),
            default=0,
        )
        while half < reach:
            half *= 2
        if half != was:
            before = before[: ours.start(1)] + _view(half) + before[ours.end(1) :]
    lines = "".join(map(_written, strokes)).encode()
    lines = lines.replace(b"\n", b"\r\n") if b"\r\n" in before[:1000] else lines
    return _saved(raw or b"", before + lines + end + after)


def without_strokes(raw: bytes) -> bytes:
    def kept(found: re.Match[bytes]) -> bytes:
        return b"" if _read(found[1]) else found[0]

    return encodings.saved_like(raw, _STROKE.sub(kept, _as_utf8(raw)).decode())


def without_pieces(raw: bytes, rubbed: Mapping[Stroke, Sequence[bool]]) -> bytes:
    """The file less some straight pieces of its strokes. The rest keep their place and style."""

    def kept(found: re.Match[bytes]) -> bytes:
        stroke = _read(found[1])
        pieces = rubbed.get(stroke) if stroke else None
        return b"".join(_remains(found[0], pieces)) if pieces else found[0]

    return _saved(raw, _STROKE.sub(kept, _as_utf8(raw)))


def foreign_svg(raw: bytes | None) -> bytes | None:
    """What an author drew besides. It may hold anything, so show it only as an image."""
    svg = _as_utf8(raw)
    rest = _STROKE.sub(lambda found: b"" if _pen_fields(found[1]) else found[0], svg)
    has_more = len(re.findall(rb"<[A-Za-z]", rest)) > 1
    return encodings.saved_like(raw or b"", rest.decode()) if has_more else None


def _as_utf8(raw: bytes | None) -> bytes:
    return encodings.decode(raw or b"").encode()


def _view(half: int) -> bytes:
    return b"%d %d %d %d" % (-half, -half, 2 * half, 2 * half)


def _saved(raw: bytes, svg: bytes) -> bytes:
    if len(drawn := encodings.saved_like(raw, svg.decode())) > LARGEST_FLOOR:
        raise CommandError(f"floor.svg would pass its limit of {LARGEST_FLOOR:,} bytes. Try: clean")
    return drawn


def _remains(element: bytes, rubbed: Sequence[bool]) -> Iterator[bytes]:
    """A copy of a polyline for each run of pieces that is left. Only the first keeps its id."""
    numbers = _POINTS.findall(element)[-1][1].replace(b",", b" ").split()
    points = [b"%s,%s" % pair for pair in zip(numbers[::2], numbers[1::2], strict=False)]
    for is_rubbed, run in groupby(range(len(rubbed)), key=rubbed.__getitem__):
        if not is_rubbed:
            pieces = list(run)
            left = b" ".join(points[pieces[0] : pieces[-1] + 2])
            element = _POINTS.sub(rb"\g<1>" + left, element)
            yield element
            element = _ID.sub(b"", element)


def _written(stroke: Stroke) -> str:
    points = " ".join(["%.2f,%.2f" % (x, 0 - y) for x, y in stroke.points])  # noqa: UP031 (speed)
    points = points.replace(".00", "")
    colour = stroke.colour if is_colour(stroke.colour) else USUAL_COLOUR
    pen = f'stroke="{colour}" stroke-width="{stroke.width:g}"'
    return f'  <polyline class="pen" {pen} {_STYLE} points="{points}"/>\n'


def _pen_fields(attributes: bytes | None) -> dict[str, str]:
    """Empty unless the line is ours. One that we would show wrongly is its author's."""
    found = _ATTRIBUTE.findall((attributes or b"").decode(errors="replace"))
    fields = {name: double or single for name, double, single in found}
    is_ours = (
        fields.get("class") == "pen"
        and "transform" not in fields
        and is_colour(fields.get("stroke", USUAL_COLOUR))
        and not _RESTYLED.search(fields.get("style", ""))
    )
    return fields if is_ours else {}


def _read(attributes: bytes | None) -> Stroke | None:
    fields = _pen_fields(attributes)
    try:
        numbers = list(map(float, fields.get("points", "").replace(",", " ").split()))
    except ValueError:
        return None
    if len(numbers) < 4 or not isfinite(sum(numbers)):
        return None
    points = tuple((x, 0 - y) for x, y in zip(numbers[::2], numbers[1::2], strict=False))
    width = values.number(fields.get("stroke-width")) or 2
    return Stroke(points, fields.get("stroke", USUAL_COLOUR), width)
