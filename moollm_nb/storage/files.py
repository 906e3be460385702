"""Reading the files under a root, and nothing outside it."""

import os
import stat
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import Literal, TypeVar

from moollm_nb.storage import paths
from moollm_nb.storage.documents import Document, parse
from moollm_nb.storage.errors import StorageError

Kind = Literal["file", "folder"]
T = TypeVar("T")

MAX_READ_BYTES = 256 * 2**20


class Files:
    """The files as they are right now. A link that leads out of the root is not there."""

    def __init__(self, root: str) -> None:
        self.root = os.path.realpath(root)

    def locate(self, path: str) -> str:
        return f"{self.root}/{path}"

    def kind(self, path: str) -> Kind | None:
        if path == paths.ROOT:
            return "folder"
        folder, _, name = path.rpartition("/")
        if name in ("", ".", "..") or path[0] == "/":
            return None
        if folder and self.kind(folder) != "folder":
            return None
        return self._kind_on_disk(self.locate(path))

    def read(self, path: str) -> bytes | None:
        if self.kind(path) != "file":
            return None
        try:
            with open(self.locate(path), "rb", buffering=0) as file:
                if os.fstat(file.fileno()).st_size > MAX_READ_BYTES:
                    raise StorageError(f"{path} is over the limit of {MAX_READ_BYTES >> 20} MB.")
                return file.readall()
        except FileNotFoundError:
            return None
        except OSError as error:
            raise StorageError(f"Cannot read {path}: {error.strerror}.") from error

    def listing(self, folder: str) -> Mapping[str, Kind]:
        """What is in a folder, by name. A missing or forbidden folder is empty."""
        if self.kind(folder) != "folder":
            return {}
        try:
            with os.scandir(self.locate(folder)) as entries:
                kinds = [(entry.name, self._kind_of_entry(entry)) for entry in entries]
        except OSError:
            return {}
        return {name: kind for name, kind in sorted(kinds) if kind}

    def document(self, path: str) -> Document | None:
        raw = self.read(path)
        return None if raw is None else parse(raw)

    def is_link(self, path: str) -> bool:
        return os.path.islink(self.locate(path))

    def walk(self, folder: str) -> Iterator[tuple[str, Kind]]:
        """Everything below a folder, parents first. Links are listed but not followed."""
        for name, kind in self.listing(folder).items():
            path = paths.child(folder, name)
            yield path, kind
            if kind == "folder" and not self.is_link(path):
                yield from self.walk(path)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Something worked out from the files. Only a transaction can know that it still holds."""
        return compute()

    def touched(self) -> Iterable[str]:
        """The paths that differ from the disk."""
        return ()

    def _kind_of_entry(self, entry: os.DirEntry[str]) -> Kind | None:
        if entry.is_file(follow_symlinks=False):
            return "file"
        return "folder" if entry.is_dir(follow_symlinks=False) else self._kind_on_disk(entry.path)

    def _kind_on_disk(self, location: str) -> Kind | None:
        try:
            mode = os.lstat(location).st_mode
            if stat.S_ISLNK(mode) and os.path.realpath(location).startswith(self.root + os.sep):
                mode = os.stat(location).st_mode
        except (OSError, ValueError):
            return None
        return "file" if stat.S_ISREG(mode) else "folder" if stat.S_ISDIR(mode) else None


class Snapshot(Files):
    """The files as they were when first looked at: each is read from the disk once."""

    def __init__(self, files: Files) -> None:
        self.root = files.root
        self._kinds: dict[str, Kind | None] = {}
        self._contents: dict[str, bytes | None] = {}
        self._listings: dict[str, Mapping[str, Kind]] = {}

    def kind(self, path: str) -> Kind | None:
        if path not in self._kinds:
            listed = self._listings.get(paths.parent(path), {}).get(paths.name(path))
            self._kinds[path] = listed or super().kind(path)
        return self._kinds[path]

    def read(self, path: str) -> bytes | None:
        if path not in self._contents:
            self._contents[path] = super().read(path)
        return self._contents[path]

    def listing(self, folder: str) -> Mapping[str, Kind]:
        if folder not in self._listings:
            self._listings[folder] = super().listing(folder)
        return self._listings[folder]
