"""What a directory declares itself to be."""

from unicodedata import normalize

from moollm_nb.storage import paths
from moollm_nb.storage.files import Files

QUEUES = ("inbox", "outbox", "failed")
TRANSIT = "in-transit"
ERROR_SUFFIX = ".error.txt"  # Beside an item that failed.
SYSTEM = {*QUEUES, TRANSIT, "messages", "sessions", "images", "inventory"}
NOT_OF_THE_WORLD = {"__pycache__", "node_modules", "moollm-play", "__MACOSX"}


def declaration(files: Files, folder: str, word: str) -> str | None:
    """The folder's ROOM.yml, CHARACTER.yml or the like, however its name was spelt."""
    return spelt(files, folder, f"{word}.yml", f"{word}.yaml")


def spelt(files: Files, folder: str, *names: str) -> str | None:
    """The folder's file with one of these names, in any letter case."""
    usual = paths.child(folder, names[0])
    if files.kind(usual) == "file":
        return usual
    spellings = [name.lower() for name in names]
    for name, kind in files.listing(folder).items():
        if kind == "file" and name.lower() in spellings:
            return paths.child(folder, name)
    return None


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


def is_ignored(name: str) -> bool:
    return name.startswith(".") or name in NOT_OF_THE_WORLD


def is_system(name: str) -> bool:
    """Folders that belong to a room, a character or a container, and need declare nothing."""
    return name in SYSTEM or name.endswith((".inventory", ".contents"))


def is_queue(folder: str) -> bool:
    return paths.name(folder) in QUEUES
