"""The world's lock, which one process holds at a time and a killed process lets go of."""

import os
import sys
import threading

from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.permissions import open_shared

if sys.platform == "win32":
    from filelock import FileLock as SystemLock
else:
    import fcntl

    class SystemLock:
        """A held-open `flock`, which costs microseconds where reopening a file costs hundreds."""

        def __init__(self, location: str) -> None:
            try:
                descriptor = open_shared(location, os.O_RDWR)  # NFS wants it writable.
            except OSError:
                if not os.path.lexists(location):
                    raise
                descriptor = os.open(location, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
            self._descriptor = descriptor

        def acquire(self) -> None:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX)

        def release(self) -> None:
            fcntl.flock(self._descriptor, fcntl.LOCK_UN)

        def __del__(self) -> None:
            if hasattr(self, "_descriptor"):
                os.close(self._descriptor)


class _Held(threading.local):
    def __init__(self) -> None:
        self.locations: set[str] = set()


_held = _Held()


class Lock:
    """The system's lock, refusing where a thread would wait for itself for ever."""

    def __init__(self, location: str) -> None:
        self._location = location
        self._lock = SystemLock(location)

    def __enter__(self) -> None:
        if self._location in _held.locations:
            raise StorageError("One player cannot act in the middle of another player's command.")
        try:
            self._lock.acquire()
            _held.locations.add(self._location)
        except BaseException:
            self.__exit__()
            raise

    def __exit__(self, *_: object) -> None:
        _held.locations.discard(self._location)
        self._lock.release()
