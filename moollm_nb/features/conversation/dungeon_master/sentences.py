"""Telling a sentence from a command that was refused. Both may begin with one of our verbs."""

import re

from moollm_nb.commands import acting, hooks, interpreter
from moollm_nb.commands.dividing import AGAIN
from moollm_nb.commands.parsing import Words, divisions
from moollm_nb.commands.rewording import rewordings
from moollm_nb.commands.vocabulary import Form, Slot, Vocabulary
from moollm_nb.extend import CommandError, Turn
from moollm_nb.rules.questions import Which
from moollm_nb.world.exits import DIRECTIONS, direction

LONGEST_NAME = 2  # Words, in the name of something that is not here.

_ARTICLES = ("the", "my")
_VAGUE = re.compile(r"\b(?:some|any)(?:thing|where|one|body)?\b|\bwhatever\b")
_NOT_IN_A_NAME = re.compile(r"\b(?:an?|it|them|me|us|everything|and)\b|\w{3,}[^\Wl]ly$")


def is_a_sentence(turn: Turn, refused: str, mistake: CommandError) -> bool:
    """Say whether a refused command is prose. `get unicorn` is not, but `get some food` is."""
    words = Words(refused)
    if not words or isinstance(mistake, Which) or refused.lower() in AGAIN:
        return False
    call = interpreter.reading(turn, refused)
    if call and not call.ignores_words:  # The rules refused it, unless it only looks like Logo.
        return _only_looks_like_code(turn, words) and bool(call.free_text)
    return not any(_is_a_command(turn, each) for each in (words, *rewordings(turn, words)))


def _is_a_command(turn: Turn, words: Words) -> bool:
    """Say whether some words are a direction, or a verb with no more than plain names."""
    forms = turn.states.get(Vocabulary).forms.get(words[0], ())  # In a game, an author's too.
    if len(words) == 1 and (forms or direction(words[0]) in DIRECTIONS):
        return True
    if words[0] in acting.advertised_verbs(turn):
        return len(words) == 1 or _is_a_name(words[1:])
    return any(_fits_plainly(form, words) for form in forms)


def _fits_plainly(form: Form, words: Words) -> bool:
    return any(
        all(_is_plain(slot, words[start:end], form) for slot, start, end in spans)
        for spans in divisions(form.parts, words, 1)
    )


def _is_plain(slot: Slot, words: list[str], form: Form) -> bool:
    if slot.label == "N":
        return words[0].isdigit()
    is_speech = not slot.most_words and form.command.character and len(form.parts) > 1
    return is_speech or _is_a_name(words)  # A whisper to somebody absent is for no model's ears.


def _is_a_name(words: list[str]) -> bool:
    kept = [each for each in words if each not in _ARTICLES]
    name = " ".join(kept)
    if not 0 < len(kept) <= LONGEST_NAME or _VAGUE.search(name):
        return False
    return len(kept) == 1 or not _NOT_IN_A_NAME.search(name)


def _only_looks_like_code(turn: Turn, words: Words) -> bool:
    """Say whether a line is English that begins with a verb of no use now: `make me a sandwich`."""
    forms = turn.state(Vocabulary).forms.get(words[0], ())
    is_idle = any(not all(hooks.is_usable.answers(turn, form.command)) for form in forms)
    return is_idle and len(words) > 2 and not re.search(r'[\d\[":]', words.line)
