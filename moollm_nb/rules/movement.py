"""Entering is calling and exiting is returning: each move pushes a frame, or unwinds to one."""

from moollm_nb.rules import access, hooks, room_hooks
from moollm_nb.rules.routes import route
from moollm_nb.rules.turn import Turn
from moollm_nb.rules.ways import beyond
from moollm_nb.storage import paths
from moollm_nb.world import opening
from moollm_nb.world.errors import CommandError
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room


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
    if here.is_vehicle:
        return step_out_of(turn, here)
    while callers and not turn.atlas.room(callers[-1]):
        callers.pop()
    room = turn.atlas.room(callers[-1]) if callers and not here.is_region else here.parent
    if room is None and here.is_apart:
        room = opening.start_room(turn.atlas)
    if room is None:
        raise CommandError(f"{here.name} is the outermost frame: there is nowhere to return to.")
    _arrive(turn, room, _with_frame(callers, room.path))
    return turn.here


def step_out_of(turn: Turn, vehicle: Room) -> Room:
    """A vehicle returns not to its caller, but to wherever it has been driven."""
    if vehicle.parent is None or access.is_undiscovered(turn, vehicle.parent):
        raise CommandError(f"There is no room outside {vehicle.name} here. Drive on.")
    callers = [path for path in frames(turn) if not paths.within(path, vehicle.path)]
    _arrive(turn, vehicle.parent, _with_frame(callers, vehicle.parent.path))
    return turn.here


def walk_to(turn: Turn, room: Room) -> list[Exit]:
    """Walk to a room by the shortest open way, and return the exits that were taken."""
    access.check_entry(turn, room)
    if room.is_apart:
        jump(turn, room)
        return []
    while turn.here.is_apart and len(frames(turn)) > 1:
        leave(turn)
    steps = route(turn, room)
    if steps is None:
        past_locks = route(turn, room, through_locks=True) or []
        locked = next((way for way in past_locks if way.locked), None)
        why = (
            f"the way {locked.name} from {locked.source} is locked"
            if locked
            else "none leads there"
        )
        jumping = "" if turn.game else f" To jump: zoom in {room.path}"
        raise CommandError(f"There is no open way to {room.path}: {why}.{jumping}")
    for taken, way in enumerate(steps):
        if taken and any(hooks.stops_a_walk.answers(turn)):
            return steps[:taken]
        walk(turn, way)
    return steps


def return_to(turn: Turn, stack: list[str]) -> None:
    """Be back in a frame that was set aside for a visit, whatever has happened since."""
    left = turn.here
    turn.locate(turn.actor, stack[-1])
    turn.remember(stack=tuple(stack) if len(stack) > 1 else ())
    if turn.here != left:
        hooks.after_move.run(turn, left)


def _arrive(turn: Turn, room: Room, new_frames: list[str]) -> None:
    access.check_entry(turn, room)
    access.discover(turn, room)
    turn.give_actor_a_file()
    left = turn.here
    room_hooks.leaving(turn, left, room)
    return_to(turn, new_frames)
    room_hooks.entering(turn, turn.here, left)


def _with_frame(stack: list[str], path: str) -> list[str]:
    return stack[: stack.index(path) + 1] if path in stack else [*stack, path]
