"""What a room, a container or a character holds."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from msgspec import Struct

from moollm_nb.storage import paths, records
from moollm_nb.world import folders
from moollm_nb.world.dialects import inheritance, inline, stacks, values
from moollm_nb.world.dialects.sheets import blank_sheet, read_sheet
from moollm_nb.world.things import (
    Character,
    Thing,
    is_character_file,
    is_thing_name,
    read_thing,
)

if TYPE_CHECKING:
    from moollm_nb.world.atlas import Atlas
    from moollm_nb.world.rooms import Room


class Taken(Struct, frozen=True):
    """The inline `objects` that have left a room, whose list stays as its author wrote it."""

    ids: tuple[str, ...] = ()


@lru_cache(maxsize=4096)
def may_hold_a_thing(path: str) -> bool:
    named_so = is_thing_name(paths.name(path)) or is_character_file(path)
    return paths.is_yaml(path) and named_so and not path.startswith(paths.HOME)


def kept_in(atlas: Atlas, folder: str) -> Iterator[Thing]:
    """Everything whose file or folder is in this one, wherever it may say that it is."""
    is_queue = folders.is_queue(folder)
    for name, kind in atlas.files.listing(folder).items():
        path = paths.child(folder, name)
        if folders.is_litter(name):
            continue
        if kind == "folder":
            if thing := _folder_thing(atlas, path):
                yield thing
        elif folders.is_item(atlas.files, path) if is_queue else is_thing_name(name):
            yield read_thing(atlas.files, path)


def of_room(atlas: Atlas, room: Room) -> list[Thing]:
    """The directory decides. `objects` adds only the things that it describes in full."""
    kept = atlas.things_in(room.path)
    things = [each for each in kept if not each.is_room or _is_parked(atlas, each, room)]
    visiting = (
        each.sheet.file
        for each in atlas.vehicles_at(room)
        if each.sheet.file.startswith(f"{each.path}.")
    )
    things += [each for file in visiting if (each := read_thing(atlas.files, file)) not in things]
    things += stacks.as_things(room.sheet)
    described = described_in(room)
    if not described:
        return things
    gone = records.load(atlas.files, "taken", room.path, Taken).ids
    known = {values.fold(name) for thing in things for name in (thing.id, thing.name)}
    return things + [each for each in described if each.id not in gone and each.id not in known]


def described_in(room: Room) -> list[Thing]:
    written = room.sheet.document.data
    entries = inline.entries(room.sheet, "objects") + inline.entries(room.sheet, "cards_in_play")
    things = (entry.thing for entry in entries if not entry.file)
    return [e for e in things if isinstance(values.dig(written, *inline.entry_keys(e)), dict)]


def of_thing(atlas: Atlas, holder: Thing) -> list[Thing]:
    """What is in its folder, what it lists inline, and the neighbours that it points at."""
    if holder.form == "stack":
        return [] if "instance" in holder.fields else stacks.instances_of(holder)
    held = [thing for folder in folders_of(atlas, holder) for thing in atlas.things_in(folder)]
    entries = inline.contents_of(holder.sheet)
    if not entries:
        return held
    beside = {thing.id: thing for thing in atlas.things_in(paths.parent(holder.path))}
    for entry in entries:
        neighbour = beside.get(entry.thing.id) if entry.file else None
        if neighbour and neighbour != holder:
            held.append(neighbour)
        elif not entry.file:
            held.append(entry.thing)
    return held


def folders_of(atlas: Atlas, holder: Thing) -> list[str]:
    """The folders that hold a thing's contents, and go where it goes. New ones go in the first.

    For `box.yml` that is `box/` if its author made one, or if it is a room; else `box.contents/`.
    """
    if holder.form != "file":
        return [holder.path] if holder.form == "folder" else []
    twin = holder.path.removesuffix(paths.suffix(holder.path))
    is_plain = (
        paths.is_yaml(holder.path)
        and atlas.files.kind(twin) == "folder"
        and not folders.is_system(paths.name(twin))
        and not any(folders.declaration(atlas.files, twin, word) for word in ("ROOM", "CHARACTER"))
    )
    is_own_room = holder.is_room and (room := atlas.room(twin)) and room.sheet.file == holder.path
    return [twin, f"{twin}.contents"] if is_plain or is_own_room else [f"{twin}.contents"]


def open_contents(atlas: Atlas, holder: Thing) -> list[Thing]:
    """What can be got at: nothing in a locked box, another room, or somebody's pockets."""
    is_shut = holder.locked or holder.is_room or isinstance(holder, Character)
    return [] if is_shut else of_thing(atlas, holder)


def unpacked(atlas: Atlas, things: list[Thing]) -> Iterator[tuple[str, Thing]]:
    """The things and all that is in them, each once, with its path. Shallowest first."""
    queue, seen = deque((thing.id, thing) for thing in things), set()
    while queue:
        address, thing = queue.popleft()
        if (identity := (thing.path, thing.sheet.at)) not in seen:
            seen.add(identity)
            yield address, thing
            queue.extend((f"{address}/{each.id}", each) for each in open_contents(atlas, thing))


def of_character(atlas: Atlas, character: Character) -> list[Thing]:
    """What is really carried, then what the `inventory` list only names."""
    carried = atlas.things_in(character.inventory_folder) + stacks.as_things(character.sheet)
    ids = {values.fold(thing.id) for thing in carried}
    listed = (entry.thing for entry in inline.entries(character.sheet, "inventory", "listed"))
    return carried + [thing for thing in listed if values.fold(thing.id) not in ids]


def _is_parked(atlas: Atlas, thing: Thing, room: Room) -> bool:
    inside = atlas.room_at(thing.path)
    return not (inside and inside.is_vehicle) or inside.parent == room


def _folder_thing(atlas: Atlas, path: str) -> Thing | None:
    """A plain folder is a container, unless it holds rooms or people."""
    name, files = paths.name(path), atlas.files
    if folders.is_ignored(name) or folders.is_system(name) or files.is_link(path):
        return None
    if character := folders.declaration(files, path, "CHARACTER"):
        return read_thing(files, character)
    if atlas.room(path) or files.kind(f"{path}/.meta.yml") or _holds_places(atlas, path):
        return None
    if folders.is_twin(files, path):
        return None
    file = folders.declaration(files, path, "OBJECT")
    sheet = read_sheet(files, file) if file else blank_sheet(f"{path}/OBJECT.yml")
    return Thing(name, path, "folder", sheet)


def _holds_places(atlas: Atlas, folder: str) -> bool:
    if inheritance.container_file(atlas.files, folder):
        return True
    for path, kind in atlas.files.walk(folder):
        if any(map(folders.is_litter, path.removeprefix(folder).split("/"))):
            continue  # An editor's copy of a character's file is nobody.
        if kind == "folder" and atlas.room(path):
            return True
        if may_hold_a_thing(path) and isinstance(read_thing(atlas.files, path), Character):
            return True
    return False
