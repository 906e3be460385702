"""What a layout engine answers with: where a map's rooms, links and groups are to be drawn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

Point = tuple[float, float]
Curves = dict[tuple[str, str], list[Point]]

ROOM_HEIGHT = 54


def is_crowded(rooms: int) -> bool:
    """Say whether a map is so big that it is seen from afar, and needs larger words."""
    return rooms > 50


def heading_size(rooms: int) -> float:
    """Return the size of the folders' names on a map of so many rooms."""
    return 22 if is_crowded(rooms) else 12


class NoLayout(Exception):
    """The engine is missing, failed or took too long, so the map has to be shown as a list."""


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def middle(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2

    def is_crossed_by(self, start: Point, end: Point, margin: float = 0) -> bool:
        """Say whether a straight line would touch this box, or a margin round it."""
        (ax, ay), (bx, by) = start, end
        across, down = bx - ax, by - ay
        width, height = self.width + 2 * margin, self.height + 2 * margin
        x, y = 2 * self.left + self.width - ax - bx, 2 * self.top + self.height - ay - by
        is_near = abs(x) < width + abs(across) and abs(y) < height + abs(down)
        return is_near and abs(x * down - y * across) < width * abs(down) + height * abs(across)


@dataclass(frozen=True)
class Layout:
    """Where everything goes, in points, with y growing downward."""

    page: Box
    rooms: Mapping[str, Box]  # By path.
    groups: Mapping[str, Box]  # Frames around the rooms of a folder, by its path.
    # A chain of cubic Béziers for each link, from its tail to its head, by that pair of paths.
    curves: Mapping[tuple[str, str], Sequence[Point]]
