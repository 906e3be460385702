"""Leading a map's links round its rooms in plain Python, for where there is no Graphviz.

A link takes the shortest way from corner to corner of the rooms that are in its way, and its
bends are then rounded. A point is a complex number, so that it can be added and scaled.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from heapq import heappop, heappush
from itertools import count, pairwise, product

from moollm_nb.features.map.layout import Box, Curves
from moollm_nb.features.map.links import Link

_CLEARANCE = 4.0  # No straight stretch comes nearer than this to a room.
_LANES = (9.0, 13.0, 17.0)  # How far out a corner is rounded by the first link, the second...
MOST_SIGHTINGS = 10_000  # Lines of sight for one map. Counted, so that every run is alike.


def curves(rooms: Mapping[str, Box], links: Sequence[Link]) -> Curves:
    """Return a curve for each link. When the effort allowed is spent, the rest are straight."""
    router, drawn = _Router(), {}
    for link in links:
        tail, head = rooms[link.tail], rooms[link.head]
        others = [box for box in rooms.values() if box is not tail and box is not head]
        way = router.way(_middle(tail), _middle(head), others)
        way[0], way[-1] = _edge(tail, way[1]), _edge(head, way[-2])
        drawn[link.tail, link.head] = [(each.real, each.imag) for each in _rounded(way)]
    return drawn


class _Router:
    """Finds one way after another, and keeps those that round the same corner apart."""

    def __init__(self) -> None:
        self._sightings = 0
        self._uses: Counter[complex] = Counter()

    def way(self, start: complex, end: complex, rooms: Sequence[Box]) -> list[complex]:
        """Search with A*. Only a room that is found to be in the way offers its corners."""
        order = count()
        frontier = [(0.0, next(order), 0.0, [start], [start])]
        reached: set[complex] = set()
        while frontier and self._sightings < MOST_SIGHTINGS:
            _, _, length, way, corners = heappop(frontier)
            if way[-1] == end:
                self._uses.update(corners[1:-1])
                return way
            if way[-1] in reached:
                continue
            reached.add(way[-1])
            for corner, point in self._in_sight(way[-1], end, rooms):
                so_far = length + abs(point - way[-1])
                hoped = so_far + abs(end - point)
                heappush(frontier, (hoped, next(order), so_far, [*way, point], [*corners, corner]))
        return [start, end]

    def _in_sight(
        self, eye: complex, end: complex, rooms: Sequence[Box]
    ) -> Iterator[tuple[complex, complex]]:
        """Yield the end if it is in sight, or else the corners that are, and where to pass them."""
        sought, met = [(end, end)], set()
        for corner, point in sought:
            self._sightings += 1
            if (room := _first_in_the_way(eye, point, rooms)) is None:
                yield corner, point
            elif room not in met:
                met.add(room)
                sought += self._corners(room)

    def _corners(self, room: Box) -> Iterator[tuple[complex, complex]]:
        for across, down in product((-1, 1), repeat=2):
            corner = _middle(room) + complex(across * room.width, down * room.height) / 2
            yield corner, corner + complex(across, down) * _LANES[self._uses[corner] % len(_LANES)]


def _first_in_the_way(start: complex, end: complex, rooms: Sequence[Box]) -> Box | None:
    ends = (start.real, start.imag), (end.real, end.imag)
    crossed = [room for room in rooms if room.is_crossed_by(*ends, _CLEARANCE)]
    return min(crossed, key=lambda room: abs(_middle(room) - start), default=None)


def _middle(room: Box) -> complex:
    return complex(*room.middle)


def _edge(room: Box, toward: complex) -> complex:
    """Return where a line from the middle of a room leaves it."""
    line = toward - _middle(room)
    return _middle(room) + line / 2 / max(abs(line.real) / room.width, abs(line.imag) / room.height)


def _rounded(way: Sequence[complex]) -> list[complex]:
    """Turn straight stretches into a chain of cubic Béziers, with each bend as wide as is safe."""
    chain = [way[0]]
    for (before, bend), (_, after) in pairwise(pairwise(way)):
        back, on = ((each - bend) / abs(each - bend) for each in (before, after))
        # A curve cuts its corner by a quarter of its reach, times the length of `back + on`.
        safe = 4 * (_LANES[0] - _CLEARANCE) / max(abs(back + on), 0.01)
        enters = bend + back * min(safe, abs(before - bend) / 2)
        leaves = bend + on * min(safe, abs(after - bend) / 2)
        chain += _straight(chain[-1], enters)
        chain += [(enters + 2 * bend) / 3, (leaves + 2 * bend) / 3, leaves]
    return chain + _straight(chain[-1], way[-1])


def _straight(start: complex, end: complex) -> list[complex]:
    return [(2 * start + end) / 3, (start + 2 * end) / 3, end]
