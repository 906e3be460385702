"""A room's floor.svg. Our strokes are polylines of class `pen`; all else in it is left alone.

On the floor y grows northward. In SVG it grows downward, so it is negated in the file.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, groupby
from math import isfinite

from moollm_nb.extend import CommandError
from moollm_nb.features.floor import colours
from moollm_nb.features.floor.placing import WALL, Point
from moollm_nb.storage import encodings, paths
from moollm_nb.storage.files import Files
from moollm_nb.world import folders
from moollm_nb.world.dialects import values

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


@dataclass(frozen=True)
class Drawing:
    """What has been read from a floor.svg."""

    strokes: tuple[Stroke, ...] = ()
    extent: float = 0  # How far from the centre the strokes go.
    backdrop: bytes | None = None  # An author's own shapes. Show it only as an image.
    head: memoryview | bytes = b""  # The file as far as the end of its last stroke, in UTF-8.
    rest_of_head: bytes = b""  # The same, less our strokes.


def count_lines(strokes: Sequence[Stroke]) -> int:
    return sum(len(each.points) - 1 for each in strokes)


def is_colour(text: str) -> bool:
    """Say whether a text is a colour's name or hex code. No other may reach an SVG attribute."""
    return text.lower() in colours.NAMES or _HEX_CODE.fullmatch(text) is not None


def floor_file(files: Files, room: str) -> str:
    return folders.spelt(files, room, "floor.svg") or paths.child(room, "floor.svg")


def read_floor(files: Files, room: str) -> bytes:
    file = floor_file(files, room)
    if len(raw := files.read(file) or b"") > LARGEST_FLOOR:
        raise CommandError(f"{file} is over the limit of {LARGEST_FLOOR:,} bytes. Move it away.")
    return raw


def read(raw: bytes, earlier: Drawing | None = None) -> Drawing:
    """Read a floor.svg. If it has only been added to since an `earlier` reading, read just that."""
    svg = _as_utf8(raw)
    known = earlier if earlier and svg.startswith(earlier.head) else Drawing()
    end, added, rest = len(known.head), list[Stroke](), [known.rest_of_head]
    for found in _STROKE.finditer(svg, end):
        if fields := _pen_fields(found[1]):
            added += filter(None, [_stroke_of(fields)])
            rest.append(svg[end : found.start()])
            end = found.end()
    rest_of_head = b"".join(rest)
    foreign = rest_of_head + svg[end:]
    has_shapes = len(re.findall(rb"<[A-Za-z]", foreign)) > 1
    backdrop = encodings.saved_like(raw, foreign.decode()) if has_shapes else None
    extent = max(known.extent, _extent(added))
    return Drawing(
        known.strokes + tuple(added), extent, backdrop, memoryview(svg)[:end], rest_of_head
    )


def with_strokes(raw: bytes, strokes: Sequence[Stroke]) -> bytes:
    """Add strokes at the end of a file, and widen its view for them if the view is ours."""
    svg = _as_utf8(raw)
    if not svg or svg.isspace():
        svg = _BLANK % _view(WALL)
    if svg.rfind(b"</svg>") < 0:
        svg = re.sub(rb"(<svg\b[^<>]*)/>", rb"\1>\n</svg>", svg)
    if (end := svg.rfind(b"</svg>")) < 0:
        last = encodings.text_of(svg).rstrip().count("\n") + 1
        raise CommandError(f"Cannot draw on floor.svg: line {last}: it ends with no </svg>.")
    before: memoryview | bytes = memoryview(svg)[:end]  # A big drawing is slow to copy.
    if ours := _OUR_OPENING.search(before, 0, 1000):
        half = was = max(1, int(ours[2]))
        reach = _extent(strokes)
        while half < reach:
            half *= 2
        if half != was:
            before = svg[: ours.start(1)] + _view(half) + svg[ours.end(1) : end]
    lines = "".join(map(_written, strokes)).encode()
    lines = lines.replace(b"\n", b"\r\n") if b"\r\n" in bytes(before[:1000]) else lines
    return _saved(raw, b"".join((before, lines, svg[end:])))


def without_strokes(raw: bytes) -> bytes:
    def kept(found: re.Match[bytes]) -> bytes:
        return b"" if _stroke_of(_pen_fields(found[1])) else found[0]

    return encodings.saved_like(raw, _STROKE.sub(kept, _as_utf8(raw)).decode())


def without_pieces(raw: bytes, rubbed: Mapping[Stroke, Sequence[bool]]) -> bytes:
    """Remove some straight pieces of a file's strokes. The rest keep their place and style."""

    def kept(found: re.Match[bytes]) -> bytes:
        stroke = _stroke_of(_pen_fields(found[1]))
        pieces = rubbed.get(stroke) if stroke else None
        return b"".join(_remains(found[0], pieces)) if pieces else found[0]

    return _saved(raw, _STROKE.sub(kept, _as_utf8(raw)))


def _extent(strokes: Sequence[Stroke]) -> float:
    return max((max(map(abs, chain.from_iterable(each.points))) for each in strokes), default=0)


def _as_utf8(raw: bytes) -> bytes:
    return raw if _is_ascii(raw) else encodings.decode(raw).encode()


def _is_ascii(raw: bytes) -> bool:
    """Say whether a file needs no decoding, which would be most of what a stroke costs."""
    return raw.isascii() and b"\0" not in raw[:4]  # UTF-16 has a zero there.


def _view(half: int) -> bytes:
    return b"%d %d %d %d" % (-half, -half, 2 * half, 2 * half)


def _saved(raw: bytes, svg: bytes) -> bytes:
    drawn = svg if _is_ascii(raw) else encodings.saved_like(raw, svg.decode())
    if len(drawn) > LARGEST_FLOOR:
        raise CommandError(f"floor.svg would pass its limit of {LARGEST_FLOOR:,} bytes. Try: clean")
    return drawn


def _remains(element: bytes, rubbed: Sequence[bool]) -> Iterator[bytes]:
    """Yield a copy of a polyline for each run of pieces left. Only the first keeps its id."""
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
    """Return a line's attributes if it is ours. One that we would show wrongly is its author's."""
    found = _ATTRIBUTE.findall((attributes or b"").decode(errors="replace"))
    fields = {name: double or single for name, double, single in found}
    is_ours = (
        fields.get("class") == "pen"
        and "transform" not in fields
        and is_colour(fields.get("stroke", USUAL_COLOUR))
        and not _RESTYLED.search(fields.get("style", ""))
    )
    return fields if is_ours else {}


def _stroke_of(fields: Mapping[str, str]) -> Stroke | None:
    try:
        numbers = list(map(float, fields.get("points", "").replace(",", " ").split()))
    except ValueError:
        return None
    if len(numbers) < 4 or not isfinite(sum(numbers)):
        return None
    points = tuple((x, 0 - y) for x, y in zip(numbers[::2], numbers[1::2], strict=False))
    width = values.number(fields.get("stroke-width")) or 2
    return Stroke(points, fields.get("stroke", USUAL_COLOUR), width)
