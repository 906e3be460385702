"""What a line of a log means. Any JSON object is a record, and any other line is passed over."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import msgspec

from moollm_nb.chat.times import clock

# Controls, line separators, marks that reorder text, and halves of surrogate pairs.
_UNSAFE = re.compile(r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NEWLINE = re.compile(r"\r?\n")


@dataclass(frozen=True, slots=True)
class Record:
    """One message. `str(record)` is safe to print; `json` is its line, as the log has it."""

    id: str
    ts: str
    agent: str
    kind: str
    msg: str
    seq: int | None = None
    json: str = field(default="", repr=False, compare=False)

    def __str__(self) -> str:
        mark = "" if self.kind == "msg" else f"[{printable(self.kind)}] "
        text = "\n    | ".join(printable_lines(self.msg))  # No line of it can pass for a speaker's.
        return f"{clock(self.ts)} {mark}{printable(self.agent) or '?'}: {text}"


class Fields(msgspec.Struct, frozen=True, gc=False):
    """A record without its line: several times cheaper to make, for reading a whole log."""

    id: str = ""
    ts: str = ""
    agent: str = ""
    kind: str = "msg"
    msg: str = ""
    seq: int | None = None


_decode = msgspec.json.Decoder(Fields).decode


def printable(text: str) -> str:
    """The text on one line, with whatever a terminal would obey spelled out, as in `\\x1b`."""
    return _UNSAFE.sub(lambda match: ascii(match[0])[1:-1], text)


def printable_lines(text: str) -> list[str]:
    return [printable(line) for line in _NEWLINE.split(text)]


def records_in(lines: Iterable[bytes]) -> Iterator[Record]:
    for line in lines:
        for each in fields_in([line]):
            text = _text_of(line)
            yield Record(each.id, each.ts, each.agent, each.kind, each.msg, each.seq, text)


def fields_in(lines: Iterable[bytes]) -> list[Fields]:
    found = []
    for line in lines:
        try:
            found.append(_decode(line))
        except (msgspec.DecodeError, ValueError, RecursionError):
            if unusual := _decode_tolerantly(line):
                found.append(unusual)
    return found


def _decode_tolerantly(line: bytes) -> Fields | None:
    """Read an object in spite of a BOM, bad UTF-8, a lone surrogate or a field's odd type."""
    text = _text_of(line)
    if not text.startswith("{"):
        return None
    try:
        data = json.loads(text, parse_int=_integer)
        names = ("id", "ts", "agent", "kind", "msg")
        texts = {name: _as_text(data[name]) for name in names if data.get(name) is not None}
    except (ValueError, RecursionError):
        return None
    return Fields(**texts, seq=_as_seq(data.get("seq")))


def _text_of(line: bytes) -> str:
    return line.removeprefix(BOM_UTF8).decode(errors="replace").strip()


def _integer(digits: str) -> int | str:
    return int(digits) if len(digits) <= 640 else digits  # Python may refuse a longer one.


def _as_text(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _as_seq(value: object) -> int | None:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None
