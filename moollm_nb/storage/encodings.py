"""Bytes as editors save them, read as text and changed without disturbing the rest."""

import json
import logging
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

_NARROW = ("utf-8", "windows-1252", "latin-1")  # Latin-1 can read any bytes at all.
_EMPTY_UTF16 = {b"\xff\xfe": "utf-16le", b"\xfe\xff": "utf-16be"}  # Too short for the library.
_LONG_LINE_END = re.compile(r"\r\r?\n")
_LINE_END = re.compile(r"\r\r?\n|\n|\r")

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # It warns about every empty file.


@dataclass(frozen=True)
class Patch:
    """Text to put in place of `text_of(raw)[start:end]`."""

    start: int
    end: int
    text: str


def decode(raw: bytes) -> str:
    """The text of a file, without its byte order mark. Never raises."""
    return _text_and_encoding(raw)[0]


def text_of(raw: bytes) -> str:
    """The decoded text, with every line ending in a plain newline."""
    text = decode(raw)
    return _LINE_END.sub("\n", text) if "\r" in text else text


def holds_unicode(raw: bytes) -> bool:
    """Whether the file's encoding can spell every character."""
    return _text_and_encoding(raw)[1].startswith("utf")


def saved_like(raw: bytes, text: str) -> bytes:
    """Encode a text as this file is encoded, with the same byte order mark."""
    old, encoding = _text_and_encoding(raw)
    return raw.removesuffix(old.encode(encoding)) + text.encode(encoding)


def apply(raw: bytes, patches: Iterable[Patch]) -> bytes:
    """The file with these patches made, in its own encoding and with its own line ends."""
    text = old = decode(raw)
    first_end = _LINE_END.search(text) if "\r" in text else None
    newline = first_end[0] if first_end else "\n"
    for patch in sorted(patches, key=lambda patch: patch.start, reverse=True):
        start, end = _saved_offset(old, patch.start), _saved_offset(old, patch.end)
        text = text[:start] + patch.text.replace("\n", newline) + text[end:]
    return saved_like(raw, text)


@lru_cache(maxsize=2)  # One file is often decoded several times in a row.
def _text_and_encoding(raw: bytes) -> tuple[str, str]:
    if raw in _EMPTY_UTF16:
        return "", _EMPTY_UTF16[raw]
    if b"\0" not in raw:  # Nearly every file is plain UTF-8, and the library is slow to import.
        with suppress(UnicodeDecodeError):
            return raw.decode().lstrip("\ufeff"), "utf-8"
    from bs4.dammit import UnicodeDammit

    # YAML, like JSON, allows UTF-16 with no byte order mark, and knows it by the same rule.
    found = UnicodeDammit(raw, user_encodings=(json.detect_encoding(raw), *_NARROW))
    return (found.unicode_markup or "").lstrip("\ufeff"), found.original_encoding or "utf-8"


def _saved_offset(text: str, offset: int) -> int:
    """Where an offset that counts each line end as one character falls in the saved text."""
    if "\r" in text:
        for line_end in _LONG_LINE_END.finditer(text):
            if line_end.start() >= offset:
                break
            offset += len(line_end[0]) - 1
    return offset
