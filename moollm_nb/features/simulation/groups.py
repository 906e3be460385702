"""The groups that a condition can count: who is in a room, next to it, or anywhere."""

from collections.abc import Callable, Mapping

from moollm_nb.extend import Turn
from moollm_nb.rules import rule_owners
from moollm_nb.rules.condition_values import Subject
from moollm_nb.storage.cache import remembered
from moollm_nb.world import compass
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character

Member = tuple[Character | Room, str]  # With the path of the room that it is, or is in.


def others(turn: Turn, asker: Subject) -> list[Member]:
    """List the characters in the asker's room, but for the asker."""
    present = characters_in(turn, _room_of(turn, asker).path)
    return [each for each in present if each[0] != (asker or turn.actor)]


def neighbours(turn: Turn, asker: Subject) -> list[Member]:
    """List the characters in the rooms next to the asker's."""
    around = _next_to(turn, _room_of(turn, asker).path)
    return [each for path in around for each in characters_in(turn, path)]


def everybody(turn: Turn, _: Subject) -> list[Member]:
    filed = [
        (each, turn.taken_by(each).but(place="").here.path) for each in turn.atlas.characters()
    ]
    hosts = turn.atlas.rooms_with("npcs")
    written = (each for room in hosts for each in characters_in(turn, room.path))
    return [*filed, *(each for each in written if not has_file(each[0]))]


def nearby_rooms(turn: Turn, asker: Subject) -> list[Member]:
    around = map(turn.atlas.room, _next_to(turn, _room_of(turn, asker).path))
    return [(room, room.path) for room in around if room]


def rooms(turn: Turn, _: Subject) -> list[Member]:
    return [(room, room.path) for room in every_room(turn, "world")]


GROUPS: Mapping[str, Callable[[Turn, Subject], list[Member]]] = {
    "others": others,
    "neighbours": neighbours,
    "neighbors": neighbours,
    "everybody": everybody,
    "nearby_rooms": nearby_rooms,
    "rooms": rooms,
}


@remembered
def every_room(turn: Turn, _: str) -> list[Room]:
    """List the rooms that have a folder, and their regions."""
    declared = filter(None, map(turn.atlas.room, turn.atlas.index.rooms()))
    parts = (path for room in declared for path in (room.path, *dict(room.parts)))
    found = map(turn.atlas.room, dict.fromkeys(parts))
    return [room for room in found if room and not room.is_apart]


@remembered
def characters_in(turn: Turn, path: str) -> list[Member]:
    room = turn.atlas.room(path)
    return [(each, path) for each in room.characters] if room else []


@remembered
def _next_to(turn: Turn, path: str) -> list[str]:
    """List the rooms that a room's exits lead to, and the eight around it by coordinates."""
    if (room := turn.atlas.room(path)) is None:
        return []
    found = [way.target for way in room.exits.values()]
    for direction in compass.STEPS:
        beside = room.position and turn.atlas.room_at_position(
            compass.stepped(room.position, direction)
        )
        found.append(beside.path if beside else None)
    return [each for each in dict.fromkeys(found) if each and each != path]


def _room_of(turn: Turn, asker: Subject) -> Room:
    """Find where to count. An offer is weighed from afar, so that may not be the actor's room."""
    if isinstance(asker, Room):
        return asker
    if asker is None or turn.place:
        return turn.here
    return turn.atlas.room_at(asker.path) or rule_owners.room_of(turn, asker.path) or turn.here


def has_file(member: Character | Room) -> bool:
    return isinstance(member, Character) and member.has_file
