"""Making a command for each thing of `all`, `all except the key` or `lamp and key`."""

import re
from contextlib import suppress
from functools import cache

from moollm_nb.commands import interpreter, pronouns
from moollm_nb.commands.acting import quoted
from moollm_nb.commands.parsing import Call, Words
from moollm_nb.commands.vocabulary import Slot
from moollm_nb.rules import reach
from moollm_nb.rules.questions import Which
from moollm_nb.rules.turn import Turn
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, NoMatch
from moollm_nb.world.things import Thing

MOST_THINGS = 200
MOST_WORDS_AROUND = 8  # Before a list, and after it.

_AND = re.compile(r'"[^"]*"|(,? and |, )', re.IGNORECASE)
_EXCEPT = ("except", "but")
_SOURCES = ("from", "of", "off")
_PREPOSITIONS = ("in", "into", "on", "to", "from", "with", "out", "through")
_FOR_WHAT_IS_CARRIED = {"put", "throw"}  # They take any thing, but `all` is not the whole room.


def is_in_a_name(turn: Turn, line: str, start: int, end: int) -> bool:
    """Say whether this part of a line joins two words of a name, as in `salt and pepper`."""
    before, after = line[:start].rsplit(maxsplit=1)[-1:], line[end:].split(maxsplit=1)[:1]
    joined = "".join([*before, line[start:end], *after]).lower().rstrip(".,")
    if not (before and after):
        return False
    return any(f" {joined} " in f" {each.name.lower()} " for _, each in reach.within_reach(turn))


def for_each_listed(turn: Turn, line: str) -> list[str]:
    """Return a command for each thing of a list, with the words around the list in every one."""
    first, *others = _items(turn, line)
    if not others:
        return []
    head, tail = Words(first), Words(others.pop())
    shared = range(min(len(tail) - 1, MOST_WORDS_AROUND), 0, -1)
    endings = [*(tail.raw(len(tail) - count) for count in shared), ""]
    ending = next(
        (each for each in endings if interpreter.can_be_read(turn, f"{first} {each}")), None
    )
    if ending is None:  # The first will be refused, or asked about. A preposition ends the list.
        at = next((at for at in range(1, len(tail)) if tail[at] in _PREPOSITIONS), len(tail))
        ending = tail.raw(at)
    openings = [head.raw(0, end) for end in range(1, min(len(head), MOST_WORDS_AROUND))] or [first]
    rest = [*(f"{item} {ending}" for item in others), tail.line]
    opening = next(
        (
            each
            for item in rest
            for each in openings
            if interpreter.can_be_read(turn, f"{each} {item}")
        ),
        openings[0],
    )
    return [f"{first} {ending}".strip(), *(f"{opening} {item}".strip() for item in rest)]


def for_all(turn: Turn, line: str) -> list[str]:
    """Return a command for each thing that `all` could mean. With no `all`, there are none."""
    words = Words(line)
    at = next((at for at, word in enumerate(words) if word in reach.ALL), None)
    if at is None:
        return []
    end = at + 1 + (words[at + 1 : at + 2] == ["of"])
    but = next((n for n in range(end, len(words)) if words[n] in _EXCEPT), 0)
    source = next((n for n in range(end, but) if words[n] in (*_PREPOSITIONS, "off")), 0)
    if source:  # Read `all from box but key` as `all but key from box`.
        words = Words(f"{words.raw(0, source)} {words.raw(but)} {words.raw(source, but)}")
    found = _candidates(turn, words, end)
    if kind := _of_a_kind(words, end, found):
        found, end = kind
    if "".join(words[end : end + 1]) in _EXCEPT:
        left_out, end = _exceptions(turn, words, end + 1, found)
        found = [each for each in found if each not in left_out]
    if len(found) > MOST_THINGS:
        raise CommandError(
            f"ALL can mean at most {MOST_THINGS} things, and here are {len(found):,}."
        )
    offered = cache(lambda slot: set(slot.suggest(turn)))
    commands = []
    for address, thing in found:
        names = [f"{thing.count} {quoted(address)}"] * thing.is_stack + [quoted(address)]
        for command in (words.with_replaced(at, end, name) for name in names):
            if call := interpreter.reading(turn, command):
                slot = _slot_of(call, thing)
                if _suits(turn, call, thing) and (not slot or address in offered(slot)):
                    commands.append(command)
                break
    if not commands:
        raise CommandError(f'There is nothing here for "{line[:60]}".')
    return commands


