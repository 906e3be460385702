"""The order in which things arrived in a folder, and the way that each came.

The files are the truth. This record only puts them in order, so losing it loses no item.
"""

from collections.abc import Iterator, KeysView
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import filterfalse, islice

from msgspec import Struct, json

from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths, records
from moollm_nb.storage.cached_property import cached
from moollm_nb.storage.changes import Create, Edit, Move, checksum
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.watching import finished
from moollm_nb.world import folders

STEPS_LOOKED_AT = 20  # For the command that wrote a file less than a second ago.
Hop = tuple[str, str]  # A room, and what happened there.


class Parcel(Struct, frozen=True, array_like=True, omit_defaults=True):
    """A file's entry in its folder's record."""

    name: str  # Its file's.
    trail: tuple[Hop, ...] = ()
    exit: str = ""  # In an outbox, the exit that it waits for.
    failed_in: str = ""


class _Record(Struct, frozen=True):
    parcels: tuple[Parcel, ...] = ()


_decode = json.Decoder(Parcel).decode


@dataclass
class Sightings:
    """What a session has seen in each folder. An entry is replaced, and never changed."""

    # The files from outside, in the order in which they were first seen. Looking writes nothing.
    strangers: dict[str, list[str]] = field(default_factory=dict)
    # The record's bytes, and the JSON of each parcel in them, so that it is decoded only once.
    records: dict[str, tuple[bytes, dict[str, bytes]]] = field(default_factory=dict)

    def __deepcopy__(self, _: object) -> "Sightings":
        return Sightings(self.strangers.copy(), self.records.copy())


class Queue:
    """A folder's parcels, first come first. Files from outside join the end once fully written.

    A parcel is decoded only if it is asked for, and encoded once, so a long queue costs little.
    """

    def __init__(self, turn: Turn, folder: str) -> None:
        self._turn, self._folder = turn, folder
        self._listing = turn.files.listing(folder)
        names = self._listing.keys()
        self._saved = _recorded(turn, folder).copy() if names else {}
        strangers = list(filterfalse(self._saved.__contains__, names))
        missing = len(self._saved) + len(strangers) - len(names)
        for gone in list(islice(filterfalse(names.__contains__, self._saved), missing)):
            del self._saved[gone]
        arrivals = _in_order_seen(turn, folder, strangers) if folders.is_queue(folder) else []
        self._added = {name: Parcel(name) for name in arrivals}

    def __len__(self) -> int:
        return len(self._saved) + len(self._added)

    def __contains__(self, name: str) -> bool:
        return name in self._saved or name in self._added

    def __getitem__(self, name: str) -> Parcel:
        return self._added.get(name) or _decode(self._saved[name])

    def __iter__(self) -> Iterator[Parcel]:
        yield from map(_decode, self._saved.values())
        yield from self._added.values()

    @cached
    def has_folders(self) -> bool:
        return "folder" in self._listing.values()

    def recorded_names(self) -> KeysView[str]:
        return self._saved.keys()

    def remove(self, name: str) -> None:
        self._saved.pop(name, None)
        self._added.pop(name, None)

    def add(self, parcel: Parcel) -> None:
        """Put a parcel at the end, in place of any of the same name."""
        self.remove(parcel.name)
        self._added[parcel.name] = parcel

    def save(self) -> None:
        """Write the folder's record, and finish with this queue. An empty one takes no file."""
        path, entries = records.path_of("parcels", self._folder), self._saved
        entries.update((name, json.encode(each)) for name, each in self._added.items())
        if not entries:
            self._turn.files.remove(path)
            return
        raw = b'{"parcels":[%b]}\n' % b",".join(entries.values())
        self._turn.files.write(path, raw)
        if not any(map(folders.is_litter, self._added)):
            self._turn.state(Sightings).records[self._folder] = raw, entries


def in_order(turn: Turn, folder: str) -> list[Parcel]:
    """Return all of a folder's parcels, first come first."""
    return list(Queue(turn, folder))


def first(turn: Turn, folder: str) -> str | None:
    """Return the path of a queue's first file. If that is on record, the folder is not listed."""
    for name in islice(_recorded(turn, folder), 1):
        if turn.files.kind(path := f"{folder}/{name}"):
            return path
    return next((f"{folder}/{each.name}" for each in Queue(turn, folder)), None)


def uploading(turn: Turn, folder: str) -> dict[str, float]:
    """Return the files in a queue that may be half uploaded, with the seconds since each grew."""
    strangers = _strangers(turn, folder).items()
    pauses = {path: p for path, at in strangers if (p := finished.upload_pause(at)) is not None}
    return {path: pauses[path] for path in _not_by_commands(turn, list(pauses))}


