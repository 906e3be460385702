"""Throwing: things go through exits and pile up in the inbox on the other side."""

from msgspec.structs import replace

from moollm_nb.rules import inventory, parcels, ways
from moollm_nb.rules.turn import Turn
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


def deliver(turn: Turn, thing: Thing, through: Exit) -> Room:
    """Move a thing to the inbox beyond an exit, and return that room."""
    room = ways.beyond(turn, through)
    _note(turn, inventory.move(turn, thing, room.inbox).path, f"thrown {through.name}")
    return room


def _note(turn: Turn, file: str, what: str) -> None:
    if parcel := parcels.find(turn, file):
        parcels.replace(turn, file, replace(parcel, trail=(*parcel.trail, (turn.here.path, what))))
