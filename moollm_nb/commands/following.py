"""Telling live views that the world may have changed, whoever changed it."""

import logging
import os
import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from moollm_nb.storage import paths
from moollm_nb.world.world import World

if TYPE_CHECKING:
    from moollm_nb.storage.watcher import Watcher

MOST_WATCHED = 400  # In a bigger world, only the folders near the player are watched.


class Followers:
    """The watcher runs only while somebody follows."""

    def __init__(self, world: World, nearby: Callable[[], Iterable[str]]) -> None:
        self._world = world
        self._nearby = nearby
        self._callbacks: dict[object, Callable[[], None]] = {}
        self._watcher: Watcher | None = None
        self._guard = threading.Lock()

    def add(self, callback: Callable[[], None]) -> Callable[[], None]:
        from moollm_nb.storage.watcher import Watcher

        key = object()
        with self._guard:
            self._callbacks[key] = callback
            self._watcher = self._watcher or Watcher(self._changed_outside)
        self._aim()
        return lambda: self._remove(key)

    def notify(self) -> None:
        for callback in list(self._callbacks.values()):
            try:
                callback()
            except Exception:  # One broken view must not fail a command, or silence the others.
                logging.getLogger(__name__).exception("A view could not follow the world.")
        self._aim()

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

    def _aim(self) -> None:
        if (watcher := self._watcher) is None:
            return
        with self._world.store.mutex:
            known = self._world.census.folders()
            every = known if len(known) <= MOST_WATCHED else ()
            watched = {paths.ROOT, paths.HOME, *every, *self._nearby()}
        watcher.watch(os.path.normpath(self._world.root / folder) for folder in watched)

    def _changed_outside(self, folders: set[str]) -> None:
        relative = (os.path.relpath(folder, self._world.root) for folder in folders)
        with self._world.store.mutex:
            self._world.census.refresh(folder.replace(os.sep, "/") for folder in relative)
        self.notify()
