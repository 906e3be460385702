"""The ways out of a room, and finding one by name."""

from moollm_nb.rules import access, knowledge
from moollm_nb.rules.questions import the_one
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, NoMatch, did_you_mean, offer
from moollm_nb.world.exits import Exit, direction
from moollm_nb.world.rooms import Room


def ways_from(turn: Turn, room: Room) -> list[Exit]:
    """The ways that the actor may be shown."""
    return [way for way in room.ways if not way.hidden and _is_in_view(turn, way)]


def way_named(turn: Turn, word: str, by_alias: bool = True) -> Exit | None:
    """An exit's own name beats another's alias. Hidden ones work when typed."""
    if way := _named_to_the_letter(turn.here, word):
        return None if _is_secret(turn, way) else way
    wanted = values.fold(direction(word))
    for name in (values.fold(word), wanted, values.fold(direction(wanted.removeprefix("door-")))):
        if name in (exits := {values.fold(each): each for each in turn.here.exits}):
            way = turn.here.exits[exits[name]]
            return None if _is_secret(turn, way) else way
    ways = turn.here.ways
    named = [way for way in ways if values.fold(way.name) == wanted]
    spellings = {values.fold(word), wanted} if by_alias else set()
    aliased = [way for way in ways if spellings & {values.fold(each) for each in way.aliases}]
    found = [way for way in named or aliased if not _is_secret(turn, way)]
    if len({way.target or way.name for way in found}) > 1:
        return the_one(word, [(way.name, way) for way in found])
    return found[0] if found else None


def find_way(turn: Turn, word: str) -> Exit:
    if way := way_named(turn, word):
        return way
    names = [way.name for way in ways_from(turn, turn.here)]
    raise NoMatch(
        f'There is no exit "{word}" here.{did_you_mean(word, names)}{offer("Exits", names)}'
    )


def beyond(turn: Turn, way: Exit) -> Room:
    """The room on the other side, if the way is open."""
    if way.locked:
        key = f" It needs {way.key}." if knowledge.key_to(turn, way) else ""
        raise CommandError(f"The way {way.name} is locked.{key} Try: unlock {way.name}")
    room = turn.atlas.room(way.target) if way.target else None
    if room is None:
        why = "" if turn.game else f": {way.dead_end}"
        raise CommandError(f"The way {way.name} leads nowhere{why}.")
    return room


def _named_to_the_letter(room: Room, word: str) -> Exit | None:
    """In code, `parse`, `_parse` and `Parse` are three different places."""
    if not room.is_mounted:
        return room.exits.get(word.lower())
    as_listed = (way for way in room.ways if way.name == word)
    as_defined = (way for way in room.ways if way.kind != "outer" and paths.name(way.to) == word)
    return next(as_listed, None) or next(as_defined, None)


def _is_in_view(turn: Turn, way: Exit) -> bool:
    room = turn.atlas.room(way.target) if way.target else None
    return room is None or access.may_see(turn, room)


def _is_secret(turn: Turn, way: Exit) -> bool:
    room = turn.atlas.room(way.target) if way.target else None
    return room is not None and access.is_undiscovered(turn, room)
