"""The journal: one line of JSON for each step that changed the world.

A step is written before its changes are made, and its newline after. So a last line with no
newline is a step that was cut short, and says just what has to be rolled back.
"""

import os
from collections import deque
from collections.abc import Iterator

from moollm_nb.storage.disk_files import write_all
from moollm_nb.storage.permissions import BINARY, NO_LINKS, open_shared
from moollm_nb.storage.steps import RECENT, History, Step, decode_step, decode_steps, encode_step

_TAIL_BYTES = 2**17
_ENDING_BYTES = 48  # No step is shorter.


class Journal:
    """The journal's file, held open. Use it only while holding the world's lock."""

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
        self._begun = b""
        self._ending = b""  # The bytes just before that. If they change, it was rewritten.
        self._history: History | None = None
        self._lines: int | None = None
        self.recent: deque[Step] = deque(maxlen=RECENT)
        self.identity = os.fstat(descriptor).st_ino
        self.last_number = 0

    def close(self) -> None:
        descriptor, self._descriptor = getattr(self, "_descriptor", -1), -1
        if descriptor >= 0:
            os.close(descriptor)

    __del__ = close

    def catch_up(self) -> tuple[list[Step], bytes]:
        """The steps that others took since we last looked, and any unfinished line after them."""
        size = os.fstat(self._descriptor).st_size
        if size == self._end:
            return [], b""
        if self._end is None or self._ending != self._read_ending():
            self._end, self._history, self._lines = self._start_of_last_steps(size), None, None
            self.recent.clear()
        whole, newline, unfinished = self._read(self._end, size).rpartition(b"\n")
        self._end += len(whole + newline)
        self._ending = self._read_ending()
        lines = [decode_step(line) for line in whole.split(b"\n")] if newline else []
        self._note(lines)
        return [step for step in lines if step], unfinished

    def history(self) -> History:
        """Return every step. They are read once, when first asked for."""
        self._history = self._history or History.of(self._whole_lines())
        return self._history

    def next_number(self) -> int:
        """A number that no step has. After a merge the last step's need not be the highest."""
        if self._lines is None:
            self._lines = sum(1 for _ in self._whole_lines())
        if self._lines != self.last_number:
            return self.history().highest + 1
        return self.last_number + 1

    def check_writable(self) -> None:
        if why := self._read_only:
            raise OSError(why.errno, why.strerror, why.filename)

    def begin(self, step: Step) -> None:
        line = encode_step(step)
        write_all(self._descriptor, line)
        self._begun = line[-_ENDING_BYTES:]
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
        self._ending = self._begun[1:] + b"\n"
        self._note([step])

    def drop_unfinished(self) -> None:
        os.ftruncate(self._descriptor, self._end or 0)

    def _note(self, lines: list[Step | None]) -> None:
        for step in lines:
            if step:
                self.recent.append(step)
                self.last_number = step.number
            if self._history:
                self._history.add(step)
            if self._lines is not None:
                self._lines += 1

    def _whole_lines(self) -> Iterator[bytes]:
        with open(self._descriptor, "rb", closefd=False) as file:
            file.seek(0)
            left = self._end or 0
            while left > 0 and (line := file.readline()):
                left -= len(line)
                yield line

    def _read_ending(self) -> bytes:
        return self._read(max((self._end or 0) - _ENDING_BYTES, 0), self._end or 0)

    def _start_of_last_steps(self, size: int) -> int:
        """Find where the recent steps begin, from the end, so that a long journal opens quickly."""
        span = _TAIL_BYTES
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
