"""Forks: copies of a world that are only in memory, until one is saved."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from moollm_nb.storage import paths
from moollm_nb.storage.busy_files import explained, patiently
from moollm_nb.storage.disk_files import DiskFiles
from moollm_nb.storage.memory_store import MemoryStore
from moollm_nb.storage.watching.finished import mark_as_finished
from moollm_nb.world import folders
from moollm_nb.world.copies import copying
from moollm_nb.world.errors import CommandError
from moollm_nb.world.world import World

MOST_BYTES = 2**30


def fork(world: World) -> World:
    """Copy a world into memory. If it is there already, that takes no longer for a big one."""
    if isinstance(world.store, MemoryStore):
        with world.store.mutex:
            forked = World(world.store.fork(), world.index)
    else:
        with world.store.transaction():
            loaded = World(MemoryStore.copy_of(world.store, list(_within_limit(world))))
        loaded.index.read_ahead()
        forked = fork(loaded)  # So that what all its forks will share is set apart now.
    for mount in world.mounts.values():
        forked.add_mount(mount)
    return forked


def save(world: World, folder: Path) -> None:
    """Write a world into a new or empty folder, whole or not at all."""
    store = fork(world).store
    assert isinstance(store, MemoryStore)
    files, place = store.as_on_disk(), folder.resolve()
    try:
        if place.exists() and (not place.is_dir() or any(place.iterdir())):
            raise CommandError(f"{folder} is not an empty folder, so it was left alone.")
        place.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".saving-", dir=place.parent) as scratch:
            (draft := Path(scratch, "world")).mkdir()
            every = list(files.walk(paths.ROOT))
            for path, kind in every:
                _make(draft, path, None if kind == "folder" else files.read(path) or b"")
            for path in (*(path for path, _ in reversed(every)), paths.ROOT):
                if files.has_unusual_permissions(path):
                    os.chmod(
                        draft / path, (files.mode(path) or 0) | 0o700 * (draft / path).is_dir()
                    )
            _put_in_place(draft, place)
    except OSError as error:
        raise CommandError(f"Cannot save the world at {folder}: {explained(error)}.") from error


def _make(draft: Path, path: str, content: bytes | None) -> None:
    """Make a folder or a file. Two names that are one to this disk are refused."""
    if content is None:
        (draft / path).mkdir()
        return
    with open(draft / path, "xb") as file:
        file.write(content)
    if folders.is_queue(paths.parent(path)):
        mark_as_finished(draft / path)


def _put_in_place(draft: Path, place: Path) -> None:
    if not place.exists():
        patiently(lambda: draft.rename(place))
        return
    for each in draft.iterdir():  # The folder itself may be somebody's working directory.
        shutil.move(each, place)


def _within_limit(world: World) -> Iterator[str]:
    """Yield the paths that a fork holds. Bytes that the journal keeps for others are left out."""
    disk, total = DiskFiles(str(world.root)), 0
    for path in copying.worth_copying(
        world.store.working.before, paths.ROOT, copying.OF_ONE_FOLDER
    ):
        location = disk.locate(path)
        if paths.parent(path) == paths.CONTENTS and not os.access(location, os.R_OK):
            continue
        total += os.path.getsize(location) if os.path.isfile(location) else 0
        if total > MOST_BYTES:
            raise CommandError(
                f"{world.name} is too big to fork: it passes {MOST_BYTES >> 20:,} MiB at {path}."
            )
        yield path
