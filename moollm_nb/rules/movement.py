"""Entering is calling and exiting is returning: each move pushes a frame, or unwinds to one."""

from collections import deque
from collections.abc import Callable

from moollm_nb.rules import access, thresholds
from moollm_nb.rules.turn import Turn
from moollm_nb.rules.ways import beyond, ways_from
from moollm_nb.world import opening
from moollm_nb.world.errors import CommandError
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room

__all__ = ["frames", "jump", "leave", "return_to", "route", "stack", "walk", "walk_to", "ways_from"]


def frames(turn: Turn) -> list[str]:
    """The paths on the stack, outermost first. The actor's `location` has the last word."""
    return _with_frame(list(turn.mind.stack), turn.here.path)


def stack(turn: Turn) -> list[Room]:
    return [room for path in frames(turn) if (room := turn.atlas.room(path))]


def walk(turn: Turn, way: Exit) -> Room:
    room = beyond(turn, way)
    if way.guard and way.kind == "declared":
        turn.tell(f"({way.guard})")
    return jump(turn, room)


def jump(turn: Turn, room: Room) -> Room:
    """Go straight to a room. Doors do not matter; its access rules do."""
    if room != turn.here:
        _arrive(turn, room, _with_frame(frames(turn), room.path))
    return turn.here


def leave(turn: Turn) -> Room:
    """Return to the caller. From the outermost frame, step out to the room around it."""
    here, callers = turn.here, frames(turn)[:-1]
    while callers and not turn.atlas.room(callers[-1]):
        callers.pop()
    room = turn.atlas.room(callers[-1]) if callers and not here.is_region else here.parent
    if room is None and _is_apart(here):
        room = opening.start_room(turn.atlas)
    if room is None:
        raise CommandError(f"{here.name} is the outermost frame: there is nowhere to return to.")
    _arrive(turn, room, _with_frame(callers, room.path))
    return turn.here


def walk_to(turn: Turn, room: Room) -> list[Exit]:
    """Walk to a room by the shortest open way, and say which that was."""
    access.check_entry(turn, room)
    if _is_apart(room):
        jump(turn, room)
        return []
    while _is_apart(turn.here) and len(frames(turn)) > 1:
        leave(turn)
    steps = route(turn, lambda each: each == room)
    if steps is None:
        past_locks = route(turn, lambda each: each == room, through_locks=True) or []
        locked = next((way for way in past_locks if way.locked), None)
        why = (
            f"the way {locked.name} from {locked.source} is locked"
            if locked
            else "none leads there"
        )
        raise CommandError(
            f"There is no open way to {room.path}: {why}. To jump: zoom in {room.path}"
        )
    for way in steps:
        walk(turn, way)
    return steps


def route(
    turn: Turn, is_goal: Callable[[Room], bool], through_locks: bool = False
) -> list[Exit] | None:
    """The shortest way to the nearest room that will do, breadth first."""
    came_by: dict[str, Exit | None] = {turn.here.path: None}
    frontier = deque([turn.here])
    if is_goal(turn.here):
        return []
    while frontier:
        room = frontier.popleft()
        for way in room.ways:
            other = (
                turn.atlas.room(way.target) if way.target and way.target not in came_by else None
            )
            if other is None or (way.locked and not through_locks) or not _is_open(turn, other):
                continue
            if is_goal(other) and (not way.hidden or room == turn.here):
                return _retrace(came_by, way)
            if not way.hidden:
                came_by[other.path] = way
                frontier.append(other)
    return None


def return_to(turn: Turn, stack: list[str]) -> None:
    """Be back in a frame that was set aside for a visit, whatever has happened since."""
    turn.locate(turn.actor, stack[-1])
    turn.remember(stack=tuple(stack) if len(stack) > 1 else ())


def _arrive(turn: Turn, room: Room, new_frames: list[str]) -> None:
    access.check_entry(turn, room)
    access.discover(turn, room)
    turn.give_actor_a_file()
    left = turn.here
    thresholds.leaving(turn, left, room)
    return_to(turn, new_frames)
    thresholds.entering(turn, turn.here, left)


def _is_apart(room: Room) -> bool:
    """No corridor leads into a pocket or a mounted folder, or out of one."""
    return room.path.startswith("@") or "inventory" in room.types


def _with_frame(paths: list[str], path: str) -> list[str]:
    return paths[: paths.index(path) + 1] if path in paths else [*paths, path]


def _is_open(turn: Turn, room: Room) -> bool:
    return not access.is_undiscovered(turn, room) and not access.refusal(turn, room)


def _retrace(came_by: dict[str, Exit | None], last: Exit) -> list[Exit]:
    steps = [last]
    while earlier := came_by[steps[-1].source]:
        steps.append(earlier)
    return steps[::-1]
