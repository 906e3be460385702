"""Play copies: a fresh, writable world, made without touching the source or anyone's work."""

import gc
import json
import os
import shutil
import sys
from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import chain, count
from pathlib import Path

from moollm_nb.storage import paths, systems
from moollm_nb.storage.busy_files import explained, patiently, remove_tree
from moollm_nb.storage.disk_files import DiskFiles
from moollm_nb.storage.disk_store import DiskStore
from moollm_nb.storage.file_names import portable
from moollm_nb.storage.files import Files
from moollm_nb.storage.lock import Lock
from moollm_nb.storage.store import JOURNAL, LOCK, ROLLED_BACK
from moollm_nb.storage.watching.finished import mark_as_finished
from moollm_nb.storage.yaml.splice import set_value
from moollm_nb.world import folders
from moollm_nb.world.copies import claims, keeping
from moollm_nb.world.copies.claims import MANIFEST, Claim
from moollm_nb.world.copies.keeping import Kept
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError

PLAY_FOLDER = "moollm-play"
TRIES = 5  # To copy a world while an editor, which takes no lock, is moving its files.
_NEVER_COPIED = {".git", ".venv", ".ipynb_checkpoints", *folders.NOT_OF_THE_WORLD}
# What belongs to one folder on disk, and then the history that a play copy starts without.
OF_ONE_FOLDER = {MANIFEST, *(f"{paths.HOME}/{name}" for name in ("kept", "locks", "staging"))}
_TALK = ("chat", "conversations", "setups")
_HISTORY = {LOCK, paths.CONTENTS, *(f"{paths.HOME}/{name}" for name in _TALK)}


class _InUse(Exception):
    """Windows will not move an earlier copy, since some other program has a part of it open."""


def serves_a_visitor() -> bool:
    """Say whether Voilà started this kernel, for somebody who sees a page and none of its files."""
    return "VOILA_PREHEAT" in os.environ  # It is set, to True or False, in each of its kernels.


def default_place(source: Path) -> Path:
    if serves_a_visitor():
        return Path(PLAY_FOLDER, ".visitors", source.name)
    in_vs_code = getattr(sys.modules.get("__main__"), "__vsc_ipynb_file__", None)
    notebook = Path(os.environ.get("JPY_SESSION_NAME") or in_vs_code or "python").stem
    return Path(PLAY_FOLDER, portable(notebook), source.name)


def make_copy(
    source: Path, into: Path, replaceable: Collection[Claim], building_verbs: Collection[str]
) -> tuple[Claim, Kept | None]:
    """Copy a world and claim the copy. Also say where an earlier copy was kept, if it was.

    A copy that is open is replaced only if all its claims are `replaceable`. Otherwise the new one
    goes beside it, with a number.
    """
    place = into.resolve()
    if place.is_relative_to(source) or source.is_relative_to(place):
        raise CommandError(
            f"The copy at {into} would overlap the world that it is made from. "
            "Choose a folder elsewhere, with --into."
        )
    files = DiskFiles(str(source))
    if not any(paths.name(path).lower().startswith("room.y") for path in worth_copying(files, ".")):
        raise CommandError(f"{source.name} has no rooms: no folder in it has a ROOM.yml.")
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        with claims.taking_turns(place.parent):
            if _is_another_folder(place):
                raise CommandError(f"{into} exists and is not a play copy, so it was left alone.")
            places = _free_places(place, source, replaceable)
            while True:
                with suppress(_InUse):
                    kept = _replace(source, place := next(places), building_verbs)
                    return Claim(place), kept
    except OSError as error:
        raise CommandError(f"Cannot make a copy at {into}: {explained(error)}.") from error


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


def _is_another_folder(place: Path) -> bool:
    occupied = place.exists() and (not place.is_dir() or any(place.iterdir()))
    return occupied and not (place / MANIFEST).is_file()


def _free_places(wanted: Path, source: Path, replaceable: Collection[Claim]) -> Iterator[Path]:
    """Yield the folder that the caller has already, and then those that nobody else has open."""

    def is_free(place: Path) -> bool:
        if source.is_relative_to(place) or place.is_symlink() or _is_another_folder(place):
            return False
        if set(claims.own_claims(place)).difference(replaceable):
            gc.collect()  # A Player that nothing refers to any more gives up its claim.
        others = set(claims.own_claims(place)).difference(replaceable)
        return not others and not claims.is_claimed_elsewhere(place)

    numbered = (wanted.with_name(f"{wanted.name}.{n}") for n in count(2))
    ours = [
        claim.copy
        for claim in replaceable
        if claim.copy.with_suffix("") == wanted and claim.copy.suffix[1:].isdecimal()
    ]
    return filter(is_free, chain(ours, [wanted], numbered))


