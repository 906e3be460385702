"""Files as some changes, still only in memory, would leave them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from moollm_nb.storage import paths
from moollm_nb.storage.files import Files, Kind, Permissions, Stamp
from moollm_nb.storage.listings import FolderListing, editable
from moollm_nb.storage.yaml.drafts import Draft, NumberEdits


@dataclass(frozen=True)
class Moved:
    """A file that still has the bytes that it had at another path."""

    origin: str


Entry = bytes | Draft | NumberEdits | Moved | Literal["folder"] | None


@dataclass
class Pending:
    """What is to be at each path that has been changed."""

    entries: dict[str, Entry] = field(default_factory=dict)
    names: dict[str, set[str]] = field(default_factory=dict)  # The same paths, by folder.


class Overlay(Files):
    """Some files, with pending changes laid over them."""

    def __init__(self, under: Files, pending: Pending) -> None:
        self.root, self.under = under.root, under
        self._entries, self._names = pending.entries, pending.names

    def kind(self, path: str) -> Kind | None:
        if path not in self._entries:
            return self.under.kind(path)
        entry = self._entries[path]
        return None if entry is None else "folder" if type(entry) is str else "file"

    def content(self, path: str) -> bytes | Draft | None:
        if path not in self._entries:
            return self.under.read(path)
        entry = self._entries[path]
        if isinstance(entry, Moved):
            return self.under.read(entry.origin)
        if isinstance(entry, NumberEdits):
            return entry.content
        return None if isinstance(entry, str) else entry

    def read(self, path: str) -> bytes | None:
        content = self.content(path)
        return content.raw if isinstance(content, Draft) else content

    def listing(self, folder: str) -> Mapping[str, Kind]:
        if folder not in self._names:
            return self.under.listing(folder)
        kinds = editable(self.under.listing(folder))
        for name in self._names[folder]:
            if kind := Overlay.kind(self, paths.child(folder, name)):
                kinds[name] = kind
            else:
                kinds.pop(name, None)
        return FolderListing(kinds)

    def permissions(self, path: str) -> Permissions | None:
        return self.under.permissions(path)

    def stamp(self, path: str) -> Stamp | None:
        if path not in self._entries:
            return self.under.stamp(path)
        entry = self._entries[path]
        if isinstance(entry, Moved):
            return self.under.stamp(entry.origin)
        return (
            hash(entry) if isinstance(entry, bytes) else None if isinstance(entry, str) else entry
        )

    def yaml_stamps(self, folder: str) -> dict[str, Stamp | None]:
        if folder not in self._names:
            return self.under.yaml_stamps(folder)
        stamps = super().yaml_stamps(folder).items()
        return {
            n: stamp for n, stamp in stamps if stamp or not self.is_link(paths.child(folder, n))
        }

    def is_link(self, path: str) -> bool:
        return self.under.is_link(path)

    def location(self, path: str) -> str | None:
        return self.under.location(path)
