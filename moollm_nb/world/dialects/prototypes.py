"""Instances: things that name a `prototype`, and have its fields where they lack their own."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

from msgspec import Struct

from moollm_nb.storage import paths, records
from moollm_nb.storage.files import Files
from moollm_nb.storage.transaction import Transaction
from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet, read_sheet

LONGEST_CHAIN = 16  # Prototypes of prototypes.
HOLDINGS = ("contents", "contains", "stacks", "inventory")  # An instance's own replace them whole.
_NOT_INHERITED = {"id", "prototype", "location", "home", "position", "world_position", "rider"}


class BrokenPrototype(Exception):
    """A prototype is missing, or is its own prototype."""


class Whereabouts(Struct, frozen=True):
    """The file that a `prototype` path meant, before one of the two things was carried off."""

    file: str = ""


def reference_in(sheet: Sheet) -> tuple[str, str]:
    """Return the path and the key of `PATH#key`. A `prototype` that is only prose has neither."""
    path, _, key = values.text(sheet.fields.get("prototype")).partition("#")
    return (path, key) if paths.is_yaml(path) or path.endswith("/") else ("", "")


def resolved(files: Files, sheet: Sheet) -> Sheet:
    """Return a sheet with its prototype's fields. With a broken prototype, it has only its own."""
    if "prototype" not in sheet.fields or sheet.prototype:
        return sheet
    try:
        return inherited(files, sheet)
    except BrokenPrototype:
        return sheet


def inherited(files: Files, sheet: Sheet, instances: tuple[Sheet, ...] = ()) -> Sheet:
    """Return a sheet with its prototype's fields, or raise BrokenPrototype."""
    path, key = reference_in(sheet)
    if not path:
        return sheet
    if any((each.file, each.at) == (sheet.file, sheet.at) for each in instances):
        chain = " → ".join(each.file for each in (*instances, sheet))
        raise BrokenPrototype(f"The prototypes go round in a circle: {chain}.")
    if len(instances) >= LONGEST_CHAIN:
        raise BrokenPrototype(f"A chain of prototypes has at most {LONGEST_CHAIN}.")
    file = file_meant(files, sheet.file, path)
    if file is None:
        raise BrokenPrototype(f"The prototype {path} is no file in this world.")
    prototype = _entry(read_sheet(files, file), key)
    if prototype is None:
        raise BrokenPrototype(f'The prototype {file} has no entry "{key}".')
    return _laid_over(sheet, inherited(files, prototype, (*instances, sheet)))


def file_meant(files: Files, instance: str, written: str) -> str | None:
    """Follow a path from the instance's folder, or else from the root. It never leaves the root."""
    from_root = written.removeprefix("$ADVENTURE/")
    while from_root.startswith("../"):
        from_root = from_root.removeprefix("../")
    beside = _file_at(files, paths.resolve(paths.parent(instance), written))
    if beside and beside != instance:
        return beside
    noted = records.load(files, "prototypes", written, Whereabouts).file
    places = (noted, from_root) if noted else (from_root,)
    found = (_file_at(files, paths.resolve(paths.ROOT, each)) for each in places)
    return next(filter(None, found), beside)


def _file_at(files: Files, path: str | None) -> str | None:
    """Return the file at a path, or the one that declares the character or object there."""
    choices = (path, f"{path}/CHARACTER.yml", f"{path}/OBJECT.yml") if path else ()
    return next((each for each in choices if files.kind(each) == "file"), None)


@lru_cache(maxsize=1024)
def _entry(sheet: Sheet, key: str) -> Sheet | None:
    """Return what `#key` or `#section/key` names in a file: the shallowest map of that name."""
    wanted = [values.fold(each) for each in key.split("/") if each]
    waiting: list[tuple[tuple[str, ...], Any]] = [((), sheet.document.data)]
    for at, value in waiting if wanted else ():
        if [values.fold(each) for each in at[-len(wanted) :]] == wanted:
            return Sheet(sheet.file, sheet.document, value, at)
        waiting += [((*at, k), v) for k, v in values.mapping(value).items() if isinstance(v, dict)]
    return None if wanted else sheet


@lru_cache(maxsize=1024)
def _laid_over(sheet: Sheet, prototype: Sheet) -> Sheet:
    handed_down = {key: each for key, each in prototype.fields.items() if key not in _NOT_INHERITED}
    fields = _own_first(sheet.fields, handed_down)
    fields |= {key: sheet.fields[key] for key in HOLDINGS if key in sheet.fields}
    return replace(sheet, fields=fields, prototype=prototype)


def _own_first(own: Mapping[str, Any], other: Mapping[str, Any]) -> dict[str, Any]:
    """Merge two maps, and the maps inside them. Any other value of `own` wins."""
    both = {
        key: _own_first(each, other[key])
        for key, each in own.items()
        if isinstance(each, dict) and isinstance(other.get(key), dict)
    }
    return {**own, **{key: each for key, each in other.items() if key not in own}, **both}


def first_copy(files: Files, sheet: Sheet, keys: Keys) -> tuple[Keys, Any] | None:
    """Return the inherited list that an instance must own before an edit inside it, and where.

    The sheet may be that of a thing in such a list, and the keys are from the top of its file.
    """
    instance = sheet if sheet.prototype else resolved(files, read_sheet(files, sheet.file))
    if not instance.prototype or keys[: len(instance.at)] != instance.at:
        return None
    value: Any = instance.fields
    for depth in range(len(instance.at), len(keys)):
        value, at = values.dig(value, keys[depth]), keys[: depth + 1]
        if isinstance(value, list) or (value and keys[depth] in HOLDINGS):
            is_written = values.dig(instance.document.data, *at) is not None
            return None if is_written else (at, value)
    return None


def note_move(files: Transaction, written: str, file: str) -> None:
    """Note which file a `prototype` path means, now that it or its instance has moved."""
    records.save(files, "prototypes", written, Whereabouts(file))
