"""Moving: entering is calling, and exiting is returning."""

from moollm_nb.commands.describe.rooms import view_of_room
from moollm_nb.commands.reply import Reply, Text
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules import access, movement
from moollm_nb.rules.turn import Turn
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


@command("go EXIT", character=True)
def go(turn: Turn, way: Exit) -> Reply:
    """Walk through an exit. Its name alone does the same: `north`, or `n`."""
    movement.walk(turn, way)
    return arrival(turn)


@command("enter [PLACE]", "go to PLACE", "go HOME", character=True, handling=True)
def enter(turn: Turn, place: Exit | Room | None) -> Reply:
    """Enter an exit or a room inside this one, or walk to any room by the shortest open way."""
    if isinstance(place, Exit):
        return go(turn, place)
    steps = movement.walk_to(turn, place or turn.here)
    if len(steps) > 1:
        return arrival(turn, Text(f"You go {', '.join(way.name for way in steps)}.", "aside"))
    return arrival(turn)


@command("cd ..", "cd PLACE", character=True)
def cd(turn: Turn, place: Exit | Room | None = None) -> Reply:
    """A room is a directory, so `cd lab/` is ENTER and `cd ..` is EXIT."""
    if place:
        return enter(turn, place)
    movement.leave(turn)
    return arrival(turn)


@command("zoom in ROOM")
def zoom_in(turn: Turn, room: Room) -> Reply:
    """Jump straight to a room, past any locked doors."""
    movement.jump(turn, room)
    return arrival(turn)


@command("unlock EXIT [with CARRIED]", "unlock THING [with CARRIED]", character=True, handling=True)
def unlock(turn: Turn, lock: Exit | Thing, _key: Thing | None) -> Reply:
    """Unlock an exit or a container. If its lock names a key, you must be carrying that."""
    access.unlock(turn, lock)
    return Reply(f"{'The way ' if isinstance(lock, Exit) else ''}{lock.name} is unlocked.")


def arrival(turn: Turn, *first: Text) -> Reply:
    return Reply(*first, *view_of_room(turn), value=turn.here.live())
