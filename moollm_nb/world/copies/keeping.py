"""Setting aside a play copy that holds work which no cell would bring back."""

import json
import os
from collections.abc import Collection
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from moollm_nb.storage import paths
from moollm_nb.storage.busy_files import patiently, remove_tree
from moollm_nb.storage.changes import Create, Delete, Edit, Move, checksum
from moollm_nb.storage.disk_files import DiskFiles
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.steps import Step, decode_steps
from moollm_nb.storage.store import JOURNAL
from moollm_nb.world.copies.claims import MANIFEST, is_claimed

MOST_BUILT = 5  # For each play folder. Copies that were edited by hand do not count.
OF_A_VISITOR = {"visitor": True}  # The manifest of a copy that nobody can come back for.
_JOURNAL_SIZE = f"{paths.HOME}/kept"  # How long its journal was when it was set aside.
_OF_A_NEW_PLAYER = ("CHARACTER.yml", ".meta.yml")

Checksums = dict[str, int]


@dataclass(frozen=True)
class Kept:
    """Where an earlier copy went, and whether that was for edits made by hand."""

    name: str
    was_edited: bool


def set_aside(copy: Path, building_verbs: Collection[str]) -> Kept | None:
    """Rename a copy that was edited by hand, or built or drawn in from a view."""
    if DiskFiles(str(copy)).read(MANIFEST) == json.dumps(OF_A_VISITOR).encode():
        return None
    if _was_edited(copy):
        names = (copy.with_name(f"{copy.name}.kept-{n}") for n in count(1))
        kept = _rename(copy, next(name for name in names if not name.exists()))
        (kept / MANIFEST).unlink()  # It is the user's own now, and never replaced.
        return Kept(kept.name, was_edited=True)
    journal = _journal(copy)
    if not any(step.in_view and _builds(step, building_verbs) for step in decode_steps(journal)):
        return None
    earlier = _built_copies(copy)
    kept = _rename(copy, copy.with_name(f"{copy.name}.built-{max(earlier, default=0) + 1}"))
    (kept / _JOURNAL_SIZE).write_text(str(len(journal)), encoding="ascii")
    spare = [earlier[number] for number in sorted(earlier) if _is_as_it_was_left(earlier[number])]
    for oldest in spare[: 1 - MOST_BUILT]:
        remove_tree(oldest)
    return Kept(kept.name, was_edited=False)


def _rename(copy: Path, to: Path) -> Path:
    return patiently(lambda: copy.rename(to))


def _builds(step: Step, building_verbs: Collection[str]) -> bool:
    """Whether a step built or drew, as opposed to walking, carrying or using things."""
    changes = [each for each in step.changes if not each.path.startswith(paths.HOME)]
    return step.command.lower().partition(" ")[0] in building_verbs or any(
        paths.suffix(each.path) == ".svg"
        or (isinstance(each, Create) and paths.name(each.path) not in _OF_A_NEW_PLAYER)
        for each in changes
    )


def _built_copies(copy: Path) -> dict[int, Path]:
    prefix = f"{copy.name}.built-"
    found = {each.name.removeprefix(prefix): each for each in copy.parent.iterdir()}
    return {int(n): each for n, each in found.items() if n.isdecimal() and each.name != n}


def _is_as_it_was_left(kept: Path) -> bool:
    """Whether nobody has a kept copy open, or has changed it since it was set aside."""
    try:
        size = int((kept / _JOURNAL_SIZE).read_bytes())
        return size == len(_journal(kept)) and not is_claimed(kept) and not _was_edited(kept)
    except (OSError, ValueError, StorageError):
        return False


def _journal(copy: Path) -> bytes:
    return DiskFiles(str(copy)).read(JOURNAL) or b""


def checksums(root: Path) -> Checksums:
    sums = {}
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = set(subfolders) - {paths.HOME, ".ipynb_checkpoints", "__pycache__"}
        for file in (Path(folder, name) for name in names):
            content = file.read_bytes() if file.is_file() else b""
            sums[file.relative_to(root).as_posix()] = checksum(content)
    return sums


def _was_edited(copy: Path) -> bool:
    """Whether the files differ from what the copy began with, plus what its journal did."""
    try:
        expected = json.loads((copy / MANIFEST).read_bytes())["files"]
        for step in decode_steps(_journal(copy)):
            for change in step.changes:
                if change.path.startswith(paths.HOME):
                    continue
                match change:
                    case Move():
                        expected[change.to] = expected.pop(change.path)
                    case Create():
                        expected[change.path] = change.checksum
                    case Delete() if expected.pop(change.path) != change.checksum:
                        return True
                    case Edit() if expected[change.path] != change.before:
                        return True
                    case Edit():
                        expected[change.path] = change.after
        return bool(expected != checksums(copy))
    except (KeyError, TypeError, ValueError, OSError, StorageError):
        return True
