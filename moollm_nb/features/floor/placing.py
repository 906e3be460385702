"""Where things stand and doors hang when nobody has said. This is geometry, and knows no world."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import count
from math import ceil, dist
from zlib import crc32

from moollm_nb.world.exits import BEARINGS

Point = tuple[float, float]

WALL = 200  # From the centre, in a room that needs no more space.
ACROSS, DOWN = 80, 60  # The space that one thing and its name take up.
HUDDLE = 20  # Positions this small were counted in paces, as in {x: 3, y: 7}.

# A compass door's wall, as a quarter turn from north, and which end of it: left, middle or right.
_COMPASS_DOORS = {
    0: (0, 0),
    45: (0, 1),
    90: (1, 0),
    135: (2, -1),
    180: (2, 0),
    225: (2, 1),
    270: (3, 0),
    315: (0, -1),
}
_LEANINGS = {"up": 0, "in": 1, "down": 2, "out": 3}


@lru_cache(maxsize=16)
def stand(wishes: tuple[tuple[str, Point | None], ...], scale: float) -> Mapping[str, Point]:
    """Give each name a place: the one it asks for, unless it asks for none or that is taken.

    A name picks its own cell, so a thing stays put as others come and go.
    """
    wanted = dict(wishes)
    asked = _spread({name: at for name, at in wanted.items() if at})
    cells = _cells(len(wanted) + len(asked), scale)
    placed: dict[str, Point] = {}
    for name, at in asked.items():
        if _is_clear(at, placed.values(), 0.5 * scale):
            placed[name] = at
    free = [cell for cell in cells if _is_clear(cell, placed.values(), 0.8 * scale)]
    for name in wanted:
        if not free:
            free = [cell for cell in _cells(8 * len(wanted), scale) if cell not in cells]
        if name in asked and name not in placed:
            cell = min(free, key=lambda each: dist(each, asked[name]))
        else:  # One that has a position still keeps its cell, or moving it would shuffle the rest.
            cell = min(free, key=lambda each: (_is_inner(each, scale), _stable_hash(name, each)))
        free.remove(cell)
        placed.setdefault(name, cell)
    return placed


def wall_for(points: Iterable[Point], doors: int = 0) -> float:
    """Work out how far out the walls must be to hold some points and doors."""
    furthest = max((max(abs(x), abs(y)) for x, y in points), default=0)
    return max(WALL, 40 * ceil(furthest / 40), 40 + ACROSS * ceil((doors - 4) / 8))


def hang(names: Sequence[str], wall: float) -> dict[str, Point]:
    """Give each door a place on the walls. Compass doors are at their bearings."""
    most = max(2, ceil((len(names) - 4) / 8))
    slots = [(side, step) for side in range(4) for step in range(-most, most + 1)]
    hung = {}
    for name in sorted(names, key=lambda each: (each not in BEARINGS, each not in _LEANINGS, each)):
        if name in BEARINGS:
            side, end = _COMPASS_DOORS[BEARINGS[name]]
            slot = (side, end * most)
        else:
            slot = min(slots, key=lambda each: _slot_rank(name, *each))
        slots.remove(slot)
        hung[name] = _on_wall(slot[0], slot[1] * wall * 2 / (2 * most + 1), wall)
    return hung


def _spread(asked: dict[str, Point]) -> dict[str, Point]:
    """Magnify small positions, if there are several, so that they keep their pattern."""
    small = {name: at for name, at in asked.items() if max(map(abs, at)) <= HUDDLE}
    if len(small) < 2:
        return asked
    factor = 150 // max(10, *(abs(part) for at in small.values() for part in at))
    return asked | {name: (x * factor, y * factor) for name, (x, y) in small.items()}


def _cells(wanted: int, scale: float) -> list[Point]:
    sizes = ((2 + more, 3 + more * 4 // 3) for more in count())
    columns, rows = next((c, r) for c, r in sizes if (2 * c + 1) * 2 * r >= wanted)
    return [
        (ACROSS * column * scale * 0.95, (DOWN * (row + 0.5) + 4) * scale)
        for column in range(-columns, columns + 1)
        for row in range(-rows, rows)
    ]


def _is_clear(at: Point, others: Iterable[Point], room: float) -> bool:
    return all(abs(at[0] - x) >= ACROSS * room or abs(at[1] - y) >= DOWN * room for x, y in others)


def _is_inner(cell: Point, scale: float) -> bool:
    """Say whether a cell is in the middle, which is filled last to leave space for drawing."""
    return max(map(abs, cell)) < 120 * scale


def _stable_hash(name: str, place: object) -> int:
    return crc32(f"{crc32(repr(place).encode())}{name!a}".encode()) * 2654435761 % 2**32


def _slot_rank(name: str, side: int, step: int) -> tuple[bool, bool, bool, int]:
    """Rank a slot for a door: leave the middles to the compass, and prefer level writing."""
    return (
        abs(step) != 1,
        side != _LEANINGS.get(name, side),
        side % 2 == 1,
        _stable_hash(name, (side, step)),
    )


def _on_wall(side: int, along: float, wall: float) -> Point:
    along = round(along)
    return [(along, wall), (wall, -along), (-along, -wall), (-wall, along)][side]
