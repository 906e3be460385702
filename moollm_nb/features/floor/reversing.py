"""The reversing pen: it removes a line that it runs along, and draws where there is none."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count, pairwise
from math import atan2, degrees, dist

from moollm_nb.extend import CommandError
from moollm_nb.features.floor.placing import Point
from moollm_nb.features.floor.strokes import Stroke

MOST_COMPARISONS = 2_000_000
_CLOSE = 0.05  # A file's points are rounded, so a line is never retraced exactly.
_SLOPES = 90  # Only lines of nearly the same slope are compared.

Span = tuple[float, float]  # A part of a straight piece, as distances from its start.


@dataclass
class _Piece:
    """A straight piece of a stroke, and the spans of it that are still there."""

    start: Point
    end: Point
    left: list[Span]
    erases: bool
    age: int
    is_cut: bool = False

    def along(self, point: Point) -> float:
        """Return how far from the start, in the piece's direction, a point is."""
        (x, y), (to_x, to_y) = self.start, self.end
        return ((point[0] - x) * (to_x - x) + (point[1] - y) * (to_y - y)) / self.length

    def at(self, distance: float) -> Point:
        (x, y), (to_x, to_y), share = self.start, self.end, distance / self.length
        return round(x + share * (to_x - x), 2), round(y + share * (to_y - y), 2)

    @property
    def length(self) -> float:
        return dist(self.start, self.end) or _CLOSE


def settle(old: Sequence[Stroke], new: Sequence[Stroke]) -> tuple[list[list[bool]], list[Stroke]]:
    """Work out which pieces of each old stroke go, and which strokes are to be added."""
    floor = _Floor()
    laid = [floor.lay(each) for each in (*old, *new)]
    added: list[Stroke] = []
    for stroke, pieces in zip(old, laid, strict=False):
        if stroke.is_line:
            added += _joined(replace(stroke, wait=0), [each for each in pieces if each.is_cut])
    for stroke, pieces in zip(new, laid[len(old) :], strict=True):
        if stroke.is_line:
            added += _joined(stroke, pieces)
        elif not pieces[0].is_cut:
            added.append(replace(stroke, reverses=False))
    return [[each.is_cut for each in pieces] for pieces in laid[: len(old)]], added


class _Floor:
    def __init__(self) -> None:
        self._by_slope = defaultdict[int, list[_Piece]](list)
        self._labels: dict[tuple[str, Point, float], _Piece] = {}
        self._ages = count()
        self._comparisons = 0

    def lay(self, stroke: Stroke) -> list[_Piece]:
        points = [(round(x, 2), round(y, 2)) for x, y in stroke.points]
        pieces = [
            _Piece(a, b, [(0, dist(a, b))], stroke.erases, next(self._ages))
            for a, b in pairwise(points)
        ]
        if stroke.text:
            key = stroke.text, points[0], stroke.width
            same = self._labels.pop(key, None)
            if stroke.reverses and same and not same.erases:
                same.is_cut = pieces[0].is_cut = True
            else:
                self._labels[key] = pieces[0]
        for piece in pieces if stroke.is_line else ():
            (x, y), (to_x, to_y) = piece.start, piece.end
            slope = int(degrees(atan2(to_y - y, to_x - x)) * _SLOPES // 180)
            if stroke.reverses:
                self._reverse(piece, slope)
            if piece.left:
                self._by_slope[slope % _SLOPES].append(piece)
        return pieces

    def _reverse(self, piece: _Piece, slope: int) -> None:
        """Take what a piece shares with the lines under it away from both."""
        alike = [each for near in (-1, 0, 1) for each in self._by_slope[(slope + near) % _SLOPES]]
        self._comparisons += len(alike)
        if self._comparisons > MOST_COMPARISONS:
            raise CommandError(
                f"PENREVERSE would compare more than {MOST_COMPARISONS:,} pairs of lines. "
                "Draw less in one command, or use PENERASE."
            )
        unerased = piece.left
        under = [each for each in alike if each.left and _are_in_line(each, piece)]
        for other in sorted(under, key=lambda each: -each.age):
            for span in other.left:
                low, high = sorted(piece.along(other.at(end)) for end in span)
                if other.erases:
                    unerased = _without(unerased, low, high)
                    continue
                for start, end in [(max(low, a), min(high, b)) for a, b in unerased]:
                    if end - start > _CLOSE:
                        ends = sorted(other.along(piece.at(each)) for each in (start, end))
                        other.left, other.is_cut = _without(other.left, *ends), True
                        piece.left = _without(piece.left, start, end)


def _are_in_line(one: _Piece, other: _Piece) -> bool:
    """Say whether both ends of the shorter piece lie on the line through the longer."""
    if (length := one.length) < other.length:
        return _are_in_line(other, one)
    (ax, ay), (bx, by) = one.start, one.end
    for x, y in (other.start, other.end):
        if abs((bx - ax) * (y - ay) - (by - ay) * (x - ax)) > _CLOSE * length:
            return False
    return True


def _without(spans: Sequence[Span], low: float, high: float) -> list[Span]:
    parts = [part for a, b in spans for part in ((a, min(b, low)), (max(a, high), b))]
    return [(a, b) for a, b in parts if b - a > _CLOSE]


def _joined(stroke: Stroke, pieces: Sequence[_Piece]) -> Iterator[Stroke]:
    """Yield a stroke for each unbroken run of what is left of some pieces."""
    runs: list[list[Point]] = []
    for piece in pieces:
        for start, end in piece.left:
            if not runs or runs[-1][-1] != piece.at(start):
                runs.append([piece.at(start)])
            runs[-1].append(piece.at(end))
    for index, run in enumerate(runs):
        yield replace(stroke, points=tuple(run), reverses=False, wait=0 if index else stroke.wait)
