"""Keeping bytes out of the journal: those of big files, and of files that its readers may not read.

Each is written once, to `.moollm/contents/`, under its hash and with its file's readers.
"""

import hashlib
import os
import stat
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from moollm_nb.storage import paths
from moollm_nb.storage.changes import (
    Change,
    Content,
    Create,
    Delete,
    Edit,
    MakeFolder,
    Mode,
    Stored,
    checksum,
)
from moollm_nb.storage.files import Files, Permissions

MOST_IN_JOURNAL = 2**16  # Bytes of one content.
_EVERYBODY = stat.S_IRGRP | stat.S_IROTH
_ANY_GROUP = -1

Keep = Callable[[str, bytes, Permissions | None], None]


def set_aside(
    files: Files, changes: Sequence[Change], journal: str | None, keep: Keep
) -> tuple[Change, ...]:
    """Return the changes as the journal is to hold them. Call it before they are made.

    With no `journal` to compare with, no file is taken to be private.
    """
    recorded = list(changes)
    made = {each.path: each.mode for each in changes if isinstance(each, (Create, MakeFolder))}
    for at, change in enumerate(changes):
        if not isinstance(change, (Create, Delete, Edit)):
            continue
        private = _if_private(files, made, change.path, journal) if journal else None
        for part in ("old", "new") if isinstance(change, Edit) else ("content",):
            content: Content = getattr(change, part)
            if isinstance(content, bytes) and len(content) > (0 if private else MOST_IN_JOURNAL):
                owner = "-{}-{:o}-{}".format(os.getuid(), *private) if private else ""
                keep(name := hashlib.sha256(content).hexdigest() + owner, content, private)
                stored = Stored(name, len(content), checksum(content))
                recorded[at] = replace(recorded[at], **{part: stored})
    return tuple(recorded)


def _if_private(
    files: Files, made: Mapping[str, Mode], path: str, journal: str
) -> Permissions | None:
    """Return who may read a file, if the journal has a reader who may not."""
    if path.startswith(paths.HOME) or (own := _readers(files, made, path)).mode == _EVERYBODY:
        return None
    journals = _readers(files, made, journal)
    is_other_group = journals.mode and own.group not in (journals.group, _ANY_GROUP)
    is_private = journals.mode & ~own.mode or is_other_group
    return Permissions(0o600 | own.mode, own.group) if is_private else None


def _readers(files: Files, made: Mapping[str, Mode], path: str) -> Permissions:
    """Return the read bits of a file, less those that a folder on the way to it denies."""
    bits, group = _EVERYBODY, _ANY_GROUP
    for each in (path, *paths.ancestors(path)):
        found = None if each in made else files.permissions(each)
        if (mode := found.mode if found else made.get(each)) is not None:
            bits &= mode if each == path else mode << 2  # A folder is passed through by its `x`.
        if found and group == _ANY_GROUP:
            group = found.group
    return Permissions(bits, group)
