"""Finding the lines of a block that could hold a phrase, without decoding the rest."""

import re
from collections.abc import Callable, Iterator
from functools import cache

from moollm_nb.storage import systems

FEW = 16  # More lines than this are worth a quick decoding before the full one.

_WRITTEN_AS_IS = re.compile(r"[ !#-.0-\[\]-~]{3,}")  # ASCII that JSON has no short escape for.
_LOWERS_TO_ASCII = {"k": "\u212a", "i": "\u0130"}  # The kelvin sign, and Turkish dotted I.
_SIGMAS = "\u03c3\u03c2"


class Sieve:
    """Lets through every line whose message holds the phrase in any case, and few others."""

    def __init__(self, phrase: str) -> None:
        self._phrase = phrase.lower()
        run = max(_WRITTEN_AS_IS.findall(self._phrase), key=len, default="")
        disguises = [other for letter, other in _LOWERS_TO_ASCII.items() if letter in run]
        self._signs = [each.encode() for each in (run, *disguises)]
        # A writer may escape any letter, as in \u0061. Its first three digits are sign enough.
        letters = (*run, *run.upper(), *disguises)
        self._escapes = {b"\\u%03x" % (ord(letter) >> 4) for letter in letters}

    def lines(self, block: bytes) -> list[bytes]:
        if self._signs[0]:
            starts = {block.rfind(b"\n", 0, hit) + 1 for hit in self._hits(block.lower())}
            lines = [block[start : _line_end(block, start)] for start in sorted(starts)]
        else:
            lines = block.split(b"\n")
        if len(lines) <= FEW:
            return lines
        from moollm_nb.chat import skimming  # Slow to import, and a rare word never needs it.

        return skimming.lines_saying(self._phrase, lines)

    def _hits(self, block: bytes) -> Iterator[int]:
        holds = bytes.__contains__ if b"\0" in block else _quick_holds()
        for sign in (*self._signs, *(self._escapes if _has_an_escape(block) else ())):
            hit = block.find(sign) if holds(block, sign) else -1
            while hit >= 0:
                yield hit
                hit = block.find(sign, _line_end(block, hit))


def spellings_of(phrase: str) -> set[str]:
    """Return a phrase's spellings in lower case. An é may be one character or two."""
    if phrase.isascii():
        return {phrase.lower()}
    from unicodedata import normalize

    lower = phrase.lower()
    # A sigma has another form at the end of a word, and the phrase may stop in mid-word.
    endings = {lower[:-1] + each for each in _SIGMAS} if lower[-1] in _SIGMAS else {lower}
    return endings | {normalize(form, each) for form in ("NFC", "NFD") for each in endings}


def lines_through(sieves: list[Sieve], block: bytes) -> list[bytes]:
    if len(sieves) == 1:
        return sieves[0].lines(block)
    through = {line for sieve in sieves for line in sieve.lines(block)}
    return [line for line in block.split(b"\n") if line in through] if through else []


def _has_an_escape(block: bytes) -> bool:
    """Say whether a block has a Unicode escape. Seeking the backslash alone is far faster."""
    at = 0
    for _ in range(100):
        at = block.find(b"\\", at) + 1
        if not at or block.startswith(b"u", at):
            return bool(at)
    return block.find(b"\\u", at) >= 0


@cache
def _quick_holds() -> Callable[[bytes, bytes], object]:
    """Return the C library's search, which stops at a NUL. With `in`, grep misses its target."""
    if not systems.current.has_c_library:
        return bytes.__contains__
    try:
        import ctypes

        strstr = ctypes.CDLL(None).strstr
    except (ImportError, OSError, AttributeError):
        return bytes.__contains__
    strstr.argtypes, strstr.restype = [ctypes.c_char_p, ctypes.c_char_p], ctypes.c_void_p
    return strstr


def _line_end(block: bytes, start: int) -> int:
    end = block.find(b"\n", start)
    return end if end >= 0 else len(block)
