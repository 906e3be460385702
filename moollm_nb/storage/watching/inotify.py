"""Linux's news of changes in a set of folders, which need not exist yet."""

import os
import select
import struct
import warnings
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

with warnings.catch_warnings():
    warnings.simplefilter("ignore", DeprecationWarning)  # It imports asyncore.
    import pyinotify

_FLAGS = pyinotify.EventsCodes.ALL_FLAGS
_ENTRIES = sum(_FLAGS[f"IN_{name}"] for name in ("CREATE", "DELETE", "MOVED_FROM", "MOVED_TO"))
_CONTENTS = _ENTRIES | _FLAGS["IN_MODIFY"] | _FLAGS["IN_ATTRIB"]
_HOW = _FLAGS["IN_ONLYDIR"] | _FLAGS["IN_MASK_ADD"]
_EVENT = struct.Struct("iIII")


class Inotify:
    """Watches each folder, and each step of the way to it.

    A watch belongs to a folder and not to its path, so only the steps can tell that the path
    has come to mean another folder, or none.
    """

    def __init__(self) -> None:
        # pyinotify's Notifier prints warnings when a folder moves, so only its calls are used.
        self._calls = pyinotify.INotifyWrapper.create()
        self._descriptor: int = self._calls.inotify_init() if self._calls else -1
        if self._descriptor < 0:
            raise OSError("inotify is not available")
        os.set_inheritable(self._descriptor, False)
        os.set_blocking(self._descriptor, False)
        self._alarm, self._alarm_button = os.pipe()
        self._waiting = select.poll()
        self._waiting.register(self._descriptor, select.POLLIN)
        self._waiting.register(self._alarm, select.POLLIN)
        self._folders: dict[str, int] = {}
        self._steps: set[tuple[int, bytes]] = set()

    def watch(self, folders: Iterable[str]) -> set[str]:
        """Watch just these folders. Return the paths that have come to mean another folder."""
        before, old_watches = self._folders, self._watches()
        wanted = list(folders)
        steps = {step for folder in wanted for step in (Path(folder), *Path(folder).parents)}
        self._steps = {
            (self._add(str(step.parent), _ENTRIES), os.fsencode(step.name))
            for step in sorted(steps)  # From the top down, so that nothing is made unseen.
        }
        self._folders = {folder: self._add(folder, _CONTENTS) for folder in wanted}
        for watch in old_watches - self._watches():
            self._calls.inotify_rm_watch(self._descriptor, watch)
        return {path for path, watch in self._folders.items() if watch != before.get(path, watch)}

    def wait(self, seconds: float) -> None:
        """Block until there is news, `wake` is called or the time is up."""
        if self._alarm in dict(self._waiting.poll(seconds * 1000)):
            os.read(self._alarm, 4096)

    def wake(self) -> None:
        os.write(self._alarm_button, b"!")

    def changed(self) -> set[str]:
        """Return the folders with news since the last call."""
        events = set(self._events())
        watches = {watch for watch, _ in events}
        if -1 in watches:  # The kernel's queue overflowed.
            return self.watch(self._folders) | set(self._folders)
        changed = {folder for folder, watch in self._folders.items() if watch in watches}
        if events & self._steps:
            changed |= self.watch(self._folders)
        return changed

    def close(self) -> None:
        for descriptor in (self._descriptor, self._alarm, self._alarm_button):
            os.close(descriptor)

    def _add(self, folder: str, mask: int) -> int:
        """Add a watch and return its number, or -1 if the folder is missing or none is left."""
        with suppress(UnicodeError):
            return int(self._calls.inotify_add_watch(self._descriptor, folder, mask | _HOW))
        return -1

    def _watches(self) -> set[int]:
        return {*self._folders.values(), *(watch for watch, _ in self._steps)} - {-1}

    def _events(self) -> Iterator[tuple[int, bytes]]:
        try:
            data = os.read(self._descriptor, 65536)
        except BlockingIOError:
            return
        end = 0
        while end < len(data):
            watch, _, _, length = _EVENT.unpack_from(data, end)
            end += _EVENT.size + length
            yield watch, data[end - length : end].rstrip(b"\0")
