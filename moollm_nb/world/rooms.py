"""A room: a directory that one can enter."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from moollm_nb.storage import paths
from moollm_nb.storage.cached_property import cached
from moollm_nb.storage.encodings import text_of
from moollm_nb.world import compass
from moollm_nb.world.dialects import inheritance, nesting, values
from moollm_nb.world.dialects.exits import TARGET_KEYS, exits_written_in
from moollm_nb.world.dialects.fields import RoomFields
from moollm_nb.world.dialects.sheets import Sheet, blank_sheet
from moollm_nb.world.errors import harmless
from moollm_nb.world.exits import COMPASS, Exit, ExitKind
from moollm_nb.world.things import Character, Thing

if TYPE_CHECKING:
    from moollm_nb.world.atlas import Atlas

T = TypeVar("T")

SHARED_WITH_REGIONS = ("lighting", "is_dark", "requires_light", "ambient", "atmosphere", "rules")


class remembered_property(Generic[T]):
    """A property that reads other files, and is worked out again when one of those changes."""

    def __init__(self, compute: Callable[[Any], T]) -> None:
        def of_room_at(room: Room, path: str) -> T:
            is_cached = room.atlas.files.cache.open is not None
            return compute((is_cached and room.atlas.room(path)) or room)  # It may be out of date.

        self._of_room_at, self.__doc__ = of_room_at, compute.__doc__

    def __get__(self, room: Room, owner: object = None) -> T:
        return room.atlas.files.cache.get(self._of_room_at, room, room.path) if room else self  # type: ignore[return-value]


class Room(RoomFields):
    """A room as its files describe it. What is in it is looked up each time that it is asked."""

    def __init__(self, atlas: Atlas, path: str, sheet: Sheet) -> None:
        self.atlas = atlas
        self.path = path
        self.sheet = sheet

    def __repr__(self) -> str:
        return harmless(f"<Room {self.path}: {self.name}>")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Room) and other.path == self.path

    def __hash__(self) -> int:
        return hash(self.path)

    def live(self) -> Room:
        """The same room, reading the disk from now on and not the transaction that found it."""
        room = object.__new__(type(self))
        vars(room).update(vars(self), atlas=self.atlas.live)
        return room

    @cached
    def name(self) -> str:
        folder = self.atlas.root_name if self.path == paths.ROOT else paths.name(self.path)
        return values.line(self._own.get("name")) or values.title(folder)

    @cached
    def description(self) -> str:
        return values.prose(values.first(self._own, "description", "purpose"))

    @cached
    def types(self) -> set[str]:
        return {values.fold(word) for word in values.words(self.sheet.fields.get("type"))}

    @cached
    def is_region(self) -> bool:
        """A region is part of the room around it. That room's `regions` may say so for it."""
        written = values.words(self._own.get("type"))
        return "region" in map(values.fold, written)

    @cached
    def is_vehicle(self) -> bool:
        return values.yes(self.sheet.fields.get("is_vehicle")) or "vehicle" in self.types

    @cached
    def is_mounted(self) -> bool:
        return paths.is_mounted(self.path)

    @property
    def is_apart(self) -> bool:
        """No corridor leads into a pocket or a mounted folder, or out of one."""
        return self.is_mounted or "inventory" in self.types

    @cached
    def parts(self) -> list[tuple[str, Sheet]]:
        """The path and the entry of each region and zone that it lists."""
        return list(nesting.parts_of(self.path, self.sheet))

    @cached
    def position(self) -> compass.Point | None:
        return compass.position_in(self.sheet.fields)

    @property
    def whole(self) -> Room:
        """The full room that this is part of: itself, unless it is a region."""
        return self.parent.whole if self.is_region and self.parent else self

    def lets_out(self, what: Literal["eavesdropping", "visible_from_parent"]) -> bool:
        """Whether it is heard, or seen, from the room around it. By default a region is."""
        return values.yes(values.dig(self._own, "privacy", what), otherwise=self.is_region)

    @cached
    def layers(self) -> list[inheritance.Layer]:
        """Where the fields come from, strongest first."""
        layers = [(self.sheet.file, self.sheet.fields)]
        if self._entry:
            layers.append((self._entry.file, self._entry.fields))
        if self.is_region and (around := self.atlas.room_around(self.path)):
            layers += [(file, shared) for file, f in around.layers if (shared := _shared(f))]
        containers = self.atlas.containers_around(self.path)
        if containers and not self.is_apart:
            layers += inheritance.inherited_layers(containers)
        return layers

    @cached
    def _entry(self) -> Sheet | None:
        entry = self.atlas.region_entry(self.path)
        is_all_there_is = entry and entry.file == self.sheet.file
        return None if is_all_there_is else entry

    @cached
    def _own(self) -> Mapping[str, Any]:
        """Its own fields, and then those of its entry among the regions of the room around it."""
        return {**self._entry.fields, **self.sheet.fields} if self._entry else self.sheet.fields

    @cached
    def fields(self) -> Mapping[str, Any]:
        return inheritance.flatten(self.layers)

    @remembered_property
    def exits(self) -> Mapping[str, Exit]:
        """The declared exits, and the directions that coordinates or a grid give it besides."""
        exits = {
            name: self._exit(name, to, own, "declared")
            for name, to, own in exits_written_in(self.sheet)
        }
        if self.sheet.document.broken:  # An exit's own fields may have been salvaged as exits.
            exits = {
                name: way for name, way in exits.items() if way.target and name not in TARGET_KEYS
            }
        for name, path, kind in _automatic_exits(self):
            if name not in exits and all(
                way.target != path for way in exits.values() if way.locked
            ):
                exits[name] = self._implied(name, path, kind)
        return exits

    @remembered_property
    def ways(self) -> list[Exit]:
        """Its exits, then the rooms inside it, and a way out if it has no other."""
        ways = dict(self.exits)
        reached = {way.target for way in ways.values()}
        # Of `Point` and `point`, the one that is typed in lower case keeps the plain name.
        inside = self.children
        lower = {name for each in inside if (name := paths.name(each.path)).islower()}
        for inner in inside:
            name = paths.name(inner.path).lower()
            if inner.path not in reached:
                is_taken = name in ways or (name in lower and name != paths.name(inner.path))
                name = f"{name}/" if is_taken else name
                ways[name] = self._implied(name, inner.path, "inner", inner.sheet)
        leads_out = any(path and not paths.within(path, self.path) for path in reached)
        outer = self.parent if self.is_part_of_another or not leads_out else None
        if outer and outer.path not in reached and "out" not in ways:
            ways["out"] = self._implied("out", outer.path, "outer")
        return list(ways.values())

    @property
    def is_part_of_another(self) -> bool:
        return self.is_region or self.is_vehicle or self.is_mounted

    def _implied(self, name: str, to: str, kind: ExitKind, sheet: Sheet | None = None) -> Exit:
        written = to if paths.is_mounted(to) else paths.relative(to, self.path) + "/"
        return self._exit(name, written, sheet or blank_sheet(self.sheet.file), kind)

    def _exit(self, name: str, to: str, sheet: Sheet, kind: ExitKind) -> Exit:
        path = self.atlas.follow(self.path, to) if to else None
        room = self.atlas.room_at(path) if path else None
        if room is None and to.startswith("room/"):
            room = self.atlas.room_with_id(to.removeprefix("room/").rstrip("/"), self.path)
        if room:
            return Exit(name, self.path, to, sheet, kind, room.path)
        return Exit(name, self.path, to, sheet, kind, dead_end=self._why_nowhere(to, path))

    def _why_nowhere(self, to: str, path: str | None) -> str:
        if not to:
            return "it has no destination"
        if path is None and to.startswith(("$", "@")):
            mount = to[1:].partition("/")[0].lower()
            return f"{to} needs a folder to be mounted: %world mount {mount} PATH"
        if path is None:
            return f"{to} is outside this world"
        reasons = {"file": f"{path} is a file, not a room", "folder": f"{path}/ has no ROOM.yml"}
        return reasons.get(self.atlas.kind(path) or "", f"there is no {to}")

    @property
    def things(self) -> list[Thing]:
        return self.atlas.things_in_room(self)

    @property
    def characters(self) -> list[Character]:
        return self.atlas.characters_in(self)

    @remembered_property
    def parent(self) -> Room | None:
        """The room around it. For a vehicle that is where it is parked; an inventory has none."""
        around = None if "inventory" in self.types else self.atlas.room_around(self.path)
        if self.position and self.is_vehicle:
            kept_in = around if around and not around.position else None
            return self.atlas.room_at_position(self.position) or kept_in
        return around

    @property
    def children(self) -> list[Room]:
        return self.atlas.rooms_in(self)

    @property
    def inbox(self) -> str:
        return paths.child(self.path, "inbox")

    @property
    def outbox(self) -> str:
        return paths.child(self.path, "outbox")

    @remembered_property
    def readme(self) -> str:
        names = [name for name in self.atlas.listing(self.path) if name.lower() == "readme.md"]
        return text_of(self.atlas.read(paths.child(self.path, names[0])) or b"") if names else ""

    @cached
    def is_dark(self) -> bool:
        """The nearest file that speaks of light decides."""
        for _, fields in self.layers:
            lighting = fields.get("lighting")
            signs = [fields[key] for key in ("requires_light", "is_dark") if key in fields]
            if any(map(values.yes, signs)) or not values.yes(lighting, otherwise=True):
                return True
            if signs or lighting is not None:
                return False
        return False


