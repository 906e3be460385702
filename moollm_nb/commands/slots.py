"""The capitalised words in a command's pattern: how each is read, and what Tab offers for it."""

import re
from collections.abc import Callable
from contextlib import suppress

from moollm_nb.commands.vocabulary import Slot, Vocabulary
from moollm_nb.rules import hooks, reach, room_names, ways
from moollm_nb.rules.questions import Which
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.world import contents
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, NoMatch
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


def _addresses(
    scope: reach.Scope, only: Callable[[Thing], bool] = bool
) -> Callable[[Turn], list[str]]:
    return lambda turn: [address for address, thing in reach.at_hand(turn, scope) if only(thing)]


def _exit_names(turn: Turn) -> list[str]:
    return [way.name for way in ways.ways_from(turn, turn.here)]


def _nearby(turn: Turn, text: str) -> Thing:
    """Something in the room, before something that is already carried."""
    try:
        return reach.find(turn, text, "room")
    except NoMatch as absent:
        try:
            return reach.find(turn, text, "carried", only=lambda thing: not thing.is_only_listed)
        except NoMatch:
            raise absent from None


def _somebody(turn: Turn, text: str) -> Thing:
    return reach.find(turn, text, "room", only=reach.is_somebody)


def _place(turn: Turn, text: str) -> Exit | Room:
    try:
        return ways.way_named(turn, text) or room_names.find_room(turn, text)
    except NoMatch:
        if values.fold(text) in ("door", "the-door"):
            return _the_door(turn)
        with suppress(NoMatch):  # A thing that is also a room goes by any of its names.
            if room := turn.atlas.room_at(
                reach.find(turn, text, only=lambda each: each.is_room).path
            ):
                return room
        raise


def _the_door(turn: Turn) -> Exit:
    """Return the one that the player has come up to, or else the only one."""
    if way := hooks.door_ahead.first(turn):
        return way
    names = _exit_names(turn)
    if len(names) > 1:
        raise Which("door", dict.fromkeys(names))
    return ways.find_way(turn, names[0] if names else "door")


def _anything(turn: Turn, text: str) -> Thing | Exit | Room:
    if values.fold(text) in ("here", "room", "around", "."):
        return turn.here
    if text.lower() in turn.here.exits and text not in _addresses("anywhere")(turn):
        return ways.find_way(turn, text)
    try:
        return reach.find(turn, text)
    except NoMatch:
        if way := ways.way_named(turn, text):
            return way
        path = turn.atlas.follow(turn.here.path, text) or ""
        if paths.is_mounted(path) and (room := turn.atlas.room(path)):
            return room
        raise


def _home(turn: Turn, text: str) -> Room:
    room = turn.atlas.home_of(turn.actor) if text.lower() == "home" else None
    if room is None or ways.way_named(turn, text):
        ways.find_way(turn, text)
        raise NoMatch("That is an exit.")
    return room


def _tag(_: Turn, text: str) -> str:
    if not text.startswith("@") or len(text) < 2:
        raise NoMatch(f'"{text}" is not a tag. A tag begins with @.')
    return text[1:]


def _tags(turn: Turn) -> list[str]:
    if turn.game:
        return []
    things = contents.unpacked(turn.atlas, [thing for _, thing in reach.at_hand(turn)])
    return [f"@{tag}" for _, thing in things for tag in thing.tags]


def _number(_: Turn, text: str) -> float:
    if (number := values.number(text)) is None:
        raise NoMatch(f'"{text}" is not a number.')
    return number


def _count(_: Turn, text: str) -> int:
    text = text.replace(",", "") if re.fullmatch(r"\d{1,3}(,\d{3})+", text) else text
    is_whole = text.isascii() and text.isdigit()
    if is_whole and len(text) >= 16:
        raise CommandError(f'"{text[:60]}" is too large a count.')
    if not (is_whole and int(text) > 0):
        # A number was meant as a count, so this outranks any reading of it as part of a name.
        mistake = NoMatch if values.number(text) is None else CommandError
        raise mistake(f'"{text}" is not a whole number above 0.')
    return int(text)


def _as_typed(_: Turn, text: str) -> str:
    return text


THING = Slot("THING", reach.find, _addresses("anywhere"))
NEARBY = Slot("NEARBY", _nearby, _addresses("room", lambda thing: thing.portable), label="THING")
CARRIED = Slot(
    "CARRIED",
    lambda turn, text: reach.find(turn, text, "carried"),
    _addresses("carried"),
    label="THING",
)
CHARACTER = Slot("CHARACTER", _somebody, _addresses("room", reach.is_somebody))
ANYTHING = Slot(
    "ANYTHING",
    _anything,
    lambda turn: _addresses("anywhere")(turn) + _exit_names(turn),
    label="THING",
)
EXIT = Slot("EXIT", ways.find_way, _exit_names)
ROOM = Slot(
    "ROOM", lambda turn, text: room_names.find_room(turn, text, False), room_names.room_words
)
PLACE = Slot("PLACE", _place, lambda turn: _exit_names(turn) + room_names.room_words(turn))
HOME = Slot("HOME", _home, most_words=1, label="home")
TAG = Slot("TAG", _tag, _tags, most_words=1, label="@TAG")
VERB = Slot("VERB", _as_typed, lambda turn: turn.state(Vocabulary).forms)
NUMBER = Slot("NUMBER", _number, most_words=1)
COUNT = Slot("COUNT", _count, most_words=1, label="N")
WORD = Slot("WORD", _as_typed, most_words=1)
NAME = Slot("NAME", _as_typed)
TEXT = Slot("TEXT", _as_typed, most_words=None)
VALUE = Slot("VALUE", _as_typed, most_words=None)
