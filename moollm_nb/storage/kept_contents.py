"""Keeping bytes out of the journal: those of big files, and of files that its readers may not read.

Each is written once, to `.moollm/contents/`, under its hash and with its file's readers.
"""

import hashlib
import os
import stat
from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from moollm_nb.storage import disk, paths, permissions
from moollm_nb.storage.changes import (
    Change,
    Content,
    Create,
    Delete,
    Edit,
    MakeFolder,
    Stored,
    checksum,
)
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.files import Files

MOST_IN_JOURNAL = 2**16  # Bytes of one content.
_EVERYBODY = stat.S_IRGRP | stat.S_IROTH


def set_aside(
    files: Files, changes: Sequence[Change], journal: str, durable: bool
) -> tuple[Change, ...]:
    """The changes as the journal is to hold them. Call it before they are made."""
    readers = _Readers(files, changes)

    def recorded(change: Change) -> Change:
        if not isinstance(change, Create | Delete | Edit):
            return change
        private = None if change.path.startswith(paths.HOME) else readers.if_fewer(change, journal)

        def kept(content: Content) -> Content:
            is_plain = isinstance(content, bytes) and content
            if not is_plain or (private is None and len(is_plain) <= MOST_IN_JOURNAL):
                return content
            return _keep(files, is_plain, private, durable)

        if isinstance(change, Edit):
            return replace(change, old=kept(change.old), new=kept(change.new))
        return replace(change, content=kept(change.content))

    return tuple(map(recorded, changes))


class _Readers:
    """Who besides its owner can read a file, given the folders on the way to it."""

    def __init__(self, files: Files, changes: Sequence[Change]) -> None:
        self._files = files
        self._new = {
            each.path: each.mode for each in changes if isinstance(each, Create | MakeFolder)
        }
        self._found: dict[str, tuple[int, int]] = {}

    def if_fewer(self, change: Change, journal: str) -> tuple[int, int] | None:
        """The file's read bits and group, if the journal has a reader that the file has not."""
        bits, group = self._of(change.path, 0)
        if bits == _EVERYBODY:
            return None
        open_bits, open_group = self._of(journal, 0)
        is_other_group = open_bits and group not in (open_group, -1)
        return (bits, group) if open_bits & ~bits or is_other_group else None

    def _of(self, path: str, shift: int) -> tuple[int, int]:
        """A folder is passed through by its `x` bits, which lie two places from the `r` bits."""
        if path not in self._found:
            bits, group = (
                (_EVERYBODY, -1) if path == paths.ROOT else self._of(paths.parent(path), 2)
            )
            mode = self._new.get(path)
            if path not in self._new:
                found = os.stat(self._files.locate(path))
                mode, group = found.st_mode, found.st_gid
            self._found[path] = bits if mode is None else bits & mode << shift, group
        return self._found[path]


def _keep(files: Files, content: bytes, private: tuple[int, int] | None, durable: bool) -> Stored:
    owner = "-{}-{:o}-{}".format(os.getuid(), *private) if private else ""
    stored = Stored(hashlib.sha256(content).hexdigest() + owner, len(content), checksum(content))
    folder = files.locate(paths.CONTENTS)
    location, draft = f"{folder}/{stored.name}", f"{folder}/draft"
    if files.is_link(paths.CONTENTS):
        raise StorageError(f"{paths.CONTENTS} is a symbolic link. Remove it to change this world.")
    with suppress(StorageError):
        if files.read(f"{paths.CONTENTS}/{stored.name}") == content:
            return stored
    permissions.make_folder(folder)
    disk.write_new(draft, content, durable, 0o600 if private else 0o666)
    if private:
        with suppress(PermissionError):
            os.chown(draft, -1, private[1])
            os.chmod(draft, 0o600 | private[0])
    else:
        permissions.share_like(folder, draft)
    os.replace(draft, location)
    if durable and os.name == "posix":
        disk.sync_folders([folder])
    return stored
