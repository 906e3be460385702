"""The order in which things arrived in a folder, and the way that each came.

The files are the truth. This record only puts them in order, so losing it loses no item.
"""

from collections.abc import Iterable

from msgspec import Struct

from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths, records
from moollm_nb.storage.finished import is_finished
from moollm_nb.world import folders
from moollm_nb.world.things import is_message_name

Hop = tuple[str, str]  # A room, and what happened there.


class Parcel(Struct, frozen=True, array_like=True, omit_defaults=True):
    name: str  # Its file's.
    trail: tuple[Hop, ...] = ()
    exit: str = ""  # In an outbox, the exit that it is staged for.
    failed_in: str = ""


class _Record(Struct, frozen=True):
    parcels: tuple[Parcel, ...] = ()


def in_order(turn: Turn, folder: str) -> list[Parcel]:
    """First come, first listed. Files from outside join the end once they are fully written."""
    if not (listing := turn.files.listing(folder)):
        turn.host.sightings.pop(folder, None)
        return []
    known = [each for each in _recorded(turn, folder) if each.name in listing]
    if not folders.is_queue(folder):
        return known
    strangers = listing.keys() - {each.name for each in known}
    new = [
        name
        for name in sorted(strangers)
        if is_message_name(name) and _is_whole(turn, folder, name)
    ]
    # Looking writes nothing, so the order in which files were first seen is kept in memory.
    seen = [name for name in turn.host.sightings.get(folder, ()) if name in strangers]
    turn.host.sightings[folder] = order = list(dict.fromkeys(seen + new))
    return known + [Parcel(name) for name in order]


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
        turn.files.remove(error_file(old))
    if parcel or folders.is_queue(paths.parent(new)):
        replace(turn, new, Parcel(paths.name(new), parcel.trail if parcel else ()))


def folders_on_record(turn: Turn) -> list[str]:
    return records.keys(turn.files, "parcels", turn.atlas.world.census.folders())


def error_file(path: str) -> str:
    return path + folders.ERROR_SUFFIX


def _recorded(turn: Turn, folder: str) -> tuple[Parcel, ...]:
    return records.load(turn.files, "parcels", folder, _Record).parcels


def _is_whole(turn: Turn, folder: str, name: str) -> bool:
    path = f"{folder}/{name}"
    is_ours = turn.files.before.kind(path) != "file"
    return is_ours or is_finished(turn.files.locate(path))
