"""Finding a world's root, its player and the room to start in."""

import os
from collections.abc import Iterator
from pathlib import Path

from moollm_nb.storage import paths
from moollm_nb.storage.disk_files import DiskFiles
from moollm_nb.storage.file_names import portable
from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.world import folders
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet, read_sheet
from moollm_nb.world.errors import CommandError, did_you_mean, offer
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character

BUNDLED = Path(__file__).parent.parent / "worlds"
_PLAYER_KEYS = (
    ("player", "character"),
    ("adventure", "player", "character"),
    ("adventure", "active_players"),
)


def bundled_worlds() -> list[str]:
    return sorted(each.parent.name for each in BUNDLED.glob("*/ADVENTURE.yml"))


def world_folder(source: str | Path, bundled: bool = False) -> Path:
    """The folder that a user means: one of theirs, else a bundled world."""
    folder = Path(source).expanduser()
    if bundled and str(source) in bundled_worlds() and not _declares_a_world(folder):
        return BUNDLED / source
    try:
        os.scandir(folder).close()
    except PermissionError:
        raise CommandError(f"Cannot read {source}: Permission denied.") from None
    except (OSError, ValueError):
        pass  # The checks below say more.
    if folder.is_file():
        raise CommandError(f"{source} is a file. A world is a folder: try {folder.parent}.")
    if not folder.is_dir():
        beside = [str(each) for each in folder.parent.glob("*") if each.is_dir()]
        ours = bundled_worlds() if bundled else []
        hint = did_you_mean(str(source), beside + ours) + offer("Bundled worlds", ours)
        raise CommandError(f"There is no folder {source}.{hint}")
    return folder.resolve()


def find_root(folder: Path) -> Path:
    """The nearest folder at or above this one that has an ADVENTURE.yml, else this one."""
    folder = folder.resolve()
    for candidate in (folder, *folder.parents):
        if folders.declaration(DiskFiles(str(candidate)), paths.ROOT, "ADVENTURE"):
            return candidate
    return folder


def player_file(atlas: Atlas, name: str | None) -> str:
    """The player's file. It may not exist yet: a new character is written at the first change."""
    if name is None:
        files = (character_file(atlas, each) for each in _declared_players(atlas))
        if file := next(filter(None, files), None):
            return file
        name = "player"
    if character := character_called(atlas, name):
        return character.path
    if "/" in name and (file := character_file(atlas, name)):
        return file
    if not values.slug(name):
        raise CommandError(f'"{name}" cannot be a player\'s name: it needs a letter or a digit.')
    return f"characters/{portable(values.slug(name))}/CHARACTER.yml"


def character_called(atlas: Atlas, name: str) -> Character | None:
    everyone, wanted = atlas.characters(), {values.fold(name), values.slug(name)}
    by_id = [each for each in everyone if values.fold(each.id) in wanted]
    by_name = [each for each in everyone if values.fold(each.name) in wanted]
    return next(iter(by_id + by_name), None)


def start_room(atlas: Atlas) -> Room:
    """Where a player starts whose own location names no room."""
    if room := declared_start(atlas) or atlas.room(paths.ROOT):
        return room
    if room := next(filter(None, map(atlas.room, atlas.index.rooms())), None):
        return room
    raise CommandError(f"{atlas.root_name} has no rooms: no folder in it has a ROOM.yml.")


def declared_start(atlas: Atlas) -> Room | None:
    """The start that the world itself names, by a field or by calling a room `start`."""
    rooms = (atlas.room_named_by(each) for each in _declared_starts(atlas))
    return next(filter(None, rooms), None)


def written_starts(atlas: Atlas) -> Iterator[tuple[Sheet, Keys, str]]:
    """Each field that names a start, strongest first: its sheet, its keys and what it says."""
    adventure = atlas.adventure
    for key in ("current_room", "starting_room"):
        for keys in (("navigation", key), (key,)):
            if written := values.text(values.dig(adventure.fields, *keys)):
                yield adventure, keys, written
                break
    for name in filter(paths.is_yaml, atlas.files.listing(paths.ROOT)):
        sheet = read_sheet(atlas.files, name)
        if written := values.text(sheet.fields.get("entrance")):
            yield sheet, ("entrance",), written


def written_players(adventure: Sheet) -> Iterator[tuple[Keys, str]]:
    """Each player that an ADVENTURE.yml names, with the keys that it is written under."""
    for keys in _PLAYER_KEYS:
        yield from ((keys, e) for e in values.words(values.dig(adventure.document.data, *keys)))


def character_file(atlas: Atlas, written: str) -> str | None:
    """The file of the character at a path, which may be that of its folder."""
    path = atlas.follow(paths.ROOT, written) if written else None
    if path and atlas.files.kind(path) == "file":
        return path if paths.is_yaml(path) else None
    return folders.declaration(atlas.files, path, "CHARACTER") if path else None


def _declares_a_world(folder: Path) -> bool:
    return any((folder / name).is_file() for name in ("ADVENTURE.yml", "ROOM.yml"))


def _declared_players(atlas: Atlas) -> Iterator[str]:
    yield from (written for _, written in written_players(atlas.adventure))
    yield from ("player.yml", "player.yaml")


def _declared_starts(atlas: Atlas) -> Iterator[str]:
    yield from (written for _, _, written in written_starts(atlas))
    yield from sorted(atlas.index.rooms_named("start"), key=len)
