"""Reading the files under a root on disk, and nothing outside it."""

import os
import stat
from collections.abc import Mapping

from moollm_nb.storage import paths, systems
from moollm_nb.storage.busy_files import patiently
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.files import MAX_READ_BYTES, Files, Kind, Permissions, Stamp
from moollm_nb.storage.listings import FolderListing
from moollm_nb.storage.permissions import BINARY

_SMALL = 2**16
_FEW = 12


class DiskFiles(Files):
    """The files as they are right now. A link out of the root, or into hiding, is not there."""

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)

    def locate(self, path: str) -> str:
        return f"{self.root}/{path}"

    def kind(self, path: str) -> Kind | None:
        folder, _, name = path.rpartition("/")
        if name in ("", ".", "..") or path[0] == "/":
            return "folder" if path == paths.ROOT else None
        if folder and self.kind(folder) != "folder":
            return None
        return self._kind_on_disk(self.locate(path))

    def read(self, path: str) -> bytes | None:
        return read_file(self.locate(path), path) if self.kind(path) == "file" else None

    def listing(self, folder: str) -> Mapping[str, Kind]:
        if self.kind(folder) != "folder":
            return {}
        kinds: dict[str, Kind] = {}
        try:
            with os.scandir(self.locate(folder)) as entries:
                for entry in entries:
                    if entry.is_file(follow_symlinks=False):
                        kinds[entry.name] = "file"
                    elif entry.is_dir(follow_symlinks=False):
                        kinds[entry.name] = "folder"
                    elif kind := self._kind_on_disk(entry.path):
                        kinds[entry.name] = kind
        except OSError:
            return {}
        return FolderListing(kinds)

    def is_link(self, path: str) -> bool:
        return os.path.islink(self.locate(path))

    def location(self, path: str) -> str:
        return self.locate(path)

    def permissions(self, path: str) -> Permissions | None:
        try:
            found = os.lstat(self.locate(path))
        except (OSError, ValueError):
            return None
        return Permissions(found.st_mode & 0o3777, found.st_gid)

    def stamp(self, path: str) -> Stamp | None:
        try:
            found = os.stat(self.locate(path))
        except (OSError, ValueError):  # A stranger's journal may name an impossible path.
            return None
        # On Windows, `st_ctime` is when the file was made, and an edit leaves it alone.
        return found.st_ino, found.st_size, found.st_ctime_ns, found.st_mtime_ns

    def yaml_stamps(self, folder: str) -> dict[str, Stamp | None]:
        stamps: dict[str, Stamp | None] = {}
        try:
            with os.scandir(self.locate(folder)) as entries:
                for entry in entries:
                    name = entry.name
                    if entry.is_dir(follow_symlinks=False):
                        stamps[name] = None
                    elif paths.is_yaml(name) and (stamp := self.stamp(f"{folder}/{name}")):
                        stamps[name] = stamp
        except OSError:
            return {}
        return stamps

    def _kind_on_disk(self, location: str) -> Kind | None:
        try:
            mode = os.lstat(location).st_mode
            if stat.S_ISLNK(mode) and self._may_follow(location):
                mode = os.stat(location).st_mode
        except (OSError, ValueError):
            return None
        return "file" if stat.S_ISREG(mode) else "folder" if stat.S_ISDIR(mode) else None

    def _may_follow(self, link: str) -> bool:
        """Refuse a plain name for a hidden file, under which it would reach copies and prompts.

        Rooms and things may be kept in a hidden folder, though, as git-annex keeps them.
        """
        target = os.path.realpath(link)
        if not target.startswith(self.root + os.sep):
            return False
        start, end = (os.path.relpath(e, self.root).replace(os.sep, "/") for e in (link, target))
        if paths.is_hidden(start) or not paths.is_hidden(end):
            return True
        is_a_sheet = paths.is_yaml(start) and paths.is_yaml(end) and paths.name(end)[0] != "."
        return is_a_sheet or os.path.isfile(os.path.join(target, "ROOM.yml"))


class AsAProgramSeesThem(DiskFiles):
    """The files, with every link that stays within the root."""

    def _may_follow(self, link: str) -> bool:
        return os.path.realpath(link).startswith(self.root + os.sep)


class Snapshot(DiskFiles):
    """The files as they were when first looked at: each is read from the disk once."""

    def __init__(self, files: Files, small: set[str]) -> None:
        """`small` has the folders that were last seen with few entries, and is kept up to date."""
        self.root, self._small = files.root, small
        self._kinds: dict[str, Kind | None] = {paths.ROOT: "folder"}
        self._contents: dict[str, bytes | None] = {}
        self._permissions: dict[str, Permissions | None] = {}
        self._listings: dict[str, Mapping[str, Kind]] = {}

    def kind(self, path: str) -> Kind | None:
        if path in self._kinds:
            return self._kinds[path]
        folder, slash, name = path.rpartition("/")
        folder = folder if slash else paths.ROOT
        # One listing of a small folder is quicker than asking after several names in it.
        listed = self.listing(folder) if folder in self._small else self._listings.get(folder)
        is_answer = listed and (systems.current.names_are_exact or name in listed)
        self._kinds[path] = kind = listed.get(name) if listed and is_answer else super().kind(path)
        return kind

    def read(self, path: str) -> bytes | None:
        if path not in self._contents:
            self._contents[path] = DiskFiles.read(self, path)
        return self._contents[path]

    def listing(self, folder: str) -> Mapping[str, Kind]:
        if folder not in self._listings:
            self._listings[folder] = listed = super().listing(folder)
            (self._small.add if 0 < len(listed) <= _FEW else self._small.discard)(folder)
        return self._listings[folder]

    def permissions(self, path: str) -> Permissions | None:
        if path not in self._permissions:
            self._permissions[path] = DiskFiles.permissions(self, path)
        return self._permissions[path]


def read_file(location: str, path: str) -> bytes | None:
    """A file's bytes, or None if it has gone. Most are small, and need no file object."""
    try:
        try:
            descriptor = os.open(location, os.O_RDONLY | BINARY)
        except PermissionError:  # On Windows it is so for a moment, while a file is replaced.
            descriptor = patiently(lambda: os.open(location, os.O_RDONLY | BINARY))
        try:
            start = os.read(descriptor, _SMALL)
            if len(start) < _SMALL:
                return start
            if os.fstat(descriptor).st_size > MAX_READ_BYTES:
                raise StorageError(f"{path} is over the limit of {MAX_READ_BYTES >> 20} MB.")
            with open(descriptor, "rb", buffering=0, closefd=False) as file:
                return start + file.readall()
        finally:
            os.close(descriptor)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise StorageError(f"Cannot read {path}: {error.strerror}.") from error


def write_all(descriptor: int, content: bytes) -> None:
    """One write does it, unless the disk is filling up."""
    unwritten = memoryview(content)
    while unwritten:
        unwritten = unwritten[os.write(descriptor, unwritten) :]
