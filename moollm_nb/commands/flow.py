"""Flow: thrown things are messages, and exits are the edges that they travel along."""

from moollm_nb.commands.registry import command
from moollm_nb.commands.reply import Listing, Reply
from moollm_nb.commands.scenes import item
from moollm_nb.rules import flow
from moollm_nb.rules.turn import Turn
from moollm_nb.world.exits import Exit
from moollm_nb.world.things import Thing


@command("throw THING [to|through] EXIT", character=True, handling=True)
def throw(turn: Turn, thing: Thing, way: Exit) -> Reply:
    """Toss something through an exit. It lands in the inbox on the other side."""
    room = flow.deliver(turn, thing, through=way)
    return Reply(f"{thing.name} landed in {room.inbox}/.")


@command("inbox", character=True)
def inbox(turn: Turn) -> Reply:
    """List what has been thrown into this room."""
    things = flow.waiting(turn, turn.here)
    shown = Listing("Inbox", tuple(map(item, things))) if things else "The inbox is empty."
    return Reply(shown, value=things)
