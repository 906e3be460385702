"""Giving each room a cell of a grid, folder by folder from the innermost out.

Compass exits fix where some rooms lie. The others go in free cells near the rooms that they lead
to, so that the whole keeps to a shape.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import hypot

from moollm_nb.features.map.bearings import Cell, Piece, agreeing, by_bearing
from moollm_nb.features.map.links import Bearing, Link, bearings_of
from moollm_nb.storage import paths

_CELL_WIDTH = 1.7  # In heights of a cell.
# What a place costs, beside the length of its links in heights of a cell.
_SPRAWL, _EMPTINESS, _IN_THE_WAY, _UPSIDE_DOWN = 1.5, 0.4, 5.0, 8.0


class Grid:
    """Arranges a map's rooms. A shape is a number of columns for each row."""

    def __init__(self, rooms: Iterable[str], links: Sequence[Link], groups: Sequence[str]) -> None:
        self.effort = 0  # About how many places, and pairs of pieces, have been weighed.
        self._shapes: Mapping[str, float] = {}
        self._known: dict[tuple[str, tuple[tuple[str, float], ...]], Piece] = {}
        self._bearings = agreeing(bearings_of(links))
        self._bearings_from: defaultdict[str, list[Cell]] = defaultdict(list)
        for start, end, (across, down) in self._bearings:
            self._bearings_from[start].append((across, down))
            self._bearings_from[end].append((-across, -down))
        self._next_to: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        for link in links:
            self._next_to[link.tail].append((link.head, link.descent))
            self._next_to[link.head].append((link.tail, -link.descent))
        # The rooms and the folders that are directly in each folder. The whole map is "".
        self._rooms: defaultdict[str, list[str]] = defaultdict(list)
        self._folders: defaultdict[str, list[str]] = defaultdict(list)
        for room in sorted(rooms):
            self._rooms[_innermost(groups, room, *paths.ancestors(room))].append(room)
        for folder in groups:
            self._folders[_innermost(groups, *paths.ancestors(folder))].append(folder)

    def whole(self, shapes: Mapping[str, float]) -> Piece:
        """Arrange all the rooms, given a shape for some folders. The others have as many
        columns as rows, which is about the shape of a screen."""
        self._shapes = shapes
        return self._arranged(self._rooms[""], self._folders[""], shapes.get("", 1))

    def _framed(self, folder: str) -> Piece:
        key = folder, tuple(at for at in self._shapes.items() if paths.within(at[0], folder))
        if key not in self._known:
            shape = self._shapes.get(folder, 1)
            inside = self._arranged(self._rooms[folder], self._folders[folder], shape)
            frame = (0, 0), (inside.size[0] - 1, inside.size[1] - 1)
            self._known[key] = Piece(inside.rooms, inside.size, {folder: frame, **inside.frames})
        return self._known[key]

    def _arranged(self, rooms: list[str], folders: list[str], shape: float) -> Piece:
        """Arrange rooms and folders. A folder loses its frame if a bearing cannot hold."""
        pieces = [*(Piece({room: (0, 0)}) for room in rooms), *map(self._framed, folders)]
        self.effort += len(pieces) ** 2
        sets = by_bearing(pieces, self._bearings, shape)
        whole = self._packed([[(pieces[n], at) for n, at in each.items()] for each in sets], shape)
        # The bearings agree, so only a frame can keep one from holding. Try the nearest first.
        for suspects in (astray := self._astray(whole), self._bearings if astray else []):
            if rigid := [each for each in folders if _crosses(suspects, self._framed(each))]:
                freed = [room for folder in rigid for room in self._framed(folder).rooms]
                return self._arranged(rooms + freed, sorted({*folders} - {*rigid}), shape)
        return whole

    def _astray(self, piece: Piece) -> list[Bearing]:
        """Return the bearings between a piece's rooms that do not hold."""
        cells = piece.rooms
        return [
            Bearing(start, end, step)
            for start, end, step in self._bearings
            if start in cells and end in cells and _step(cells[start], cells[end]) != step
        ]

    def _packed(self, sets: Sequence[Sequence[tuple[Piece, Cell]]], shape: float) -> Piece:
        """Put down the biggest set of pieces, and then always the one most linked to those."""
        waiting = [_Part(each) for each in sets]
        done = _Part([])
        while waiting:
            part = max(waiting, key=lambda each: self._urgency(each, done))
            waiting.remove(part)
            done.add(part.pieces, self._best_place(part, done, shape) if done.rooms else (0, 0))
        return done.as_piece()

    def _urgency(self, part: "_Part", done: "_Part") -> tuple[int, int, int]:
        others = [each for room in part.rooms for each in self._next_to[room]]
        pull = sum(1 + abs(descent) for other, descent in others if other in done.rooms)
        return len(part.cells), pull, len(others)

    def _best_place(self, part: "_Part", done: "_Part", shape: float) -> Cell:
        ties = [
            (done.rooms[other][0] - x, done.rooms[other][1] - y, descent)
            for room, (x, y) in part.rooms.items()
            for other, descent in self._next_to[room]
            if other in done.rooms
        ]
        (left, top), (right, bottom) = done.bounds()
        (first_x, first_y), (last_x, last_y) = part.bounds()
        in_the_way = Counter(
            (x - across, y - down)
            for theirs, ours in ((self._lanes(done), part.cells), (done.cells, self._lanes(part)))
            for (x, y), (across, down) in product(theirs, ours)
        )

        def cost(at: Cell) -> float:
            self.effort += 1
            x, y = at
            columns = max(right, x + last_x) - min(left, x + first_x) + 1
            rows = max(bottom, y + last_y) - min(top, y + first_y) + 1
            total = _SPRAWL * max(columns, rows * shape) + _EMPTINESS * columns * rows
            for to_x, to_y, descent in ties:
                total += hypot(_CELL_WIDTH * (to_x - x), to_y - y)
                total += _UPSIDE_DOWN * (descent != 0 and descent * (to_y - y) <= 0)
            return total + _IN_THE_WAY * min(in_the_way[at], 2)

        places = product(
            range(left - last_x - 1, right - first_x + 2),
            range(top - last_y - 1, bottom - first_y + 2),
        )
        free = (
            (x, y)
            for x, y in places
            if not any((x + across, y + down) in done.cells for across, down in part.cells)
        )
        return min(free, key=cost)

    def _lanes(self, done: "_Part") -> Iterator[Cell]:
        """Yield the free cells that the lines of compass exits start across."""
        for room, (x, y) in done.rooms.items():
            for across, down in self._bearings_from[room]:
                for far in range(1, 2 if across and down else 6):
                    if (cell := (x + far * across, y + far * down)) in done.cells:
                        break
                    yield cell


