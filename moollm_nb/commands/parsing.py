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


def check_length(line: str) -> None:
    if len(line) > LONGEST_LINE:
        raise CommandError(f"A command may have at most {LONGEST_LINE:,} characters.")


class Words(list[str]):
    """A line's words, in lower case. They remember how and where they were typed."""

    def __init__(self, line: str) -> None:
        check_length(line)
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

    def with_replaced(self, start: int, end: int, text: str) -> str:
        """Return the line with some text in place of these words."""
        return f"{self.raw(0, start)} {text} {self.raw(end)}".strip()

    def offset(self, at: int) -> int:
        """Return where a word begins in the line."""
        return self._found[at].start()


class Call(NamedTuple):
    """A command, with its slots filled."""

    command: Command
    arguments: list[object]
    verb: str = ""  # The word that called it, if it has a pattern.
    slots: Sequence[Slot] = ()  # Those that were filled.
    free_text: str = ""  # The part of the line that it takes just as it was typed.
    ignores_words: bool = False  # An advertised verb lets words follow that mean nothing to it.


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
            arguments = [read.pop(0) if given else None for given in form.given]
            free = next((words.raw(start) for slot, start, _ in spans if not slot.most_words), "")
            return Call(form.command, arguments, words[0], [span[0] for span in spans], free)
    if mistakes:
        raise max(mistakes, key=lambda each: each[0])[1]
    patterns = (pattern for form in forms for pattern in form.command.patterns)
    usage = turn.state(Vocabulary).usage
    usages = dict.fromkeys(usage(e, words[0]) for e in patterns if words[0] in verbs_in(e))
    hint = next(_respellings(words, forms), "")
    raise NoMatch(f"That is not how {words[0].upper()} goes.{hint} Try: {either(usages)}")


def fits(form: Form, words: Words) -> int | None:
    """Return how many of a line's words would go to a form's slots, or None if it does not fit."""
    spans = next(divisions(form.parts, words, 1), None)
    return None if spans is None else sum(end - start for _, start, end in spans)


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
                respelt = Words(words.with_replaced(at, at + 1, word)[:LONGEST_LINE])
                if fits(form, respelt) is not None:
                    yield f" Did you mean {word}?"


def _read(turn: Turn, words: Words, span: Span) -> object:
    slot, start, end = span
    return slot.read(turn, words.name(start, end) if slot.most_words else words.raw(start, end))
