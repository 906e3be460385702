"""A reader's place in one open file."""

import os
from collections.abc import Iterator
from contextlib import suppress

from moollm_nb.chat import blocks
from moollm_nb.chat.files import open_to_read, read_at, size_of
from moollm_nb.chat.records import Record, record_of, records_in


class Bookmark:
    """A place in a log: an offset, and the line before it, by which to detect a rewrite."""

    def __init__(self, log: int) -> None:
        self.log = log
        self._identity = os.fstat(log)
        self.offset = 0
        self._passed = b""

    def is_in(self, path: str) -> bool:
        """Say whether the path still names this file."""
        try:
            return os.path.samestat(os.stat(path), self._identity)
        except OSError:
            return False

    def holds(self) -> bool:
        return read_at(self.log, self.offset - len(self._passed), len(self._passed)) == self._passed

    def move_to(self, offset: int) -> None:
        start, block = next(blocks.backwards(self.log, offset))
        self.offset, self._passed = start, b""
        self._pass(block)

    def move_before_last(self, count: int) -> None:
        """Leave just this many records unread, and any line that is still being written."""
        place = end = size_of(self.log)
        for offset, line in blocks.lines_backwards(self.log, end):
            is_record = bool(record_of(line))
            if is_record and count == 0:
                break
            if is_record or offset + len(line) == end:
                place = offset
            count -= is_record
        self.move_to(place)

    def read_on(self) -> Iterator[Record]:
        """Yield the records from here to the end, or until the file is rewritten."""
        for block in blocks.forwards(self.log, self.offset, size_of(self.log)):
            if not self.holds():  # Checked after the read, since a rewrite could come between.
                return
            lines = block.split(b"\n")
            if lines[-1] and not record_of(lines[-1]):
                block = block[: -len(lines[-1])]  # Its writer may not have finished.
            self._pass(block)
            yield from records_in(filter(None, lines))

    def close(self) -> None:
        """Close the file, and keep the place."""
        log, self.log = self.log, -1
        if log >= 0:
            os.close(log)

    def open_again(self, path: str) -> bool:
        """Open the file, at this path or renamed beside it, and say whether it is still there."""
        names, folder = [path], os.path.dirname(path)
        if not self.is_in(path):
            with suppress(OSError):
                names = [os.path.join(folder, name) for name in os.listdir(folder)]
        for each in filter(self.is_in, names):
            if (log := open_to_read(each)) is not None:
                self.log = log
                if os.path.samestat(os.fstat(log), self._identity):
                    return True
                self.close()
        return False

    def _pass(self, block: bytes) -> None:
        self.offset += len(block)
        passed = self._passed + block
        self._passed = passed[passed.rfind(b"\n", 0, -1024) + 1 :]