class _Part:
    """Some pieces that have been given their corners."""

    def __init__(self, pieces: Iterable[tuple[Piece, Cell]]) -> None:
        self.pieces: list[tuple[Piece, Cell]] = []
        self.rooms: dict[str, Cell] = {}
        self.cells: set[Cell] = set()  # Those of the rooms, and all that are inside frames.
        self.add(pieces, (0, 0))

    def add(self, pieces: Iterable[tuple[Piece, Cell]], shift: Cell) -> None:
        for piece, corner in pieces:
            at = _moved(corner, shift)
            self.pieces.append((piece, at))
            self.rooms |= {room: _moved(cell, at) for room, cell in piece.rooms.items()}
            self.cells |= {_moved((x, y), at) for x, y in product(*map(range, piece.size))}

    def bounds(self) -> tuple[Cell, Cell]:
        columns, rows = zip(*self.cells, strict=True)
        return (min(columns), min(rows)), (max(columns), max(rows))

    def as_piece(self) -> Piece:
        (left, top), (right, bottom) = self.bounds()
        home = _Part([])
        home.add(self.pieces, (-left, -top))
        frames = {
            folder: (_moved(first, at), _moved(last, at))
            for piece, at in home.pieces
            for folder, (first, last) in piece.frames.items()
        }
        return Piece(home.rooms, (right - left + 1, bottom - top + 1), frames)


def _crosses(bearings: Iterable[Bearing], piece: Piece) -> bool:
    return any((each.start in piece.rooms) != (each.end in piece.rooms) for each in bearings)


def _moved(cell: Cell, by: Cell) -> Cell:
    return cell[0] + by[0], cell[1] + by[1]


def _step(start: Cell, end: Cell) -> Cell:
    across, down = ((b > a) - (b < a) for a, b in zip(start, end, strict=True))
    return across, down


def _innermost(groups: Sequence[str], *folders: str) -> str:
    return next((folder for folder in folders if folder in groups), "")
