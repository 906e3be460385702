"""Telling which of a rider's lines are Logo, among those that nothing else would take."""

import re
from contextlib import suppress
from itertools import pairwise

from moollm_nb.commands import completion, dividing, hooks
from moollm_nb.commands.vocabulary import Vocabulary
from moollm_nb.extend import CommandError, NoMatch, Turn
from moollm_nb.features.turtle import dialect, riding
from moollm_nb.features.turtle.logo import primitives, reading
from moollm_nb.features.turtle.logo.reading import Token
from moollm_nb.world.errors import did_you_mean

_HALF_A_WORD = re.compile(r"(.*[\[(])?[a-z.][\w.]*", re.IGNORECASE)  # Perhaps after a bracket.


@hooks.known_words
def procedures(turn: Turn) -> list[str]:
    """List the words that the turtle under the actor has been taught."""
    turtle = riding.ridden(turn)
    return list(dialect.procedures_of(turtle)) if turtle else []


@hooks.completions
def logo_words(turn: Turn, before: str, fragment: str) -> list[str]:
    """Offer a rider Logo's commands to begin a line, and any of its words later in a line of it."""
    if not (half := _HALF_A_WORD.fullmatch(fragment)):
        return []
    bracket, taught = half[1] or "", procedures(turn)
    beginnings = [*taught, *primitives.COMMANDS, *primitives.EITHER]
    if not (earlier := (before + bracket).lower().replace("(", " ").split()):
        return [bracket + each for each in beginnings] if riding.ridden(turn) else []
    is_in_logo = earlier[0] in ("to", *beginnings) and riding.ridden(turn)
    return [bracket + each for each in (*taught, *primitives.AS_INSTRUCTION)] if is_in_logo else []


def is_logo(turn: Turn, line: str) -> bool:
    """Say whether a line is Logo, and not such English as `throw it north` or `show it to her`."""
    if not riding.ridden(turn):
        return False
    tokens, taught = _tokens_of(line), procedures(turn)
    if not tokens or tokens[0].word in ("(", "to"):
        return bool(tokens) or line.lstrip("\ufeff").startswith(";")
    first = tokens[0].word
    if first not in (*taught, *primitives.COMMANDS, *primitives.EITHER):
        return False
    unknown = _unknown_in(tokens, taught)
    return not unknown or (
        unknown[0] is not tokens[1] and first not in turn.state(Vocabulary).forms
    )


@hooks.before_no_match
def refuse_as_logo_does(turn: Turn, line: str) -> None:
    """Tell a rider which word of a line is unknown, unless it begins as one of our commands."""
    if not riding.ridden(turn) or dividing.begins_a_command(turn, line.split()[0].lower()):
        return
    tokens, taught = _tokens_of(line), procedures(turn)
    if tokens and tokens[0].word in primitives.REPORTERS:
        raise NoMatch(f"You don't say what to do with {tokens[0].word}. Try: print {line[:60]}")
    for each in _unknown_in(tokens, taught)[:1]:
        known = [*completion.usable_first_words(turn), *primitives.AS_INSTRUCTION]
        hint = did_you_mean(each.word, known)
        raise NoMatch(f"I don't know how to {each.word[:60]}.{hint} {each.line}")


def _tokens_of(line: str) -> list[Token]:
    with suppress(CommandError):
        return reading.scan(line)[0]
    return []


def _unknown_in(tokens: list[Token], taught: list[str]) -> list[Token]:
    """Return the bare words that Logo does not know, less those that may name a colour."""
    known = {reading.SIGN, *taught, *primitives.AS_INSTRUCTION}
    return [
        token
        for before, token in pairwise([*tokens[:1], *tokens])
        if token.word[0].isalpha()
        and token.word not in known
        and token.word.partition("-")[0] not in primitives.REPORTERS
        and before.word not in primitives.TAKING_A_COLOUR
    ]
