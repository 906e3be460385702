"""Carrying: a thing is where its file is, so to move it is to move the file."""

from dataclasses import replace

from moollm_nb.commands.acting import quoted
from moollm_nb.commands.describe.rooms import item, view_of_room, warnings
from moollm_nb.commands.reply import Choice, Listing, Reply
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules import inventory, light, reach, ways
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
    near = reach.at_hand(turn) if held else []
    items = tuple(replace(item(thing), choices=_buttons(turn, thing, near)) for thing in held)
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


def _buttons(turn: Turn, thing: Thing, near: list[reach.Addressed]) -> tuple[Choice, ...]:
    name = quoted(reach.address_among(near, thing) or thing.id)
    buttons = [Choice("Examine", f"examine {name}")]
    if thing.is_light_source:
        verb = "extinguish" if thing.is_lit else "light"
        buttons.append(Choice(verb.title(), f"{verb} {name}"))
    if not thing.is_only_listed and thing.portable:
        buttons.append(Choice("Drop", f"drop {name}"))
        exits = (way for way in ways.ways_from(turn, turn.here) if way.target and not way.locked)
        if throws := tuple(Choice(way.name, f"throw {name} {quoted(way.name)}") for way in exits):
            buttons.append(Choice("Throw", submenu=throws))
        people = ((a, each) for a, each in near if reach.is_somebody(each) and each.has_file)
        if gifts := tuple(Choice(each.name, f"give {name} to {quoted(a)}") for a, each in people):
            buttons.append(Choice("Give", submenu=gifts))
    return tuple(buttons)
