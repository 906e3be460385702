"""macOS and every other Unix, where a lock is a `flock`."""

import fcntl

from moollm_nb.storage.systems.system import System


class Posix(System):
    deleting_unlocks = has_c_library = has_groups = opens_folders = True

    def lock(self, descriptor: int, shared: bool = False) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)

    def try_lock(self, descriptor: int, shared: bool = False) -> bool:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def unlock(self, descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_UN)
