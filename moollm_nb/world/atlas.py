"""The world as one set of files shows it: what is at a path, and what is in a place."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from moollm_nb.storage import paths
from moollm_nb.storage.files import Files, Kind
from moollm_nb.world import (
    codebase,
    compass,
    contents,
    folders,
    inheritance,
    inline,
    nesting,
    values,
    whereabouts,
)
from moollm_nb.world.compass import Point
from moollm_nb.world.rooms import Room
from moollm_nb.world.sheets import Sheet, blank_sheet, read_sheet
from moollm_nb.world.things import Character, Thing, read_thing

if TYPE_CHECKING:
    from moollm_nb.world.world import World

DEEPEST = 100  # Folders inside folders.
_NO_ADVENTURE = blank_sheet("ADVENTURE.yml")


class Atlas:
    """Over a transaction, it shows the world as the command so far has left it."""

    def __init__(self, world: World, files: Files) -> None:
        self.world = world
        self.files = files

    @property
    def adventure(self) -> Sheet:
        is_there = self.world.census.has_adventure()
        file = folders.declaration(self.files, paths.ROOT, "ADVENTURE") if is_there else None
        return read_sheet(self.files, file) if file else _NO_ADVENTURE

    def room(self, path: str) -> Room | None:
        return self.files.remember(self.read_room, path)

    def containers_around(self, path: str) -> list[Sheet]:
        """The CONTAINER.yml files of a folder and of those around it, nearest first."""
        return self.files.remember(self.read_containers, path)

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
        """The nearest room that a path is inside. Nothing is around a mount."""
        around = (each for each in paths.ancestors(path) if each[0] == "@" or path[0] != "@")
        return next((room for folder in around if (room := self.room(folder))), None)

    def room_at_position(self, point: Point) -> Room | None:
        """The room at a point in world space, leaving aside any vehicle that is parked there."""
        return next((each for each in self._rooms_at(point) if not each.is_vehicle), None)

    def rooms_under(self, folder: str) -> list[Room]:
        names = [name for name, kind in self.files.listing(folder).items() if kind == "folder"]
        plain = [
            name for name in names if not (folders.is_ignored(name) or folders.is_system(name))
        ]
        return [room for name in plain if (room := self.room(paths.child(folder, name)))]

    def rooms_in(self, room: Room) -> list[Room]:
        """The rooms directly inside one: folders, regions and zones, and things to get into."""
        things = (each.path for each in self.things_in(room.path) if each.is_room)
        parts = (self.room(path) for path, _ in nesting.parts_of(room))
        inside = filter(None, (*self.rooms_under(room.path), *map(self.room_at, things), *parts))
        staying = [each for each in inside if not each.is_vehicle or each.parent == room]
        return list(dict.fromkeys(staying + self.vehicles_at(room)))

    def vehicles_at(self, room: Room) -> list[Room]:
        """Those that have been driven to a room, wherever their files are kept."""
        here = self._rooms_at(room.position) if room.position and not room.is_vehicle else []
        return [each for each in here if each.is_vehicle and each.parent == room]

    def follow(self, start: str, written: str) -> str | None:
        """The path that an author meant. None if it is outside the world and every mount."""
        if not written.startswith(("$", "@", "/")):
            return self._resolve(start, written)
        name, _, rest = written[1:].partition("/")
        if mount := self.world.mounts.get(name.lower()):
            path = paths.resolve(f"@{mount.name}", rest)
            return path if path and paths.within(path, f"@{mount.name}") else None
        is_ours = name == {"$": "ADVENTURE"}.get(written[0], self.world.root.name)
        return self._resolve(paths.ROOT, rest) if is_ours else None

    def kind(self, path: str) -> Kind | None:
        files, inner = self._source_of(path)
        return files.kind(inner)

    def read(self, path: str) -> bytes | None:
        files, inner = self._source_of(path)
        return files.read(inner)

    def listing(self, path: str) -> Mapping[str, Kind]:
        files, inner = self._source_of(path)
        return files.listing(inner)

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
        return [each for each in self.roamers_near(paths.ROOT) if isinstance(each, Character)]

    def roamers_near(self, folder: str) -> list[Thing]:
        """Every character, and thing with a home, that may be somewhere within a folder."""
        with self.world.store.mutex:
            files = self.world.census.roamers.near(folder)
        files.update(filter(contents.may_hold_a_thing, self.files.touched()))
        found = [read_thing(self.files, f) for f in sorted(files) if self.files.kind(f) == "file"]
        return [each for each in found if isinstance(each, Character) or each.has_home]

    def _resolve(self, start: str, written: str) -> str | None:
        path = paths.resolve(start, written)
        if not path or written.isascii() or path.startswith("@"):
            return path
        return folders.with_accents_as_on_disk(self.files, path)

    def _rooms_at(self, point: Point) -> list[Room]:
        return self.files.remember(self._find_rooms_at, point)

    def _find_rooms_at(self, point: Point) -> list[Room]:
        with self.world.store.mutex:
            files = self.world.census.placed_at(point).union(
                filter(paths.is_yaml, self.files.touched())
            )
        rooms = dict.fromkeys(filter(None, map(self.room_at, sorted(files))))
        return [each for each in rooms if each.position == point]

    def _source_of(self, path: str) -> tuple[Files, str]:
        return codebase.mounted(self, path) or (self.files, path)

    def read_room(self, path: str) -> Room | None:
        if path.count("/") > DEEPEST:
            return None
        if path.startswith("@"):
            return codebase.room_at(self, path) if codebase.mounted(self, path) else None
        if file := self._room_file(path):
            return Room(self, path, read_sheet(self.files, file))
        if path == paths.ROOT:
            return None
        sheet = (
            nesting.in_one_file(self, path)
            or nesting.as_inventory(self, path)
            or nesting.entry_for(self, path)
        )
        if not sheet and compass.cell_at(path) and self.files.kind(path) == "folder":
            sheet = blank_sheet(f"{path}/ROOM.yml", name=paths.name(path), type="grid-cell")
        return Room(self, path, sheet) if sheet else None

    def read_containers(self, path: str) -> list[Sheet]:
        outer = [] if path == paths.ROOT else self.containers_around(paths.parent(path))
        file = inheritance.container_file(self.files, path)
        return [read_sheet(self.files, file), *outer] if file else outer

    def _room_file(self, folder: str) -> str | None:
        if self.world.census.is_crowded_and_no_room(folder):  # Too slow to search for room.yaml.
            usual = paths.child(folder, "ROOM.yml")
            return usual if self.files.kind(usual) == "file" else None
        return folders.declaration(self.files, folder, "ROOM")

    def _present(self, folder: str) -> list[Thing]:
        return self.files.remember(self._find_present, folder)

    def _find_present(self, folder: str) -> list[Thing]:
        kept = list(contents.kept_in(self, folder))
        files = {each.path for each in kept}
        visitors = [each for each in self.roamers_near(folder) if each.path not in files]
        return [each for each in kept + visitors if whereabouts.place_of(self, each) == folder]
