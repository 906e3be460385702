"""Whether another program has finished writing a file."""

import os
import signal
import sys
import time

QUIET_SECONDS = 1.0
UNFINISHED = (".part", ".partial", ".filepart", ".tmp", ".crdownload", ".crswap", ".download")
UPLOAD_PIECE = 2**20  # JupyterLab sends this many bytes at a time, and closes the file after each.
UPLOAD_PAUSE_SECONDS = 300  # How long the next piece may take to come.


def is_finished(location: str) -> bool:
    """Say whether a file is whole: nobody is writing it, and no more of it is expected."""
    status = _status_if_closed(location)
    return status is not None and not _may_grow(status)


def upload_pause(location: str) -> float | None:
    """Return the seconds since a file last grew, if it waits only for a piece that may follow."""
    status = _status_if_closed(location)
    return _age(status) if status and _may_grow(status) else None


def is_whole_pieces(size: int) -> bool:
    """Say whether a file of this size could be an upload that lacks its last piece."""
    return size > 0 and size % UPLOAD_PIECE == 0


def _may_grow(status: os.stat_result) -> bool:
    return is_whole_pieces(status.st_size) and _age(status) < UPLOAD_PAUSE_SECONDS


def _status_if_closed(location: str) -> os.stat_result | None:
    """Return a file's status if it has no writer, or, where that is unknown, has been quiet."""
    if location.lower().endswith(UNFINISHED):
        return None
    try:
        descriptor = os.open(location, os.O_RDONLY)
    except OSError:
        return None
    try:
        has_writer = _has_writer(descriptor)
        status = os.fstat(descriptor)  # Under the lease, so no piece can be half written.
    finally:
        os.close(descriptor)
    if not status.st_size and os.path.exists(f"{location}.part"):
        return None  # A browser keeps the name with an empty file while it downloads.
    is_closed = _age(status) >= QUIET_SECONDS if has_writer is None else not has_writer
    return status if is_closed else None


def _age(status: os.stat_result) -> float:
    return abs(time.time() - status.st_mtime)


def _has_writer(descriptor: int) -> bool | None:
    """Ask Linux whether anyone has the file open to write. None means that it cannot be known."""
    if sys.platform == "linux":
        import fcntl

        try:
            # A read lease is refused while there is a writer. Its signal would kill us by default.
            fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
            fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            return False
        except BlockingIOError:
            return True
        except OSError:  # It is another user's, or on a file system with no leases.
            pass
    return None
