"""New files and folders follow their folder's group, so that a class can share one world."""

import os
import stat
from contextlib import suppress

BINARY: int = getattr(os, "O_BINARY", 0)
NO_LINKS: int = getattr(os, "O_NOFOLLOW", 0)


def make_folder(location: str) -> None:
    """Make a folder, unless it is there."""
    try:
        os.mkdir(location)
    except FileExistsError:
        return
    around = os.stat(os.path.dirname(location))
    if around.st_mode & stat.S_IWGRP:
        _join_group(location, around.st_gid, around.st_mode & (stat.S_IRWXG | stat.S_ISGID))


def share_like(folder: str, location: str) -> None:
    """Open a new file to the group, if the folder that it is meant for is."""
    around = os.stat(folder)
    if around.st_mode & stat.S_IWGRP:
        _join_group(location, around.st_gid, stat.S_IRGRP | stat.S_IWGRP)


def copy_permissions(original: os.stat_result, location: str) -> None:
    """Give a file's replacement the permissions that the file had."""
    new = os.stat(location)
    if new.st_gid != original.st_gid:
        with suppress(PermissionError):
            os.chown(location, -1, original.st_gid)
    if new.st_mode != original.st_mode:
        os.chmod(location, original.st_mode & 0o777)


def open_shared(location: str, flags: int) -> int:
    """Open one of our own files, making it if need be. A link in its place is refused."""
    try:
        descriptor = os.open(location, flags | BINARY | os.O_CREAT | os.O_EXCL, 0o666)
    except FileExistsError:
        return os.open(location, flags | BINARY | NO_LINKS)
    share_like(os.path.dirname(location), location)
    return descriptor


def _join_group(location: str, group: int, bits: int) -> None:
    own = os.stat(location)
    with suppress(PermissionError):  # The user may write here without being in the group.
        if own.st_gid != group:
            os.chown(location, -1, group)
        os.chmod(location, stat.S_IMODE(own.st_mode) | bits)
