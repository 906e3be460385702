"""The world as one set of files shows it: what is at a path, and what is in a place."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from moollm_nb.storage import paths
from moollm_nb.storage.files import Files
from moollm_nb.world import contents, folders, inline, values, whereabouts
from moollm_nb.world.rooms import Room
from moollm_nb.world.sheets import read_sheet
from moollm_nb.world.things import Character, Thing, read_thing

if TYPE_CHECKING:
    from moollm_nb.world.world import World


class Atlas:
    """Over a transaction, it shows the world as the command so far has left it."""

    def __init__(self, world: World, files: Files) -> None:
        self.world = world
        self.files = files

    def room(self, path: str) -> Room | None:
        return self.files.remember(("room", path), lambda: self._read_room(path))

    def room_at(self, path: str) -> Room | None:
        """The room at a path, which may also be that of the file that declares it."""
        if room := self.room(path):
            return room
        if paths.is_yaml(path):
            for candidate in (paths.parent(path), path.removesuffix(paths.suffix(path))):
                if (room := self.room(candidate)) and room.sheet.file == path:
                    return room
        return None

    def room_around(self, path: str) -> Room | None:
        return next((room for folder in paths.ancestors(path) if (room := self.room(folder))), None)

    def rooms_in(self, room: Room) -> list[Room]:
        """The rooms directly inside one."""
        listing = self.files.listing(room.path).items()
        names = [
            name for name, kind in listing if kind == "folder" and not folders.is_ignored(name)
        ]
        return [inner for name in names if (inner := self.room(paths.child(room.path, name)))]

    def follow(self, start: str, written: str) -> str | None:
        """The path that an author meant. None if it is outside the world."""
        head, _, rest = written.partition("/")
        if head == "$ADVENTURE":
            return paths.resolve(paths.ROOT, rest)
        return None if head.startswith("$") else paths.resolve(start, written)

    def things_in(self, folder: str) -> list[Thing]:
        """The things that have a file or a folder of their own, and are in this folder."""
        return [each for each in self._present(folder) if not isinstance(each, Character)]

    def things_in_room(self, room: Room) -> list[Thing]:
        return contents.of_room(self, room)

    def characters_in(self, room: Room) -> list[Character]:
        filed = [each for each in self._present(room.path) if isinstance(each, Character)]
        known = {values.fold(name) for each in filed for name in (each.id, each.name)}
        embedded = inline.embedded_characters(room.sheet)
        return filed + [
            each for each in embedded if not {values.fold(each.id), values.fold(each.name)} & known
        ]

    def characters(self) -> list[Character]:
        """Everyone who has a file."""
        files = sorted({*self.world.census.roamers(), *self._touched_yaml()})
        found = (read_thing(self.files, file) for file in files if self.files.kind(file) == "file")
        return [each for each in found if isinstance(each, Character)]

    def _read_room(self, path: str) -> Room | None:
        file = folders.declaration(self.files, path, "ROOM")
        return Room(self, path, read_sheet(self.files, file)) if file else None

    def _present(self, folder: str) -> list[Thing]:
        return self.files.remember(("present", folder), lambda: self._find_present(folder))

    def _find_present(self, folder: str) -> list[Thing]:
        kept = list(contents.kept_in(self, folder))
        with self.world.store.mutex:
            nearby = self.world.census.roamers_near(folder)
        elsewhere = nearby.union(self._touched_yaml()) - {each.path for each in kept}
        found = [
            read_thing(self.files, f) for f in sorted(elsewhere) if self.files.kind(f) == "file"
        ]
        visitors = [each for each in found if isinstance(each, Character) or each.has_home]
        return [each for each in kept + visitors if whereabouts.place_of(self, each) == folder]

    def _touched_yaml(self) -> Iterator[str]:
        return (path for path in self.files.touched() if contents.may_hold_a_thing(path))
