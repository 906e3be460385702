"""The questions that can be asked of a world's files, whether they are on disk or in memory."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterator, Mapping
from typing import Literal, NamedTuple

from moollm_nb.storage import paths
from moollm_nb.storage.cache import NO_CACHE, Cache
from moollm_nb.storage.yaml.documents import Document

Kind = Literal["file", "folder"]
Stamp = Hashable  # It differs whenever a file's content may.

MAX_READ_BYTES = 256 * 2**20


class Permissions(NamedTuple):
    mode: int
    group: int


class Files(ABC):
    """A tree of files, by their paths from its root."""

    root: str  # The folder that they are in, or were copied from.
    cache: Cache = NO_CACHE  # Only a transaction can know that an earlier reading still holds.

    @abstractmethod
    def kind(self, path: str) -> Kind | None:
        """Say whether a path is a file, a folder or nothing."""

    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """Return a file's bytes, or None if it is not there."""

    @abstractmethod
    def listing(self, folder: str) -> Mapping[str, Kind]:
        """Return what is in a folder, sorted by name. A missing or forbidden folder is empty."""

    @abstractmethod
    def permissions(self, path: str) -> Permissions | None:
        """Return the mode and group of a file or folder, if it is there."""

    def content(self, path: str) -> bytes | Document | None:
        """Return a file's bytes or, to save splicing them, a draft that has its data already."""
        return self.read(path)

    def stamp(self, path: str) -> Stamp | None:
        """Return a value that changes when a file does, or None if it is not there."""
        return None if (content := self.read(path)) is None else hash(content)

    def yaml_stamps(self, folder: str) -> dict[str, Stamp | None]:
        """Return the stamp of each YAML file in a folder, and None for each folder in it."""
        return {
            name: self.stamp(paths.child(folder, name)) if kind == "file" else None
            for name, kind in self.listing(folder).items()
            if kind == "folder" or paths.is_yaml(name)
        }

    def is_link(self, path: str) -> bool:
        return False

    def location(self, path: str) -> str | None:
        """Return where another program would find a path, or None if it is only in memory."""
        return None

    def mode(self, path: str) -> int | None:
        return found.mode if (found := self.permissions(path)) else None

    def walk(self, folder: str) -> Iterator[tuple[str, Kind]]:
        """Yield everything below a folder, parents first. Links are listed but not followed."""
        for name, kind in self.listing(folder).items():
            path = paths.child(folder, name)
            yield path, kind
            if kind == "folder" and not self.is_link(path):
                yield from self.walk(path)
