"""An open world: its store, its index, and its rooms by path."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from moollm_nb.storage.store import Store
from moollm_nb.world import values
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.census import Census
from moollm_nb.world.errors import harmless
from moollm_nb.world.rooms import Room
from moollm_nb.world.sheets import Sheet

if TYPE_CHECKING:
    from moollm_nb.world.lint import Finding
    from moollm_nb.world.mounts import Mount


class World:
    """A directory tree of rooms."""

    def __init__(self, root: Path, durable: bool = True) -> None:
        self.root = root.resolve()
        self.store = Store(str(self.root), durable, on_change=self._note)
        self.mounts: dict[str, Mount] = {}
        self.census = Census(self.store.files)
        self.atlas = Atlas(self, self.store.files)
        self.rooms: Mapping[str, Room] = _Rooms(self)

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
        from moollm_nb.world.lint import lint

        with self.store.transaction() as files:
            return lint(Atlas(self, files))

    def mount(self, name: str, folder: Path) -> str:
        """Add a folder, read-only, and return the path of its room."""
        from moollm_nb.world.mounts import Mount

        mount = Mount(name, folder)
        self.mounts[mount.name] = mount
        return f"@{mount.name}"

    def _note(self, changed: set[str]) -> None:
        self.census.note(changed)


class _Rooms(Mapping[str, Room]):
    """Each room is read when it is asked for."""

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
            self._world.census.refresh_all()
            return self._world.census.rooms()
