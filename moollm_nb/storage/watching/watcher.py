"""Tells when something in a folder may have changed: by inotify, with a slow poll beside it.

All the watchers of a process share one inotify instance, and one thread that waits on it.
"""

from __future__ import annotations

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING

from moollm_nb.storage import systems
from moollm_nb.storage.processes import after_fork

if TYPE_CHECKING:
    from moollm_nb.storage.watching.inotify import Inotify

BURST_SECONDS = 0.002  # Changes this close together are a burst,
GATHER_SECONDS = 0.02  # and the next are gathered for this long.
QUICKEST_POLL_SECONDS = 0.2  # With no inotify, the poll is all there is, so it comes sooner,
REST_TO_WORK = 30  # unless the folders are so many that it would keep a core busy.

_log = logging.getLogger(__name__)
_log.addHandler(logging.NullHandler())  # What a thread prints lands in some unrelated cell.


class Watcher:
    """Calls `on_change` with the folders that are worth a look, one call at a time.

    A call is a hint: one change may be told twice, and many may be told as one. Calls are made on
    a thread that is lent to this watcher, so a slow callback holds up no other watcher.
    """

    def __init__(self, on_change: Callable[[set[str]], None], poll_seconds: float = 2.0) -> None:
        self._on_change = on_change
        self._poll_seconds = poll_seconds
        self._next_poll = time.monotonic() + self._pause_after(0, systems.current.has_inotify)
        self._fingerprints: dict[str, int | None] = {}
        self._untold: set[str] = set()
        self._caller: _Caller | None = None
        _shared.add(self)

    def watch(self, folders: Iterable[str | Path]) -> None:
        """Watch just these folders, and not those inside them. They need not exist."""
        wanted = {os.path.abspath(folder) for folder in folders}
        with _shared.lock:
            known = self._fingerprints
            if self not in _shared.watchers or wanted == known.keys():
                return
            _shared.update_watches(wanted)
            self._fingerprints = {
                folder: known[folder] if folder in known else _fingerprint(folder)
                for folder in wanted
            }
            if known.keys() - wanted:
                _shared.update_watches()

    def close(self) -> None:
        """Stop watching. The callback may call this too."""
        _shared.remove(self)
        with _shared.lock:
            caller = self._caller
        if caller and caller is not threading.current_thread():
            caller.join(timeout=2)  # The callback may be waiting for a lock that we hold.

    def _poll(self) -> None:
        before, began = self._fingerprints, time.monotonic()
        self._fingerprints = now = {folder: _fingerprint(folder) for folder in before}
        pause = self._pause_after(time.monotonic() - began, _shared.has_inotify)
        self._next_poll = time.monotonic() + pause
        if changed := {folder for folder in now if now[folder] != before[folder]}:
            _shared.update_watches()  # A watch that failed before may work now.
            self._hear(changed)

    def _pause_after(self, seconds_of_work: float, has_inotify: bool) -> float:
        sooner = max(QUICKEST_POLL_SECONDS, REST_TO_WORK * seconds_of_work)
        return self._poll_seconds if has_inotify else min(self._poll_seconds, sooner)

    def _hear(self, changed: set[str]) -> bool:
        """Note which of our folders have changed, and say whether that began a call."""
        self._untold |= changed & self._fingerprints.keys()
        if self._caller or not self._untold:
            return False
        try:
            self._caller, _shared.spare = _shared.spare or _Caller(), None
        except RuntimeError:  # No thread can be had just now. The news waits for the next.
            return False
        self._caller.jobs.put(self)
        return True

    def _call_back(self) -> bool:
        """Make calls until there is no news. Say whether this thread is now the spare one."""
        pause = BURST_SECONDS
        while True:
            with _shared.lock:
                changed, self._untold = self._untold, set()
                is_open = self in _shared.watchers
                if not (changed and is_open):
                    caller, self._caller = self._caller, None
                    if is_open and not _shared.spare:
                        _shared.spare = caller
                    return _shared.spare is caller
            try:
                self._on_change(changed)
            except BaseException:
                _log.exception("A watcher's callback failed")
            time.sleep(pause)
            pause = GATHER_SECONDS


