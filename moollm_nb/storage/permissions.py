"""New files and folders follow their folder's group, so that a class can share one world.

A umask takes the group's rights away from whatever is made. So a shared thing is made under a
draft name, opened to the group, and only then given its own: nobody ever finds it shut.
"""

import os
import stat
from contextlib import suppress

from moollm_nb.storage import systems

BINARY: int = getattr(os, "O_BINARY", 0)
NO_LINKS: int = getattr(os, "O_NOFOLLOW", 0)
NO_WAITING: int = getattr(os, "O_NONBLOCK", 0)  # Opening a pipe would wait for ever.

_FILE_BITS = stat.S_IRGRP | stat.S_IWGRP
_FOLDER_BITS = stat.S_IRWXG | stat.S_ISGID


def make_folder(location: str) -> None:
    """Make a folder, unless it is there. Other users may be doing the same."""
    if os.path.lexists(location):
        return
    if not _is_shared(os.path.dirname(location)):
        make_folder_alone(location)
        return
    draft = _draft_beside(location)
    try:
        make_folder_alone(draft)
        if not os.path.lexists(location):
            os.rename(draft, location)
    except OSError as error:
        if not os.path.lexists(location):
            raise OSError(error.errno, error.strerror, location) from error
    finally:
        with suppress(OSError):
            os.rmdir(draft)


def make_folder_alone(location: str) -> None:
    """Make a folder where no draft is needed: under the world's lock, in a journalled step."""
    try:
        os.mkdir(location)
    except FileExistsError:
        return
    around = os.stat(os.path.dirname(location))
    if around.st_mode & stat.S_IWGRP and systems.current.has_groups:
        _join_group(location, around.st_gid, around.st_mode & _FOLDER_BITS)


def share_like(folder: str, location: str) -> None:
    """Open a new file to the group, if the folder that it is meant for is."""
    around = os.stat(folder)
    if around.st_mode & stat.S_IWGRP and systems.current.has_groups:
        _join_group(location, around.st_gid, _FILE_BITS)


def copy_permissions(original: os.stat_result, location: str) -> None:
    """Give a file's replacement the permissions that the file had."""
    new = os.stat(location)
    if new.st_gid != original.st_gid:
        with suppress(PermissionError):
            os.chown(location, -1, original.st_gid)
    if new.st_mode != original.st_mode:
        os.chmod(location, original.st_mode & 0o777)


def usual_modes() -> dict[str, int]:
    """Return the modes that this process gives to a new file and to a new folder."""
    os.umask(umask := os.umask(0o077))  # It can be read only by setting it.
    return {"file": 0o666 & ~umask, "folder": 0o777 & ~umask}


def set_mode(location: str, mode: int) -> None:
    with suppress(PermissionError):  # Some file systems have no permissions to set.
        os.chmod(location, mode)


def open_shared(location: str, flags: int) -> int:
    """Open one of our own files, making it if need be. A link in its place is refused."""
    flags |= BINARY | NO_LINKS
    with suppress(FileNotFoundError):
        return os.open(location, flags)
    folder = os.path.dirname(location)
    if _is_shared(folder):
        with suppress(OSError):  # Somebody else was first, or this file system has no hard links.
            _make_shared_file(location)
    try:
        descriptor = os.open(location, flags | os.O_CREAT | os.O_EXCL, 0o666)
    except FileExistsError:
        return os.open(location, flags)
    share_like(folder, location)
    return descriptor


def _make_shared_file(location: str) -> None:
    draft = _draft_beside(location)
    try:
        os.close(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o666))
        share_like(os.path.dirname(location), draft)
        os.link(draft, location)  # Unlike a rename, it replaces nothing.
    finally:
        os.unlink(draft)


def _is_shared(folder: str) -> bool:
    return systems.current.has_groups and bool(os.stat(folder).st_mode & stat.S_IWGRP)


def _draft_beside(location: str) -> str:
    from uuid import uuid4  # Only shared folders need it, and the chat programs start quickly.

    return os.path.join(os.path.dirname(location), f".draft-{uuid4().hex}")


def _join_group(location: str, group: int, bits: int) -> None:
    own = os.stat(location)
    with suppress(PermissionError):  # The user may write here without being in the group.
        if own.st_gid != group:
            os.chown(location, -1, group)
        os.chmod(location, stat.S_IMODE(own.st_mode) | bits)
