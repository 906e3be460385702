"""Throwing: things go through exits and pile up in the inbox on the other side."""

from moollm_nb.rules import inventory, ways
from moollm_nb.rules.turn import Turn
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


def deliver(turn: Turn, thing: Thing, through: Exit) -> Room:
    room = ways.beyond(turn, through)
    inventory.move(turn, thing, room.inbox)
    return room


def waiting(turn: Turn, room: Room) -> list[Thing]:
    return turn.atlas.things_in(room.inbox)
