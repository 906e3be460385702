"""Which of a folder's files and folders are things."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from moollm_nb.storage import paths
from moollm_nb.storage.files import Files
from moollm_nb.world import folders, pictures
from moollm_nb.world.dialects import inheritance, prototypes
from moollm_nb.world.dialects.sheets import blank_sheet, read_sheet
from moollm_nb.world.things import Character, Thing, is_character_file, is_thing_name, read_thing


@lru_cache(maxsize=4096)
def may_hold_a_thing(path: str) -> bool:
    named_so = is_thing_name(paths.name(path)) or is_character_file(path)
    return paths.is_yaml(path) and named_so and not path.startswith(paths.HOME)


def kept_in(
    files: Files, is_room: Callable[[str], object], is_somebody: Callable[[str], bool], folder: str
) -> Iterator[Thing | str]:
    """Yield everything whose file or folder is in this one, wherever it may say that it is.

    For a file that is known to be somebody's, yield only its path. Those change on every tick, and
    the list of a room's things should not have to be made again when they do.
    """
    is_queue = folders.is_queue(folder)
    for name, kind in files.listing(folder).items():
        path = paths.child(folder, name)
        if folders.is_litter(name) or (not is_queue and pictures.is_part_of_a_thing(files, path)):
            continue
        if kind == "folder":
            if thing := _folder_thing(files, is_room, path):
                yield thing
        elif folders.is_item(files, path) if is_queue else is_thing_name(name):
            yield path if is_somebody(path) else read_thing(files, path)


def _folder_thing(files: Files, is_room: Callable[[str], object], path: str) -> Thing | None:
    """A plain folder is a container, unless it holds rooms or people."""
    name = paths.name(path)
    if folders.is_ignored(name) or folders.is_system(name) or files.is_link(path):
        return None
    if character := folders.declaration(files, path, "CHARACTER"):
        return read_thing(files, character)
    if is_room(path) or files.kind(f"{path}/.meta.yml") or _holds_places(files, is_room, path):
        return None
    if folders.is_twin(files, path):
        return None
    file = folders.declaration(files, path, "OBJECT")
    sheet = read_sheet(files, file) if file else blank_sheet(f"{path}/OBJECT.yml")
    return Thing(name, path, "folder", prototypes.resolved(files, sheet))


def _holds_places(files: Files, is_room: Callable[[str], object], folder: str) -> bool:
    if inheritance.container_file(files, folder):
        return True
    for path, kind in files.walk(folder):
        if any(map(folders.is_litter, path.removeprefix(folder).split("/"))):
            continue  # An editor's copy of a character's file is nobody.
        if kind == "folder" and is_room(path):
            return True
        if may_hold_a_thing(path) and isinstance(read_thing(files, path), Character):
            return True
    return False
