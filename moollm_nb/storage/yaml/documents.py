"""A YAML file as data, however loosely it was written."""

import re
import threading
from collections import OrderedDict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from moollm_nb.storage.encodings import text_of
from moollm_nb.storage.yaml import whitespace
from moollm_nb.storage.yaml.events import EventList
from moollm_nb.storage.yaml.loading import (
    MAX_FILE_BYTES,
    Fault,
    Keys,
    PastLimit,
    Problem,
    load,
    typed,
)
from moollm_nb.storage.yaml.outline import Outline
from moollm_nb.storage.yaml.repair import Attempts, repair
from moollm_nb.storage.yaml.salvage import salvage

__all__ = ["Document", "Keys", "Problem", "known_to_say", "outlined", "parse", "parse_value"]

_CACHE_BYTES = 16_000_000
_BYTES_PER_ENTRY = 500
_HALF_ZEROS = re.compile(r"\0[^\0]\0[^\0]\0")


@dataclass(frozen=True, eq=False)
class Document:
    """What a file says. Every reader of the same bytes shares `data`, so never change it."""

    raw: bytes = field(repr=False)
    data: Any
    problems: tuple[Problem, ...] = ()
    spans: dict[Keys, Any] = field(default_factory=dict, repr=False)  # Kept by `drafts`.

    @property
    def broken(self) -> bool:
        """Whether `data` is only what could be salvaged."""
        return any(problem.kind == "broken" for problem in self.problems)

    def line_of(self, keys: Keys) -> int:
        """The line of this key, or of its nearest parent that is there."""
        trail = outlined(self.raw)[1].trail(keys) if keys and self.data else []
        return trail[-1].line if trail else 1


class _Recent:
    """The documents last parsed, up to a total size."""

    def __init__(self) -> None:
        self._documents: OrderedDict[bytes, Document] = OrderedDict()
        self._size = 0
        self._lock = threading.Lock()

    def get(self, raw: bytes) -> Document | None:
        return self._documents.get(raw)

    def keep(self, document: Document) -> Document:
        if len(document.raw) > MAX_FILE_BYTES:
            return document
        with self._lock:
            kept = self._documents.setdefault(document.raw, document)
            if kept is document:
                self._size += len(document.raw) + _BYTES_PER_ENTRY
            while self._size > _CACHE_BYTES:
                self._size -= len(self._documents.popitem(last=False)[0]) + _BYTES_PER_ENTRY
            return kept


_recent = _Recent()


def parse(raw: bytes) -> Document:
    """Read a file's bytes. This never raises: what is wrong is in the document's problems."""
    return _recent.get(raw) or _recent.keep(_read(raw, recorded=None)[0])


def known_to_say(raw: bytes, data: Any, problems: tuple[Problem, ...]) -> Document:
    """Return the document of some bytes whose data is known, and so need not be parsed."""
    return _recent.keep(Document(raw, data, problems))


@lru_cache(maxsize=16)
def outlined(raw: bytes) -> tuple[Document, Outline]:
    """A document and its outline from one parse. Outlines are bulky, so few are kept."""
    recorded = EventList()
    document, text, repaired = _read(raw, recorded)
    return _recent.keep(document), Outline(text, repaired, recorded)


def parse_value(text: str) -> Any:
    """A value as typed in a command: `3`, `true`, `[a, b]`, `{x: 1}`, `"3"`, or else just text."""
    text = text.strip()
    if text[:1] + text[-1:] in ("[]", "{}", '""', "''"):
        try:
            value, problems = load(text)
        except (Fault, PastLimit):
            return text
        return text if problems else value
    return typed(text) if text else text


def _read(raw: bytes, recorded: EventList | None) -> tuple[Document, str, str]:
    """A document, with its text as written and as parsed."""
    text = ""
    try:
        if len(raw) > MAX_FILE_BYTES:
            raise PastLimit(0, f"the file is past the size limit of {MAX_FILE_BYTES:,} bytes")
        text = text_of(raw)
        if _HALF_ZEROS.search(text, 0, 100):  # An edit would mix two encodings, so it is not read.
            cause = "it is damaged UTF-16; save it as UTF-8"
            return Document(raw, None, (Problem("broken", 1, cause),)), text, text
        data, problems, parsed = _read_text(text, recorded)
    except PastLimit as limit:
        data, problems, parsed = None, [limit.problem], text
        if recorded:
            recorded.clear()
    problems.sort(key=lambda problem: problem.line)
    return Document(raw, data, tuple(problems)), text, parsed


def _read_text(text: str, recorded: EventList | None) -> tuple[Any, list[Problem], str]:
    if not whitespace.needs_care(text):
        try:
            return *load(text, recorded=recorded), text
        except Fault:
            if recorded:
                recorded.clear()
    attempts = Attempts()
    mended = repair(text, attempts)
    parsed, problems = mended.text, mended.problems
    if fault := mended.fault:
        line = min(fault.row, text.rstrip().count("\n")) + 1
        problems = [*problems, Problem("broken", line, f"not valid YAML: {fault.cause}")]
        parsed = salvage(parsed, attempts)
    try:
        data, oddities = load(parsed, hidden=True, recorded=recorded)
    except Fault:
        data, oddities = None, []
        if recorded:
            recorded.clear()
    return data, problems + oddities, parsed