def being_written(turn: Turn, folder: str) -> dict[str, str]:
    """Return the files in a queue that another program may be writing, and where each is."""
    strangers = _strangers(turn, folder)
    unsettled = [path for path, at in strangers.items() if finished.is_being_written(at)]
    return {path: strangers[path] for path in _not_by_commands(turn, unsettled)}


def find(turn: Turn, path: str) -> Parcel | None:
    """Return a file's parcel, if it is on record."""
    entry = _recorded(turn, paths.parent(path)).get(paths.name(path))
    return _decode(entry) if entry else None


def replace(turn: Turn, path: str, parcel: Parcel | None) -> None:
    """Put a file at the end of its folder's record, or take it off."""
    queue = Queue(turn, paths.parent(path))
    queue.remove(paths.name(path))
    if parcel:
        queue.add(parcel)
    queue.save()


def follow(turn: Turn, old: str, new: str) -> None:
    """Move a file's parcel after it. It keeps its trail, and in a queue is the latest arrival."""
    parcel = find(turn, old)
    if parcel:
        replace(turn, old, None)
        remove_error_report(turn, old, parcel)
    if parcel or folders.is_queue(paths.parent(new)):
        replace(turn, new, Parcel(paths.name(new), parcel.trail if parcel else ()))


def folders_on_record(turn: Turn) -> list[str]:
    return records.keys(turn.files, "parcels", turn.atlas.index.folders())


def error_file(path: str) -> str:
    return path + folders.ERROR_SUFFIX


def remove_error_report(turn: Turn, path: str, parcel: Parcel | None) -> None:
    """Remove the report beside an item that failed, but never a user's file of that name."""
    if (parcel and parcel.failed_in) or folders.is_error_report(turn.files, error_file(path)):
        turn.files.remove(error_file(path))


def _recorded(turn: Turn, folder: str) -> dict[str, bytes]:
    """Return the JSON of each parcel in a folder's record, by name. Never change the result."""
    known = turn.state(Sightings).records
    if (raw := turn.files.read(records.path_of("parcels", folder))) is None:
        known.pop(folder, None)
        return {}
    if folder not in known or known[folder][0] != raw:
        every = records.load(turn.files, "parcels", folder, _Record).parcels
        kept = (each for each in every if not folders.is_litter(each.name))
        known[folder] = raw, {each.name: json.encode(each) for each in kept}
    return known[folder][1]


def _in_order_seen(turn: Turn, folder: str, strangers: list[str]) -> list[str]:
    """Return the whole items among files from outside: as first seen, and then by name."""
    known = turn.state(Sightings).strangers
    items = {name for name in strangers if folders.is_item(turn.files, f"{folder}/{name}")}
    waiting = (f"{folder}/{name}" for name in items if not _is_finished(turn, f"{folder}/{name}"))
    whole = items.difference(map(paths.name, _not_by_commands(turn, list(waiting))))
    seen = [name for name in known.pop(folder, ()) if name in whole]
    if order := list(dict.fromkeys(seen + sorted(whole))):
        known[folder] = order
    return order


def _strangers(turn: Turn, folder: str) -> dict[str, str]:
    """Return the items in a queue that are not on record, and where each is on the disk."""
    names = turn.files.listing(folder).keys() - _recorded(turn, folder).keys()
    return {
        path: location
        for path in (f"{folder}/{name}" for name in sorted(names))
        if (location := turn.files.location(path)) and folders.is_item(turn.files, path)
    }


def _is_finished(turn: Turn, path: str) -> bool:
    location = turn.files.location(path) if turn.files.before.kind(path) == "file" else None
    return location is None or finished.is_finished(location)


def _not_by_commands(turn: Turn, unsettled: list[str]) -> list[str]:
    """Leave out the files that are just as a command, such as UNDO, wrote them. They are whole."""
    if not unsettled:
        return []
    written: dict[str, int | None] = {}
    for step in list(turn.atlas.store.recent_steps())[-STEPS_LOOKED_AT:]:
        for change in step.changes:
            match change:
                case Create():
                    written[change.path] = change.checksum
                case Edit():
                    written[change.path] = change.after
                case Move():
                    written[change.to] = written.pop(change.path, None)

    def is_ours(path: str) -> bool:
        with suppress(StorageError):  # It is too big to read, so no command wrote it.
            return path in written and written[path] == checksum(turn.files.read(path) or b"")
        return False

    return list(filterfalse(is_ours, unsettled))
