"""The shortest open way from here to anywhere."""

from collections import deque
from collections.abc import Iterator

from moollm_nb.rules import access, knowledge
from moollm_nb.rules.turn import Turn
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room


def route(turn: Turn, goal: Room, through_locks: bool = False) -> list[Exit] | None:
    """A hidden exit counts only if it leads straight there: to name the room is to know of it."""
    for way in sorted(turn.here.ways, key=lambda each: each.hidden):
        if way.target == goal.path and goal != turn.here and _beyond(turn, way, through_locks):
            return [way]
    return next((ways for room, ways in outward(turn, through_locks) if room == goal), None)


def outward(
    turn: Turn, through_locks: bool = False, start: Room | None = None
) -> Iterator[tuple[Room, list[Exit]]]:
    """Each room that the actor could walk to, nearest first, with the way there."""
    start = start or turn.here
    frontier: deque[tuple[Room, list[Exit]]] = deque([(start, [])])
    seen = {start.path}
    while frontier:
        yield (nearest := frontier.popleft())
        room, so_far = nearest
        for way in room.ways:
            if (
                way.target not in seen
                and not way.hidden
                and knowledge.knows(turn, way.target)
                and (other := _beyond(turn, way, through_locks))
            ):
                seen.add(other.path)
                frontier.append((other, [*so_far, way]))


def _beyond(turn: Turn, way: Exit, through_locks: bool) -> Room | None:
    room = turn.atlas.room(way.target) if way.target and (through_locks or not way.locked) else None
    is_open = room and not access.is_undiscovered(turn, room) and not access.refusal(turn, room)
    return room if is_open else None
