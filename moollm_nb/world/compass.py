"""The exits that follow from where a room is: neighbours in world space, and storage grids.

Cardinals lead out to other rooms. Diagonals lead into a room's four grids, whose cells are at
`ne/ne-2-3/`: two east and three north of the room.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from moollm_nb.storage import paths
from moollm_nb.world.dialects import values
from moollm_nb.world.exits import COMPASS, ExitKind

if TYPE_CHECKING:
    from moollm_nb.world.rooms import Room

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


def automatic_exits(room: Room) -> Iterator[tuple[str, str, ExitKind]]:
    """Each direction that leads somewhere without being declared, and the path that it leads to."""
    atlas = room.atlas
    if cell_at(room.path):
        steps = ((direction, next_cell(room.path, direction)) for direction in COMPASS)
        yield from ((way, path, "grid") for way, path in steps if path and atlas.room(path))
        return
    if here := _coordinates(room):
        beside = {_coordinates(each): each for each in atlas.rooms_under(paths.parent(room.path))}
        steps_to = ((way, beside.get(stepped(here, way))) for way in COMPASS)
        yield from ((way, other.path, "grid") for way, other in steps_to if other)
    listing = atlas.files.listing(room.path)
    for quadrant, direction in QUADRANTS.items():
        if quadrant in listing and (first := _first_cell(room, quadrant)):
            yield direction, first, "grid"
    if room.position and not room.is_vehicle:
        for direction in CARDINALS:
            if other := atlas.room_at_position(stepped(room.position, direction)):
                yield direction, other.path, "neighbour"


def _coordinates(room: Room) -> Point | None:
    """A cell that is not named for its place may declare it."""
    written = values.dig(room.sheet.fields, "grid_cell", "coordinates")
    return position_in({"world_position": written})


def _first_cell(room: Room, quadrant: str) -> str | None:
    """The corner cell or, as a grid may be sparse, the one nearest to it."""
    folder = paths.child(room.path, quadrant)
    inside = (f"{folder}/{name}" for name in room.atlas.files.listing(folder))
    cells = [(sum(map(abs, found[1])), path) for path in inside if (found := cell_at(path))]
    return min(cells)[1] if cells else None
