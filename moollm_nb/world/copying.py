"""Play copies: a fresh, writable world, made without touching the source or anyone's edits."""

import json
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path

from moollm_nb.storage import paths
from moollm_nb.storage.changes import Create, Delete, Edit, Move, checksum
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.files import Files
from moollm_nb.storage.journal import decode_steps
from moollm_nb.storage.splice import set_value
from moollm_nb.storage.store import JOURNAL, LOCK, Store
from moollm_nb.world import folders, values
from moollm_nb.world.errors import CommandError

MANIFEST = f"{paths.HOME}/play.json"
PLAY_FOLDER = "moollm-play"
_NEVER_COPIED = {".git", ".venv", ".ipynb_checkpoints", *folders.NOT_OF_THE_WORLD}
_HISTORY = (f"{paths.HOME}/chat", f"{paths.HOME}/conversations")

Checksums = dict[str, int]


def default_place(source: Path) -> Path:
    notebook = Path(os.environ.get("JPY_SESSION_NAME") or "python").stem
    return Path(PLAY_FOLDER, notebook, source.name)


def make_copy(source: Path, into: Path) -> Path | None:
    """Copy a world. An earlier copy that was edited by hand is set aside, and its path returned."""
    place = into.resolve()
    if place.is_relative_to(source) or source.is_relative_to(place):
        raise CommandError(
            f"The copy at {into} would overlap the world that it is made from. "
            "Choose a folder elsewhere, with --into."
        )
    files = Files(str(source))
    if not any(
        paths.name(path).lower().startswith("room.y") for path in _worth_copying(files, ".")
    ):
        raise CommandError(f"{source.name} has no rooms: no folder in it has a ROOM.yml.")
    try:
        return _replace(source, place, into)
    except OSError as error:
        raise CommandError(f"Cannot make a copy at {into}: {error.strerror or error}.") from error


def make_blank(template: Path, place: Path) -> None:
    """Start a world that is the user's own, and is named after its folder."""
    try:
        if place.exists() and (not place.is_dir() or any(place.iterdir())):
            raise CommandError(
                f"{place} is not an empty folder. If it is a world: %world open {place}"
            )
        for file in template.rglob("*.yml"):
            raw = file.read_bytes()
            if file.name == "ADVENTURE.yml":
                raw = set_value(raw, ("adventure", "name"), values.title(place.resolve().name))
            copy = place / file.relative_to(template)
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(raw)
    except OSError as error:
        raise CommandError(f"Cannot start a world at {place}: {error.strerror}.") from error


def _replace(source: Path, place: Path, shown: Path) -> Path | None:
    place.parent.mkdir(parents=True, exist_ok=True)
    with _scratch_beside(place) as scratch:
        occupied = place.exists() and (not place.is_dir() or any(place.iterdir()))
        if occupied and not (place / MANIFEST).is_file():
            raise CommandError(f"{shown} exists and is not a play copy, so it was left alone.")
        fresh, kept = scratch / "new", None
        _copy(source, fresh)
        if occupied and _was_edited(place):
            names = (place.with_name(f"{place.name}.kept-{n}") for n in count(1))
            kept = place.rename(next(name for name in names if not name.exists()))
            (kept / MANIFEST).unlink()  # It is the user's own now, and never replaced.
        elif occupied:
            place.rename(scratch / "old")
        fresh.rename(place)
    return shown.with_name(kept.name) if kept else None


@contextmanager
def _scratch_beside(place: Path) -> Iterator[Path]:
    """It always has the same name, so the next copy clears away one that a kill left behind."""
    scratch = place.with_name(f".copying-{place.name[:60]}")
    with ExitStack() as afterwards:
        if sys.platform != "win32":
            import fcntl

            with suppress(OSError):  # Where folders can be locked, copies take turns.
                folder = os.open(place.parent, os.O_RDONLY)
                afterwards.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX)
        shutil.rmtree(scratch, ignore_errors=True)
        scratch.mkdir()
        afterwards.callback(shutil.rmtree, scratch, ignore_errors=True)
        yield scratch


def _copy(source: Path, fresh: Path) -> None:
    files = Files(str(source))
    fresh.mkdir()
    for path in _worth_copying(files, paths.ROOT):
        if files.kind(path) == "folder":
            (fresh / path).mkdir()
        elif path not in (LOCK, MANIFEST):
            shutil.copyfile(source / path, fresh / path)
            if os.access(source / path, os.X_OK):
                (fresh / path).chmod((fresh / path).stat().st_mode | 0o100)
    store = Store(str(fresh), durable=False, on_change=lambda _: None)
    with store.transaction():  # Rolls back a command that was cut short in the source.
        store.establish()
    store.close()
    (fresh / JOURNAL).write_bytes(b"")
    for folder in _HISTORY:
        shutil.rmtree(fresh / folder, ignore_errors=True)
    (fresh / MANIFEST).write_text(json.dumps({"files": _checksums(fresh)}), encoding="ascii")


def _worth_copying(files: Files, folder: str) -> Iterator[str]:
    for name, kind in files.listing(folder).items():
        path = paths.child(folder, name)
        if name not in _NEVER_COPIED and not (kind == "folder" and files.is_link(path)):
            yield path
            if kind == "folder":
                yield from _worth_copying(files, path)


def _checksums(root: Path) -> Checksums:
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
        for step in decode_steps(Files(str(copy)).read(JOURNAL) or b""):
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
        return bool(expected != _checksums(copy))
    except (KeyError, TypeError, ValueError, OSError, StorageError):
        return True
