"""Adding a record to a log. Every send pays for this module's imports, so they are few."""

import errno
import json
import os
import time
import uuid

from moollm_nb.chat import files
from moollm_nb.chat.errors import ChatError
from moollm_nb.chat.names import agent_or_default
from moollm_nb.storage import systems

KINDS = ("msg", "system", "meta")
LARGEST_MESSAGE = 8 * 1024 * 1024  # In bytes of UTF-8.
_PATIENCE_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 30.0  # Where a line could be lost without the lock.


def compose(
    text: str, agent: str | None, kind: str, seq: int | None, id: str | None, ts: str | None
) -> dict[str, str | int]:
    """Return a record's fields, checked, with the defaults filled in."""
    if kind not in KINDS:
        raise ChatError(f"invalid kind {kind!r}: use msg, system or meta")
    if not isinstance(text, str):
        raise ChatError(f"invalid message: use text, not {type(text).__name__}")
    if seq is not None and type(seq) is not int:
        raise ChatError(f"invalid seq {seq!r}: use a whole number")
    fields: dict[str, str | int] = {
        "id": _encodable(id) if id else uuid.uuid4().hex,
        "ts": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()) if ts is None else _checked(ts),
        "agent": agent_or_default(agent),
        "kind": kind,
        "msg": _message(text, kind),
    }
    return fields if seq is None else fields | {"seq": seq}


def line_of(fields: dict[str, str | int]) -> bytes:
    """Encode a record as a line of a log."""
    return json.dumps(fields, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"


def append(path: str, fields: dict[str, str | int]) -> bytes:
    """Add a record to a log as one line, and return the line."""
    line = line_of(fields)
    try:
        log = files.open_to_append(path)
        try:
            _take_turn(log)
            unwritten = b"\n" + line if _is_torn(log) else line
            while unwritten:  # One write does it, unless the disk is filling up.
                unwritten = unwritten[os.write(log, unwritten) :]
        finally:
            systems.current.close(log)
    except OSError as error:
        raise files.failure("write to", path, error) from error
    return line


def _take_turn(log: int) -> None:
    """Wait for other writers. One that is stuck is passed, where appending needs no lock."""
    system = systems.current
    patience = _PATIENCE_SECONDS if system.appends_whole else _LONGEST_WAIT_SECONDS
    deadline = time.monotonic() + patience
    while time.monotonic() < deadline:
        try:
            if system.try_lock(log):
                return
        except OSError:  # This file system has no locks.
            return
        time.sleep(0.0005)
    if not system.appends_whole:
        raise OSError(errno.ETIMEDOUT, f"another writer has held it for {patience:.0f} seconds")


def _is_torn(log: int) -> bool:
    size = files.size_of(log)
    return size > 0 and files.read_at(log, size - 1, 1) != b"\n"


def _message(text: str, kind: str) -> str:
    if len(text.encode(errors="surrogatepass")) > LARGEST_MESSAGE:
        raise ChatError(f"refusing to send a message of more than {LARGEST_MESSAGE >> 20} MiB")
    text = _encodable(text.rstrip("\n"))
    if not text and kind == "msg":
        raise ChatError("refusing to send empty message")
    return text


def _encodable(text: str) -> str:
    """Replace each lone surrogate, which other readers would choke on, with U+FFFD."""
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _checked(ts: str) -> str:
    from moollm_nb.chat.times import moment

    if moment(ts) is None or not (ts.isascii() and ts.isprintable()):
        raise ChatError(f"invalid timestamp {ts!r}: use ISO 8601, like 2026-06-18T05:22:18Z")
    return ts
