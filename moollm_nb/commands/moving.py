"""Moving: entering is calling, and exiting is returning."""

from moollm_nb.commands.looking import view_of_room
from moollm_nb.commands.registry import command
from moollm_nb.commands.reply import Reply, Table, Text
from moollm_nb.rules import light, movement
from moollm_nb.rules.turn import Turn
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room


@command("go EXIT", character=True)
def go(turn: Turn, way: Exit) -> Reply:
    """Walk through an exit. Its name alone does the same: `north`, or `n`."""
    movement.walk(turn, way)
    return arrival(turn)


@command("enter [PLACE]", "go to PLACE", character=True, handling=True)
def enter(turn: Turn, place: Exit | Room | None) -> Reply:
    """Enter an exit or a room inside this one, or walk to any room by the shortest open way."""
    if isinstance(place, Exit):
        return go(turn, place)
    steps = movement.walk_to(turn, place or turn.here)
    if len(steps) > 1:
        return arrival(turn, Text(f"You go {', '.join(way.name for way in steps)}.", "aside"))
    return arrival(turn)


@command("exit|back", character=True)
def exit_(turn: Turn) -> Reply:
    """Return to the room that you came from, as a function returns to its caller."""
    movement.leave(turn)
    return arrival(turn)


@command("zoom in ROOM")
def zoom_in(turn: Turn, room: Room) -> Reply:
    """Jump straight to a room, past any locked doors."""
    movement.jump(turn, room)
    return arrival(turn)


@command("stack", character=True)
def stack(turn: Turn) -> Reply:
    """Show the rooms that you have entered and not yet returned from."""
    rooms = movement.stack(turn)
    rows = tuple(
        (str(depth), room.name, room.path, _locals(turn, room)) for depth, room in enumerate(rooms)
    )
    return Reply(Table(("Frame", "Room", "Path", "Locals"), rows), value=rooms)


@command("unlock EXIT [with CARRIED]", character=True, handling=True)
def unlock(turn: Turn, way: Exit, _key: object) -> Reply:
    """Unlock an exit. If its lock names a key, you must be carrying that."""
    movement.unlock(turn, way)
    return Reply(f"The way {way.name} is unlocked.")


def arrival(turn: Turn, *first: Text) -> Reply:
    return Reply(*first, *view_of_room(turn), value=turn.here)


def _locals(turn: Turn, room: Room) -> str:
    return ", ".join(thing.id for thing in room.things) if light.can_see(turn, room) else "(dark)"
