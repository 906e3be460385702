"""The shape of a map: which rooms are linked, which are grouped, and which way each link runs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from moollm_nb.features.map.blocks import MapExit, RoomMap
from moollm_nb.storage import paths

_SOUTHWARD = {"south": 1, "southeast": 1, "southwest": 1, "down": 1}
_SOUTHWARD |= {"north": -1, "northeast": -1, "northwest": -1, "up": -1}
_EASTWARD = {"east": 1, "west": -1}
_COLUMN = 6  # A room's dead-end neighbours go in columns of about this many.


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


@dataclass(frozen=True)
class Span:
    """How a link is to lie: how many ranks it crosses, and whether its head comes first."""

    ranks: int
    backward: bool = False


def groups_of(rooms: Sequence[str]) -> list[str]:
    """Find the folders that hold several rooms, less those that only wrap another such folder."""
    held = Counter(folder for path in rooms for folder in {path, *paths.ancestors(path)})
    merely_around = {paths.parent(each) for each in held if held[each] == held[paths.parent(each)]}
    several = {folder for folder, count in held.items() if count > 1}
    return sorted(several - merely_around - {paths.ROOT})


def links_of(chart: RoomMap) -> list[Link]:
    """Make one link for each pair of rooms, in the same order wherever the player is."""
    between: defaultdict[tuple[str, str], list[MapExit]] = defaultdict(list)
    for room in chart.rooms:
        for way in room.exits:
            if way.target and way.target != room.path:
                between[room.path, way.target].append(way)
    pairs = sorted({(min(pair), max(pair)) for pair in between})
    return [Link(a, b, tuple(between[a, b]), tuple(between[b, a])) for a, b in pairs]


def by_compass(links: Sequence[Link]) -> Iterator[Span]:
    """Give each link a span that puts north above, and east alongside on the right."""
    depth = _depths(links)
    for link in links:
        if southward := _lean(link, _SOUTHWARD):
            yield Span(1, southward < 0)
        elif eastward := _lean(link, _EASTWARD):
            yield Span(0, eastward < 0)
        else:
            yield Span(1, depth[link.head] < depth[link.tail])


def by_distance(links: Sequence[Link]) -> Iterator[Span]:
    """Give each link a span outward from the busiest room, staggering dead ends to save space."""
    depth = _depths(links)
    degree = Counter(path for link in links for path in (link.tail, link.head))
    outward = [sorted((link.tail, link.head), key=depth.__getitem__) for link in links]
    ends = Counter(near for near, far in outward if degree[far] == 1)
    placed: Counter[str] = Counter()
    for link, (near, far) in zip(links, outward, strict=True):
        ranks = depth[far] - depth[near]
        if degree[far] == 1:
            ranks += placed[near] % min(3, 1 + (ends[near] - 1) // _COLUMN)
            placed[near] += 1
        yield Span(ranks, near == link.head)


def _lean(link: Link, signs: dict[str, int]) -> int:
    forth, back = (sum(signs.get(way.name, 0) for way in ways) for ways in (link.forth, link.back))
    return forth - back


def _depths(links: Sequence[Link]) -> dict[str, int]:
    """Count how many links each room is from the busiest one that it is joined to."""
    neighbours: defaultdict[str, list[str]] = defaultdict(list)
    for link in links:
        neighbours[link.tail].append(link.head)
        neighbours[link.head].append(link.tail)
    depth: dict[str, int] = {}
    for hub in sorted(neighbours, key=lambda path: -len(neighbours[path])):
        ring, distance = {hub} - depth.keys(), 0
        while ring:
            depth |= dict.fromkeys(ring, distance)
            ring = {each for path in ring for each in neighbours[path]} - depth.keys()
            distance += 1
    return depth
