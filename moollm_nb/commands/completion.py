"""What Tab offers: verbs and exits first, then whatever the next slot of the pattern takes."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from moollm_nb.commands import acting, hooks
from moollm_nb.commands.parsing import Words, divisions
from moollm_nb.commands.vocabulary import Form, Slot, Vocabulary
from moollm_nb.rules import actions, knowledge, reach, ways
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError


def complete(turn: Turn, line: str) -> tuple[str, list[str]]:
    """The word being typed, and the words that it could become."""
    fragment = "" if not line or line[-1].isspace() else line.split()[-1]
    words = Words(line.removesuffix(fragment))
    offered = _next_words(turn, words, fragment) if words else first_words(turn)
    added = hooks.completions.answers(turn, line.removesuffix(fragment), fragment)
    start = fragment.lower().lstrip('"')
    return fragment, sorted(
        {acting.quoted(word) for word in chain(offered, *added) if word.lower().startswith(start)}
    )


def first_words(turn: Turn) -> list[str]:
    """Return every word that a line could begin with here."""
    exits = [way.name for way in ways.ways_from(turn, turn.here)]
    added = chain.from_iterable(hooks.known_words.answers(turn))
    return [*turn.state(Vocabulary).forms, *exits, *acting.advertised_verbs(turn), *added]


def usable_first_words(turn: Turn) -> list[str]:
    """Return the first words that are worth suggesting, less those that a feature rules out."""
    idle = {
        verb
        for verb, forms in turn.state(Vocabulary).forms.items()
        if not any(all(hooks.is_usable.answers(turn, form.command)) for form in forms)
    }
    return [word for word in first_words(turn) if word not in idle or ways.way_named(turn, word)]


def _next_words(turn: Turn, words: Words, fragment: str) -> Iterator[str]:
    for form in turn.state(Vocabulary).forms.get(words[0], ()):
        for part in _next_parts(form, words):
            yield from part.suggest(turn) if isinstance(part, Slot) else part
            if "/" in fragment and isinstance(part, Slot) and (part.label or part.name) == "THING":
                yield from _inside(turn, fragment.rpartition("/")[0])
    if len(words) == 1:
        yield from (
            name for name, thing in reach.at_hand(turn) if actions.action_for(turn, thing, words[0])
        )


def _next_parts(form: Form, words: Words) -> Iterator[Slot | tuple[str, ...]]:
    for filled, part in enumerate(form.parts):
        if any(True for _ in divisions(form.parts[:filled], words, 1)):
            yield part


def _inside(turn: Turn, path: str) -> Iterator[str]:
    with suppress(CommandError):
        if path == "inventory":
            held = reach.carried(turn)
        elif path == "inbox":
            held = turn.atlas.things_in(turn.here.inbox)
        else:
            held = knowledge.seen_in(turn, reach.find(turn, path))
        yield from (f"{path}/{thing.id}" for thing in held)
