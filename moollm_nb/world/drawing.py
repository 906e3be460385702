"""A room's floor.svg. Our strokes are polylines of class `pen`; all else in it is left alone.

On the floor y grows northward. In SVG it grows downward, so it is negated in the file.
"""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import isfinite

from moollm_nb.storage import encodings, paths
from moollm_nb.storage.files import Files
from moollm_nb.world import colours, folders, values
from moollm_nb.world.errors import CommandError

Point = tuple[float, float]

HALF_WIDTH = 200
LARGEST_FLOOR = 16_000_000  # In bytes: about a million lines.
USUAL_COLOUR = "#e94560"
_OPENING = b'<svg xmlns="http://www.w3.org/2000/svg" class="floor" viewBox="%d %d %d %d">'
_OUR_OPENING = re.compile(rb'<svg [^>]*class="floor" viewBox="-(\d{1,12}) [^>]*>')
# A drawing program may have put the attributes in another order, on several lines.
_STROKE = re.compile(
    rb"(?<![ \t])[ \t]*+<polyline\s([^<>]*+)(?:(?<=/)>|>\s*</polyline>)(?:\r\n|\n|\r)?"
)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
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
    every = _STROKE.finditer(encodings.narrowed(raw or b""))
    return [stroke for found in every if (stroke := _read(found[1]))]


def with_strokes(raw: bytes | None, strokes: Sequence[Stroke]) -> bytes:
    """The file with more strokes at its end, and its view widened for them if it is ours."""
    svg = encodings.narrowed(raw or b"")
    svg = svg if svg.removeprefix(BOM_UTF8).strip() else _opening(HALF_WIDTH) + b"\n</svg>\n"
    svg = re.sub(rb"(<svg\b[^<>]*)/>", rb"\1>\n</svg>", svg) if b"</svg>" not in svg else svg
    before, end, after = svg.rpartition(b"</svg>")
    if not end:
        last = encodings.text_of(svg).rstrip().count("\n") + 1
        raise CommandError(f"Cannot draw on floor.svg: line {last}: it ends with no </svg>.")
    if ours := _OUR_OPENING.search(before, 0, 1000):
        half = was = max(1, int(ours[1]))
        reach = max(
            (max(map(abs, axis)) for s in strokes for axis in zip(*s.points, strict=True)),
            default=0,
        )
        while half < reach:
            half *= 2
        before = before.replace(ours[0], _opening(half), 1) if half != was else before
    lines = "".join(map(_written, strokes)).encode()
    lines = lines.replace(b"\n", b"\r\n") if b"\r\n" in before[:1000] else lines
    drawn = encodings.saved_like(raw or b"", before + lines + end + after)
    if len(drawn) > LARGEST_FLOOR:
        raise CommandError(f"floor.svg would pass its limit of {LARGEST_FLOOR:,} bytes. Try: clean")
    return drawn


def without_strokes(raw: bytes, erase: Callable[[Stroke], bool]) -> bytes:
    def kept(found: re.Match[bytes]) -> bytes:
        return b"" if (stroke := _read(found[1])) and erase(stroke) else found[0]

    return encodings.saved_like(raw, _STROKE.sub(kept, encodings.narrowed(raw)))


def foreign_svg(raw: bytes | None) -> bytes | None:
    """What an author drew besides. It may hold anything, so show it only as an image."""
    svg = encodings.narrowed(raw or b"")
    rest = _STROKE.sub(lambda found: b"" if _pen_fields(found[1]) else found[0], svg)
    has_more = len(re.findall(rb"<[A-Za-z]", rest)) > 1
    return encodings.saved_like(raw or b"", rest) if has_more else None


def _opening(half: int) -> bytes:
    return _OPENING % (-half, -half, 2 * half, 2 * half)


def _written(stroke: Stroke) -> str:
    points = " ".join(["%.2f,%.2f" % (x, 0 - y) for x, y in stroke.points])  # noqa: UP031 (speed)
    points = points.replace(".00", "")
    colour = stroke.colour if is_colour(stroke.colour) else USUAL_COLOUR
    pen = f'stroke="{colour}" stroke-width="{stroke.width:g}"'
    return f'  <polyline class="pen" {pen} {_STYLE} points="{points}"/>\n'


def _pen_fields(attributes: bytes) -> dict[str, str]:
    """Empty unless the line is ours. One that an editor has moved or turned is its author's."""
    found = _ATTRIBUTE.findall(attributes.decode(errors="replace"))
    fields = {name: double or single for name, double, single in found}
    return fields if fields.get("class") == "pen" and "transform" not in fields else {}


def _read(attributes: bytes) -> Stroke | None:
    fields = _pen_fields(attributes)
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
