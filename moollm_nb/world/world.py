"""An open world: its store, its index, and its rooms by path."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path

from moollm_nb.storage import paths
from moollm_nb.storage.disk_store import DiskStore
from moollm_nb.storage.store import Store
from moollm_nb.storage.transaction import Transaction
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.errors import harmless
from moollm_nb.world.index.index import Index
from moollm_nb.world.index.patrol import Patrol
from moollm_nb.world.lint import Finding, RuleWords, lint
from moollm_nb.world.mounts import codebase
from moollm_nb.world.mounts.mount import Mount
from moollm_nb.world.rooms import Room


class World:
    """A tree of rooms, kept in whichever store it is handed."""

    def __init__(self, store: Store, index: Index | None = None) -> None:
        """Open a store. Given the `index` of one with the same files, it need not read them."""
        self.root = Path(store.files.root)
        self.store = store
        self.rule_words: RuleWords | None = None  # From the session, which knows the features.
        self.mounts: dict[str, Mount] = {}
        self.index = index.fork(store.working) if index else Index(store.working)
        if not index:
            self.index.scan(paths.ROOT)
        self.patrol = Patrol(self.index, store.files) if store.is_shared else None
        self.atlas = Atlas(store, store.files, self.index, self.mounts, codebase.room_at)
        self.working_atlas = Atlas(
            store, store.working, self.index, self.mounts, codebase.room_at, self.atlas
        )

    @classmethod
    def on_disk(cls, root: Path, durable: bool = True) -> World:
        return cls(DiskStore(str(root), durable))

    @property
    def rooms(self) -> Mapping[str, Room]:
        return _Rooms(self)

    def __repr__(self) -> str:
        return harmless(f"<World {self.name}>")

    @property
    def name(self) -> str:
        return values.line(self.adventure.fields.get("name")) or self.root.name

    @property
    def adventure(self) -> Sheet:
        return self.atlas.adventure

    def lint(self) -> list[Finding]:
        """What is wrong with the world's files, or is likely to be."""
        with self.store.transaction():
            return lint(self.working_atlas, self.rule_words)

    def mount(self, name: str, folder: Path) -> str:
        """Add a folder, read-only, and return the path of its room."""
        self.add_mount(mount := Mount(name, folder))
        return f"@{mount.name}"

    def add_mount(self, mount: Mount) -> None:
        with self.store.mutex:
            self.mounts[mount.name] = mount
            self.store.is_shared = True
            self.store.working.kept.clear()

    def show_uncommitted(self) -> None:
        """Have `rooms` show a step under way too. That suits a fork which only one thread uses."""
        self.atlas = self.working_atlas.live = self.working_atlas

    def scratch(self) -> tuple[Transaction, Atlas]:
        """Return files to try changes on, such as going back in time, and the world they show."""
        files = Transaction(self.store.files)
        files.begin(self.store.working.before)
        index = self.index.fork(files)
        index.note(self.store.working.touched())
        return files, Atlas(self.store, files, index, self.mounts, codebase.room_at, self.atlas)


class _Rooms(Mapping[str, Room]):
    """A world's rooms by path. Each is read when it is asked for."""

    def __init__(self, world: World) -> None:
        self._world = world

    def __getitem__(self, path: str) -> Room:
        room = self._world.atlas.room(path) if isinstance(path, str) else None
        if room is None:
            raise KeyError(path)
        return room

    def __iter__(self) -> Iterator[str]:
        return iter(self._paths())

    def __len__(self) -> int:
        return len(self._paths())

    def __repr__(self) -> str:
        return f"<{len(self)} rooms>"

    def _paths(self) -> list[str]:
        with self._world.store.mutex:
            self._world.index.refresh_all()
            return self._world.index.rooms()
