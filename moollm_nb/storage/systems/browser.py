"""Pyodide, where one process with one thread has the files, so a lock is an entry in a table."""

import errno
import os

from moollm_nb.storage.systems.system import System


class Browser(System):
    opens_folders = True

    def __init__(self) -> None:
        self._held: dict[int, tuple[tuple[int, int], bool]] = {}  # A file, and if it is shared.

    def lock(self, descriptor: int, shared: bool = False) -> None:
        if not self.try_lock(descriptor, shared):  # Nobody could let go while we waited.
            raise OSError(errno.EDEADLK, "It is in use by something that has not finished")

    def try_lock(self, descriptor: int, shared: bool = False) -> bool:
        status = os.fstat(descriptor)
        file = status.st_dev, status.st_ino
        for holder, (held, is_shared) in list(self._held.items()):
            if held == file and holder != descriptor and not (shared and is_shared):
                return False
        self._held[descriptor] = file, shared
        return True

    def has_writer(self, descriptor: int) -> bool:
        return False  # No other program could be in the middle of writing.

    def unlock(self, descriptor: int) -> None:
        self._held.pop(descriptor, None)