def _replace(source: Path, place: Path, building_verbs: Collection[str]) -> Kept | None:
    with _scratch_beside(place) as scratch:
        fresh, kept = scratch / "new", None
        _copy_one_state(source, fresh)
        _clear_history(fresh)
        for claim in claims.own_claims(place):
            claim.evict()  # Windows will not rename a folder that has files open.
        try:
            if (place / MANIFEST).is_file():
                kept = keeping.set_aside(place, building_verbs)
            if place.exists():
                patiently(lambda: place.rename(scratch / "old"))
        except PermissionError:
            if systems.current.open_files_are_busy:
                raise _InUse from None
            raise
        patiently(lambda: fresh.rename(place))
    return kept


@contextmanager
def _scratch_beside(place: Path) -> Iterator[Path]:
    """Make a scratch folder. Its name is fixed, so the next copy clears one that a kill left."""
    scratch = place.with_name(f".copying-{place.name[:60]}")
    remove_tree(scratch)
    scratch.mkdir()
    try:
        yield scratch
    finally:
        remove_tree(scratch)


def _copy_one_state(source: Path, fresh: Path) -> None:
    """Copy a world between two of its commands, and without writing to it.

    A world has no lock before its first command, so the copy is made again if one came meanwhile.
    """
    files = DiskFiles(str(source))
    for _ in range(TRIES):
        remove_tree(fresh)
        has_lock = _has_lock(files)
        with Lock(files.locate(LOCK)) if has_lock else nullcontext():
            before = _journal_end(source)
            try:
                _copy_files(source, fresh)
                kept = paths.CONTENTS  # A rollback of an unfinished step may need them.
                if before[1] not in b"\n" and files.kind(kept) == "folder":
                    _copy_files(source / kept, fresh / kept)
            except FileNotFoundError:
                continue
            if _journal_end(source) == before and has_lock == _has_lock(files):
                return
    raise CommandError(f"The files of {source.name} kept moving while it was copied. Try again.")


def _has_lock(files: DiskFiles) -> bool:
    return files.kind(LOCK) == "file" and os.access(files.locate(LOCK), os.R_OK)


def _journal_end(world: Path) -> tuple[int, bytes]:
    """The journal's size and last byte, which is a newline unless a step is unfinished."""
    if DiskFiles(str(world)).kind(JOURNAL) != "file":
        return 0, b""
    with open(world / JOURNAL, "rb") as journal:
        size = journal.seek(0, os.SEEK_END)
        journal.seek(max(size - 1, 0))
        return size, journal.read(1)


def _copy_files(source: Path, fresh: Path) -> None:
    files = DiskFiles(str(source))
    fresh.mkdir()
    for path in worth_copying(files, paths.ROOT):
        mode = (source / path).stat().st_mode
        private = 0o777 if mode & 0o044 else 0o700
        if files.kind(path) == "folder":
            (fresh / path).mkdir(private)
        else:
            (fresh / path).touch(private & (0o666 | mode & 0o100))
            shutil.copyfile(source / path, fresh / path)
            if folders.is_queue(paths.parent(path)):
                mark_as_finished(fresh / path)


def _clear_history(fresh: Path) -> None:
    store = DiskStore(str(fresh), durable=False)
    with store.transaction():  # Rolls back a command that was cut short in the source.
        store.establish()
    store.close()
    (fresh / JOURNAL).write_bytes(b"")
    (fresh / ROLLED_BACK).unlink(missing_ok=True)
    remove_tree(fresh / paths.CONTENTS)
    manifest = keeping.OF_A_VISITOR if serves_a_visitor() else {"files": keeping.checksums(fresh)}
    (fresh / MANIFEST).write_text(json.dumps(manifest), encoding="ascii")


def worth_copying(
    files: Files, folder: str, left_out: Collection[str] = OF_ONE_FOLDER | _HISTORY
) -> Iterator[str]:
    """Yield the paths of a world, folders first."""
    for name, kind in files.listing(folder).items():
        path = paths.child(folder, name)
        if name in _NEVER_COPIED or path in left_out:
            continue
        if not (kind == "folder" and files.is_link(path)):
            yield path
            if kind == "folder":
                yield from worth_copying(files, path, left_out)
