"""Reading the fields of a world's files that only conversations use."""

from moollm_nb.world.dialects import values
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character


def settings_of(room: Room) -> object:
    """Return a room's `conversation` field, unchecked."""
    return room.fields.get("conversation")


def spoken_for_by(character: Character) -> str:
    """Return a character's `agent` field, such as "human" or "scripted", or else a blank."""
    return values.fold(values.text(character.fields.get("agent")))
