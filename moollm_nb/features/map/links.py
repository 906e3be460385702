"""The shape of a map: which rooms are linked, which are grouped, and which way each link runs."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from moollm_nb.features.map.blocks import MapExit, RoomMap
from moollm_nb.features.map.layout import is_crowded
from moollm_nb.storage import paths

_STEPS = {"north": (0, -1), "south": (0, 1), "east": (1, 0), "west": (-1, 0)}
_STEPS |= {"northeast": (1, -1), "northwest": (-1, -1), "southeast": (1, 1), "southwest": (-1, 1)}
_DESCENTS = {"down": 1, "up": -1}
_FEW = 4


@dataclass(frozen=True)
class Link:
    """All the ways between two rooms, drawn as one line."""

    tail: str
    head: str
    forth: tuple[MapExit, ...]
    back: tuple[MapExit, ...]

    @property
    def locked(self) -> bool:
        return any(way.locked for way in (*self.forth, *self.back))

    @property
    def descent(self) -> int:
        """Is above zero if the head is down from the tail, and below zero if it is up."""
        forth, back = (
            sum(_DESCENTS.get(way.name, 0) for way in ways) for ways in (self.forth, self.back)
        )
        return forth - back


class Bearing(NamedTuple):
    """Which way one room lies from another: -1, 0 or 1 to the east, and the same to the south."""

    start: str
    end: str
    step: tuple[int, int]


def groups_of(rooms: Sequence[str]) -> list[str]:
    """Find the folders that hold several rooms, less those that only wrap another such folder."""
    held = Counter(folder for path in rooms for folder in {path, *paths.ancestors(path)})
    merely_around = {paths.parent(each) for each in held if held[each] == held[paths.parent(each)]}
    several = {folder for folder, count in held.items() if count > 1}
    groups = sorted(several - merely_around - {paths.ROOT})
    if not is_crowded(len(rooms)):
        return groups
    # Frames take space, so a crowded map has none that holds few rooms, or leaves few outside it.
    return [
        folder
        for folder in groups
        if held[folder] > _FEW
        and all(held[at] - held[folder] > 2 for at in paths.ancestors(folder) if at in groups)
    ]


def links_of(chart: RoomMap) -> list[Link]:
    """Make one link for each pair of rooms, in the same order wherever the player is."""
    between: defaultdict[tuple[str, str], list[MapExit]] = defaultdict(list)
    for room in chart.rooms:
        for way in room.exits:
            if way.target and way.target != room.path:
                between[room.path, way.target].append(way)
    pairs = sorted({(min(pair), max(pair)) for pair in between})
    return [Link(a, b, tuple(between[a, b]), tuple(between[b, a])) for a, b in pairs]


def bearings_of(links: Sequence[Link]) -> list[Bearing]:
    """List what the compass exits say, beginning with what is said from both ends."""
    said: Counter[Bearing] = Counter()
    for link in links:
        for ways, sign in ((link.forth, 1), (link.back, -1)):
            for across, down in (_STEPS[way.name] for way in ways if way.name in _STEPS):
                said[Bearing(link.tail, link.head, (sign * across, sign * down))] += 1
    return [bearing for bearing, _ in said.most_common()]
