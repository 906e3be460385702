"""The order in which things arrived in a folder, and the way that each came.

The files are the truth. This record only puts them in order, so losing it loses no item.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec import Struct

from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths, records
from moollm_nb.storage.watching.finished import is_finished, upload_pause
from moollm_nb.world import folders

Hop = tuple[str, str]  # A room, and what happened there.


class Parcel(Struct, frozen=True, array_like=True, omit_defaults=True):
    name: str  # Its file's.
    trail: tuple[Hop, ...] = ()
    exit: str = ""  # In an outbox, the exit that it is staged for.
    failed_in: str = ""


class _Record(Struct, frozen=True):
    parcels: tuple[Parcel, ...] = ()


@dataclass
class Sightings:
    """The files from outside, in the order in which they were first seen."""

    by_queue: dict[str, list[str]] = field(default_factory=dict)


def in_order(turn: Turn, folder: str) -> list[Parcel]:
    """First come, first listed. Files from outside join the end once they are fully written."""
    if not (listing := turn.files.listing(folder)):
        turn.state(Sightings).by_queue.pop(folder, None)
        return []
    recorded = (each for each in _recorded(turn, folder) if each.name in listing)
    known = [each for each in recorded if not folders.is_litter(each.name)]
    if not folders.is_queue(folder):
        return known
    strangers = listing.keys() - {each.name for each in known}
    whole = {name for name in strangers if _is_whole_item(turn, f"{folder}/{name}")}
    # Looking writes nothing, so the order in which files were first seen is kept in memory.
    seen = [name for name in turn.state(Sightings).by_queue.get(folder, ()) if name in whole]
    turn.state(Sightings).by_queue[folder] = order = list(dict.fromkeys(seen + sorted(whole)))
    return known + [Parcel(name) for name in order]


def uploading(turn: Turn, folder: str) -> dict[str, float]:
    """Return the files in a queue that may be half uploaded, with the seconds since each grew."""
    listing, known = turn.files.listing(folder), {each.name for each in _recorded(turn, folder)}
    strangers = (f"{folder}/{name}" for name in listing if name not in known)
    return {
        path: pause
        for path in strangers
        if (location := turn.files.location(path))
        and (pause := upload_pause(location)) is not None
        and folders.is_item(turn.files, path)
    }


def find(turn: Turn, path: str) -> Parcel | None:
    name = paths.name(path)
    return next((each for each in _recorded(turn, paths.parent(path)) if each.name == name), None)


def save(turn: Turn, folder: str, parcels: Iterable[Parcel]) -> None:
    records.save(turn.files, "parcels", folder, _Record(tuple(parcels)))


def replace(turn: Turn, path: str, parcel: Parcel | None) -> None:
    """Put a file at the end of its folder's record, or take it off."""
    folder, name = paths.parent(path), paths.name(path)
    others = [each for each in in_order(turn, folder) if each.name != name]
    save(turn, folder, [*others, parcel] if parcel else others)


def follow(turn: Turn, old: str, new: str) -> None:
    """A file has moved. Its trail goes with it, and in a queue it is the latest arrival."""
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


def _recorded(turn: Turn, folder: str) -> tuple[Parcel, ...]:
    return records.load(turn.files, "parcels", folder, _Record).parcels


def _is_whole_item(turn: Turn, path: str) -> bool:
    location = turn.files.location(path) if turn.files.before.kind(path) == "file" else None
    return folders.is_item(turn.files, path) and (location is None or is_finished(location))