def _items(turn: Turn, line: str) -> list[str]:
    items, start = list[str](), 0
    for found in _AND.finditer(line):
        if len(items) == MOST_THINGS:
            raise CommandError(f"A list may name at most {MOST_THINGS} things.")
        if found[1] and not is_in_a_name(turn, line, *found.span()):
            items.append(line[start : found.start()])
            start = found.end()
    return [each.strip() for each in (*items, line[start:]) if each.strip()] or [line]


def _candidates(turn: Turn, words: Words, start: int) -> list[reach.Addressed]:
    """Return what is at hand or, after `from`, what is in that container."""
    for at in range(start, len(words) - 1):
        if words[at] in _SOURCES and words[at + 1] != "here":
            holder = reach.find(turn, words.name(at + 1))
            if not reach.is_somebody(holder):
                return [(each.id, each) for each in reach.inside(turn, holder)]
    return [each for each in reach.at_hand(turn) if not reach.is_somebody(each[1])]


def _of_a_kind(
    words: Words, at: int, found: list[reach.Addressed]
) -> tuple[list[reach.Addressed], int] | None:
    """Read the `gems` of `all the gems`. Return those things, and where the words for them end."""
    at += words[at : at + 1] in (["the"], ["my"])
    word = "".join(words[at : at + 1])
    spellings = {word, word.removesuffix("s"), word.removesuffix("es")}
    if not word or word in (*_PREPOSITIONS, *_SOURCES, "up", "down", *_EXCEPT):
        return None
    kind = [
        (address, thing)
        for address, thing in found
        if spellings & set(values.slug(f"{thing.id} {thing.name}").split("-"))
    ]
    return (kind, at + 1) if kind else None


def _exceptions(
    turn: Turn, words: Words, start: int, found: list[reach.Addressed]
) -> tuple[list[reach.Addressed], int]:
    """Read the longest list of things after `except`. Return them, and where the list ends."""
    if start == len(words):
        raise CommandError("Say what to leave out, as in: take all except the key")
    missing = words.raw(start)
    for end in range(len(words), max(start, len(words) - MOST_WORDS_AROUND), -1):
        with suppress(NoMatch):
            names = (Words(each).name(0) for each in _items(turn, words.raw(start, end)))
            left_out = [each for name in names for each in _called(turn, name, found)]
            if words[end : end + 1] != ["and"]:
                return left_out, end
            missing = words.raw(end + 1)
            break
    raise CommandError(f'There is no "{missing[:60]}" here to leave out.')


def _called(turn: Turn, name: str, found: list[reach.Addressed]) -> list[reach.Addressed]:
    """Return every candidate that a name could mean, so that none is taken against one's wish."""
    if fitting := [each for each in found if reach.best_match(name, [each])]:
        return [each for each in fitting if each[0] == name] or fitting
    words = Words(name)
    if (kind := _of_a_kind(words, 0, found)) and kind[1] == len(words):
        return kind[0]
    with suppress(Which):
        thing = reach.find(turn, name)
        return [each for each in found if each[1] == thing]
    return []


def _slot_of(call: Call, thing: Thing) -> Slot | None:
    filled = (each for each in call.arguments if each is not None)
    return next(
        (slot for slot, each in zip(call.slots, filled, strict=False) if each == thing), None
    )


def _suits(turn: Turn, call: Call, thing: Thing) -> bool:
    """Say whether `all` takes in a thing. `put all in box` leaves out the box."""
    if _FOR_WHAT_IS_CARRIED.intersection(call.command.verbs) and thing not in turn.carried:
        return False
    return not call.ignores_words and pronouns.things_named(call).count(thing) < 2
