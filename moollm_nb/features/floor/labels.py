"""Where to write names, so that none touches another or breaks a word. Here y grows southward."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from moollm_nb.features.floor.placing import Point
from moollm_nb.render.shapes import width_of

TOKEN = 14  # From the centre of a thing's token to its edge.
LEADING = 1.18
WIDEST = 70  # Of a line. A word that is wider is set smaller, down to SMALLEST.
SMALLEST = 6.5
GAP = 1

# A line may end at a space, after a hyphen or a slash, or after any Chinese or Japanese sign.
_WORD = re.compile(r"\s*(?:[\u3040-\u9fff]|[^\s\u3040-\u9fff][^\s/_\u3040-\u9fff-]*[/_-]*)")


class Box(NamedTuple):
    """A rectangle, by its centre and its size."""

    x: float
    y: float
    width: float
    height: float

    def touches(self, other: "Box") -> bool:
        return (
            2 * abs(self.x - other.x) < self.width + other.width + GAP
            and 2 * abs(self.y - other.y) < self.height + other.height + GAP
        )


class Label(NamedTuple):
    """Some lines of text, their font size, and their centre."""

    lines: tuple[str, ...]
    size: float
    x: float = 0
    y: float = 0

    @property
    def box(self) -> Box:
        width = max(width_of(line, self.size) for line in self.lines)
        return Box(self.x, self.y, width, len(self.lines) * self.size * LEADING)


@lru_cache(maxsize=16)
def arrange(
    names: tuple[tuple[str, Point], ...], obstacles: tuple[Box, ...], wall: float
) -> Mapping[int, Label]:
    """Label each token, by index: below it if there is space, else beside it, else not at all."""
    taken = [*obstacles, *(Box(*at, 2 * TOKEN, 2 * TOKEN) for _, at in names)]
    placed: dict[int, Label] = {}
    for sides in ([(0, 1)], [(0, -1), (1, 0), (-1, 0)]):
        for index, (name, at) in enumerate(names):
            if index in placed:
                continue
            for each in _candidates(name, at, sides, wall):
                box = each.box
                if not any(map(box.touches, taken)):
                    placed[index] = each
                    taken.append(box)
                    break
    return placed


def within(name: str, width: float, height: float) -> Label | None:
    """Fit a name into a rectangle, in smaller type or with its last words left off."""
    for cut in (False, True):
        for size in (11.5, 10, 8.4, 7, 5.5):
            lines = _wrapped(name, size, width, int(height / size / LEADING), cut)
            if lines and Label(lines, size).box.width <= width:
                return Label(lines, size)
    return None


def _candidates(name: str, at: Point, sides: Sequence[Point], wall: float) -> Iterator[Label]:
    forms = [(10, 2, False), (9, 2, False), (9, 3, False), (9, 2, True), (9, 1, True)]
    for usual, rows, cut in forms:
        if not (lines := _wrapped(name, usual, WIDEST, rows, cut)):
            continue
        size = max(SMALLEST, usual * min(1, WIDEST / Label(lines, usual).box.width))
        _, _, width, height = Label(lines, size).box
        for across, down in sides:
            x = at[0] + across * (TOKEN + 3 * GAP + width / 2)
            y = at[1] + down * (TOKEN + GAP + height / 2)
            spare_x, spare_y = wall - width / 2, wall - height / 2
            if min(spare_x, spare_y) > 0:  # One that would cross a wall slides along it.
                x, y = max(-spare_x, min(spare_x, x)), max(-spare_y, min(spare_y, y))
                yield Label(lines, size, x, y)


def _wrapped(name: str, size: float, width: float, rows: int, cut: bool) -> tuple[str, ...]:
    """Break a name between its words. If it needs too many rows, cut it short or give nothing."""
    lines: list[str] = []
    for word in _WORD.findall(name):
        if lines and width_of(lines[-1] + word, size) <= width:
            lines[-1] += word
        else:
            lines.append(word.lstrip())
    if len(lines) <= rows:
        return tuple(lines)
    if not cut:
        return ()
    last = _wrapped(lines[rows - 1], size, width - size, len(name), cut=False)[0]
    return (*lines[: rows - 1], f"{last}…")
