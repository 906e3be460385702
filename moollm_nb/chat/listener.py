"""Hearing a log's records as they are written."""

import logging
import os
import threading
from collections.abc import Callable, Iterator
from typing import Self

from moollm_nb.chat import files
from moollm_nb.chat.errors import ChatError
from moollm_nb.chat.follower import Follower
from moollm_nb.chat.records import Record
from moollm_nb.storage.watching.watcher import Watcher

MakeWatcher = Callable[[Callable[[set[str]], None]], Watcher]


class Listener:
    """Calls back with a log's new records until it is closed, or its `with` block ends."""

    def __init__(
        self,
        path: str,
        on_record: Callable[[Record], object],
        backfill: int,
        on_error: Callable[[Exception], object] | None,
        watcher: MakeWatcher | None = Watcher,
    ) -> None:
        """With no `watcher`, records are heard only when `catch_up` is called."""
        if backfill < -1:
            raise ChatError(f"invalid backfill {backfill}: use a count, or -1 for all")
        self._path = path
        self._on_record = on_record
        self._on_error = on_error or _log_error
        self._reading = threading.Lock()
        self._closed = False
        self._follower = Follower(path, backfill)
        self._watcher: Watcher | None = None
        try:
            if watcher:
                self._watch(watcher)
            self.catch_up()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Stop listening. `on_record` may call this too."""
        self._closed = True
        if self._watcher:
            self._watcher.close()
        self._release_files()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def catch_up(self) -> None:
        """Call back with the records that have not been heard yet."""
        try:
            with self._reading:
                if not self._closed:
                    self._deliver_news()
        finally:
            if self._closed:
                self._release_files()

    def _watch(self, watcher: MakeWatcher) -> None:
        try:
            self._watcher = watcher(lambda _: self.catch_up())
        except RuntimeError as error:
            raise ChatError(
                "Listening needs a thread, and none can be started here. A browser never has one."
            ) from error
        self._watcher.watch(map(os.path.dirname, (self._path, os.path.realpath(self._path))))

    def _news(self) -> Iterator[Record]:
        try:
            yield from self._follower.news()
        except ChatError as error:
            self._on_error(error)
        except OSError as error:
            self._on_error(files.failure("read", self._path, error))

    def _deliver_news(self) -> None:
        for record in self._news():
            try:
                self._on_record(record)
            except Exception as error:
                self._on_error(error)
            if self._closed:
                return

    def _release_files(self) -> None:
        """Close the files, unless a reading is under way: that closes them when it ends."""
        if self._reading.acquire(blocking=False):
            self._follower.close()
            self._reading.release()


def _log_error(error: Exception) -> None:
    logging.getLogger("moollm_nb.chat").error("A chat listener failed", exc_info=error)
