"""Rooms that have no ROOM.yml of their own: one-file rooms, zones, regions and inventories.

Each still has a path. Its folder is made when something is first put down in it.
"""

from __future__ import annotations

from collections.abc import Iterator

from moollm_nb.storage import paths
from moollm_nb.storage.files import Files
from moollm_nb.world import folders
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet, blank_sheet
from moollm_nb.world.things import Character, is_thing_name, read_thing

SECTIONS = ("regions", "zones")


def parts_of(room: str, sheet: Sheet) -> Iterator[tuple[str, Sheet]]:
    """The path and the entry of each region and zone that a room lists."""
    for section in SECTIONS:
        written = sheet.fields.get(section)
        listed = enumerate(written) if isinstance(written, list) else ()
        for key, entry in (*values.mapping(written).items(), *listed):
            fields = values.mapping(entry)
            label = key if isinstance(key, str) else values.line(fields.get("name") or entry)
            # An entry's `path` may be from the root, and out of date: only its last part is used.
            name = paths.name(values.text(fields.get("path")).rstrip("/")) or values.slug(label)
            if name and not folders.is_ignored(name) and not folders.is_system(name):
                about = fields or (
                    {"description": entry}
                    if isinstance(key, str)
                    else {"name": values.title(label)}
                )
                at = sheet.keys_to(section, key)
                part = Sheet(sheet.file, sheet.document, {**about, "type": "region"}, at)
                yield paths.child(room, name), part


def in_one_file(files: Files, path: str) -> Sheet | None:
    """`pub/tent.yml` may be the room `pub/tent`."""
    for file in (f"{path}.yml", f"{path}.yaml"):
        if files.kind(file) == "file" and is_thing_name(paths.name(file)):
            thing = read_thing(files, file)
            return thing.sheet if thing.is_room else None
    return None


def as_inventory(files: Files, path: str) -> Sheet | None:
    """An inventory is a room that only its owner can enter."""
    owner = owner_of(files, path)
    if owner is None:
        return None
    return blank_sheet(
        f"{path}/ROOM.yml",
        name=f"{owner.name}'s inventory",
        type="inventory",
        description="A pocket dimension: all that is carried lies here.",
        access={"who_allowed": [owner.path], "visibility": "private"},
    )


def owner_of(files: Files, path: str) -> Character | None:
    if paths.name(path) == "inventory":
        found = [folders.declaration(files, paths.parent(path), "CHARACTER")]
    elif path.endswith(".inventory"):
        found = [path.removesuffix(".inventory") + suffix for suffix in (".yml", ".yaml")]
    else:
        return None
    things = (read_thing(files, file) for file in found if file and files.kind(file))
    return next((each for each in things if isinstance(each, Character)), None)
