"""Edits that are held as data, and spliced into their file's text once, when it is wanted.

Most edits put one number or word in place of another. That moves nothing else in the file, so any
number of them can be made together and give the same bytes as one after another.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from moollm_nb.storage import encodings
from moollm_nb.storage.cached_property import cached
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.yaml import splice
from moollm_nb.storage.yaml.documents import Document, known_to_say, outlined, parse
from moollm_nb.storage.yaml.emit import WIDTH, Emitter, Word
from moollm_nb.storage.yaml.loading import MAX_FILE_BYTES, Keys, typed

_SCALARS = (int, float, bool, str, Word, type(None))
_QUOTES = ("'", '"')
_NUMBER = re.compile(r"-?\d+(\.\d+)?")


class _Span(NamedTuple):
    """Where a scalar is in a text, and how its replacement has to be written."""

    start: int
    end: int
    written: str
    in_flow: bool
    emitter: Emitter
    is_sure: bool  # It is not in doubt that this is the one that is read, of two with one key.


class Draft(Document):
    """A document whose `data` is ahead of its text."""

    def __init__(self, base: Document, data: Any, words: dict[_Span, str]) -> None:
        vars(self).update(base=base, data=data, words=words, problems=base.problems)

    base: Document
    words: dict[_Span, str]  # What is to be written at each place in the text of `base`.

    @cached
    def raw(self) -> bytes:
        patches = [encodings.Patch(at.start, at.end, word) for at, word in self.words.items()]
        raw = encodings.apply(self.base.raw, patches)
        texts = (*self.words.values(), *(at.written for at in self.words))
        if all(at.is_sure for at in self.words) and all(map(_NUMBER.fullmatch, texts)):
            result = known_to_say(raw, self.data, self.problems)  # A number for a number is safe.
        elif (result := outlined(raw)[0]).broken or result.data != self.data:
            raise StorageError("An edited file would not read back as meant, so it was left alone.")
        spans = self.base.spans.copy().items()
        result.spans.update((keys, self._moved(at)) for keys, at in spans if at)
        return result.raw

    def _moved(self, span: _Span) -> _Span:
        """Return where a scalar is once the words are written, so it need not be found again."""
        earlier = (len(w) - len(at.written) for at, w in self.words.items() if at.end <= span.start)
        start, written = span.start + sum(earlier), self.words.get(span, span.written)
        is_sure = span.is_sure or span in self.words
        return _Span(start, start + len(written), written, span.in_flow, span.emitter, is_sure)

    def __eq__(self, other: object) -> bool:
        """A draft is equal to the bytes that it becomes, so what was read from it stays valid."""
        return self is other or (isinstance(other, bytes) and self.raw == other)

    __hash__ = object.__hash__


class NumberEdits:
    """Numbers to be set in a file. No work is done for them until the file is read."""

    def __init__(self, base: bytes | Draft, numbers: dict[Keys, float], note: Any = None) -> None:
        self._base, self._numbers = base, numbers
        self.note = note  # Whatever their writer wants to have back, so as not to read the file.

    def with_more(self, numbers: dict[Keys, float], note: Any) -> "NumberEdits":
        return NumberEdits(self._base, self._numbers | numbers, note)

    @cached
    def content(self) -> bytes | Draft:
        content = self._base
        for keys, number in self._numbers.items():
            content = with_value(as_document(content), keys, number)
        return content


def as_document(content: bytes | Document | None) -> Document:
    return content if isinstance(content, Document) else parse(content or b"")


def with_value(document: Document, keys: Keys, value: Any) -> bytes | Draft:
    """Return a file's content with a value set: as a draft if it can be, or else as bytes."""
    draft = _drafted(document, keys, value, repr(value)) if type(value) in _SCALARS else None
    return draft or splice.set_value(document.raw, keys, value)


@lru_cache(maxsize=256, typed=True)
def _drafted(document: Document, keys: Keys, value: Any, spelling: str) -> bytes | Draft | None:
    base, words = (document.base, document.words) if isinstance(document, Draft) else (document, {})
    if (span := _span_of(base, keys)) is None:
        return None
    if spelling == repr(splice.value_at(document.data, keys)):
        return document if isinstance(document, Draft) else document.raw
    quote = words.get(span, span.written)[0]
    word = span.emitter.inline(value, quote if quote in _QUOTES else "", span.in_flow)
    read_back = str(value) if word[0] in _QUOTES else typed(word)
    is_short_line = not isinstance(value, str) or (len(value) <= WIDTH and value.isprintable())
    if not is_short_line or repr(read_back) != spelling:
        return None
    return Draft(base, splice.data_with(document.data, keys, read_back), words | {span: word})


def _span_of(document: Document, keys: Keys) -> _Span | None:
    if keys not in document.spans:
        document.spans[keys] = _find_span(document, keys)
    span: _Span | None = document.spans[keys]
    return span


def _find_span(document: Document, keys: Keys) -> _Span | None:
    """Find a scalar that stands by itself on one line, in a file with nothing unusual in it."""
    if len(document.raw) > MAX_FILE_BYTES // 2 or not keys:
        return None
    outline, data = outlined(document.raw)[1], document.data
    if any(each.kind != "duplicate" for each in document.problems) or not outline.is_plain:
        return None
    trail = outline.trail(keys)
    if len(trail) < len(keys) or not all(splice.is_open(entry.parent) for entry in trail):
        return None
    for key in keys:
        if not (key in data if isinstance(data, dict) else isinstance(key, int)):
            return None
        data = data[key]
    node, text = trail[-1].value, outline.text
    written = text[node.start : node.end]
    is_apart = text[node.start - 1] in " [" and text[node.end : node.end + 1] in " \n,]}"
    if node.event.kind != "ScalarEvent" or not written or "\n" in written or not is_apart:
        return None
    emitter = Emitter(unicode=encodings.holds_unicode(document.raw))
    return (
        None
        if node.style in ("|", ">")
        else _Span(node.start, node.end, written, node.in_flow, emitter, not document.problems)
    )
