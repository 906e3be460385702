"""Carrying: a thing is where its file is, so to move it is to move the file."""

from moollm_nb.commands.describe.rooms import item, view_of_room, warnings
from moollm_nb.commands.reply import Listing, Reply
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules import inventory, light, reach
from moollm_nb.rules.turn import Turn
from moollm_nb.world.things import Character, Thing


@command("get|take NEARBY", "pick up NEARBY", character=True, handling=True)
def get(turn: Turn, thing: Thing) -> Reply:
    """Pick something up. Its file moves into your inventory folder."""
    return _moved("You take {}.", thing, inventory.take(turn, thing))


@command("drop CARRIED", character=True, handling=True)
def drop(turn: Turn, thing: Thing) -> Reply:
    """Put something down. Its file moves into the room's folder."""
    return _moved("You drop {}.", thing, inventory.drop(turn, thing))


@command("give CARRIED to CHARACTER", character=True, handling=True)
def give(turn: Turn, thing: Thing, to: Character) -> Reply:
    """Hand something to somebody who is here."""
    return _moved("You give {} to " + to.name + ".", thing, inventory.give(turn, thing, to))


@command("inventory|invent|i", "inv", character=True)
def show_inventory(turn: Turn) -> Reply:
    """List what you are carrying."""
    held = reach.carried(turn)
    near = reach.at_hand(turn)[: len(held)] if held else []
    items = tuple(item(thing, address) for address, thing in near)
    shown = Listing(f"{turn.actor.name} carries", items) if items else "You carry nothing."
    return Reply(*warnings(turn.actor.sheet), shown, value=held)


@command("light THING", character=True, handling=True)
def light_(turn: Turn, lamp: Thing) -> Reply:
    """Light a lamp, or any other light source, to see in the dark."""
    was_dark = not light.can_see(turn)
    light.switch(turn, lamp, on=True)
    return Reply(f"{lamp.name} is lit.", *(view_of_room(turn) if was_dark else ()))


@command("extinguish THING", character=True, handling=True)
def extinguish(turn: Turn, lamp: Thing) -> Reply:
    """Put out a light source."""
    light.switch(turn, lamp, on=False)
    return Reply(f"{lamp.name} is out." + ("" if light.can_see(turn) else " It is dark now."))


def _moved(sentence: str, before: Thing, after: Thing) -> Reply:
    renamed = (
        f" It is called {after.id} now, as that name was taken." if after.id != before.id else ""
    )
    return Reply(sentence.replace("{}", before.name, 1) + renamed, value=after)
