"""The capitalised words in a command's pattern: how each is read, and what Tab offers for it."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass

from moollm_nb.commands import registry
from moollm_nb.rules import floor, places, reach, turtle, ways
from moollm_nb.rules.turn import Turn
from moollm_nb.world import contents, values, whereabouts
from moollm_nb.world.errors import MOST_CHOICES, CommandError, NoMatch, either
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


@dataclass(frozen=True)
class Slot:
    """`read` raises NoMatch when the words are not one of these."""

    label: str  # As help shows it.
    read: Callable[[Turn, str], object]
    suggest: Callable[[Turn], Iterable[str]] = lambda turn: ()
    most_words: int | None = 12  # None takes the words raw, quotes and all, however many.


SLOTS: dict[str, Slot] = {}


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
            return reach.find(turn, text, "carried", only=lambda thing: thing.form != "listed")
        except NoMatch:
            raise absent from None


def _somebody(turn: Turn, text: str) -> Thing:
    return reach.find(turn, text, "room", only=reach.is_somebody)


def _place(turn: Turn, text: str) -> Exit | Room:
    try:
        return ways.way_named(turn, text) or places.find_room(turn, text)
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
    """The one that the turtle has come to, or else the only one."""
    if mount := turtle.ridden(turn):
        now = turtle.state_of(mount)
        if (spot := floor.near(turn, (now.x, now.y))) and spot.kind == "door":
            return ways.find_way(turn, spot.name)
    names = _exit_names(turn)
    if len(names) > 1:
        raise CommandError(f"Which door: {either(names[:MOST_CHOICES])}?")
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
        if path.startswith("@") and (room := turn.atlas.room(path)):
            return room
        raise


def _home(turn: Turn, text: str) -> Room:
    room = whereabouts.home_of(turn.atlas, turn.actor) if text.lower() == "home" else None
    if room is None or ways.way_named(turn, text):
        ways.find_way(turn, text)
        raise NoMatch("That is an exit.")
    return room


def _tag(_: Turn, text: str) -> str:
    if not text.startswith("@") or len(text) < 2:
        raise NoMatch(f'"{text}" is not a tag. A tag begins with @.')
    return text[1:]


def _tags(turn: Turn) -> list[str]:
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


SLOTS |= {
    "THING": Slot("THING", reach.find, _addresses("anywhere")),
    "NEARBY": Slot("THING", _nearby, _addresses("room", lambda thing: thing.portable)),
    "CARRIED": Slot(
        "THING", lambda turn, text: reach.find(turn, text, "carried"), _addresses("carried")
    ),
    "CHARACTER": Slot("CHARACTER", _somebody, _addresses("room", reach.is_somebody)),
    "ANYTHING": Slot(
        "THING", _anything, lambda turn: _addresses("anywhere")(turn) + _exit_names(turn)
    ),
    "EXIT": Slot("EXIT", ways.find_way, _exit_names),
    "ROOM": Slot("ROOM", lambda turn, text: places.find_room(turn, text, False), places.room_words),
    "PLACE": Slot("PLACE", _place, lambda turn: _exit_names(turn) + places.room_words(turn)),
    "HOME": Slot("home", _home, most_words=1),
    "TAG": Slot("@TAG", _tag, _tags, most_words=1),
    "VERB": Slot("VERB", _as_typed, lambda turn: registry.forms()),
    "NUMBER": Slot("NUMBER", _number, most_words=1),
    "COUNT": Slot("N", _count, most_words=1),
    "WORD": Slot("WORD", _as_typed, most_words=1),
    "NAME": Slot("NAME", _as_typed),
    "TEXT": Slot("TEXT", _as_typed, most_words=None),
    "VALUE": Slot("VALUE", _as_typed, most_words=None),
}
