"""Linux, which can also say who is writing a file, and tell us when one changes."""

import fcntl

from moollm_nb.storage.systems.posix import Posix


class Linux(Posix):
    has_inotify = names_are_exact = swaps_files = True

    def has_writer(self, descriptor: int) -> bool | None:
        import signal  # The chat programs never ask, and start quickly.

        try:
            # A read lease is refused while there is a writer. Its signal would kill us by default.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        except BlockingIOError:
            return True
        except OSError:  # It is another user's, or on a file system with no leases.
            return None
        return False
