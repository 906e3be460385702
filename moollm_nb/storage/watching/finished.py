"""Whether another program has finished writing a file."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress

from moollm_nb.storage import systems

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


def is_being_written(location: str) -> bool:
    """Say whether a file has a writer or, where that is unknown, changed only a moment ago."""
    has_writer, status = _look_at(location)
    return status is not None and not _is_closed(has_writer, status)


def let_settle(locations: Iterable[str]) -> None:
    """Wait until those files count as closed that are only too new. It is a second at most."""
    ages = [_age(status) for has, status in map(_look_at, locations) if status and has is None]
    if (youngest := min(ages, default=QUIET_SECONDS)) < QUIET_SECONDS:
        time.sleep(QUIET_SECONDS - youngest + 0.02)  # Windows's clock has steps of 16 ms.


def mark_as_finished(location: str | os.PathLike[str]) -> None:
    """Date a file that we have just copied far enough back that nobody waits for more of it."""
    with suppress(OSError):
        os.utime(location, (time.time() - UPLOAD_PAUSE_SECONDS - 2,) * 2)  # FAT rounds to 2 s.


def is_whole_pieces(size: int) -> bool:
    """Say whether a file of this size could be an upload that lacks its last piece."""
    return size > 0 and size % UPLOAD_PIECE == 0


def _may_grow(status: os.stat_result) -> bool:
    return is_whole_pieces(status.st_size) and _age(status) < UPLOAD_PAUSE_SECONDS


def _status_if_closed(location: str) -> os.stat_result | None:
    """Return a file's status if it has no writer, or, where that is unknown, has been quiet."""
    has_writer, status = _look_at(location)
    return status if status and _is_closed(has_writer, status) else None


def _is_closed(has_writer: bool | None, status: os.stat_result) -> bool:
    return _age(status) >= QUIET_SECONDS if has_writer is None else not has_writer


def _look_at(location: str) -> tuple[bool | None, os.stat_result | None]:
    """Return whether a file has a writer, and its status. A browser's part file has none."""
    if location.lower().endswith(UNFINISHED):
        return None, None
    try:
        descriptor = os.open(location, os.O_RDONLY)
    except OSError:
        return None, None
    try:
        has_writer = systems.current.has_writer(descriptor)
        status = os.fstat(descriptor)  # Under Linux's lease, so no piece can be half written.
    finally:
        os.close(descriptor)
    if not status.st_size and os.path.exists(f"{location}.part"):
        return None, None  # A browser keeps the name with an empty file while it downloads.
    return has_writer, status


def _age(status: os.stat_result) -> float:
    return abs(time.time() - status.st_mtime)
