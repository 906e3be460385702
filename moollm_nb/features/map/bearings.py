"""Placing rooms on a grid so that compass exits lie at their bearings.

"East" says two things: the same row, and a later column. Each is a rule that one number is at
least another plus a gap, so rows and columns are solved apart, by pushing rooms along.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product

from moollm_nb.features.map.links import Bearing

Cell = tuple[int, int]  # A column and a row.
Rule = tuple[int, int, int, int]  # On this axis, after this piece, that one, by at least this gap.


@dataclass(frozen=True)
class Piece:
    """Rooms that move as one: a single room, or a folder's. Its top left cell is (0, 0)."""

    rooms: Mapping[str, Cell]
    size: Cell = (1, 1)
    frames: Mapping[str, tuple[Cell, Cell]] = field(default_factory=dict)  # First and last cells.


def agreeing(bearings: Sequence[Bearing]) -> list[Bearing]:
    """Return bearings that can all hold. Of those that contradict each other, the earlier stay."""
    rooms = dict.fromkeys(room for each in bearings for room in (each.start, each.end))
    return _solved([Piece({room: (0, 0)}) for room in rooms], bearings, 1)[1]


def by_bearing(
    pieces: Sequence[Piece], bearings: Sequence[Bearing], shape: float
) -> list[dict[int, Cell]]:
    """Return the sets of pieces that bearings join, with the corner of each piece by its number.

    The wider the shape, the sooner pieces are parted sideways.
    """
    board, _ = _solved(pieces, bearings, shape)
    board.tighten()
    return [{n: board.corner(n) for n in joined} for joined in board.sets()]


def _solved(
    pieces: Sequence[Piece], bearings: Sequence[Bearing], shape: float
) -> tuple["_Board", list[Bearing]]:
    """Place pieces, giving up bearings until none overlap. Return the bearings that hold too."""
    owner = {room: n for n, piece in enumerate(pieces) for room in piece.rooms}
    wanted = [each for each in bearings if each.start in owner and each.end in owner]
    wanted = [each for each in wanted if owner[each.start] != owner[each.end]]
    while True:
        board = _Board(pieces, owner)
        kept = [each for each in wanted if board.join(each)]
        if not (stuck := board.spread(shape)):
            return board, kept
        blamed = [each for each in kept if {owner[each.start], owner[each.end]} & set(stuck)]
        wanted = [each for each in kept if each != blamed[-1]]


class _Board:
    """Where the pieces are, and the rules that they keep to."""

    def __init__(self, pieces: Sequence[Piece], owner: Mapping[str, int]) -> None:
        self._pieces, self._owner = pieces, owner
        self._at = [[0] * len(pieces), [0] * len(pieces)]  # The columns, and the rows.
        self._after: defaultdict[tuple[int, int], list[tuple[int, int]]] = defaultdict(list)
        self._ties: list[Rule] = []  # The rules that come from bearings.
        self._joined: list[tuple[int, ...]] = [(n,) for n in range(len(pieces))]

    def corner(self, piece: int) -> Cell:
        return self._at[0][piece], self._at[1][piece]

    def sets(self) -> list[tuple[int, ...]]:
        return list(dict.fromkeys(self._joined))

    def join(self, bearing: Bearing) -> bool:
        """Put one room at a bearing from another, and say whether that could be done."""
        a, b = self._owner[bearing.start], self._owner[bearing.end]
        start, end = self._pieces[a].rooms[bearing.start], self._pieces[b].rooms[bearing.end]
        gaps = [start[axis] - end[axis] + bearing.step[axis] for axis in (0, 1)]
        if b not in self._joined[a]:
            for at, gap in zip(self._at, gaps, strict=True):
                shift = at[a] + gap - at[b]
                for piece in self._joined[b]:
                    at[piece] += shift
            both = self._joined[a] + self._joined[b]
            self._joined = [both if n in both else each for n, each in enumerate(self._joined)]
        rules = [(axis, a, b, gaps[axis]) for axis in (0, 1) if bearing.step[axis] >= 0]
        rules += [(axis, b, a, -gaps[axis]) for axis in (0, 1) if bearing.step[axis] <= 0]
        if holds := self._add(*rules):
            self._ties += rules
        return holds

    def spread(self, shape: float) -> tuple[int, ...]:
        """Push joined pieces off each other. Return two that cannot be parted, if there are any."""
        has_moved = True
        while has_moved:
            has_moved = False
            for a, b in self._overlaps():
                ways = sorted(self._partings(a, b), key=lambda by: self._push(by) * shape ** by[0])
                if not any(map(self._add, ways)):
                    return a, b
                has_moved = True
        return ()

    def tighten(self) -> None:
        """Draw together the pieces that pushing has left further apart than they need be."""
        for tie in sorted(self._ties, key=self._push, reverse=True):
            axis, first, second, gap = tie
            for slack in range(-self._push(tie)):
                before = [list(each) for each in self._at]
                if self._add((axis, second, first, -gap - slack)):
                    if not any(self._overlaps()):
                        break
                    self._at = before
                    self._after[axis, second].pop()
            else:
                self._add((axis, second, first, self._push(tie) - gap))  # It is to get no longer.

    def _overlaps(self) -> Iterator[tuple[int, int]]:
        for joined in self.sets():
            taken: dict[Cell, int] = {}
            for b in joined:
                (left, top), size = self.corner(b), self._pieces[b].size
                for cell in product(range(left, left + size[0]), range(top, top + size[1])):
                    a = taken.setdefault(cell, b)
                    # The caller may have moved them since.
                    if a != b and all(self._push(rule) > 0 for rule in self._partings(a, b)):
                        yield a, b

    def _partings(self, a: int, b: int) -> Iterator[Rule]:
        for axis in (0, 1):
            yield axis, a, b, self._pieces[a].size[axis]
            yield axis, b, a, self._pieces[b].size[axis]

    def _push(self, rule: Rule) -> int:
        """Work out how far a rule would push its second piece."""
        axis, first, second, gap = rule
        return self._at[axis][first] + gap - self._at[axis][second]

    def _add(self, *rules: Rule) -> bool:
        """Adopt all of some rules or, if they contradict the others, none."""
        before = [list(each) for each in self._at]
        for count, rule in enumerate(rules):
            if not self._obey(rule):
                self._at = before
                for axis, first, _, _ in rules[:count]:
                    self._after[axis, first].pop()
                return False
            self._after[rule[:2]].append(rule[2:])
        return True

    def _obey(self, new: Rule) -> bool:
        """Push pieces until every rule holds. If that comes round to the first, none can."""
        waiting = [new]
        for rule in waiting:
            axis, _, piece, _ = rule
            if (push := self._push(rule)) > 0:
                if piece == new[1]:
                    return False
                self._at[axis][piece] += push
                waiting += [(axis, piece, *each) for each in self._after[axis, piece]]
        return True
