"""What a container or a character holds."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator

from moollm_nb.storage import paths
from moollm_nb.world import folders
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.dialects import inline, stacks, values
from moollm_nb.world.things import (
    Character,
    Thing,
    with_prototype,
)


def of_thing(atlas: Atlas, holder: Thing) -> list[Thing]:
    """What is in its folder, what it lists inline, and the neighbours that it points at."""
    if holder.is_stack:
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
            held.append(with_prototype(atlas.files, entry.thing))
    return held


def folders_of(atlas: Atlas, holder: Thing) -> list[str]:
    """The folders that hold a thing's contents, and go where it goes. New ones go in the first.

    For `box.yml` that is `box/` if its author made one, or if it is a room; else `box.contents/`.
    """
    if not holder.has_file:
        return [holder.path] if holder.is_folder else []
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


def unpacked(
    atlas: Atlas, things: list[Thing], is_open: Callable[[Thing], bool] = bool
) -> Iterator[tuple[str, Thing]]:
    """The things and all that is in them, each once, with its path. Shallowest first."""
    queue, seen = deque((thing.id, thing) for thing in things), set()
    while queue:
        address, thing = queue.popleft()
        if (identity := (thing.path, thing.sheet.at)) not in seen:
            seen.add(identity)
            yield address, thing
            held = open_contents(atlas, thing) if is_open(thing) else []
            queue.extend((f"{address}/{each.id}", each) for each in held)


def of_character(atlas: Atlas, character: Character) -> list[Thing]:
    """What is really carried, then what the `inventory` list only names."""
    carried = atlas.things_in(character.inventory_folder) + stacks.as_things(character.sheet)
    ids = {values.fold(thing.id) for thing in carried}
    listed = (entry.thing for entry in inline.entries(character.sheet, "inventory", "listed"))
    return carried + [thing for thing in listed if values.fold(thing.id) not in ids]
