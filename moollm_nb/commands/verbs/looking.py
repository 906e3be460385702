"""Looking: rooms, things and exits, as their files describe them."""

from moollm_nb.commands.describe.rooms import view_of_room
from moollm_nb.commands.describe.things import view_of_exit, view_of_fields, view_of_thing
from moollm_nb.commands.reply import Reply
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules import light
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


@command("look|l [at] [ANYTHING]", "look|l in|inside THING", character=True)
def look(turn: Turn, what: Thing | Exit | Room | None) -> Reply:
    """Describe the room, from its ROOM.yml and README.md. With a thing, examine that."""
    if what is not None and what != turn.here:
        return examine(turn, what)
    return Reply(*view_of_room(turn), value=turn.here.live())


@command("examine|x [ANYTHING]", character=True, handling=True)
def examine(turn: Turn, what: Thing | Exit | Room | None) -> Reply:
    """Look closely at a thing, a character, an exit or the room, and show all its fields."""
    if (turn.game or not isinstance(what, Thing)) and not light.can_see(turn):
        raise CommandError("It is too dark to see. You need a light.")
    if isinstance(what, Thing):
        return Reply(*view_of_thing(turn, what), value=what)
    if isinstance(what, Exit):
        return Reply(*view_of_exit(turn, what), value=what)
    room = what or turn.here
    return Reply(*view_of_fields(turn, room), value=room.live())
