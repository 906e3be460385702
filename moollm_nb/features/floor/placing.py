"""Where things stand and doors hang when nobody has said. This is geometry, and knows no world."""

from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import count
from math import ceil, dist, inf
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
    """Give each name a place: the one it asks for, unless it asks for none or for a taken point.

    A name picks its own cell, so a thing stays put as others come and go.
    """
    placed: dict[str, Point] = {}
    for name, at in wishes:
        if at and at not in placed.values():
            placed[name] = at
    cells = sorted(_cells(len(wishes), scale), key=lambda each: -_clearance(each, placed.values()))
    clear = sum(_clearance(cell, placed.values()) >= 0.8 * scale for cell in cells)
    free = cells[: max(clear, len(wishes) - len(placed))]  # In a full room, some have to squeeze.
    for name, at in wishes:
        if name in placed and len(free) <= len(wishes) - len(placed):
            continue
        if at and name not in placed:
            cell = min(free, key=partial(dist, at))
        else:  # One that has a position still keeps its cell, or moving it would shuffle the rest.
            cell = min(free, key=lambda each: (_is_inner(each, scale), _stable_hash(name, each)))
        free.remove(cell)
        placed.setdefault(name, cell)
    return placed


def scale_for(positions: Sequence[Point], things: int) -> int:
    """Work out how large to draw things: larger in a wide room, but never so as to widen it."""
    wall = wall_for(positions)
    fitting = wall // wall_for(_cells(things, 1))
    return int(max(1, min(ceil(wall / (2 * WALL)), fitting)))


def is_small(at: Point) -> bool:
    return max(map(abs, at)) <= HUDDLE


def magnifications(positions: Mapping[str, Point]) -> dict[str, float]:
    """Say how much to magnify small positions, if there are several, to show their pattern."""
    small = {name: at for name, at in positions.items() if is_small(at)}
    if len(small) < 2:
        return {}
    furthest = max(10, *(abs(part) for at in small.values() for part in at))
    return dict.fromkeys(small, int(150 // furthest))


def wall_for(points: Iterable[Point], doors: int = 0) -> float:
    """Work out how far out the walls must be to hold some points and doors."""
    furthest = max((max(abs(x), abs(y)) for x, y in points), default=0)
    return max(WALL, 40 * ceil(furthest / 40), 40 + ACROSS * ceil((doors - 4) / 8))


def hang(names: Sequence[str], wall: float) -> dict[str, Point]:
    """Give each door a place on the walls. Compass doors are at their bearings."""
    most = _doors_aside(len(names))
    slots = [(side, step) for side in range(4) for step in range(-most, most + 1)]
    hung = {}
    for name in sorted(names, key=lambda each: (each not in BEARINGS, each not in _LEANINGS, each)):
        if name in BEARINGS:
            side, end = _COMPASS_DOORS[BEARINGS[name]]
            slot = (side, end * most)
        else:
            slot = min(slots, key=lambda each: _slot_rank(name, *each))
        slots.remove(slot)
        hung[name] = _on_wall(slot[0], slot[1] * door_spacing(len(names), wall), wall)
    return hung


def door_spacing(doors: int, wall: float) -> float:
    return wall * 2 / (2 * _doors_aside(doors) + 1)


def _doors_aside(doors: int) -> int:
    """Count the places for a door on each side of a wall's middle."""
    return max(2, ceil((doors - 4) / 8))


def _cells(wanted: int, scale: float) -> list[Point]:
    sizes = ((2 + more, 3 + more * 4 // 3) for more in count())
    columns, rows = next((c, r) for c, r in sizes if (2 * c + 1) * 2 * r >= wanted)
    return [
        (ACROSS * column * scale * 0.95, (DOWN * (row + 0.5) + 4) * scale)
        for column in range(-columns, columns + 1)
        for row in range(-rows, rows)
    ]


def _clearance(at: Point, others: Iterable[Point]) -> float:
    """Return how far it is to the nearest of some points, counted in cells."""
    gaps = (max(abs(at[0] - x) / ACROSS, abs(at[1] - y) / DOWN) for x, y in others)
    return min(gaps, default=inf)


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
