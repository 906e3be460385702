"""The index of which rooms there are and who is where, so that no command walks the tree.

It only says where to look: an answer is always confirmed by reading the file.
"""

import os
import stat
import time
from collections import defaultdict, deque
from collections.abc import Collection, Iterable

from moollm_nb.storage import paths
from moollm_nb.storage.encodings import text_of
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.files import Files, read_file
from moollm_nb.world import folders, labels, values
from moollm_nb.world.compass import Point, position_in
from moollm_nb.world.roamers import Roamers
from moollm_nb.world.things import is_character_file, is_thing_name, read_thing

Signature = tuple[int, int, int]

SWEEP_SECONDS = 1.0
LEAST_PAUSE = 0.002  # Commands closer than this are in a loop, and not in cells of their own.
FOLDERS_A_SWEEP = 200
ROAMERS_A_SECOND, FEWEST_ROAMERS, MOST_ROAMERS = 5000, 8, 200
CROWD = 50
_ACTIVE = {"logistics", "logistic_advertisements", "on_tick", "storage", "grid-cell"}


class Census:
    """Use it only while holding the store's mutex."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._folders: dict[str, dict[str, Signature | None]] = {}  # None stands for a subfolder.
        self._stamps: dict[str, Signature | None] = {}  # Of folders, in a small world.
        self._rooms: set[str] = set()
        self._named: defaultdict[str, set[str]] = defaultdict(set)
        self.roamers = Roamers(files)
        self._has_adventure = False
        self._queues: set[str] = set()
        self._active: set[str] = set()
        self._unplaced: set[str] = set()
        self._placed: defaultdict[Point, set[str]] = defaultdict(set)
        self._folder_turns: deque[str] = deque()
        self._roamer_turns: deque[str] = deque()
        self._swept = self._rested = time.monotonic()
        self._scan(paths.ROOT)

    def rooms(self) -> list[str]:
        """The folders that have a ROOM.yml."""
        return sorted(self._rooms)

    def has_adventure(self) -> bool:
        """Asking the disk would mean listing the root, which may hold thousands of rooms."""
        return self._has_adventure

    def is_crowded_and_no_room(self, folder: str) -> bool:
        return len(self._folders.get(folder, ())) > CROWD and folder not in self._rooms

    def room_count(self) -> int:
        return len(self._rooms)

    def room_names(self) -> list[str]:
        return [name for name, rooms in self._named.items() if rooms]

    def rooms_named(self, name: str) -> list[str]:
        return sorted(self._named.get(values.fold(name), ()))

    def placed_at(self, point: Point) -> set[str]:
        """The files of rooms that are, or were, at a point. They are read when first wanted."""
        self._read_rooms()
        return set(self._placed.get(point, ()))

    def mentioning_logistics(self) -> set[str]:
        """The files of the rooms and containers that have, or had, something to do on a tick."""
        self._read_rooms()
        return set(self._active)

    def folders_named(self, name: str) -> list[str]:
        """Only the queues, and the folders of goods in transit, are indexed so."""
        return sorted(each for each in self._queues if paths.name(each) == name)

    def refresh_queues(self) -> None:
        """Notice an inbox that another program has made."""
        fresh = (room for room in self._rooms if paths.child(room, "inbox") not in self._folders)
        self.refresh([room for room in fresh if os.path.isdir(self._files.locate(f"{room}/inbox"))])

    def folders(self) -> Collection[str]:
        return self._folders.keys()

    def subfolders(self, folder: str) -> list[str]:
        return [name for name, is_file in self._folders.get(folder, {}).items() if not is_file]

    def yaml_files(self) -> list[str]:
        entries = ((folder, *entry) for folder, f in self._folders.items() for entry in f.items())
        return sorted(paths.child(folder, name) for folder, name, is_file in entries if is_file)

    def note(self, changed: Iterable[str]) -> None:
        """Take in paths that the journal says have changed."""
        for path in sorted(changed):
            if any(map(folders.is_ignored, path.split("/"))) or self._is_plain_message(path):
                continue
            if path in self._folders and not self._files.kind(path):
                self._folders[paths.parent(path)].pop(paths.name(path), None)
                self._forget(path)
            elif paths.is_yaml(path) and paths.parent(path) in self._folders:
                self._recheck(path)
            else:
                self._scan_the_way_to(path)

    def refresh(self, changed: Iterable[str]) -> None:
        """Take in folders in which something may have changed."""
        for folder in changed:
            if folder in self._folders:
                self._scan(folder)

    def refresh_all(self) -> None:
        self.refresh(list(self._folders))

    def keep_up(self) -> None:
        """Check a few files in turn, for the edits that no journal or watcher tells of.

        The longer the pause since the last command, the more may have happened, and are checked.
        """
        pause = time.monotonic() - self._rested
        few = min(FEWEST_ROAMERS + int(pause * ROAMERS_A_SECOND), MOST_ROAMERS)
        for file in _next_few(self._roamer_turns, self.roamers, few):
            self._recheck(file)
        if time.monotonic() - self._swept > SWEEP_SECONDS:
            self.sweep()
        elif pause > LEAST_PAUSE and len(self._folders) <= FOLDERS_A_SWEEP:
            self.refresh([each for each in self._stamps if self._has_new_entries(each)])

    def rest(self) -> None:
        """The command that `keep_up` was for is over."""
        self._rested = time.monotonic()

    def sweep(self) -> None:
        self.refresh(_next_few(self._folder_turns, self._folders, FOLDERS_A_SWEEP))
        self._swept = time.monotonic()

    def _has_new_entries(self, folder: str) -> bool:
        is_small = len(self._folders[folder]) <= CROWD
        return is_small and _signature(self._files.locate(folder)) != self._stamps[folder]

    def _scan_the_way_to(self, path: str) -> None:
        """Take in the first folder on the way that is not yet known, if it is there."""
        while paths.parent(path) not in self._folders:
            path = paths.parent(path)
        if self._files.kind(path) == "folder" and not self._files.is_link(path):
            self._folders[paths.parent(path)][paths.name(path)] = None
            self._scan(path)

    def _is_plain_message(self, path: str) -> bool:
        return paths.parent(path) in self._queues and path.endswith((".json", ".txt"))

    def _read_rooms(self) -> None:
        while self._unplaced:
            file = self._unplaced.pop()
            if not _may_be_a_site(self._text_of(file)):
                continue
            thing = read_thing(self._files, file)
            if not (thing.is_room or _declares_a_place(file)):
                continue
            fields = thing.fields
            if found := position_in(fields):
                self._placed[found].add(file)
            said = {
                *fields,
                *values.mapping(fields.get("inherits")),
                *values.words(fields.get("type")),
            }
            if said & _ACTIVE:
                self._active.add(file)

    def _scan(self, folder: str) -> None:
        if folders.is_queue(folder) or paths.name(folder) == folders.TRANSIT:
            self._queues.add(folder)
        if len(self._folders) <= FOLDERS_A_SWEEP:
            self._stamps[folder] = _signature(self._files.locate(folder))
        old, new = self._folders.get(folder, {}), self._entries(folder)
        self._folders[folder] = new
        for name in old.keys() - new.keys():
            self._forget(paths.child(folder, name))
        for name, signature in new.items():
            path = paths.child(folder, name)
            if signature is None and path not in self._folders:
                self._scan(path)
            elif signature is not None and signature != old.get(name):
                self._count(path)
        self._mark_room(folder)

    def _entries(self, folder: str) -> dict[str, Signature | None]:
        entries: dict[str, Signature | None] = {}
        try:
            with os.scandir(self._files.locate(folder)) as found:
                for entry in found:
                    if folders.is_ignored(entry.name):
                        continue
                    if entry.is_dir(follow_symlinks=False):
                        entries[entry.name] = None
                    elif paths.is_yaml(entry.name) and (signature := _signature(entry.path)):
                        entries[entry.name] = signature
        except OSError:
            return {}
        return entries

    def _recheck(self, file: str) -> None:
        folder, name = paths.parent(file), paths.name(file)
        entries, signature = self._folders.get(folder, {}), _signature(self._files.locate(file))
        if signature is None:
            entries.pop(name, None)
            self._forget(file)
        elif signature != entries.get(name):
            entries[name] = signature
            self._count(file)
        if name.lower().startswith("room."):
            self._mark_room(folder)

    def _count(self, file: str) -> None:
        self._has_adventure |= file.lower().startswith("adventure.")
        if _declares_a_place(file):
            self._unplaced.add(file)
        if is_thing_name(paths.name(file)) or is_character_file(file):
            text = self._text_of(file)
            self.roamers.count(file, text)
            if _may_be_a_site(text):  # It may be a room of one file.
                self._unplaced.add(file)

    def _text_of(self, file: str) -> str:
        try:
            location = self._files.locate(file)
            is_plain = stat.S_ISREG(os.lstat(location).st_mode)  # No folder above it is a link.
            raw = read_file(location, file) if is_plain else self._files.read(file)
            return text_of(raw or b"")
        except (OSError, StorageError):
            return ""

    def _forget(self, path: str) -> None:
        self.roamers.forget(path)
        self._queues.discard(path)
        self._stamps.pop(path, None)
        if path in self._folders:
            for name in self._folders.pop(path):
                self._forget(paths.child(path, name))
            self._mark_room(path)

    def _mark_room(self, folder: str) -> None:
        names = self._folders.get(folder, {})
        if any(name.lower() in ("room.yml", "room.yaml") for name in names):
            self._rooms.add(folder)
            self._named[labels.of_folder(folder)].add(folder)
        else:
            self._rooms.discard(folder)
            self._named.get(labels.of_folder(folder), set()).discard(folder)


def _may_be_a_site(text: str) -> bool:
    return any(word in text for word in ("world_position", *_ACTIVE))


def _declares_a_place(file: str) -> bool:
    return paths.stem(file).lower() in ("room", "container")


def _signature(location: str) -> Signature | None:
    try:
        found = os.stat(location)
    except (OSError, ValueError):  # A stranger's journal may name an impossible path.
        return None
    return found.st_ino, found.st_size, found.st_ctime_ns


def _next_few(turns: deque[str], everyone: Iterable[str], few: int) -> list[str]:
    if not turns:
        turns.extend(everyone)
    return [turns.popleft() for _ in range(min(few, len(turns)))]
