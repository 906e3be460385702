"""A world's files, held in memory."""

from collections.abc import Iterable, Mapping
from typing import Any, Self

from moollm_nb.storage import paths
from moollm_nb.storage.files import Files, Kind, Permissions
from moollm_nb.storage.forkable import ForkableDict
from moollm_nb.storage.listings import FolderListing
from moollm_nb.storage.permissions import usual_modes


class MemoryFiles(Files):
    """Files in memory. A fork of them costs the same however many there are."""

    def __init__(self, source: Files, wanted: Iterable[str]) -> None:
        """Copy some paths, folders first, from other files."""
        self.root = source.root
        self.shared: dict[type, Any] = {}  # What is worked out once for these and all their forks.
        self._entries: ForkableDict[str, bytes | dict[str, Kind]] = ForkableDict()
        self._unusual: ForkableDict[str, Permissions] = ForkableDict()
        group = (source.permissions(paths.ROOT) or Permissions(0, -1)).group
        self._usual = {kind: Permissions(mode, group) for kind, mode in usual_modes().items()}
        self._entries[paths.ROOT] = {}
        for path in (paths.ROOT, *wanted):
            content = None if source.kind(path) == "folder" else source.read(path) or b""
            self.put(path, content, None if source.is_link(path) else source.permissions(path))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "shared": {}}  # Another process works it out for itself.

    def kind(self, path: str) -> Kind | None:
        entry = self._entries.get(path)
        return None if entry is None else "file" if type(entry) is bytes else "folder"

    def read(self, path: str) -> bytes | None:
        entry = self._entries.get(path)
        return entry if type(entry) is bytes else None

    def listing(self, folder: str) -> Mapping[str, Kind]:
        entry = self._entries.get(folder)
        return FolderListing(entry.copy()) if type(entry) is dict else {}

    def permissions(self, path: str) -> Permissions | None:
        kind = self.kind(path)
        return (self._unusual.get(path) or self._usual[kind]) if kind else None

    def has_unusual_permissions(self, path: str | None = None) -> bool:
        """Say whether a path, or with none any path, differs from what a new one would get."""
        return bool(self._unusual) if path is None else path in self._unusual

    def put(self, path: str, content: bytes | None, permissions: Permissions | None = None) -> None:
        """Write a file or, with no content, make a folder. The folders around it are made too."""
        kind: Kind = "folder" if content is None else "file"
        if self._entries.get(path) is None:
            folder = paths.parent(path)
            if self._entries.get(folder) is None:
                self.put(folder, None)
            self._names_in(folder)[paths.name(path)] = kind
            self._entries[path] = {} if content is None else content
        elif content is not None:
            self._entries[path] = content
        if permissions and permissions != self._usual[kind]:
            self._unusual[path] = permissions

    def remove(self, path: str) -> None:
        """Remove a file, or a folder that is empty."""
        if path in self._entries:
            self._names_in(paths.parent(path)).pop(paths.name(path), None)
            if self._unusual.get(path):
                self._unusual.discard(path)
            self._entries.discard(path)

    def fork(self) -> Self:
        fork = object.__new__(type(self))
        vars(fork).update(vars(self), _entries=self._entries.fork(), _unusual=self._unusual.fork())
        return fork

    def differences(self, other: Self) -> list[str]:
        """Return the paths at which these may differ from a fork, or from a fork of a fork."""
        return self._entries.differences(other._entries)

    def _names_in(self, folder: str) -> dict[str, Kind]:
        names = self._entries.editable(folder, dict)
        assert isinstance(names, dict), f"{folder} is a file."
        return names
