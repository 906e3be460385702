"""The world as one set of files shows it: what is at a path, and what is in a place."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import PurePath
from typing import TypeVar

from moollm_nb.storage import paths, records
from moollm_nb.storage.cache import remembered
from moollm_nb.storage.files import Files, Kind
from moollm_nb.storage.store import Store
from moollm_nb.world import compass, folders
from moollm_nb.world.compass import Point
from moollm_nb.world.dialects import filed, inheritance, inline, nesting, prototypes, stacks, values
from moollm_nb.world.dialects.sheets import Sheet, blank_sheet, read_sheet
from moollm_nb.world.dialects.steps import steps_anywhere
from moollm_nb.world.index.index import Index
from moollm_nb.world.mounts.mount import Mount
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing, read_thing, with_prototype, without_prototypes

T = TypeVar("T")
M = TypeVar("M", bound=Thing)

DEEPEST = 100  # Folders inside folders.
_NO_ADVENTURE = blank_sheet("ADVENTURE.yml")


class Atlas:
    """Over a transaction, it shows the world as the command so far has left it."""

    def __init__(
        self,
        store: Store,
        files: Files,
        index: Index,
        mounts: Mapping[str, Mount],
        mounted_room: Callable[[Atlas, str], Room | None],
        live: Atlas | None = None,
    ) -> None:
        self.store, self.files, self.index, self.mounts = store, files, index, mounts
        self._mounted_room = mounted_room
        self.live = live or self  # The atlas that reads the files afresh, from any thread.

    @property
    def root_name(self) -> str:
        return PurePath(self.files.root).name

    @property
    def adventure(self) -> Sheet:
        return self._adventure_in(paths.ROOT)

    @remembered
    def room(self, path: str) -> Room | None:
        room = self._read_room(path)
        if room and self.files.cache.open:
            _ = room.layers  # So that the room is read again if what it inherits changes.
        return room

    @remembered
    def containers_around(self, path: str) -> list[Sheet]:
        """The CONTAINER.yml files of a folder and of those around it, nearest first."""
        outer = [] if path == paths.ROOT else self.containers_around(paths.parent(path))
        file = inheritance.container_file(self.files, path)
        return [read_sheet(self.files, file), *outer] if file else outer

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

    def rooms_with(self, *words: str) -> list[Room]:
        """The rooms that may have one of these keys, types or ids, their own or inherited."""
        found = set()
        for file in self._ask_index(Index.places_with, *words):
            if paths.stem(file) == "CONTAINER":
                every = self._ask_index(Index.rooms)
                found |= {path for path in every if paths.within(path, paths.parent(file))}
            elif room := self.room_at(file):
                found.add(room.path)
        return list(filter(None, map(self.room, sorted(found))))

    def files_with_key(self, key: str) -> list[str]:
        """The files that may have a key at some depth. It is one of `skimming.RARE_KEYS`."""
        return self._ask_index(Index.files_with_key, key)

    def flags_in_steps(self) -> set[str]:
        """The flags that any `do:` list in the world can set."""
        return self._named_by_steps("flag")

    @remembered
    def _named_by_steps(self, word: str) -> set[str]:
        files = self.files_with_key(word)
        return {name for file in files for name in self._named_by_steps_in((file, word))}

    @remembered
    def _named_by_steps_in(self, about: tuple[str, str]) -> set[str]:
        file, word = about
        data = read_sheet(self.files, file).document.data
        found = (step.get(word) for step in steps_anywhere(data))
        return {values.fold(name) for each in found for name in values.words(each)}

    def room_with_id(self, id: str, near: str) -> Room | None:
        """Return the room with an `id`: one inside a folder, or else the first by path."""

        def among(rooms: list[Room]) -> Room | None:
            return next((each for each in rooms if values.line(each.sheet.get("id")) == id), None)

        return (among(self.rooms_under(near)) or among(self.rooms_with(id))) if id else None

    def rooms_under(self, folder: str) -> list[Room]:
        names = [name for name, kind in self.files.listing(folder).items() if kind == "folder"]
        plain = [
            name for name in names if not (folders.is_ignored(name) or folders.is_system(name))
        ]
        return [room for name in plain if (room := self.room(paths.child(folder, name)))]

    def rooms_in(self, room: Room) -> list[Room]:
        """The rooms directly inside one: folders, regions and zones, and things to get into."""
        things = (each.path for each in self.things_in(room.path) if each.is_room)
        parts = (self.room(path) for path, _ in room.parts)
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
        if mount := self.mounts.get(name.lower()):
            path = paths.resolve(f"@{mount.name}", rest)
            return path if path and paths.within(path, f"@{mount.name}") else None
        is_ours = name == {"$": "ADVENTURE"}.get(written[0], self.root_name)
        return self._resolve(paths.ROOT, rest) if is_ours else None

    def kind(self, path: str) -> Kind | None:
        return self._ask_mount(_mounted_kind, path) if path[:1] == "@" else self.files.kind(path)

    def read(self, path: str) -> bytes | None:
        return self._ask_mount(_mounted_bytes, path) if path[:1] == "@" else self.files.read(path)

    def listing(self, path: str) -> Mapping[str, Kind]:
        return (
            self._ask_mount(_mounted_names, path) if path[:1] == "@" else self.files.listing(path)
        )

    def things_in(self, folder: str) -> list[Thing]:
        """The things that have a file or a folder of their own, and are in this folder."""
        return self._things_in(folder).copy()

    def things_in_room(self, room: Room) -> list[Thing]:
        return self._things_in_room(room.path).copy()

    def characters_in(self, room: Room) -> list[Character]:
        return self._characters_in(room.path).copy()

    def characters(self) -> list[Character]:
        """Everyone who has a file."""
        return self._characters_near(paths.ROOT)

    def roamers_near(self, folder: str) -> list[Thing]:
        """Every character, and thing with a home, that may be somewhere within a folder."""
        found = [*self._characters_near(folder), *self._homed_things_near(folder)]
        return sorted(found, key=lambda each: each.path)

    def paths_to_prototype(self, file: str) -> set[str]:
        """Return each way in which an instance names this file as its prototype."""
        beside = self._things_in_room(paths.parent(file))
        instances = [*map(self.thing, self._ask_index(Index.instances_of, file)), *beside]
        return {
            prototypes.reference_in(each.sheet)[0]
            for each in instances
            if each and each.sheet.prototype and each.sheet.prototype.file == file
        }

    def room_named_by(self, location: str) -> Room | None:
        """The room that a location names exactly. It is relative to the root, unlike an exit."""
        path = self.follow(paths.ROOT, location) if location else None
        return self.room_at(path) if path else None

    def place_of(self, thing: Thing) -> str | None:
        """The folder that something is in, as far as play goes."""
        if isinstance(thing, Character):
            room = self.room_of(thing)
            return room.path if room else None
        if not thing.has_home:
            return paths.parent(thing.path)
        path = self.follow(paths.ROOT, thing.location) if thing.location else None
        if path and (self.files.kind(path) == "folder" or folders.is_system(paths.name(path))):
            return path
        room = self._room_near(thing.location)
        return room.path if room else paths.parent(thing.path)

    def room_of(self, character: Character) -> Room | None:
        """By its location, else its home, else where its file is kept."""
        kept_in = paths.parent(character.path)
        return (
            self._room_near(character.location)
            or self.home_of(character)
            or self.room(kept_in)
            or self.room_around(kept_in)
        )

    def home_of(self, thing: Thing) -> Room | None:
        return self._room_near(thing.home)

    def _room_near(self, location: str) -> Room | None:
        """Forgive a location that names a corner of a room, or starts from outside the world."""
        if room := self.room_named_by(location):
            return room
        parts = location.partition("#")[0].strip("/").split("/")
        for start in range(len(parts) - 1 or 1):
            path = paths.resolve(paths.ROOT, "/".join(parts[start:]))
            room = (self.room(path) or self.room_around(path)) if path else None
            if room and room.path != paths.ROOT:
                return room
        return None

    def region_entry(self, path: str) -> Sheet | None:
        """What the room around this path says of it, as one of its regions or zones."""
        around = self.room(paths.parent(path)) if path != paths.ROOT else None
        return dict(reversed(around.parts)).get(path) if around else None

    @remembered
    def _adventure_in(self, folder: str) -> Sheet:
        is_there = self._ask_index(Index.has_adventure)
        file = folders.declaration(self.files, folder, "ADVENTURE") if is_there else None
        return read_sheet(self.files, file) if file else _NO_ADVENTURE

    @remembered
    def _things_in_room(self, path: str) -> list[Thing]:
        """The directory decides. `objects` adds only the things that it describes in full."""
        if (room := self.room(path)) is None:
            return []
        things = [e for e in self._things_in(path) if not e.is_room or self._is_parked(e, room)]
        for vehicle in self.vehicles_at(room):
            file = vehicle.sheet.file
            if (
                file.startswith(f"{vehicle.path}.")
                and (seen := self.thing(file))
                and seen not in things
            ):
                things.append(seen)
        things += stacks.as_things(room.sheet)
        if not (described := inline.described_in(room.sheet)):
            return things
        gone = records.load(self.files, "taken", path, inline.Taken).ids
        known = {values.fold(name) for thing in things for name in (thing.id, thing.name)}
        left = (each for each in described if each.id not in gone and each.id not in known)
        return things + [with_prototype(self.files, each) for each in left]

    def _is_parked(self, thing: Thing, room: Room) -> bool:
        inside = self.room_at(thing.path)
        return not (inside and inside.is_vehicle) or inside.parent == room

    @remembered
    def _characters_in(self, path: str) -> list[Character]:
        kept = [each for each in self.kept_in(path) if isinstance(each, Character)]
        present = self._placed_in(path, kept, self._characters_near(path))
        room = self.room(path)
        written = inline.embedded_characters(room.sheet) if room else []
        gone = records.load(self.files, "taken", path, inline.Taken).npcs if written else ()
        embedded = [with_prototype(self.files, each) for each in written if each.id not in gone]
        present = without_prototypes(present, kept + present + embedded)
        known = {values.fold(name) for each in present for name in (each.id, each.name)}
        return present + [
            each for each in embedded if not {values.fold(each.id), values.fold(each.name)} & known
        ]

    @remembered
    def _things_in(self, folder: str) -> list[Thing]:
        kept = [each for each in self._filed_in(folder) if not isinstance(each, Character | str)]
        return self._placed_in(folder, kept, self._homed_things_near(folder))

    def kept_in(self, folder: str) -> list[Thing]:
        """Everything whose file or folder is in this one, wherever it may say that it is."""
        found = (self.thing(e) if isinstance(e, str) else e for e in self._filed_in(folder))
        return [each for each in found if each]

    @remembered
    def _filed_in(self, folder: str) -> list[Thing | str]:
        is_somebody = partial(self._ask_index, Index.is_character)
        return list(filed.kept_in(self.files, self.room, is_somebody, folder))

    def _placed_in(self, folder: str, kept: list[M], near: list[M]) -> list[M]:
        """Of those whose files are in a folder and those who may be visiting, who is there."""
        files = {each.path for each in kept}
        visitors = [each for each in near if each.path not in files]
        return [each for each in kept + visitors if self.place_of(each) == folder]

    def _characters_near(self, folder: str) -> list[Character]:
        found = map(self.thing, self._ask_index(Index.characters_near, folder))
        return [each for each in found if isinstance(each, Character)]

    def _homed_things_near(self, folder: str) -> list[Thing]:
        found = map(self.thing, self._ask_index(Index.homed_things_near, folder))
        return [
            each for each in found if each and each.has_home and not isinstance(each, Character)
        ]

    @remembered
    def thing(self, file: str) -> Thing | None:
        """The thing or character in a file, if there is such a file."""
        return read_thing(self.files, file) if self.files.kind(file) == "file" else None

    def _ask_index(self, question: Callable[..., T], *about: object) -> T:
        with self.store.mutex:
            return question(self.index, *about)

    def _source_of(self, path: str) -> tuple[Files, str]:
        """The mount that a path is in and the path within it, or else our own files."""
        head, _, rest = path.partition("/")
        mount = self.mounts.get(head[1:].lower())
        return (mount, rest or paths.ROOT) if mount else (self.files, path)

    def _ask_mount(self, question: Callable[[Atlas, str], T], path: str) -> T:
        return self.files.cache.ask(question, self, path)

    def _resolve(self, start: str, written: str) -> str | None:
        path = paths.resolve(start, written)
        if not path or written.isascii() or path.startswith("@"):
            return path
        return folders.with_accents_as_on_disk(self.files, path)

    @remembered
    def _rooms_at(self, point: Point) -> list[Room]:
        files = self._ask_index(Index.placed_at, point)
        rooms = dict.fromkeys(filter(None, map(self.room_at, files)))
        return [each for each in rooms if each.position == point]

    def _read_room(self, path: str) -> Room | None:
        if path.count("/") > DEEPEST:
            return None
        if path.startswith("@"):
            return (
                self._mounted_room(self, path)
                if self._source_of(path)[0] is not self.files
                else None
            )
        if file := self._room_file(path):
            return Room(self, path, read_sheet(self.files, file))
        if path == paths.ROOT:
            return None
        sheet = (
            nesting.in_one_file(self.files, path)
            or nesting.as_inventory(self.files, path)
            or self.region_entry(path)
        )
        if not sheet and compass.cell_at(path) and self.files.kind(path) == "folder":
            sheet = blank_sheet(f"{path}/ROOM.yml", name=paths.name(path), type="grid-cell")
        return Room(self, path, sheet) if sheet else None

    def _room_file(self, folder: str) -> str | None:
        if self._ask_index(Index.is_crowded_and_no_room, folder):  # Too slow to list.
            usual = paths.child(folder, "ROOM.yml")
            return usual if self.files.kind(usual) == "file" else None
        return folders.declaration(self.files, folder, "ROOM")


def _mounted_kind(atlas: Atlas, path: str) -> Kind | None:
    files, inner = atlas._source_of(path)
    return files.kind(inner)


def _mounted_bytes(atlas: Atlas, path: str) -> bytes | None:
    files, inner = atlas._source_of(path)
    return files.read(inner)


def _mounted_names(atlas: Atlas, path: str) -> Mapping[str, Kind]:
    files, inner = atlas._source_of(path)
    return files.listing(inner)
