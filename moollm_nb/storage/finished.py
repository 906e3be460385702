"""Whether another program has finished writing a file."""

import os
import signal
import sys
import time

QUIET_SECONDS = 1.0
UNFINISHED = (".part", ".partial", ".tmp", ".crdownload", ".download")


def is_finished(location: str) -> bool:
    """Linux can say if anyone has it open to write. Elsewhere it must have been quiet a while."""
    if location.endswith(UNFINISHED):
        return False
    try:
        descriptor = os.open(location, os.O_RDONLY)
    except OSError:
        return False
    try:
        if sys.platform == "linux":
            import fcntl

            # A read lease is refused while there is a writer. Its signal would kill us by default.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            return True
    except BlockingIOError:
        return False
    except OSError:  # It is another user's, or on a file system with no leases.
        pass
    finally:
        changed = os.fstat(descriptor).st_mtime
        os.close(descriptor)
    return abs(time.time() - changed) >= QUIET_SECONDS
