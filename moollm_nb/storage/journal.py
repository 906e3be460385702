"""The journal: one line of JSON for each step that changed the world.

A step is written before its changes are made, and its newline after. So a last line with no
newline is a step that was cut short, and says just what has to be rolled back.
"""

import os
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from moollm_nb.storage.changes import Change
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.files import write_all
from moollm_nb.storage.permissions import BINARY, NO_LINKS, open_shared


class Step(msgspec.Struct, frozen=True, omit_defaults=True):
    """Who did what, and what it did to the files."""

    number: int
    player: str
    command: str
    changes: tuple[Change, ...]
    undoes: tuple[int, ...] = ()
    continues: bool = False  # It is a later batch of this player's previous step.
    redoes: tuple[int, ...] = ()
    checkpoint: str = ""
    restores: int | None = None  # The step of the checkpoint that it went back to.
    in_view: bool = False  # It was given in a view, so no cell would take it again.


_decoder = msgspec.json.Decoder(Step)


class Journal:
    """Use it only while holding the world's lock."""

    def __init__(self, location: str, durable: bool, all_is_news: bool = False) -> None:
        self._read_only: OSError | None = None
        try:
            descriptor = open_shared(location, os.O_RDWR | os.O_APPEND)
        except OSError as why:
            self._read_only = why.with_traceback(None)
            descriptor = os.open(location, os.O_RDONLY | BINARY | NO_LINKS)
        self._descriptor = descriptor
        self._durable = durable
        self._end = 0 if all_is_news else None  # Just past the last whole step that we have seen.
        self._steps: list[Step] | None = None
        self.identity = os.fstat(descriptor).st_ino
        self.last_number = 0

    def __del__(self) -> None:
        if hasattr(self, "_descriptor"):
            os.close(self._descriptor)

    def catch_up(self) -> tuple[list[Step], bytes]:
        """The steps that others took since we last looked, and any unfinished line after them."""
        size = os.fstat(self._descriptor).st_size
        if size == self._end:
            return [], b""
        if self._end is None or size < self._end:
            self._end, self._steps = self._start_of_last_step(size), None
        whole, newline, unfinished = self._read(self._end, size).rpartition(b"\n")
        self._end += len(whole + newline)
        steps = list(decode_steps(whole))
        self._note(steps)
        return steps, unfinished

    def steps(self) -> list[Step]:
        """Every step, oldest first. They are read once, when first asked for."""
        if self._steps is None:
            self._steps = list(decode_steps(self._read(0, self._end or 0)))
        return self._steps

    def check_writable(self) -> None:
        if why := self._read_only:
            raise OSError(why.errno, why.strerror, why.filename)

    def begin(self, step: Step) -> None:
        try:
            line = msgspec.json.encode(step)
        except UnicodeEncodeError as error:
            raise StorageError(f"{error.object!r} is not valid Unicode.") from error
        write_all(self._descriptor, line)
        if self._durable:
            os.fsync(self._descriptor)

    def finish(self, step: Step) -> None:
        os.write(self._descriptor, b"\n")
        try:
            if self._durable:
                os.fsync(self._descriptor)
        except OSError:  # The user will hear that it failed, so it has to be rolled back.
            os.ftruncate(self._descriptor, os.fstat(self._descriptor).st_size - 1)
            raise
        self._end = os.lseek(self._descriptor, 0, os.SEEK_END)
        self._note([step])

    def drop_unfinished(self) -> None:
        os.ftruncate(self._descriptor, self._end or 0)

    def _note(self, steps: list[Step]) -> None:
        if steps:
            self.last_number = steps[-1].number
        if self._steps is not None:
            self._steps += steps

    def _start_of_last_step(self, size: int) -> int:
        """Read backwards, so that a long journal opens as quickly as a short one."""
        span = 4096
        while span < size:
            tail = self._read(size - span, size)
            first, last = tail.find(b"\n") + 1, tail.rfind(b"\n")
            if any(decode_steps(tail[first : max(first, last)])):
                return size - span + first
            span *= 8
        return 0

    def _read(self, start: int, end: int) -> bytes:
        with open(self._descriptor, "rb", closefd=False) as file:
            file.seek(start)
            return file.read(end - start)


def decode_steps(lines: bytes) -> Iterator[Step]:
    """The steps in some lines. A damaged line is passed over, and so cannot be undone."""
    for line in lines.split(b"\n"):
        with suppress(ValueError, RecursionError):
            yield _decoder.decode(line)
