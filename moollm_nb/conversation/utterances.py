"""Reading what an agent replied: a preamble, its words, and lines that ask for something."""

import re
from dataclasses import dataclass

_TAG_LINE = re.compile(r"[ \t]*<([A-Za-z][\w-]*)>.*</\1>[ \t]*(?:\r?\n|\Z)")
_ORDER = re.compile(
    r"^[ \t]*((?:DO|PICTURE)(?=:)|(?:WHISPER|PUBLISH)(?= ))(?: ([^:\n]+))?:[ \t]*(.*)\n?",
    re.MULTILINE,
)
_WHISPER_ABOVE_ITS_WORDS = re.compile(r"^([ \t]*WHISPER [^:\n]+:)\s+", re.MULTILINE)
_PASS = re.compile(r"\W*PASS\W*")
_UNDECIDED = re.compile(r"(?:\A|\n)[ \t]*(?:[A-Z]{1,7}|(?:WHISPER|PUBLISH) [^:\n]*|<.*)\Z")


@dataclass(frozen=True)
class Order:
    """A line such as `DO: get lamp` or `WHISPER ada: psst`."""

    verb: str
    subject: str
    text: str


@dataclass(frozen=True)
class Utterance:
    preamble: str
    words: str  # Empty if it passes.
    orders: tuple[Order, ...]


def split_preamble(reply: str) -> tuple[str, str]:
    """Split a reply into its opening `<tag>value</tag>` lines, verbatim, and the rest."""
    end = 0
    while line := _TAG_LINE.match(reply, end):
        end = line.end()
    return reply[:end].rstrip("\r\n"), reply[end:]


def read(reply: str, speaker: str) -> Utterance:
    preamble, rest = split_preamble(reply)
    rest = _WHISPER_ABOVE_ITS_WORDS.sub(r"\1", _unsigned(rest, speaker))
    orders = tuple(Order(*(part.strip() for part in each)) for each in _ORDER.findall(rest))
    words = _ORDER.sub("", rest).strip().removeprefix(f"{speaker}:").strip()
    return Utterance(preamble, "" if _PASS.fullmatch(words) else words, orders)


def words_so_far(reply: str, speaker: str) -> str:
    """Return what may be shown of an unfinished reply, whose last line may become a whisper."""
    return read(_UNDECIDED.sub("", _unsigned(split_preamble(reply)[1], speaker)), speaker).words


def _unsigned(text: str, speaker: str) -> str:
    """Remove the `Name: ` that a model copies from the history, before a WHISPER or the like."""
    return re.sub(rf"(?m)^[ \t]*{re.escape(speaker)}:[ \t]*(?=[A-Z]{{2}})", "", text)
