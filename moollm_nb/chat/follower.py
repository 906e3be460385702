"""Reading each record of a log once, whatever is done to its file meanwhile."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import islice

from moollm_nb.chat import blocks, files
from moollm_nb.chat.bookmark import Bookmark
from moollm_nb.chat.records import Record, record_of, records_in
from moollm_nb.storage import systems

REMEMBERED = 50_000  # The latest records that are known again in a rewritten log.
LOOKED_BACK = 2_000  # How many of those are read at the start.


class Follower:
    """Follows a log by its path. Its first news is the last `backfill` records, or all for -1."""

    def __init__(self, path: str, backfill: int) -> None:
        self._path = path
        self._current: Bookmark | None = None
        self._rotated: Bookmark | None = None
        self._memory: deque[tuple[int, str]] = deque(maxlen=REMEMBERED)
        self._remembers_all = True
        self._opening: Record | None = None
        self._known: set[int] = set()
        self._starting_over = False
        if (log := files.open_to_read(path)) is not None:
            self._current = Bookmark(log)
            self._opening = _first_record(log)
            if backfill >= 0:
                self._current.move_before_last(backfill)
                self._look_back(self._current)
            self._rest()

    def news(self) -> Iterator[Record]:
        """Yield the records that have not been given out yet."""
        try:
            self._current, self._rotated = map(self._if_still_there, (self._current, self._rotated))
            yield from self._read_open_files()
            if not (self._current and self._current.is_in(self._path)) and self._reopen():
                yield from self._read_open_files()
        finally:
            self._rest()

    def close(self) -> None:
        for bookmark in filter(None, (self._current, self._rotated)):
            bookmark.close()
        self._current = self._rotated = None

    def _rest(self) -> None:
        """Close the files between readings, where an open one could not be rotated or removed."""
        if systems.current.open_files_are_busy:
            for bookmark in filter(None, (self._current, self._rotated)):
                bookmark.close()

    def _if_still_there(self, bookmark: Bookmark | None) -> Bookmark | None:
        is_there = bookmark and (bookmark.log >= 0 or bookmark.open_again(self._path))
        return bookmark if is_there else None

    def _read_open_files(self) -> Iterator[Record]:
        if self._rotated:  # A writer that opened it before it was moved may add to it still.
            yield from self._unheard(self._rotated.read_on())
        if self._current:
            yield from self._read(self._current)

    def _reopen(self) -> bool:
        """Turn to the file that the path names now, if there is one."""
        if self._rotated and self._rotated.is_in(self._path):
            self._rotated, self._current = self._current, self._rotated
            return True
        log = files.open_to_read(self._path)
        if log is None:
            return False
        if self._rotated:
            self._rotated.close()
        self._rotated, self._current = self._current, Bookmark(log)
        return True

    def _read(self, bookmark: Bookmark) -> Iterator[Record]:
        if bookmark.offset == 0 or not bookmark.holds():
            self._start_over(bookmark)
        yield from self._unheard(bookmark.read_on())
        self._starting_over = False

    def _unheard(self, records: Iterable[Record]) -> Iterator[Record]:
        for record in records:
            mark = _mark(record)
            # Without an id, a line like an earlier one may as well be a new message.
            if mark in self._known and (record.id or self._starting_over):
                continue
            self._remembers_all &= len(self._memory) < REMEMBERED
            self._memory.append((mark, record.ts))
            yield record

    def _look_back(self, bookmark: Bookmark) -> None:
        lines = (line for _, line in blocks.lines_backwards(bookmark.log, bookmark.offset))
        earlier = islice(records_in(lines), LOOKED_BACK)
        self._memory.extendleft((_mark(record), record.ts) for record in earlier)
        self._remembers_all = len(self._memory) < LOOKED_BACK

    def _start_over(self, bookmark: Bookmark) -> None:
        """Read a new or rewritten file from the top: it may hold old records among the new."""
        bookmark.move_to(0)
        if not files.size_of(bookmark.log):
            return
        self._known = {mark for mark, _ in self._memory}
        self._starting_over = True
        if not self._remembers_all:
            _let_settle(bookmark.log)
            bookmark.move_to(self._end_of_forgotten(bookmark.log))
        self._opening = _first_record(bookmark.log)

    def _end_of_forgotten(self, log: int) -> int:
        """Return the offset after the records that are too old to be remembered."""
        for offset, record in _placed_records(log):
            if _mark(record) in self._known:
                return offset
        if _first_record(log) != self._opening:
            return 0
        _, horizon = self._memory[0]  # The log has lost its end, and only the times can tell.
        later = (offset for offset, record in _placed_records(log) if record.ts >= horizon)
        return next(later, files.size_of(log))


def _mark(record: Record) -> int:
    return hash(record[:-1])  # Not its line, which a rewrite may have laid out differently.


def _placed_records(log: int) -> Iterator[tuple[int, Record]]:
    offset = 0
    for block in blocks.forwards(log, 0, files.size_of(log)):
        for line in block.removesuffix(b"\n").split(b"\n"):
            if record := record_of(line):
                yield offset, record
            offset += len(line) + 1


def _first_record(log: int) -> Record | None:
    return next((record for _, record in _placed_records(log)), None)


def _let_settle(log: int) -> None:
    """Give a program that is writing the log anew up to a second to finish."""
    for _ in range(20):
        size = files.size_of(log)
        time.sleep(0.05)
        if files.size_of(log) == size:
            return
