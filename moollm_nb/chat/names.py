"""What rooms and agents may be called."""

import os

from moollm_nb.chat.errors import ChatError
from moollm_nb.storage import systems

LONGEST = 64
_WORD = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-")
_NAME = _WORD | {"."}
_HEX = frozenset("0123456789abcdef")


def is_valid(name: str) -> bool:
    return 0 < len(name) <= LONGEST and _NAME.issuperset(name)


def checked(name: str, what: str) -> str:
    """Return the name, or refuse it if it will not do as a room name or an agent id."""
    if not is_valid(name):
        rule = f"use 1 to {LONGEST} letters, digits, dots, underscores or dashes"
        raise ChatError(f"invalid {what} {name[:80]!r}: {rule}")
    return name


def agent_or_default(agent: str | None) -> str:
    """Return the given id, else $SIMPLE_AGENT_ID, else one for this process alone."""
    return checked(agent or os.environ.get("SIMPLE_AGENT_ID") or _process_id(), "agent id")


def log_name(room_path: str) -> str:
    """Return the name of a world room's log: `maze/room-a` has `maze.room-a`."""
    steps = room_path.split("/")
    plain = all(step and _WORD.issuperset(step) for step in steps)
    if plain and len(room_path) <= LONGEST and not room_path.startswith("-"):
        return ".".join(steps)
    # No plain name has two dots in a row, so none can be mistaken for one of these.
    slug = _slug(room_path, 46) or "root"
    if systems.current.refuses_names:
        from moollm_nb.storage.file_names import portable

        slug = portable(slug)
    return f"{slug}..{_digest(room_path, 16)}"


def agent_id(name: str) -> str:
    """Return a valid id for a character: its own if that will do, else a slug and a hash."""
    return name if is_valid(name) else f"{_slug(name, 57) or 'someone'}-{_digest(name, 6)}"


def is_hashed(id: str) -> bool:
    """Say whether an id ends as those do that `agent_id` has had to make up."""
    return id[-7:-6] == "-" and _HEX.issuperset(id[-6:])


def shell_id(id: str) -> str:
    """Return the id under which somebody speaks from a shell."""
    return agent_id(f"{id}-shell")


def login() -> str:
    return os.environ.get("USER") or os.environ.get("USERNAME") or "agent"


def _process_id() -> str:
    host = os.uname().nodename if hasattr(os, "uname") else os.environ.get("COMPUTERNAME", "")
    process = f"-{os.getpid()}"
    who = "".join(letter if letter in _NAME else "_" for letter in f"{login()}-{host}")
    return who[: LONGEST - len(process)] + process


def _slug(text: str, length: int) -> str:
    words = "".join(letter if letter in _WORD else " " for letter in text).split()
    return "-".join(words)[:length].strip("-")


def _digest(text: str, length: int) -> str:
    from hashlib import sha256  # Slow to import, and sending never needs it.

    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:length]
