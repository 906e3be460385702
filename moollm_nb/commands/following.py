"""Telling live views that the world may have changed, whoever changed it."""

import logging
import os
import threading
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from moollm_nb.chat.listener import MakeWatcher
from moollm_nb.storage import paths
from moollm_nb.storage.watching.watcher import Watcher
from moollm_nb.world.world import World

MOST_WATCHED = 400  # In a bigger world, only the folders near the player are watched.


class Moment(NamedTuple):
    """A point in a world's life: its latest step, and the time."""

    step: int
    nanoseconds: int


class Followers:
    """The callbacks that follow a world. Its folders are watched only while there are some."""

    def __init__(self, world: World, nearby: Callable[[], Iterable[str]]) -> None:
        self._world = world
        self._nearby = nearby
        self._callbacks: dict[object, Callable[[], None]] = {}
        self._watcher: Watcher | None = None
        self._aimed: tuple[Watcher, set[str]] | None = None
        self._guard = threading.Lock()
        self._stirred: dict[str, int] = {}  # When the watcher last spoke of each folder.

    def add(self, callback: Callable[[], None], watcher: MakeWatcher | None) -> Callable[[], None]:
        """Add a callback, and return a function that removes it."""
        key = object()
        with self._guard:
            self._callbacks[key] = callback
            if watcher and self._world.patrol:  # Nothing else can change a world in memory.
                self._watcher = self._watcher or watcher(self._changed_outside)
        self._aim()
        return lambda: self._remove(key)

    def are_watching_everything(self) -> bool:
        """Say whether every folder is watched, so that the index hears of every edit."""
        return self._watcher is not None and len(self._world.index.folders()) <= MOST_WATCHED

    def saw_an_edit_since(self, nanoseconds: int) -> bool:
        """Say whether a watched file was written after a time. The watcher tells of ours late."""
        stirred = (folder for folder, when in self._stirred.items() if when > nanoseconds)
        return any(_last_written(folder) > nanoseconds for folder in stirred)

    def notify(self) -> None:
        self._call_back()
        if self._aim():
            self._call_back()

    def close(self) -> None:
        self.notify()
        for key in list(self._callbacks):
            self._remove(key)

    def _remove(self, key: object) -> None:
        with self._guard:
            self._callbacks.pop(key, None)
            if self._callbacks:
                return
            watcher, self._watcher = self._watcher, None
        if watcher:
            watcher.close()

    def _call_back(self) -> None:
        for callback in list(self._callbacks.values()):
            try:
                callback()
            except Exception:  # One broken view must not fail a command, or silence the others.
                logging.getLogger(__name__).exception("A view could not follow the world.")

    def _aim(self) -> bool:
        """Watch the folders that matter now, and say whether that set has changed."""
        if (watcher := self._watcher) is None:
            return False
        with self._world.store.mutex:
            before = watched = self._aimed[1] if self._aimed and self._aimed[0] is watcher else None
            while (wanted := self._worth_watching()) != watched:
                watcher.watch(os.path.normpath(self._world.root / folder) for folder in wanted)
                # A folder may have changed, or gained another, just before it came to be watched.
                self._world.index.refresh(sorted(wanted.difference(watched or ())))
                self._aimed, watched = (watcher, wanted), wanted
        return watched is not before

    def _worth_watching(self) -> set[str]:
        known = self._world.index.folders()
        return {paths.ROOT, paths.HOME, *(known if len(known) <= MOST_WATCHED else self._nearby())}

    def _changed_outside(self, folders: set[str]) -> None:
        latest = [*self._stirred.items()][-MOST_WATCHED:]
        news = {each: time.time_ns() for each in folders if os.path.basename(each) != paths.HOME}
        self._stirred = {each: when for each, when in latest if each not in news} | news
        inner = (folder.removeprefix(self._world.store.files.root)[1:] for folder in folders)
        with self._world.store.mutex:
            self._world.index.refresh(each.replace(os.sep, "/") or paths.ROOT for each in inner)
        self.notify()


def _last_written(folder: str) -> int:
    """Return when a folder or its visible files last changed. Its parent tells of its removal."""
    try:
        with os.scandir(folder) as entries:
            times = [each.stat(follow_symlinks=False) for each in entries if each.name[0] != "."]
        return max(each.st_mtime_ns for each in (os.stat(folder), *times))
    except OSError:
        return 0
