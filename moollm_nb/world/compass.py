"""Where rooms are: points in world space, and the cells of storage grids.

Cardinals lead out to other rooms. Diagonals lead into a room's four grids, whose cells are at
`ne/ne-2-3/`: two east and three north of the room.
"""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from moollm_nb.storage import paths
from moollm_nb.world.dialects import values
from moollm_nb.world.exits import COMPASS

Point = tuple[float, float, float]
Cell = tuple[int, int]

STEPS = dict(
    zip(
        COMPASS, [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)], strict=True
    )
)
CARDINALS, DIAGONALS = COMPASS[::2], COMPASS[1::2]
QUADRANTS = dict(zip(("ne", "se", "sw", "nw"), DIAGONALS, strict=True))
OPPOSITES = {
    **dict(zip(COMPASS, COMPASS[4:] + COMPASS[:4], strict=True)),
    "up": "down",
    "down": "up",
    "in": "out",
    "out": "in",
}
_CELL = re.compile(r"(?:^|/)(ne|se|sw|nw)/\1-([1-9]\d{0,8})-([1-9]\d{0,8})$")


def position_in(fields: Mapping[str, Any]) -> Point | None:
    if not (written := values.mapping(fields.get("world_position"))):
        return None
    x, y, z = (values.number(written.get(axis)) for axis in "xyz")
    return None if x is None or y is None else (x, y, z or 0)


def stepped(point: Point, direction: str) -> Point:
    east, north = STEPS[direction]
    return point[0] + east, point[1] + north, point[2]


def cell_at(path: str) -> tuple[str, Cell] | None:
    """The room that a grid cell belongs to, and how far east and north of it the cell is."""
    if found := _CELL.search(path):
        east, north = STEPS[QUADRANTS[found[1]]]
        return paths.parent(paths.parent(path)), (east * int(found[2]), north * int(found[3]))
    return None


def path_of_cell(owner: str, cell: Cell) -> str | None:
    """None on an axis, where no cell can be."""
    x, y = cell
    quadrant = ("n" if y > 0 else "s") + ("e" if x > 0 else "w")
    return paths.child(owner, f"{quadrant}/{quadrant}-{abs(x)}-{abs(y)}") if x and y else None


def next_cell(path: str, direction: str) -> str | None:
    """Where a step in a grid leads, or from a room into one of its grids."""
    owner, (x, y) = cell_at(path) or (path, (0, 0))
    east, north = STEPS[direction]
    cell = (x + east, y + north)
    return owner if cell == (0, 0) else path_of_cell(owner, cell)
