"""Dividing Logo text into words, and setting its procedures apart."""

import re
from dataclasses import dataclass

from moollm_nb.extend import CommandError

LONGEST = 100_000
# A minus with a space before it and none after, as in `setxy 10 -20`, is a sign: the word `~`.
_WORD = re.compile(
    r"""(?P<comment>;[^\n]*)|(?P<sign>(?<![^\s\[(])-(?=[^\s\]]))
    |(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?(?![^\W\d])|"[^\s\[\]()"]*"?|[:#]?[^\W\d][\w?.]*(?:-[^\W\d][\w?]*)*
    |\#\w+|<=|>=|<>|\S""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Procedure:
    name: str
    inputs: tuple[str, ...]
    body: tuple[str, ...]
    source: str


def read(text: str) -> tuple[list[str], list[Procedure]]:
    """Split a program into the words to run and the procedures that it defines."""
    if len(text) > LONGEST:
        raise CommandError(f"A Logo program may have at most {LONGEST:,} characters.")
    found = [each for each in _WORD.finditer(text) if not each["comment"]]
    words = list(map(_word, found))
    program, procedures, at = [], [], 0
    while at < len(words):
        if words[at] != "to":
            program.append(words[at])
            at += 1
            continue
        if "end" not in words[at:]:
            raise CommandError(
                "TO needs an END, as in: to square :side repeat 4 [fd :side rt 90] end"
            )
        end = words.index("end", at)
        procedures.append(
            _procedure(words[at + 1 : end], text[found[at].start() : found[end].end()])
        )
        at = end + 1
    return program, procedures


def is_unfinished(text: str) -> bool:
    """Say whether a TO or a [ is still open, so that the next line belongs to this one."""
    words = [each[0].lower() for each in _WORD.finditer(text) if not each["comment"]]
    return words.count("[") > words.count("]") or words.count("to") > words.count("end")


def _word(found: re.Match[str]) -> str:
    """Put a word in lower case, unless it is quoted and so may be printed."""
    return "~" if found["sign"] else found[0] if found[0].startswith('"') else found[0].lower()


def _procedure(words: list[str], source: str) -> Procedure:
    if not words or not words[0][0].isalpha():
        raise CommandError("TO needs a name for the procedure.")
    count = next((at for at, word in enumerate(words[1:]) if word[0] != ":"), len(words) - 1)
    inputs = tuple(word[1:] for word in words[1 : count + 1])
    return Procedure(words[0], inputs, tuple(words[count + 1 :]), source)
