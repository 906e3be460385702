"""Bytes as editors save them, read as text and changed without disturbing the rest."""

import codecs
import re
from collections.abc import Iterable
from dataclasses import dataclass

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_STRAY = re.compile("[\ud800-\udfff]")
_LONG_LINE_END = re.compile(r"\r\r?\n")
_LINE_END = re.compile(r"\r\r?\n|\n|\r")


@dataclass(frozen=True)
class Patch:
    """Text to put in place of `text_of(raw)[start:end]`."""

    start: int
    end: int
    text: str


@dataclass(frozen=True)
class _Saved:
    """A file taken apart so that it can be put together again, byte for byte."""

    mark: bytes
    codec: str
    text: str  # Bytes that the codec cannot read are held here as lone surrogates.
    tail: bytes = b""

    def encode(self, text: str) -> bytes:
        errors = "surrogateescape" if self.codec in ("utf-8", "cp1252") else "surrogatepass"
        return self.mark + text.encode(self.codec, errors) + self.tail


def decode(raw: bytes) -> str:
    """The text of a file in any common encoding, without its byte order mark. Never raises."""
    try:
        if b"\0" not in raw:
            return raw.decode().lstrip("\ufeff")
    except UnicodeDecodeError:
        pass
    saved = _take_apart(raw)
    if saved.codec in ("utf-8", "cp1252"):
        return _STRAY.sub(_as_windows_1252, saved.text)
    return _STRAY.sub("\ufffd", saved.text)


def text_of(raw: bytes) -> str:
    """The decoded text, with every line ending in a plain newline."""
    text = decode(raw)
    if "\r" not in text:
        return text
    return _LINE_END.sub("\n", text)


def narrowed(raw: bytes) -> bytes:
    """Bytes in which ASCII can be sought: a UTF-16 or UTF-32 file as UTF-8, any other as it is."""
    return decode(raw).encode() if _wide_codec(raw) else raw


def saved_like(raw: bytes, narrow: bytes) -> bytes:
    """The way back from `narrowed`, to the encoding that the file had."""
    return _take_apart(raw).encode(narrow.decode()) if _wide_codec(raw) else narrow


def holds_unicode(raw: bytes) -> bool:
    """Whether the file's encoding can spell every character."""
    return _take_apart(raw).codec != "cp1252"


def apply(raw: bytes, patches: Iterable[Patch]) -> bytes:
    """The file with these patches made, in its own encoding and with its own line ends."""
    saved = _take_apart(raw)
    text = saved.text
    first_end = _LINE_END.search(text) if "\r" in text else None
    newline = first_end[0] if first_end else "\n"
    for patch in sorted(patches, key=lambda patch: patch.start, reverse=True):
        start, end = _saved_offset(saved.text, patch.start), _saved_offset(saved.text, patch.end)
        text = text[:start] + patch.text.replace("\n", newline) + text[end:]
    return saved.encode(text)


def _saved_offset(text: str, offset: int) -> int:
    """Where an offset that counts each line end as one character falls in the saved text."""
    if "\r" in text:
        for line_end in _LONG_LINE_END.finditer(text):
            if line_end.start() >= offset:
                break
            offset += len(line_end[0]) - 1
    return offset


def _take_apart(raw: bytes) -> _Saved:
    if codec := _wide_codec(raw):
        whole = len(raw) - len(raw) % len(" ".encode(codec))
        try:
            return _unmarked(raw[:whole].decode(codec, "surrogatepass"), codec, raw[whole:])
        except UnicodeDecodeError:
            pass
    text = raw.decode("utf-8", "surrogateescape")
    # One pasted byte in a UTF-8 file must not garble the rest of it.
    if _STRAY.search(text) and _STRAY.sub("", text).isascii():
        return _Saved(b"", "cp1252", raw.decode("cp1252", "surrogateescape"))
    return _unmarked(text, "utf-8")


def _unmarked(text: str, codec: str, tail: bytes = b"") -> _Saved:
    body = text.lstrip("\ufeff")
    return _Saved(text[: len(text) - len(body)].encode(codec), codec, body, tail)


def _wide_codec(raw: bytes) -> str | None:
    """UTF-16 or UTF-32, known by its mark, or UTF-16 by the zero half of each Latin letter."""
    for mark, codec in _MARKS:
        if raw.startswith(mark):
            return codec
    sample = raw[:4096]
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) > max(1, len(sample) // 16, 4 * min(even, odd)):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _as_windows_1252(stray: re.Match[str]) -> str:
    return bytes([ord(stray[0]) & 0xFF]).decode("cp1252", "replace")
