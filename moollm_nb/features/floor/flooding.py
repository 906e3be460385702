"""Flood fill: lay the lines on a fine grid, flood from a point, and outline what was flooded."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil, floor, hypot

from moollm_nb.extend import CommandError
from moollm_nb.features.floor.placing import WALL, Point, wall_for
from moollm_nb.features.floor.strokes import Stroke, extent

MOST_RUNS = 1_000_000  # Runs of cells that the fills of one command may lay or flood.
_CELLS = 800  # Across the floor.
_LINE, _FREE = b"\1", b"\0"

Cell = tuple[int, int]  # Its column and its row.


class Grid:
    """A floor's lines as cells. It is kept between fills, which then lay only what is new."""

    def __init__(self) -> None:
        self._rows: list[bytearray] = []
        self._laid: Sequence[Stroke] = ()
        self._wall, self._runs = 0.0, 0

    def region(self, strokes: Sequence[Stroke], starts: Sequence[Point]) -> list[Point]:
        """Outline the region around the first start that is not on a line, for an even-odd fill."""
        is_added_to = strokes[: len(self._laid)] == self._laid
        new = strokes[len(self._laid) :] if is_added_to else strokes
        wall = max(wall_for([(extent(new), 0), starts[0]]), self._wall if is_added_to else 0)
        if wall != self._wall or not is_added_to:
            self._rows, self._wall, new = [bytearray(_CELLS) for _ in range(_CELLS)], wall, strokes
        for stroke in new:
            if stroke.width and not stroke.text:
                self._lay(stroke)
        self._laid = strokes
        cells = ((_clamped(x), _clamped(y)) for x, y in map(self._on_grid, starts))
        start = next(((x, y) for x, y in cells if not self._rows[y][x]), None)
        outline: list[Cell] = []
        for loop in _loops(self._flood(start)) if start else ():
            outline += [*loop, loop[0], *outline[:1]]  # A hole is joined on by a cut of no width.
        size = 2 * wall / _CELLS
        return [(x * size - wall, (y + 0.5) * size - wall) for x, y in outline]

    def _on_grid(self, point: Point) -> Point:
        x, y = ((part / self._wall + 1) * _CELLS / 2 for part in point)
        return x, y

    def _lay(self, stroke: Stroke) -> None:
        """Mark a stroke's cells. It is laid thin, so that a fill leaves no gap beside it."""
        half = stroke.width * _CELLS / (4 * WALL)
        half, mark = (half + 1, _FREE) if stroke.erases else (0.7 * half, _LINE)
        for (x, y), (to_x, to_y) in pairwise(map(self._on_grid, stroke.points)):
            across, up = to_x - x, to_y - y or 1e-9
            reach = max(0.6, half * hypot(across, up) / (abs(across) + abs(up)))
            south, north = min(y, to_y) - reach + 0.5, max(y, to_y) + reach - 0.5
            rows = range(_clamped(south), _clamped(north) + 1)
            self._spend(len(rows))
            for row in rows:
                one = x + across * min(1, max(0, (row + 0.5 - reach - y) / up))
                other = x + across * min(1, max(0, (row + 0.5 + reach - y) / up))
                west = max(0, ceil(min(one, other) - reach - 0.5))
                east = min(_CELLS, floor(max(one, other) + reach + 0.5))
                self._rows[row][west:east] = mark * (east - west)

    def _flood(self, start: Cell) -> list[Cell]:
        """Flood run by run, and return both ends of each run."""
        self._spend(_CELLS)
        rows, waiting, ends = [each + _LINE for each in self._rows], [start], list[Cell]()
        while waiting:
            x, y = waiting.pop()
            if rows[y][x]:
                continue
            self._spend(1)
            west, east = rows[y].rfind(_LINE, 0, x) + 1, rows[y].find(_LINE, x)
            rows[y][west:east] = _LINE * (east - west)
            ends += [(west, y), (east, y)]
            for near in {max(0, y - 1), min(_CELLS - 1, y + 1)}:
                x = west
                while (x := rows[near].find(_FREE, x, east)) >= 0:
                    waiting.append((x, near))
                    x = rows[near].find(_LINE, x)
        return ends

    def _spend(self, runs: int) -> None:
        self._runs += runs
        if self._runs > MOST_RUNS:
            raise CommandError(
                f"FILL would look at more than {MOST_RUNS:,} runs of cells. "
                "Fill less in one command, or use FILLED."
            )


def _clamped(part: float) -> int:
    return min(_CELLS - 1, max(0, floor(part)))


def _loops(ends: Sequence[Cell]) -> Iterator[list[Cell]]:
    """Join the ends of runs into loops. Along the line between two rows, they pair off in order."""
    meeting = defaultdict[int, list[Cell]](list)
    for end in sorted(ends):
        meeting[end[1]].append(end)
        meeting[end[1] + 1].append(end)
    partner: dict[tuple[Cell, int], Cell] = {}
    for line, met in meeting.items():
        for one, other in zip(met[::2], met[1::2], strict=True):
            partner[one, line], partner[other, line] = other, one
    unvisited = set(ends)
    for end in ends:
        loop, line = list[Cell](), end[1]
        while end in unvisited:
            unvisited.remove(end)
            if len(loop) > 1 and _is_straight(loop[-2], loop[-1], end):
                loop.pop()
            loop.append(end)
            end = partner[end, line]
            line = 2 * end[1] + 1 - line  # The line on its other side.
        if loop:
            yield loop


def _is_straight(a: Cell, b: Cell, c: Cell) -> bool:
    return (b[0] - a[0]) * (c[1] - b[1]) == (b[1] - a[1]) * (c[0] - b[0])
