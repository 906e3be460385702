"""What a line of a log means. Any JSON object is a record, and any other line is passed over."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from moollm_nb.chat.times import clock

# Each decoder gives up at a depth of its own. They all get this far, so they can agree.
DEEPEST = 500

# Controls, line separators, marks that reorder text, and halves of surrogate pairs.
_UNSAFE = r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"

# Python may refuse to make an int of more digits than this.
_DECODER = json.JSONDecoder(parse_int=lambda digits: int(digits) if len(digits) <= 640 else digits)


class Record(NamedTuple):
    """One message. `str(record)` is safe to print; `json` is its line, as the log has it."""

    id: str
    ts: str
    agent: str
    kind: str
    msg: str
    seq: int | None
    json: str

    def __str__(self) -> str:
        mark = "" if self.kind == "msg" else f"[{printable(self.kind)}] "
        text = "\n    | ".join(printable_lines(self.msg))  # No line of it can pass for a speaker's.
        return f"{clock(self.ts)} {mark}{printable(self.agent) or '?'}: {text}"


def printable(text: str) -> str:
    """Put text on one line, and spell out whatever a terminal would obey, as in `\\x1b`."""
    if text.isprintable():
        return text
    return re.sub(_UNSAFE, lambda match: ascii(match[0])[1:-1], text)


def printable_lines(text: str) -> list[str]:
    return [printable(line) for line in text.replace("\r\n", "\n").split("\n")]


def records_in(lines: Iterable[bytes]) -> Iterator[Record]:
    return filter(None, map(record_of, lines))


def record_of(line: bytes) -> Record | None:
    """Read an object, even with a BOM, bad UTF-8, a lone surrogate or a field of an odd type."""
    text = line.decode(errors="replace").removeprefix("\ufeff").strip()
    if not text.startswith("{"):
        return None
    try:
        data = _DECODER.decode(text)
        if len(text) > 2 * DEEPEST and _depth(data) > DEEPEST:
            return None
        id, ts, agent, kind, msg = (_as_text(data.get(name)) for name in Record._fields[:5])
    except (ValueError, RecursionError):
        return None
    return Record(id, ts, agent, kind or "msg", msg, _as_seq(data.get("seq")), text)


def _depth(data: object) -> int:
    depth, level = 0, [data]
    while nests := [each for each in level if isinstance(each, dict | list)]:
        depth += 1
        level = [v for each in nests for v in (each.values() if isinstance(each, dict) else each)]
    return depth


def _as_text(value: object) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _as_seq(value: object) -> int | None:
    if isinstance(value, float) and value.is_integer():
        return int(value)
    return value if type(value) is int else None