class _Caller(threading.Thread):
    """A thread that makes watchers' calls. One is kept spare, since starting one takes time."""

    def __init__(self) -> None:
        super().__init__(name="moollm-callback", daemon=True)
        self.jobs: SimpleQueue[Watcher | None] = SimpleQueue()
        self.start()

    def run(self) -> None:
        while (watcher := self.jobs.get()) and watcher._call_back():
            del watcher  # A spare thread must not keep a closed world alive.


class _SharedWatch:
    """The process's inotify instance and its thread, which last while there is any Watcher."""

    def __init__(self) -> None:
        self._reset()
        after_fork(self, _SharedWatch._leave_the_parents_watches)

    def _reset(self) -> None:
        self.lock = threading.RLock()  # The garbage collector may close a view at any point.
        self.watchers: set[Watcher] = set()
        self.spare: _Caller | None = None
        self._inotify: Inotify | None = None
        self._alarm = threading.Event()  # What the thread waits on where there is no inotify.
        self._thread: threading.Thread | None = None

    @property
    def has_inotify(self) -> bool:
        return self._inotify is not None

    def add(self, watcher: Watcher) -> None:
        with self.lock:
            if not self._thread:
                self._inotify, self._alarm = _open_inotify(), threading.Event()
                thread = threading.Thread(
                    target=self._run, args=(self._inotify, self._alarm), name="moollm-watcher"
                )
                thread.daemon = True
                thread.start()
                self._thread = thread
            self.spare = self.spare or _Caller()
            self.watchers.add(watcher)
            self._wake()  # Its first poll may be due before any other.

    def remove(self, watcher: Watcher) -> None:
        with self.lock:
            if watcher not in self.watchers:
                return
            self.watchers.remove(watcher)
            if self.watchers:
                self.update_watches()
                return
            self._wake()
            if self.spare:
                self.spare.jobs.put(None)
            ending = self._thread, self.spare
            self._thread = self.spare = self._inotify = None
        for thread in ending:
            if thread and thread is not threading.current_thread():
                thread.join(timeout=2)

    def update_watches(self, more: Iterable[str] = ()) -> None:
        """Have inotify watch every watcher's folders, and some more. Hold the lock to call it."""
        if self._inotify:
            folders = set(more).union(*(each._fingerprints for each in self.watchers))
            self._tell(self._inotify.watch(folders))

    def _leave_the_parents_watches(self) -> None:
        if self._inotify:
            self._inotify.close()
        self._reset()

    def _wake(self) -> None:
        if self._inotify:
            self._inotify.wake()
        self._alarm.set()

    def _tell(self, changed: set[str]) -> int:
        """Pass news to every watcher, and count the calls that it began."""
        return sum(each._hear(changed) for each in list(self.watchers))

    def _run(self, inotify: Inotify | None, alarm: threading.Event) -> None:
        while True:
            with self.lock:
                if self._thread is not threading.current_thread():
                    break
                alarm.clear()
                changed = inotify.changed() if inotify else set()
                is_burst = changed and not self._tell(changed)
                for each in list(self.watchers):
                    if each._next_poll <= time.monotonic():
                        each._poll()
                next_poll = min((each._next_poll for each in self.watchers), default=0)
            if is_burst:
                time.sleep(BURST_SECONDS)
            (inotify or alarm).wait(max(0, next_poll - time.monotonic()))
        if inotify:
            inotify.close()


_shared = _SharedWatch()


def _open_inotify() -> Inotify | None:
    if not systems.current.has_inotify:
        return None
    try:
        from moollm_nb.storage.watching.inotify import Inotify

        return Inotify()
    except (ImportError, OSError):
        return None


def _fingerprint(folder: str) -> int | None:
    """Return a number that changes when the folder's entries do, or the contents of its files."""
    try:
        with os.scandir(folder) as entries:
            return hash((os.stat(folder).st_ino, frozenset(map(_version, entries))))
    except OSError:
        return None


def _version(entry: os.DirEntry[str]) -> tuple[object, ...]:
    try:
        if entry.is_dir():
            return entry.name, entry.inode()
        status = os.stat(entry)  # Windows's listing is out of date for a file that is open.
    except OSError:
        return (entry.name,)
    return entry.name, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
