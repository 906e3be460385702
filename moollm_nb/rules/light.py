"""Darkness, and the lamps that end it."""

from moollm_nb.rules import hooks
from moollm_nb.rules.turn import Turn
from moollm_nb.world import contents
from moollm_nb.world.errors import CommandError, NoMatch
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


def can_see(turn: Turn, room: Room | None = None) -> bool:
    """A dark room is lit by any light that lies there, or that anybody there carries."""
    room = room or turn.here
    if not room.is_dark or turn.hook_room:  # A room needs no light to find its own things.
        return True
    bearers = [turn.actor, *(each for each in room.characters if each.has_file)]
    carried = [thing for each in bearers for thing in contents.of_character(turn.atlas, each)]
    return any(thing.is_lit for thing in carried + room.things)


def switch(turn: Turn, lamp: Thing, on: bool) -> None:
    if not lamp.is_light_source:
        raise NoMatch(f"{lamp.name} is not a light source.")
    if lamp.is_lit == on:
        raise CommandError(f"{lamp.name} is already {'lit' if on else 'out'}.")
    if on:
        hooks.before_lighting.run(turn, lamp)
    turn.set(lamp.sheet, lamp.switch, lamp.switched(on))
