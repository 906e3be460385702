"""A room's floor.svg. Our strokes are its elements of class `pen`; all else in it is left alone.

On the floor y grows northward. In SVG it grows downward, so it is negated in the file.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from moollm_nb.extend import CommandError
from moollm_nb.features.floor import reversing
from moollm_nb.features.floor.placing import WALL
from moollm_nb.features.floor.strokes import Stroke, extent, is_colour, pen_fields, written
from moollm_nb.features.floor.strokes import stroke_of as _stroke_of
from moollm_nb.storage import encodings, paths
from moollm_nb.storage.files import Files
from moollm_nb.world import folders

LARGEST_FLOOR = 16_000_000  # In bytes: about a million lines.
_BLANK = b'<svg xmlns="http://www.w3.org/2000/svg" class="floor" viewBox="%s">\n</svg>\n'
_OUR_OPENING = re.compile(rb'<svg [^>]*class="floor" viewBox="(-(\d{1,12}) [^">]*)"')
# A drawing program may have put the attributes in another order, on several lines.
# A comment matches too, with no attributes, so that a stroke inside one is passed over.
_STROKE = re.compile(
    rb"(?<![ \t])[ \t]*+<(?:polyline\s([^<>]*+)(?:(?<=/)>|>\s*</polyline>)"
    rb"|text\s([^<>]*+)>([^<]++)</text>)(?:\r\n|\n|\r)?"
    rb"|<!--(?s:.*?)(?:-->|\Z)"
)
_BACKGROUND = re.compile(
    rb"""(?:\r?\n *)?<rect\s(?=[^<>]*class=["']pen background["'])"""
    rb"""[^<>]*?(?<![\w-])fill=["']([#\w]+)["'][^<>]*/>"""
)
_COLOURED_FLOOR = (
    b'  <rect class="pen background" fill="%s" x="-2e6" y="-2e6" width="4e6" height="4e6"/>'
)
_ERASING = re.compile(rb'(class="pen erase" (?:stroke|fill)=")[^"]*')
_OPENING = re.compile(rb"<!--(?s:.*?)-->|(<svg\b[^<>]*>)(\r?)")
_POINTS = re.compile(rb"""((?<![\w-])points\s*=\s*["'])([^"']*)""")
_ID = re.compile(rb"""\sid\s*=\s*(?:"[^"]*"|'[^']*')""")


@dataclass(frozen=True)
class Drawing:
    """What has been read from a floor.svg."""

    strokes: tuple[Stroke, ...] = ()
    extent: float = 0  # How far from the centre the strokes go.
    backdrop: bytes | None = None  # An author's own shapes. Show it only as an image.
    head: memoryview | bytes = b""  # The file as far as the end of its last stroke, in UTF-8.
    rest_of_head: bytes = b""  # The same, less our strokes.
    background: str = ""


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
        if fields := _fields(found):
            stroke = _stroke_of(fields)
            if fields["text"] and not stroke:
                continue
            added += filter(None, [stroke])
            rest.append(svg[end : found.start()])
            end = found.end()
    rest_of_head = b"".join(rest)
    foreign = rest_of_head + svg[end:]
    if background := background_of(foreign):
        foreign = _BACKGROUND.sub(b"", foreign)
    has_shapes = len(re.findall(rb"<[A-Za-z]", foreign)) > 1
    backdrop = encodings.saved_like(raw, foreign.decode()) if has_shapes else None
    reach = max(known.extent, extent(added))
    strokes, head = known.strokes + tuple(added), memoryview(svg)[:end]
    return Drawing(strokes, reach, backdrop, head, rest_of_head, background)


def background_of(raw: bytes) -> str:
    """Return the colour that a floor has been given, if any."""
    found = _BACKGROUND.search(_as_utf8(raw))
    return colour if found and is_colour(colour := found[1].decode()) else ""


def with_background(raw: bytes, colour: str) -> bytes:
    """Colour the floor, under everything on it. With no colour, it is bare boards again."""
    svg = _BACKGROUND.sub(b"", _as_utf8(with_strokes(raw, [])))
    svg = _ERASING.sub(rb"\g<1>" + (colour or "white").encode(), svg)
    opening = next((each for each in _OPENING.finditer(svg) if each[1]), None)
    if not opening:
        raise CommandError("Cannot colour floor.svg: it has no <svg> tag.")
    floor = opening[2] + b"\n" + _COLOURED_FLOOR % colour.encode() if colour else b""
    return _saved(raw, svg[: opening.end(1)] + floor + svg[opening.end(1) :])


def with_strokes(raw: bytes, strokes: Sequence[Stroke]) -> bytes:
    """Add strokes at the end of a file, and widen its view for them if the view is ours."""
    if any(each.reverses for each in strokes):
        rubbed, strokes = reversing.settle(read(raw).strokes, strokes)
        raw = without_pieces(raw, rubbed)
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
        reach = extent(strokes)
        while half < reach:
            half *= 2
        if half != was:
            before = svg[: ours.start(1)] + _view(half) + svg[ours.end(1) : end]
    background = background_of(raw) if any(each.erases for each in strokes) else ""
    lines = "".join([written(each, background or "white") for each in strokes]).encode()
    lines = lines.replace(b"\n", b"\r\n") if b"\r\n" in bytes(before[:1000]) else lines
    return _saved(raw, b"".join((before, lines, svg[end:])))


def without_strokes(raw: bytes) -> bytes:
    def kept(found: re.Match[bytes]) -> bytes:
        return b"" if _stroke_of(_fields(found)) else found[0]

    return encodings.saved_like(raw, _STROKE.sub(kept, _as_utf8(raw)).decode())


def without_pieces(raw: bytes, rubbed: Iterable[Sequence[bool]]) -> bytes:
    """Remove some straight pieces of each stroke in turn. The rest keep their place and style.

    A label or a filled shape that loses any piece goes whole.
    """
    remaining = iter(rubbed)

    def kept(found: re.Match[bytes]) -> bytes:
        stroke = _stroke_of(_fields(found))
        if not stroke or not any(pieces := next(remaining, ())):
            return found[0]
        return b"".join(_remains(found[0], pieces)) if stroke.is_line else b""

    return _saved(raw, _STROKE.sub(kept, _as_utf8(raw)))


def _fields(found: re.Match[bytes]) -> dict[str, str]:
    return pen_fields(found[1] or found[2], found[3])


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
