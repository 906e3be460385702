"""Things and characters that have no file: they are written, or just named, in another's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from msgspec import Struct

from moollm_nb.storage import paths
from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.things import Character, Form, Thing

# In a map of contents, these describe the whole and are no item of it.
_NOT_ITEMS = {"description", "hints", "note", "notes", "path", "type", "name"}
_FILE_SUFFIXES = (".yml", ".yaml", ".md", ".card")


@dataclass(frozen=True)
class Entry:
    """One entry of a list of things: what it says, and the file that it points at, if any."""

    thing: Thing
    file: str = ""


class Taken(Struct, frozen=True, omit_defaults=True):
    """The `objects` and `npcs` that have left a room's file, which stays as its author wrote it."""

    ids: tuple[str, ...] = ()
    npcs: tuple[str, ...] = ()


def entries(sheet: Sheet, key: str, form: Form = "inline") -> list[Entry]:
    """The entries under a key: a list of names or of maps, or a map of maps or of lists."""
    return list(_entries(sheet, key, form)) if sheet.fields.get(key) else []


def contents_of(sheet: Sheet) -> list[Entry]:
    return entries(sheet, "contents") + entries(sheet, "contains")


@lru_cache(maxsize=1024)
def described_in(room: Sheet) -> list[Thing]:
    """Return the things that a room's `objects`, `flyweight` and `cards_in_play` describe."""
    found = entries(room, "objects") + entries(room, "flyweight") + entries(room, "cards_in_play")
    things = (entry.thing for entry in found if not entry.file)
    return [e for e in things if isinstance(values.dig(room.document.data, *entry_keys(e)), dict)]


def entry_keys(thing: Thing) -> Keys:
    """Where its whole entry is. That of `- purse: {...}` includes its label."""
    at = thing.sheet.at
    return at[:-1] if [type(key) for key in at[-2:]] == [int, str] else at


def embedded_characters(sheet: Sheet) -> list[Character]:
    """The `npcs` of a ROOM.yml."""
    things = (entry.thing for entry in entries(sheet, "npcs"))
    return [Character(thing.id, thing.path, "inline", thing.sheet) for thing in things]


@lru_cache(maxsize=1024)
def _entries(sheet: Sheet, key: str, form: Form) -> list[Entry]:
    found = (_entry(sheet, form, *each) for each in _items(sheet.fields[key], (key,)))
    return _with_distinct_ids([entry for entry in found if entry.thing.id])


def _items(value: Any, at: Keys) -> Iterator[tuple[Keys, str, Any]]:
    if isinstance(value, list):
        yield from (((*at, index), "", item) for index, item in enumerate(value))
    for key, item in values.mapping(value).items():
        if key not in _NOT_ITEMS and isinstance(item, list):
            yield from _items(item, (*at, key))
        elif key not in _NOT_ITEMS and (isinstance(item, dict) or at == ("npcs",)):
            yield (*at, key), key, item


def _entry(sheet: Sheet, form: Form, keys: Keys, label: str, item: Any) -> Entry:
    fields = dict(values.mapping(item))
    file = values.line(values.first(fields, "file", "ref"))
    if not isinstance(item, dict):
        if label:
            fields = {"description": item}
        elif values.line(item).lower().endswith(_FILE_SUFFIXES):
            file = values.line(item)
        else:
            fields = {"name": values.line(item)}
    elif len(fields) == 1 and not (
        label or file or fields.keys() & {"id", "name", "item", "card", "instance"}
    ):
        [(label, about)] = item.items()
        keys = (*keys, label)
        fields = dict(about) if isinstance(about, dict) else {"description": about}
    if "cards_in_play" in keys:
        label = values.line(values.first(fields, "instance", "instance_id")) or label
        fields = {"name": fields.get("card"), **fields}
    written_id = fields.get("id") if isinstance(fields.get("id"), str) else None
    name = values.line(values.first(fields, "name", "item", "title", "id"))
    id = paths.stem(file.rstrip("/")) if file else values.slug(written_id or label or name)
    own = Sheet(sheet.file, sheet.document, fields, sheet.keys_to(*keys))
    return Entry(Thing(id, sheet.file, form, own), file)


def _with_distinct_ids(found: list[Entry]) -> list[Entry]:
    """Two apples in one list are `apple` and `apple-2`."""
    seen: dict[str, int] = {}
    distinct = []
    for entry in found:
        id = entry.thing.id
        seen[id] = seen.get(id, 0) + 1
        again = seen[id] > 1 and not entry.file
        distinct.append(Entry(replace(entry.thing, id=f"{id}-{seen[id]}")) if again else entry)
    return distinct
