"""Plain data from YAML text, built straight from the parser's events and within limits."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import yaml
from yaml import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
)

from moollm_nb.storage.yaml.events import EventList

MAX_FILE_BYTES = 4_000_000
MAX_NESTING = 100
MAX_ALIAS_EXPANSION = 1_000_000  # The values and characters that a file's aliases stand for.

Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)

Keys = tuple[str | int, ...]
Event = Any

_WORDS = {
    spelling: value
    for word, value in {"": None, "~": None, "null": None, "true": True, "false": False}.items()
    for spelling in (word, word.title(), word.upper())
}
_NUMBER = re.compile(
    r"[-+]?(?:(?P<whole>0|[1-9][0-9]{0,300})|(?:0|[1-9][0-9]{0,300})?\.[0-9]+(?:[eE][-+][0-9]+)?)"
)
_TYPED_STARTS = frozenset("~nNtTfF+-.0123456789") | {""}

# A repair hides a character from the parser by moving it up into a private-use plane.
_HIDDEN = 0x100000
FILLER = chr(_HIDDEN)  # Takes up room, and reads back as nothing.
_HIDDEN_CHARACTER = re.compile("[\U00100000-\U001000ff\U00102028\U00102029]")


@dataclass(frozen=True)
class Problem:
    """Something wrong with a file, and the line (counted from 1) where it is."""

    kind: Literal["repaired", "broken", "duplicate"]
    line: int
    message: str


class Fault(Exception):
    """The text is not YAML. `row` counts lines from 0."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.row = row
        self.cause = cause


class PastLimit(Exception):
    """The text asks for more than any real file does."""

    def __init__(self, row: int, cause: str) -> None:
        super().__init__(cause)
        self.problem = Problem("broken", row + 1, cause)


def typed(word: str) -> Any:
    """What an unquoted word means: null, true, false, a decimal number, or else itself."""
    if word in _WORDS:
        return _WORDS[word]
    if number := _NUMBER.fullmatch(word):
        return int(word) if number["whole"] else float(word)
    return word


def hide(characters: str) -> str:
    """Stand-ins, one for one, that mean nothing to the parser and read back as the originals."""
    return "".join(chr(_HIDDEN + ord(character)) for character in characters)


def reveal(text: str) -> str:
    """The text with its hidden characters back."""
    text = text.replace(FILLER, "")
    return _HIDDEN_CHARACTER.sub(lambda hidden: chr(ord(hidden[0]) - _HIDDEN), text)


def load(
    text: str, *, hidden: bool = False, recorded: EventList | None = None
) -> tuple[Any, list[Problem]]:
    """The data in a text and what is odd about it. The events are added to `recorded`, if given."""
    try:
        builder = _Builder(text, _events(text, hidden, recorded))
        return builder.stream(), builder.problems
    except yaml.MarkedYAMLError as error:
        unfinished = (error.context or "").startswith("while scanning")
        mark = error.context_mark if unfinished and error.context_mark else error.problem_mark
        cause = " ".join(filter(None, [error.problem, error.context]))
        row = mark.line if mark else 0
        if "maximum nesting depth" in cause:  # The scanner looks ahead, and has a limit of its own.
            raise _too_deep(row) from None
        raise Fault(row, cause) from None
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        raise Fault(0, str(error).partition("\n")[0]) from None


def _events(text: str, hidden: bool, recorded: EventList | None) -> Callable[[], Event]:
    next_event: Callable[[], Event] = Loader(text).get_event
    halves = Loader is yaml.BaseLoader and "\\u" in text  # It lets half a character through.
    if recorded is None and not hidden and not halves:
        return next_event

    def next_event_noted() -> Event:
        event = next_event()
        if halves and type(event) is ScalarEvent:
            event.value = event.value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if hidden and type(event) is ScalarEvent:
            event.value = reveal(event.value)
        if recorded is not None and event is not None:
            recorded.record(event)
        return event

    return next_event_noted