def _shared(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: fields[key] for key in SHARED_WITH_REGIONS if key in fields}


def _automatic_exits(room: Room) -> Iterator[tuple[str, str, ExitKind]]:
    """Each direction that leads somewhere without being declared, and the path that it leads to."""
    atlas = room.atlas
    if compass.cell_at(room.path):
        steps = ((direction, compass.next_cell(room.path, direction)) for direction in COMPASS)
        yield from ((way, path, "grid") for way, path in steps if path and atlas.room(path))
        return
    if here := _coordinates(room):
        beside = {_coordinates(each): each for each in atlas.rooms_under(paths.parent(room.path))}
        steps_to = ((way, beside.get(compass.stepped(here, way))) for way in COMPASS)
        yield from ((way, other.path, "grid") for way, other in steps_to if other)
    for quadrant, direction in compass.QUADRANTS.items():
        if first := _first_cell(room, quadrant):
            yield direction, first, "grid"
    if room.position and not room.is_vehicle:
        for direction in compass.CARDINALS:
            if other := atlas.room_at_position(compass.stepped(room.position, direction)):
                yield direction, other.path, "neighbour"


def _coordinates(room: Room) -> compass.Point | None:
    """A cell that is not named for its place may declare it."""
    written = values.dig(room.sheet.fields, "grid_cell", "coordinates")
    return compass.position_in({"world_position": written})


def _first_cell(room: Room, quadrant: str) -> str | None:
    """The corner cell or, as a grid may be sparse, the one nearest to it."""
    folder = paths.child(room.path, quadrant)
    inside = (f"{folder}/{name}" for name in room.atlas.files.listing(folder))
    cells = [(sum(map(abs, found[1])), path) for path in inside if (found := compass.cell_at(path))]
    return min(cells)[1] if cells else None
