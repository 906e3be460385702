"""Reading what an agent replied: a preamble, its words, and lines that ask for something."""

import re
from dataclasses import dataclass
from textwrap import dedent

_TAG_LINE = re.compile(r"[ \t]*<([A-Za-z][\w-]*)>.*</\1>[ \t]*(?:\r?\n|\Z)")
_HEAD = r"[ \t]*(?:DO|PICTURE|(?:WHISPER|PUBLISH) [^:\n]+):"
_PLAIN_LINE = rf"(?!{_HEAD}|[ \t]*PASS\W*$).*"
_ORDER = re.compile(
    r"^[ \t]*(DO(?=:)|PICTURE(?=:)|WHISPER(?= )|(PUBLISH)(?= ))(?: ([^:\n]+))?:"
    # With nothing after its colon, a PUBLISH has every line up to the next order.
    rf"((?(2)[ \t\r]*(?:\n{_PLAIN_LINE})+|(?!))|.*)\n?",
    re.MULTILINE,
)
_ORDER_ABOVE_ITS_LINE = re.compile(
    rf"^([ \t]*(?:DO|PICTURE|WHISPER [^:\n]+):)\s*\n(?={_PLAIN_LINE})", re.MULTILINE
)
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
    rest = _ORDER_ABOVE_ITS_LINE.sub(r"\1", _unsigned(rest, speaker))
    orders = tuple(
        Order(verb, subject.strip(), dedent(text.replace("\r", "")).strip())
        for verb, _, subject, text in _ORDER.findall(rest)
    )
    words = _ORDER.sub("", rest).strip().removeprefix(f"{speaker}:").strip()
    return Utterance(preamble, "" if _PASS.fullmatch(words) else words, orders)


def words_so_far(reply: str, speaker: str) -> str:
    """Return what may be shown of an unfinished reply, whose last line may become a whisper."""
    return read(_UNDECIDED.sub("", _unsigned(split_preamble(reply)[1], speaker)), speaker).words


def _unsigned(text: str, speaker: str) -> str:
    """Remove the `Name: ` that a model copies from the history, before a WHISPER or the like."""
    return re.sub(rf"(?m)^[ \t]*{re.escape(speaker)}:[ \t]*(?=[A-Z]{{2}})", "", text)
