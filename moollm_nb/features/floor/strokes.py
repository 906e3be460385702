"""One mark on a floor: a line, a filled shape or a label, and its element in floor.svg."""

import html
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from math import isfinite

from moollm_nb.features.floor import colours
from moollm_nb.features.floor.placing import Point
from moollm_nb.world.dialects import values

USUAL_COLOUR = "#e94560"
TALLEST_LABEL = 1000
LETTER_WIDTH = 0.6  # As a share of its height. Labels are in a monospaced font.
FONT = "Menlo, 'Liberation Mono', 'Courier New', monospace"

_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*=\s*(?:"([^"]*)"|'([^']*)')""")
_RESTYLED = re.compile(r"stroke\s*:")
_HEX_CODE = re.compile(r"#[0-9a-fA-F]{3}(?:[0-9a-fA-F]{3})?")
_NOT_IN_XML = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_ROUNDED = 'stroke-linecap="round" stroke-linejoin="round"'


@dataclass(frozen=True)
class Stroke:
    points: tuple[Point, ...]  # For a label, the box around it, from where its text starts.
    colour: str = USUAL_COLOUR
    width: float = 2  # For a label, its height. A flood fill has no outline, and so 0.
    fill: str = ""
    text: str = ""
    erases: bool = False  # It is shown in the floor's own colour, whatever that is.
    wait: float = 0  # Sixtieths of a second that the live floor pauses before tracing it.
    reverses: bool = False  # Never in a file: `reversing` turns it into what it adds and removes.

    @property
    def is_line(self) -> bool:
        return not (self.fill or self.text)


def label(text: str, at: Point, colour: str, height: float) -> Stroke:
    (x, y), text = at, _NOT_IN_XML.sub(" ", text)
    east, north = x + len(text) * height * LETTER_WIDTH, y + height
    return Stroke((at, (east, y), (east, north), (x, north), at), colour, height, text=text)


def count_lines(strokes: Sequence[Stroke]) -> int:
    return sum(len(each.points) - 1 for each in strokes if each.width and not each.text)


def extent(strokes: Sequence[Stroke]) -> float:
    """Return how far from the centre some strokes go."""
    return max((max(map(abs, chain.from_iterable(each.points))) for each in strokes), default=0)


def is_colour(text: str) -> bool:
    """Say whether a text is a colour's name or hex code. No other may reach an SVG attribute."""
    return text.lower() in colours.NAMES or _HEX_CODE.fullmatch(text) is not None


def written(stroke: Stroke, background: str) -> str:
    """Write a stroke as a line of floor.svg, in ASCII so that it suits any encoding."""
    colour = background if stroke.erases else stroke.colour
    colour = colour if is_colour(colour) else USUAL_COLOUR
    kind = 'class="pen erase"' if stroke.erases else 'class="pen"'
    wait = f' data-wait="{stroke.wait:g}"' if stroke.wait else ""
    if stroke.text:
        x, y = stroke.points[0]
        place = f'x="{x:.2f}" y="{0 - y:.2f}"'.replace(".00", "")
        font = f'font-size="{stroke.width:g}" font-family="{FONT}" xml:space="preserve"'
        text = html.escape(stroke.text).encode("ascii", "xmlcharrefreplace").decode()
        return f'  <text {kind} fill="{colour}" {font}{wait} {place}>{text}</text>\n'
    numbers = list(chain.from_iterable(stroke.points))
    numbers[1::2] = [0.0 - y for y in numbers[1::2]]
    points = " ".join(["%.2f,%.2f"] * len(stroke.points)) % tuple(numbers)  # At once, for speed.
    points = points.replace(".00", "")
    pen = f'stroke="{colour}" stroke-width="{stroke.width:g}"'
    fill = f'fill="{stroke.fill}" fill-rule="evenodd"' if stroke.fill else 'fill="none"'
    return f'  <polyline {kind} {pen} {fill} {_ROUNDED}{wait} points="{points}"/>\n'


def pen_fields(attributes: bytes | None, text: bytes | None = None) -> dict[str, str]:
    """Return an element's attributes if it is ours. One that we would show wrongly is not."""
    found = _ATTRIBUTE.findall((attributes or b"").decode(errors="replace"))
    fields = {name: double or single for name, double, single in found}
    fields["text"] = html.unescape(text.decode(errors="replace")) if text else ""
    is_ours = (
        fields.get("class") in ("pen", "pen erase")
        and "transform" not in fields
        and is_colour(fields.get("fill" if text else "stroke", USUAL_COLOUR))
        and not ("style" in fields if text else _RESTYLED.search(fields.get("style", "")))
    )
    return fields if is_ours else {}


def stroke_of(fields: Mapping[str, str]) -> Stroke | None:
    text = fields.get("text", "")
    place = f"{fields.get('x', 0)} {fields.get('y', 0)}" if text else fields.get("points", "")
    try:
        numbers = list(map(float, place.replace(",", " ").split()))
    except ValueError:
        return None
    if len(numbers) < (2 if text else 4) or not isfinite(sum(numbers)):
        return None
    points = tuple((x, 0 - y) for x, y in zip(numbers[::2], numbers[1::2], strict=False))
    erases, wait = fields["class"] != "pen", max(0, values.number(fields.get("data-wait")) or 0)
    # What erases has the floor's colour in the file, and is the same stroke when that changes.
    colour = USUAL_COLOUR if erases else fields.get("fill" if text else "stroke", USUAL_COLOUR)
    if text:
        height = values.number(fields.get("font-size")) or 0
        if not 0 < height <= TALLEST_LABEL:
            return None
        shown = label(text, points[0], colour, height)
        return replace(shown, erases=erases, wait=wait)
    fill = fields["fill"] if is_colour(fields.get("fill", "")) else ""
    width = values.number(fields.get("stroke-width")) or (0 if fill else 2)
    return Stroke(points, colour, width, fill, "", erases, wait)
