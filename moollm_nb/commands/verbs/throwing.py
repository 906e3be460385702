"""Flow: thrown things are messages, and exits are the edges that they travel along."""

from moollm_nb.commands.reply import Reply
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules import throwing
from moollm_nb.rules.turn import Turn
from moollm_nb.world.exits import Exit
from moollm_nb.world.things import Thing


@command("throw THING [to|through] EXIT", character=True, handling=True)
def throw(turn: Turn, thing: Thing, way: Exit) -> Reply:
    """Toss something through an exit. It lands in the inbox on the other side."""
    room = throwing.deliver(turn, thing, through=way)
    return Reply(f"{thing.name} landed in {room.inbox}/.")
