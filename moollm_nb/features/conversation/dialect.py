"""Reading the fields of a world's files that only conversations use."""

from functools import reduce
from operator import getitem

from moollm_nb.storage import paths
from moollm_nb.world.dialects import values
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing


def settings_of(room: Room) -> object:
    """Return a room's `conversation` field, unchecked."""
    return room.fields.get("conversation")


def spoken_for_by(character: Character) -> str:
    """Return a character's `agent` field, such as "human" or "scripted", or else a blank."""
    return values.fold(values.text(character.fields.get("agent")))


def shown_to_a_model(thing: Thing) -> object:
    """Return a thing's fields, or only its own if some are inherited from a hidden file."""
    own, source = thing.sheet, thing.sheet.prototype
    while source and not paths.is_hidden(source.file):
        source = source.prototype
    return reduce(getitem, own.at, own.document.data) if source else thing.data
