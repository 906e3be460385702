"""What `it`, `them`, `him` and `her` stand for: the things and the people last named."""

import re
from collections.abc import Iterator, Mapping, Sequence

from moollm_nb.commands import interpreter
from moollm_nb.commands.acting import ChosenAction, quoted
from moollm_nb.commands.parsing import Call, Words
from moollm_nb.rules import reach
from moollm_nb.rules.questions import the_one
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError
from moollm_nb.world.things import Character, Thing

Referents = Mapping[str, tuple[Thing, ...]]  # By pronoun.

MOST_PRONOUNS = 4  # In one command.


def things_named(call: Call, value: object = None) -> list[Thing]:
    """Return what a command named. A thing that it gave back, moved or made, comes first."""
    named = [
        each.target or each.advertiser if isinstance(each, ChosenAction) else each
        for each in (value, *call.arguments)
    ]
    return [each for each in named if isinstance(each, Thing)]


def after(turn: Turn, referents: Referents, named: Sequence[list[Thing]]) -> Referents:
    """Return what the pronouns stand for after some commands, given what each of them named."""
    now, firsts = dict(referents), []
    for things in named:
        others = [each for each in things if each.path != turn.actor_file or each.is_stack]
        people = [each for each in others if isinstance(each, Character)]
        for person in reversed(people):
            now |= dict.fromkeys([person.pronoun] if person.pronoun else ["him", "her"], (person,))
        for thing in ([each for each in others if each not in people] or people)[:1]:
            if not (isinstance(thing, Character) and thing.pronoun):
                now["it"] = (thing,)
            firsts.append(thing)
    return {**now, "them": tuple(firsts)} if firsts else now


def replaced(turn: Turn, line: str, referents: Referents) -> str:
    """Put names in place of a command's pronouns, from the left, until it can be read.

    So a pronoun in its free text stays as it was typed.
    """
    for _ in range(MOST_PRONOUNS):
        words = Words(line)
        if (at := next(_places(words), None)) is None:
            break
        pronoun = _stem(words[at])
        names = " and ".join(map(quoted, _addresses(turn, pronoun, referents)))
        line = words.with_replaced(at, at + 1, names + words.raw(at, at + 1)[len(pronoun) :])
        if interpreter.can_be_read(turn, line):
            break
    return line


def begins_an_argument(call: Call, referents: Referents) -> bool:
    """Say whether an action's argument begins with a pronoun for the very thing that offers it."""
    chosen = call.arguments[0] if call.arguments else None
    if not isinstance(chosen, ChosenAction) or not call.free_text:
        return False
    return chosen.advertiser in referents.get(call.free_text.split()[0].lower(), ())


def _places(words: Words) -> Iterator[int]:
    return (at for at, word in enumerate(words) if _stem(word) in reach.PRONOUNS)


def _stem(word: str) -> str:
    """Return the `it` of `it,` or `it.oil`."""
    return re.split(r"[,.:/]", word, maxsplit=1)[0]


def _addresses(turn: Turn, pronoun: str, referents: Referents) -> list[str]:
    near, meant = reach.within_reach(turn), referents.get(pronoun, ())
    if found := [address for thing in meant if (address := _address_now(near, thing))]:
        return list(dict.fromkeys(found))
    people = [
        (address, address)
        for address, each in near
        if isinstance(each, Character) and each.pronoun in ("", pronoun)
    ]
    if people and pronoun in ("him", "her") and (len(people) == 1 or not meant):
        return [the_one(pronoun, people)]
    if meant:
        which = "who" if isinstance(meant[0], Character) else "which"
        raise CommandError(f'"{pronoun}" means {meant[0].name}, {which} is not within reach now.')
    raise CommandError(f'It is not clear what "{pronoun}" means. Use a name.')


def _address_now(near: list[reach.Addressed], thing: Thing) -> str | None:
    """Find a thing again. If it has been moved, it is the only one with its id and its name."""
    alike = [address for address, each in near if (each.id, each.name) == (thing.id, thing.name)]
    return reach.address_among(near, thing) or (alike[0] if len(alike) == 1 else None)
