"""Paths inside a world: relative to its root, with `/`, no trailing slash, and `.` for the root."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache

ROOT = "."
HOME = ".moollm"
CONTENTS = f"{HOME}/contents"  # Bytes that are too big or too private for the journal.
_CODE = (".py", ".pyc", ".pth", ".so", ".sh", ".bash", ".js", ".mjs", ".rb", ".pl", ".r", ".awk")
_WINDOWS_CODE = (".pyw", ".pyd", ".dll", ".bat", ".cmd", ".ps1")


def child(folder: str, name: str) -> str:
    return name if folder == ROOT else f"{folder}/{name}"


@lru_cache(maxsize=4096)
def parent(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


@lru_cache(maxsize=4096)
def name(path: str) -> str:
    return path.rpartition("/")[2]


@lru_cache(maxsize=4096)
def stem(path: str) -> str:
    """The name without its last extension."""
    return name(path).rpartition(".")[0] or name(path)


@lru_cache(maxsize=4096)
def suffix(path: str) -> str:
    return name(path)[len(stem(path)) :]


@lru_cache(maxsize=4096)
def is_yaml(path: str) -> bool:
    return path[-5:].lower().endswith((".yml", ".yaml"))


def is_code(path: str) -> bool:
    return path.lower().endswith(_CODE + _WINDOWS_CODE)


def is_hidden(path: str) -> bool:
    """Say whether a file, or any folder that it is in, has a name that starts with a dot."""
    return path != ROOT and "/." in f"/{path}"


def is_mounted(path: str) -> bool:
    return path.startswith("@")


def ancestors(path: str) -> Iterator[str]:
    """The folders around a path, nearest first."""
    while path != ROOT:
        path = parent(path)
        yield path


def within(path: str, folder: str) -> bool:
    return folder in (ROOT, path) or path.startswith(folder + "/")


@lru_cache(maxsize=4096)
def resolve(folder: str, relative: str) -> str | None:
    """Follow a path as an author wrote it. None if it leaves the world."""
    path = posixpath.normpath(posixpath.join(folder, relative.replace("\\", "/")))
    return None if path == ".." or path.startswith(("../", "/")) or "\0" in path else path


def relative(path: str, start: str) -> str:
    """The way from the folder `start` to `path`."""
    return posixpath.relpath("/" + path, "/" + start)