class _Builder:
    def __init__(self, text: str, next_event: Callable[[], Event]) -> None:
        self.text = text
        self.next_event = next_event
        self.problems: list[Problem] = []
        self.anchors: dict[str, Any] = {}
        self.unfinished: set[str] = set()
        self.expansion = 0

    def stream(self) -> Any:
        """All the documents as one: maps are joined, and so are lists."""
        documents = []
        while (event := self.next_event()) is not None:
            if type(event) is DocumentStartEvent:
                first = self.next_event()
                if (value := self.value(first, 0)) is not None:
                    documents.append((first, value))
        if len(documents) < 2:
            return documents[0][1] if documents else None
        kinds = {type(value) for _, value in documents}
        whole: Any = {} if dict in kinds else [] if list in kinds else documents.pop(0)[1]
        for first, value in documents:
            if isinstance(whole, dict) and isinstance(value, dict):
                for key in [key for key in value if key in whole]:
                    self.note(
                        "duplicate", first, f'"{key}" is given again after ---; the last wins'
                    )
                whole.update(value)
            elif isinstance(whole, list) and isinstance(value, list):
                whole.extend(value)
            else:
                self.note("repaired", first, "this part, set off by ---, has no keys; left out")
        return whole

    def value(self, event: Event, depth: int) -> Any:
        kind = type(event)
        if kind is AliasEvent:
            return self.alias(event, depth)
        anchor = event.anchor
        if kind is ScalarEvent:
            is_text = event.style or event.tag in ("!", "tag:yaml.org,2002:str")
            value = event.value if is_text else typed(event.value)
        else:
            if depth >= MAX_NESTING:
                raise _too_deep(event.start_mark.line)
            if anchor:
                self.unfinished.add(anchor)
            build = self.mapping if kind is MappingStartEvent else self.sequence
            value = build(event, depth + 1)
        if anchor:
            self.unfinished.discard(anchor)
            self.anchors[anchor] = value
        return value

    def sequence(self, start: Event, depth: int) -> list[Any]:
        items = []
        while type(event := self.next_event()) is not SequenceEndEvent:
            items.append(self.value(event, depth))
        return items

    def mapping(self, start: Event, depth: int) -> dict[str, Any] | str:
        next_event = self.next_event
        entries: dict[str, Any] = {}
        inherited: dict[str, Any] = {}
        while type(name := next_event()) is not MappingEndEvent:
            simple = type(name) is ScalarEvent and not name.anchor
            key = name.value if simple else self.odd_key(name, depth)
            event = next_event()
            # Most of a world is words, so they are spared the call.
            if type(event) is ScalarEvent and not event.anchor:
                value = event.value
                if not event.style and value[:1] in _TYPED_STARTS:
                    value = self.value(event, depth)
            else:
                value = self.value(event, depth)
            if key == "<<" and simple and not name.style and (bases := _bases(value)):
                for base in bases:
                    inherited = base | inherited
                continue
            if key in entries:
                self.note("duplicate", name, f'"{key}" is given again; the last wins')
            entries[key] = value
        if start.flow_style and self.text.startswith("{{", start.start_mark.index):
            return self.template(start, name)
        return inherited | entries if inherited else entries

    def template(self, start: Event, end: Event) -> str:
        """`{{name}}` is a map within a key to YAML, but a placeholder to its author."""
        return reveal(self.text[start.start_mark.index : end.end_mark.index])

    def odd_key(self, event: Event, depth: int) -> str:
        """A key that is anchored, an alias or a collection, as text."""
        value = self.value(event, depth)
        return str(event.value if type(event) is ScalarEvent else _spelled(value))

    def alias(self, event: Event, depth: int) -> Any:
        name, row = event.anchor, event.start_mark.line
        if name in self.unfinished:
            raise PastLimit(
                row, f"*{name} contains itself, which is past the alias expansion limit"
            )
        if name not in self.anchors:
            self.note("repaired", event, f"*{name} names no anchor; read as text")
            return f"*{name}"
        self.weigh(self.anchors[name], event, depth)
        return self.anchors[name]

    def weigh(self, value: Any, alias: Event, depth: int) -> None:
        """Count an alias as if it were written out, since that is how its readers will meet it."""
        self.expansion += 10 + (len(value) if isinstance(value, str) else 0)
        if self.expansion > MAX_ALIAS_EXPANSION:
            cause = f"aliases pass the alias expansion limit of {MAX_ALIAS_EXPANSION:,} characters"
            raise PastLimit(alias.start_mark.line, cause)
        if isinstance(value, dict | list):
            if depth >= MAX_NESTING:
                raise _too_deep(alias.start_mark.line)
            for part in [*value, *value.values()] if isinstance(value, dict) else value:
                self.weigh(part, alias, depth + 1)

    def note(self, kind: Literal["repaired", "duplicate"], event: Event, message: str) -> None:
        self.problems.append(Problem(kind, event.start_mark.line + 1, " ".join(message.split())))


def _bases(value: Any) -> list[dict[str, Any]]:
    """The maps that `<<: value` merges in, if it is a merge at all."""
    bases = value if isinstance(value, list) else [value]
    return bases if all(isinstance(base, dict) for base in bases) else []


def _spelled(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_spelled, value)) + "]"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_spelled(part)}" for key, part in value.items()) + "}"
    return str(value)


def _too_deep(row: int) -> PastLimit:
    cause = f"values go deeper than the nesting limit of {MAX_NESTING} levels"
    return PastLimit(row, cause)
