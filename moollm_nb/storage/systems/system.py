"""What the rest of the package asks of an operating system."""

import os


class System:
    """A system's file locks, and what its files can do.

    A lock belongs to one opening of a file, so two openings keep each other out even in one
    process. It stops nobody from reading or writing, and it ends with its process.
    """

    appends_whole = True  # Whether two writers can append at once, and both lines survive.
    deleting_unlocks = False  # Whether deleting a locked file lets another process in.
    has_c_library = False  # Whether ctypes can load it.
    has_groups = False  # Whether users share folders through groups, modes and hard links.
    has_inotify = False  # Without it, a watcher polls.
    names_are_exact = False  # Otherwise, a folder that lists Lamp may also have lamp.
    open_files_are_busy = False  # Whether one cannot be moved or removed, nor its folder.
    refuses_names = False  # Whether it takes only those that `file_names.portable` leaves alone.
    swaps_files = False  # Whether two files can change places at once.
    opens_folders = False  # Whether a folder can be opened, to lock it or to sync it.

    def lock(self, descriptor: int, shared: bool = False) -> None:
        """Wait for the lock on an open file. Any number may hold it `shared`, or one alone."""
        raise NotImplementedError

    def try_lock(self, descriptor: int, shared: bool = False) -> bool:
        """Take the lock if that needs no waiting, and say whether it was taken."""
        raise NotImplementedError

    def unlock(self, descriptor: int) -> None:
        """Give up the lock, if it is held."""
        raise NotImplementedError

    def has_writer(self, descriptor: int) -> bool | None:
        """Say whether anyone has this file open to write. None means that it cannot be known."""
        return None

    def close(self, descriptor: int) -> None:
        """Unlock a file and close it. Closing alone may leave it locked, as for a forked worker."""
        try:
            self.unlock(descriptor)
        except OSError:  # Some file systems have no locks.
            pass
        finally:
            os.close(descriptor)

    def is_locked(self, location: str | os.PathLike[str]) -> bool:
        """Say whether anyone holds a file's lock. Two who ask at once may see each other."""
        descriptor = os.open(location, os.O_RDWR)  # NFS wants it writable.
        try:
            return not self.try_lock(descriptor)
        finally:
            self.close(descriptor)
