"""What a directory declares itself to be, and which of its files count."""

from collections.abc import Iterable
from functools import lru_cache
from unicodedata import normalize

from moollm_nb.storage import paths
from moollm_nb.storage.files import Files

QUEUES = ("inbox", "outbox", "failed")
TRANSIT = "in-transit"
ERROR_SUFFIX = ".error.txt"  # Beside an item that failed.
SYSTEM = {*QUEUES, TRANSIT, "messages", "sessions", "images", "inventory"}
NOT_OF_THE_WORLD = {"__pycache__", "node_modules", "moollm-play", "__MACOSX"}
# What file managers, editors and Python leave behind, in lower case.
LITTER = {
    *(".ds_store", ".appledouble", "icon\r", "__macosx", "@eadir"),
    *("thumbs.db", "ehthumbs.db", "ehthumbs_vista.db", "desktop.ini", "$recycle.bin"),
    *(".ipynb_checkpoints", ".virtual_documents", "__pycache__"),
}
LITTER_ENDINGS = ("~", ".swp", ".swo", "zone.identifier", "___jb_tmp___", "___jb_old___")


def declaration(files: Files, folder: str, word: str) -> str | None:
    """The folder's ROOM.yml, CHARACTER.yml or the like, however its name was spelt."""
    return spelt(files, folder, f"{word}.yml", f"{word}.yaml")


def spelt(files: Files, folder: str, *names: str) -> str | None:
    """The folder's file with one of these names, in any letter case."""
    usual = paths.child(folder, names[0])
    if files.kind(usual) == "file":
        return usual
    spellings, listing = {name.lower() for name in names}, files.listing(folder)
    if spellings.isdisjoint(map(str.lower, listing.keys())):  # Quick, even in a full inbox.
        return None
    found = (name for name in listing if name.lower() in spellings and listing[name] == "file")
    return next((paths.child(folder, name) for name in found), None)


def is_twin(files: Files, folder: str) -> bool:
    """`box/` holds the contents of `box.yml`, if that is beside it."""
    return any(files.kind(folder + suffix) for suffix in (".yml", ".yaml"))


def with_accents_as_on_disk(files: Files, path: str) -> str:
    """An é is one character as it is typed, but two in a name that was made on a Mac."""
    if path.isascii() or files.kind(path):
        return path
    found = paths.ROOT
    for part in path.split("/"):
        forms = (normalize(form, part) for form in ("NFC", "NFD"))
        paths_to = [paths.child(found, each) for each in (part, *forms)]
        there = (each for each in paths_to if files.kind(each) or files.kind(f"{each}.yml"))
        found = next(there, paths_to[1])
    return found


@lru_cache(maxsize=4096)
def is_in_ignored(path: str) -> bool:
    return any(map(is_ignored, path.split("/")))


def is_ignored(name: str) -> bool:
    return name.startswith(".") or name in NOT_OF_THE_WORLD


def is_litter(name: str) -> bool:
    """Say whether a file or folder is one that a system or an editor leaves behind unasked."""
    name = name.lower()
    is_autosave = name.startswith("#") and name.endswith("#")
    return is_autosave or name in LITTER or name.startswith("~$") or name.endswith(LITTER_ENDINGS)


def kept_files(files: Files, folder: str) -> Iterable[str]:
    """Yield the files and links at any depth in a folder, less litter and hidden files."""
    for name, kind in files.listing(folder).items():
        path = paths.child(folder, name)
        if is_litter(name) or (kind == "file" and name.startswith(".")):
            continue
        yield from [path] if kind == "file" or files.is_link(path) else kept_files(files, path)


def is_item(files: Files, path: str) -> bool:
    """Say whether a file in a queue is an item: it is not hidden, litter or part of another."""
    name = paths.name(path)
    is_passed_over = name.startswith(".") or name.endswith(".contents") or is_litter(name)
    return not (is_passed_over or is_error_report(files, path))


def is_error_report(files: Files, path: str) -> bool:
    """Tell the report on a failed item from a user's own file with the same ending.

    A report has at least two of three signs: its item is beside it, it is in `failed/`, and its
    text begins with the room where the item failed.
    """
    if not path.endswith(ERROR_SUFFIX):
        return False
    is_beside_item = files.kind(path.removesuffix(ERROR_SUFFIX)) is not None
    is_set_aside = paths.name(paths.parent(path)) == "failed"
    if is_beside_item == is_set_aside:
        return is_beside_item
    room, colon, _ = (files.read(path) or b"")[:4096].decode(errors="replace").partition(": ")
    return bool(colon) and files.kind(room) == "folder"


def is_system(name: str) -> bool:
    """Folders that belong to a room, a character or a container, and need declare nothing."""
    return name in SYSTEM or name.endswith((".inventory", ".contents"))


def is_queue(folder: str) -> bool:
    return paths.name(folder) in QUEUES
