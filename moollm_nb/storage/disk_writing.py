"""Putting a transaction's changes on the disk: new contents are staged first, then renamed in."""

import errno
import os
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial

from moollm_nb.storage import file_names, paths, permissions, systems
from moollm_nb.storage.busy_files import patiently, remove_file
from moollm_nb.storage.changes import (
    Change,
    Create,
    Delete,
    Edit,
    MakeFolder,
    Move,
    RemoveFolder,
    checksum,
    paths_of,
)
from moollm_nb.storage.disk_files import DiskFiles, read_file, write_all
from moollm_nb.storage.errors import Conflict, StorageError
from moollm_nb.storage.files import Permissions
from moollm_nb.storage.swapping import replace_quickly
from moollm_nb.storage.transaction import Transaction

STAGING = f"{paths.HOME}/staging"


def write_to_staging(
    transaction: Transaction, changes: Sequence[Change], disk: DiskFiles, durable: bool
) -> None:
    """Write each new content to a file of its own. A full disk shows here, before any change.

    One that is to have particular permissions is its writer's alone until it is put in place.
    """
    for number, change in enumerate(changes):
        if isinstance(change, Edit):
            transaction.check_is_writable(change.path)
        if isinstance(change, Create | Edit):
            mode = 0o666 if isinstance(change, Create) and change.mode is None else 0o600
            staged = disk.locate(f"{STAGING}/{number}")
            _write_new(staged, transaction.read(change.path) or b"", durable, mode)


def check(transaction: Transaction, changes: Sequence[Change], disk: DiskFiles) -> None:
    """Refuse if an editor got to one of these paths first, or if one is reached through a link."""
    if not systems.current.names_are_exact:
        _check_no_two_are_one(changes)
    touched = {path for change in changes for path in paths_of(change)}
    folders = {folder for path in touched for folder in paths.ancestors(path)} - {paths.ROOT}
    for path in touched | folders:
        try:
            mode = os.lstat(disk.locate(path)).st_mode
        except FileNotFoundError:
            mode = 0
        if stat.S_ISLNK(mode):
            raise StorageError(f"{path} is a symbolic link, and commands leave links alone.")
        # The world's first step makes `.moollm` itself, after its command has seen it missing.
        if path != paths.HOME and bool(mode) != bool(transaction.before.kind(path)):
            raise Conflict(path)
    for change in changes:
        if isinstance(change, Edit | Delete):
            path = change.path
            if read_file(disk.locate(path), path) != transaction.before.read(path):
                raise Conflict(path)


def apply(disk: DiskFiles, changes: Sequence[Change], durable: bool) -> None:
    """Make the changes, each by one atomic call."""
    for number, change in enumerate(changes):
        patiently(
            partial(_make, disk, change, disk.locate(f"{STAGING}/{number}"), durable),
            before_retry=partial(_check_is_unchanged, disk, change),
        )
    if durable and systems.current.opens_folders:
        _sync({disk.locate(paths.parent(path)) for each in changes for path in paths_of(each)})


def _make(disk: DiskFiles, change: Change, staged: str, durable: bool) -> None:
    location = disk.locate(change.path)
    match change:
        case MakeFolder():
            permissions.make_folder_alone(location)
            if change.mode is not None:
                permissions.set_mode(location, change.mode | stat.S_IRWXU)
        case RemoveFolder():
            _remove_if_empty(location)
        case Move():
            os.rename(location, disk.locate(change.to))
        case Delete():
            remove_file(location)
        case Create():
            permissions.share_like(os.path.dirname(location), staged)
            if change.mode is not None:
                permissions.set_mode(staged, change.mode & 0o777)
            os.rename(staged, location)
        case Edit():
            permissions.copy_permissions(os.stat(location), staged)
            (os.replace if durable else replace_quickly)(staged, location)


def _check_is_unchanged(disk: DiskFiles, change: Change) -> None:
    """Refuse to go on if the program that had a file open was an editor, saving it."""
    if isinstance(change, Edit | Delete):
        content = read_file(disk.locate(change.path), change.path)
        expected = change.before if isinstance(change, Edit) else change.checksum
        if content is None or checksum(content) != expected:
            raise Conflict(change.path)


def _check_no_two_are_one(changes: Sequence[Change]) -> None:
    """Refuse to make two files that this disk may take for one, so that one would be lost."""
    seen: dict[str, str] = {}
    for change in changes:
        if isinstance(change, Create | Move):
            path = change.to if isinstance(change, Move) else change.path
            if (other := seen.setdefault(file_names.folded(path), path)) != path:
                raise StorageError(f"{other} and {path} would be one file on this computer.")


def keep(
    disk: DiskFiles, durable: bool, name: str, content: bytes, private: Permissions | None
) -> None:
    """Write bytes that the journal is not to hold, unless they are there already."""
    if disk.is_link(paths.CONTENTS):
        raise StorageError(f"{paths.CONTENTS} is a symbolic link. Remove it to change this world.")
    with suppress(StorageError):
        if disk.read(f"{paths.CONTENTS}/{name}") == content:
            return
    permissions.make_folder(folder := disk.locate(paths.CONTENTS))
    _write_new(draft := f"{folder}/draft", content, durable, 0o600 if private else 0o666)
    if private:
        with suppress(PermissionError):
            os.chown(draft, -1, private.group)
            os.chmod(draft, private.mode)
    else:
        permissions.share_like(folder, draft)
    patiently(lambda: os.replace(draft, f"{folder}/{name}"))
    if durable and systems.current.opens_folders:
        _sync([folder])


def _write_new(location: str, content: bytes, durable: bool, mode: int = 0o666) -> None:
    flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL | permissions.BINARY
    try:
        descriptor = os.open(location, flags, mode)
    except FileExistsError:  # Left by a command that was cut short, perhaps another user's.
        patiently(lambda: remove_file(location))
        descriptor = os.open(location, flags, mode)
    try:
        write_all(descriptor, content)
        if durable:
            os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _remove_if_empty(location: str) -> None:
    try:
        os.rmdir(location)
    except OSError as error:
        if error.errno != errno.ENOTEMPTY:
            raise


def _sync(folders: Iterable[str]) -> None:
    for folder in folders:
        with suppress(FileNotFoundError):
            descriptor = os.open(folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)
