"""Tells when something in a folder may have changed: by inotify, with a slow poll beside it."""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from moollm_nb.storage.watching.inotify import Inotify

BURST_SECONDS = 0.002  # Changes this close together are a burst,
GATHER_SECONDS = 0.02  # and the next are gathered for this long.

_log = logging.getLogger(__name__)
_log.addHandler(logging.NullHandler())  # What a thread prints lands in some unrelated cell.


class Watcher:
    """Calls `on_change`, on a thread of its own, with the folders that are worth a look.

    A call is a hint: one change may be told twice, and many may be told as one.
    """

    def __init__(self, on_change: Callable[[set[str]], None], poll_seconds: float = 2.0) -> None:
        self._on_change = on_change
        self._poll_seconds = poll_seconds
        self._fingerprints: dict[str, int | None] = {}
        self._inotify = _open_inotify()
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="moollm-watcher", daemon=True)
        self._thread.start()

    def watch(self, folders: Iterable[str | Path]) -> None:
        """Watch just these folders, and not those inside them. They need not exist."""
        wanted = {os.path.abspath(folder) for folder in folders}
        with self._lock:
            known = self._fingerprints
            if self._closed.is_set() or wanted == known.keys():
                return
            if self._inotify:
                self._inotify.watch(wanted)
            self._fingerprints = {
                folder: known[folder] if folder in known else _fingerprint(folder)
                for folder in wanted
            }

    def close(self) -> None:
        """Stop watching. The callback may call this too."""
        with self._lock:
            if self._inotify and not self._closed.is_set():
                self._inotify.wake()
            self._closed.set()
        if threading.current_thread() is not self._thread:
            self._thread.join(timeout=2)  # The callback may be waiting for the caller's lock.

    def _run(self) -> None:
        next_poll = time.monotonic() + self._poll_seconds
        while not self._closed.is_set():
            idle_since = time.monotonic()
            changed = self._wait(max(0, next_poll - idle_since))
            now = time.monotonic()
            if now >= next_poll:
                changed |= self._poll()
                next_poll = time.monotonic() + self._poll_seconds
            if changed and not self._closed.is_set():
                self._tell(changed)
                if now - idle_since < BURST_SECONDS:
                    self._closed.wait(GATHER_SECONDS)
        if self._inotify:
            self._inotify.close()

    def _wait(self, seconds: float) -> set[str]:
        if not self._inotify:
            self._closed.wait(seconds)
            return set()
        self._inotify.wait(seconds)
        with self._lock:
            return self._inotify.changed()

    def _poll(self) -> set[str]:
        with self._lock:
            before = self._fingerprints
            self._fingerprints = now = {folder: _fingerprint(folder) for folder in before}
            changed = {folder for folder in now if now[folder] != before[folder]}
            if changed and self._inotify:
                self._inotify.watch(now)  # A watch that failed before may work now.
            return changed

    def _tell(self, changed: set[str]) -> None:
        try:
            self._on_change(changed)
        except (Exception, SystemExit):
            _log.exception("A watcher's callback failed")


def _open_inotify() -> Inotify | None:
    try:
        from moollm_nb.storage.watching.inotify import Inotify

        return Inotify()
    except (ImportError, OSError):
        return None


def _fingerprint(folder: str) -> int | None:
    """A number that changes when the folder's entries do, or the contents of its files."""
    try:
        with os.scandir(folder) as entries:
            return hash((os.stat(folder).st_ino, frozenset(map(_version, entries))))
    except OSError:
        return None


def _version(entry: os.DirEntry[str]) -> tuple[object, ...]:
    try:
        if entry.is_dir():
            return entry.name, entry.inode()
        status = entry.stat()
    except OSError:
        return (entry.name,)
    return entry.name, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
