"""Finding the few lines of a block that could hold a phrase, without decoding the rest."""

import re
from collections.abc import Iterator

_WRITTEN_AS_IS = re.compile(r"[ !#-.0-\[\]-~]+")  # ASCII that JSON has no short escape for.
_ESCAPED_ASCII = re.compile(rb"\\u(?:00[2-7]|212a|0130)")
_LOWERS_TO_ASCII = {"k": "\N{KELVIN SIGN}".encode(), "i": "\u0130".encode()}


class Sieve:
    """Lets through every line whose message holds the phrase in any case, and few others."""

    def __init__(self, phrase: str) -> None:
        run = max(_WRITTEN_AS_IS.findall(phrase.lower()), key=len, default="")
        self._run = run.encode()
        self._disguises = [sign for letter, sign in _LOWERS_TO_ASCII.items() if letter in run]

    def lines(self, block: bytes) -> list[bytes]:
        if not self._run:
            return block.split(b"\n")
        starts = {block.rfind(b"\n", 0, hit) + 1 for hit in self._hits(block.lower())}
        return [block[start : _line_end(block, start)] for start in sorted(starts)]

    def _hits(self, block: bytes) -> Iterator[int]:
        for sign in (self._run, *self._disguises):
            hit = block.find(sign) if sign[:1] in block else -1
            while hit >= 0:
                yield hit
                hit = block.find(sign, _line_end(block, hit))
        if b"\\" in block:
            yield from (match.start() for match in _ESCAPED_ASCII.finditer(block))


def _line_end(block: bytes, start: int) -> int:
    end = block.find(b"\n", start)
    return end if end >= 0 else len(block)
