"""The world's lock, which one process holds at a time and a killed process lets go of."""

import os
import threading
from contextlib import suppress

from moollm_nb.storage import systems
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.permissions import NO_LINKS, NO_WAITING, open_shared
from moollm_nb.storage.processes import after_fork


class SystemLock:
    """A lock on a file that is held open. Reopening it would cost a hundred times as much."""

    def __init__(self, location: str) -> None:
        self._location, self._system = location, systems.current
        self._descriptor: int | None = None
        self._process = os.getpid()
        self._open()
        after_fork(self, SystemLock.close)  # Or the child would share it, and keep it held.

    def acquire(self) -> None:
        """Wait for the lock. If its file was deleted, which locks nobody out, make another."""
        while True:
            self._system.lock(self._open())
            if not self._system.deleting_unlocks:
                return
            with suppress(FileNotFoundError):
                if os.lstat(self._location).st_ino == self._identity:
                    return
            self.close()

    def release(self) -> None:
        if self._descriptor is not None:
            self._system.unlock(self._descriptor)

    def close(self) -> None:
        """Close the file. A forked child leaves its parent's lock as it is."""
        descriptor, self._descriptor = self._descriptor, None
        if descriptor is not None:
            (self._system.close if self._process == os.getpid() else os.close)(descriptor)

    __del__ = close

    def _open(self) -> int:
        if self._descriptor is None:
            try:
                descriptor = open_shared(self._location, os.O_RDWR)  # NFS wants it writable.
            except OSError:
                if not os.path.lexists(self._location):
                    raise
                descriptor = os.open(self._location, os.O_RDONLY | NO_LINKS | NO_WAITING)
            self._descriptor, self._identity = descriptor, os.fstat(descriptor).st_ino
            self._process = os.getpid()
        return self._descriptor


class _Held(threading.local):
    def __init__(self) -> None:
        self.locations: set[str] = set()


_held = _Held()
after_fork(_held, lambda held: held.locations.clear())


class Lock:
    """A lock between processes. It refuses a thread that holds it already, which would hang."""

    def __init__(self, location: str, *also: str) -> None:
        """`also` are files to lock too, which keep others out if the first is deleted in use."""
        self._location = location
        also = also if systems.current.deleting_unlocks else ()
        self._locks = [SystemLock(each) for each in (location, *also)]

    def __enter__(self) -> None:
        if self._location in _held.locations:
            raise StorageError("One player cannot act in the middle of another player's command.")
        try:
            for lock in self._locks:
                lock.acquire()
            _held.locations.add(self._location)
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        _held.locations.discard(self._location)
        for lock in reversed(self._locks):
            lock.release()

    def close(self) -> None:
        """Close the lock's files. They are opened again if it is taken again."""
        for lock in self._locks:
            lock.close()
