"""Renaming and removing on Windows, which refuses while a file is open, or is read-only."""

import os
import shutil
import stat
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from moollm_nb.storage import systems

T = TypeVar("T")

PATIENCE_SECONDS = 2.0  # A virus scanner, an indexer or another kernel soon lets go.
_LONGEST_PATH = 248  # Of a folder, unless Windows has been set to allow long paths.


def patiently(attempt: Callable[[], T], before_retry: Callable[[], object] = bool) -> T:
    """Do something to a file. If access is denied because it may be open, try again for a while."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return attempt()
        except PermissionError:
            if not systems.current.open_files_are_busy or time.monotonic() > deadline:
                raise
        time.sleep(0.002)
        before_retry()


def explained(error: OSError) -> str:
    """Return what the system said, and the likely cause where Windows's words do not give it."""
    said = str(error.strerror or error).rstrip(".")
    if not systems.current.open_files_are_busy:
        return said
    if isinstance(error, PermissionError):
        return f"{said}. Another program may have it open"
    if max(len(str(each)) for each in (error.filename, error.filename2)) >= _LONGEST_PATH:
        return f"{said}. Its path may be too long for Windows: move the world to a shorter one"
    return said


def remove_file(location: str) -> None:
    """Remove a file, even one that is read-only."""
    try:
        os.unlink(location)
    except PermissionError:
        mode = os.lstat(location).st_mode
        if mode & stat.S_IWUSR or not systems.current.open_files_are_busy:
            raise
        os.chmod(location, mode | stat.S_IWUSR)
        try:
            os.unlink(location)
        except OSError:
            os.chmod(location, mode)
            raise


def remove_tree(folder: Path) -> None:
    """Remove as much of a folder as can be removed, with its read-only files and folders."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.is_symlink() or not folder.exists():
        return
    for inside, _, names in os.walk(folder):
        for each in (Path(inside), *(Path(inside, name) for name in names)):
            with suppress(OSError):
                if not each.is_symlink():
                    each.chmod(each.stat().st_mode | stat.S_IWUSR)
    shutil.rmtree(folder, ignore_errors=True)
