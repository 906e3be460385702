"""Fitting a line to a pattern. Names may have several words, so each way to divide it is tried."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from moollm_nb.commands.vocabulary import Command, Form, Slot, Vocabulary, verbs_in
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError, NoMatch, either, nearest

LONGEST_LINE = 100_000
MOST_RESPELT = 12  # Only this many of a line's words are checked for a slip.

_WORD = re.compile(r'"[^"]*"(?=\s|$)|\S+')

Span = tuple[Slot, int, int]  # A slot, and the words that go to it.


class Words(list[str]):
    """A line's words, in lower case. They remember how and where they were typed."""

    def __init__(self, line: str) -> None:
        if len(line) > LONGEST_LINE:
            raise CommandError(f"A command may have at most {LONGEST_LINE:,} characters.")
        self.line = line
        self._found = list(_WORD.finditer(line))
        self.extend([each[0].lower() for each in self._found])

    def raw(self, start: int, end: int | None = None) -> str:
        found = self._found[start:end]
        return self.line[found[0].start() : found[-1].end()] if found else ""

    def name(self, start: int, end: int | None = None) -> str:
        """The words, less the quotes that held them together."""
        text = self.raw(start, end)
        is_quoted = len(text) > 2 and text[0] == text[-1] and text[0] in "\"'"
        return text[1:-1] if is_quoted else text


class Call(NamedTuple):
    """A command, with its slots filled."""

    command: Command
    arguments: list[object]


def parse(turn: Turn, words: Words, forms: Sequence[Form]) -> Call:
    """The first reading that works, or else the mistake of the reading that got furthest."""
    mistakes: list[tuple[tuple[bool, int, int], CommandError]] = []
    for form in forms:
        for spans in divisions(form.parts, words, 1):
            read: list[object] = []
            try:
                read.extend(_read(turn, words, span) for span in spans)
            except CommandError as mistake:
                literals = len(form.parts) - len(spans)
                progress = (not isinstance(mistake, NoMatch), literals, spans[len(read)][1])
                mistakes.append((progress, mistake))
                continue
            return Call(form.command, [read.pop(0) if given else None for given in form.given])
    if mistakes:
        raise max(mistakes, key=lambda each: each[0])[1]
    patterns = (pattern for form in forms for pattern in form.command.patterns)
    usage = turn.state(Vocabulary).usage
    usages = dict.fromkeys(usage(e, words[0]) for e in patterns if words[0] in verbs_in(e))
    hint = next(_respellings(words, forms), "")
    raise NoMatch(f"That is not how {words[0].upper()} goes.{hint} Try: {either(usages)}")


def divisions(
    parts: Sequence[Slot | tuple[str, ...]], words: Words, at: int
) -> Iterator[list[Span]]:
    """Each way to share the words from `at` among the parts, longest names first."""
    if not parts or at == len(words):
        if not parts and at == len(words):
            yield []
        return
    part, rest = parts[0], parts[1:]
    if not isinstance(part, Slot):
        if words[at] in part:
            yield from divisions(rest, words, at + 1)
        return
    most = part.most_words or len(words)
    for end in range(min(at + most, len(words) - len(rest)), at, -1):
        for spans in divisions(rest, words, end):
            yield [(part, at, end), *spans]


def _respellings(words: Words, forms: Sequence[Form]) -> Iterator[str]:
    """Hints at a form's own words, where putting one right would make the line fit."""
    for form in forms:
        ours = [word for part in form.parts if not isinstance(part, Slot) for word in part]
        for at in range(1, min(len(words), MOST_RESPELT)):
            if word := nearest(words[at], ours):
                respelt = Words(f"{words.raw(0, at)} {word} {words.raw(at + 1)}"[:LONGEST_LINE])
                if next(divisions(form.parts, respelt, 1), None) is not None:
                    yield f" Did you mean {word}?"


def _read(turn: Turn, words: Words, span: Span) -> object:
    slot, start, end = span
    return slot.read(turn, words.name(start, end) if slot.most_words else words.raw(start, end))
