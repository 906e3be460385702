"""A world's folder in a browser, where it lasts only as long as the page unless it is saved."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

Entry = tuple[str, bytes | Literal["folder", "gone"]]  # A path in the world, and what is there.
_Stamp = tuple[int, int, int] | None  # It changes when a file does. A folder has none.


def restore(folder: Path, saved: Iterable[Entry]) -> None:
    """Write saved files into a new folder."""
    for path, content in saved:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, str):
            (folder / path).mkdir(exist_ok=True)
        else:
            (folder / path).write_bytes(content)


class UnsavedFiles:
    """Finds what has changed in a folder, so that a move in a large world is quick to save."""

    def __init__(self, folder: Path, is_saved: bool) -> None:
        self._folder = folder
        self._seen = dict(_stamps(str(folder)))
        self._is_saved = is_saved

    def take(self) -> list[Entry]:
        """Return the changes since the last call. With the very first comes the whole world."""
        now = dict(_stamps(str(self._folder)))
        if now == self._seen:
            return []
        saved = self._seen if self._is_saved else {}
        self._seen, self._is_saved = now, True
        changed = (path for path, stamp in now.items() if saved.get(path, "gone") != stamp)
        return [
            *((path, "gone") for path in saved.keys() - now.keys()),
            *((p, (self._folder / p).read_bytes() if now[p] else "folder") for p in changed),
        ]


def _stamps(folder: str, prefix: str = "") -> Iterator[tuple[str, _Stamp]]:
    for entry in list(os.scandir(folder)):
        if entry.is_dir():
            yield prefix + entry.name, None
            yield from _stamps(entry.path, f"{prefix}{entry.name}/")
        else:
            found = entry.stat()
            yield prefix + entry.name, (found.st_ino, found.st_mtime_ns, found.st_size)
