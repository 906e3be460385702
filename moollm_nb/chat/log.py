"""A room's chat log: send to it, scan it, listen to it.

What only some methods need is imported in them, since start-up is most of the time of a `tail`.
"""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING

from moollm_nb.chat import blocks, files
from moollm_nb.chat.errors import ChatError
from moollm_nb.chat.records import Record, records_in

if TYPE_CHECKING:
    from pathlib import Path

    from moollm_nb.chat.listener import Listener


class ChatLog:
    """The log of a named room, in the standard folder unless another is given.

    Only `send` makes anything on disk. A room with no log reads as an empty one.
    """

    def __init__(self, room: str, folder: str | os.PathLike[str] | None = None) -> None:
        self.room = room
        self._path = files.log_path(room, folder)

    @property
    def path(self) -> Path:
        """The log's file, which need not exist yet."""
        from pathlib import Path

        return Path(self._path)

    def __repr__(self) -> str:
        return f"ChatLog({self.room!r}, {str(self.path.parent)!r})"

    def send(
        self,
        text: str,
        *,
        agent: str | None = None,
        kind: str = "msg",
        seq: int | None = None,
        id: str | None = None,
        ts: str | None = None,
    ) -> Record:
        """Append a message, by default as $SIMPLE_AGENT_ID, and return its record."""
        from moollm_nb.chat import writing

        line = self._append(writing.compose(text, agent, kind, seq, id, ts))
        return next(records_in([line]))

    def _append(self, fields: dict[str, str | int]) -> bytes:
        """Add a record that `writing.compose` has checked, and return its line."""
        from moollm_nb.chat import writing

        return writing.append(self._path, fields)

    def _stamp(self) -> object:
        """Return a value that changes whenever the log does."""
        try:
            found = os.stat(self._path)
        except OSError as error:
            return error.errno
        return found.st_ino, found.st_size, found.st_mtime_ns

    def _size(self) -> int:
        """Return the log's length in bytes, or 0 if it cannot be measured."""
        try:
            return os.path.getsize(self._path)
        except OSError:
            return 0

    def tail(self, n: int = 20, *, agent: str | None = None) -> list[Record]:
        """Return the last n records, or the last n of one agent's, oldest first. -1 is all."""
        if n < -1:
            raise ChatError(f"cannot show the last {n} records: use 0 or more, or -1 for all")
        newest = (each for each in self._newest_first() if agent in (None, each.agent))
        return list(islice(newest, None if n == -1 else min(n, 2**31 - 1)))[::-1]

    def grep(
        self, phrase: str, *, agent: str | None = None, since_seq: int | None = None
    ) -> Iterator[Record]:
        """Find the records whose message holds the phrase, in any case, oldest first."""
        from moollm_nb.chat.search import Sieve, lines_through, spellings_of

        spellings = spellings_of(phrase)
        sieves = [Sieve(each) for each in spellings]
        for block in self._blocks():
            for record in records_in(lines_through(sieves, block)):
                recent = since_seq is None or record.seq is None or record.seq >= since_seq
                says_it = any(map(record.msg.lower().__contains__, spellings))
                if recent and says_it and agent in (None, record.agent):
                    yield record

    def count(self) -> int:
        """Count the records."""
        from moollm_nb.chat import skimming

        return skimming.count(self._blocks())

    def ids(self) -> list[str]:
        """Return every agent that has posted, sorted."""
        from moollm_nb.chat import skimming

        return sorted(skimming.agents(self._blocks()))

    def active(self, window: float = 120) -> dict[str, str]:
        """Return who posted in the last `window` seconds, and when, newest first."""
        from moollm_nb.chat import skimming

        if not window >= 0:
            raise ChatError(f"invalid window {window:g}: use 0 or more seconds")
        return skimming.latest_posts(self._blocks_backwards(), since=time.time() - window)

    def listen(
        self,
        on_record: Callable[[Record], object],
        *,
        backfill: int = 0,
        on_error: Callable[[Exception], object] | None = None,
    ) -> Listener:
        """Call `on_record` with the last `backfill` records (-1 for all), then each new one.

        The backfill comes before this returns, and the rest on another thread. Errors in reading
        or in `on_record` go to `on_error`, else to `logging`, and the listening goes on.
        """
        from moollm_nb.chat.listener import Listener

        return Listener(self._path, on_record, backfill, on_error)

    def _blocks(self) -> Iterator[bytes]:
        with self._opened() as log:
            if log is not None:
                yield from blocks.forwards(log, 0, files.size_of(log))

    def _blocks_backwards(self) -> Iterator[bytes]:
        with self._opened() as log:
            if log is not None:
                yield from (block for _, block in blocks.backwards(log, files.size_of(log)))

    def _newest_first(self) -> Iterator[Record]:
        for block in self._blocks_backwards():
            yield from records_in(reversed(block.split(b"\n")))

    @contextmanager
    def _opened(self) -> Iterator[int | None]:
        log = files.open_to_read(self._path)
        try:
            yield log
        except OSError as error:
            raise files.failure("read", self._path, error) from error
        finally:
            if log is not None:
                os.close(log)
