"""What a directory declares itself to be."""

from moollm_nb.storage import paths
from moollm_nb.storage.files import Files

QUEUES = ("inbox", "outbox", "failed")
TRANSIT = "in-transit"
ERROR_SUFFIX = ".error.txt"  # Beside an item that failed.
SYSTEM = {*QUEUES, TRANSIT, "messages", "sessions", "images", "inventory"}
NOT_OF_THE_WORLD = {"__pycache__", "node_modules", "moollm-play", "__MACOSX"}


def declaration(files: Files, folder: str, word: str) -> str | None:
    """The folder's ROOM.yml, CHARACTER.yml or the like, however its name was spelt."""
    usual = paths.child(folder, f"{word}.yml")
    if files.kind(usual) == "file":
        return usual
    spellings = (f"{word.lower()}.yml", f"{word.lower()}.yaml")
    for name, kind in files.listing(folder).items():
        if kind == "file" and name.lower() in spellings:
            return paths.child(folder, name)
    return None


def is_ignored(name: str) -> bool:
    return name.startswith(".") or name in NOT_OF_THE_WORLD


def is_system(name: str) -> bool:
    """Folders that belong to a room, a character or a container, and need declare nothing."""
    return name in SYSTEM or name.endswith((".inventory", ".contents"))


def is_queue(folder: str) -> bool:
    return paths.name(folder) in QUEUES
