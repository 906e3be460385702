"""A room's `exits`, from every way that worlds write them."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from moollm_nb.storage import paths
from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.exits import direction

TARGET_KEYS = ("to", "destination")


@lru_cache(maxsize=1024)
def exits_written_in(sheet: Sheet) -> list[tuple[str, str, Sheet]]:
    """Each exit's name, where it says that it goes, and its own fields."""
    found = []
    for name, keys, value in _entries(sheet.fields.get("exits")):
        if isinstance(value, list):
            index = next((i for i, each in enumerate(value) if target_of(each)), 0)
            keys, value = (*keys, index), values.dig(value, index)
        found.append((name, target_of(value), sheet.part("exits", *keys)))
    return found


def _entries(exits: Any) -> Iterator[tuple[str, Keys, Any]]:
    """Each exit's name, keys and value, from a map by name or from a list."""
    written = {key.lower() for key in values.mapping(exits)}
    for key, value in values.mapping(exits).items():
        full = direction(key)
        yield (key.lower() if full in written else full), (key,), value
    for index, entry in enumerate(exits if isinstance(exits, list) else []):
        fields = values.mapping(entry)
        if name := values.line(values.first(fields, "direction", "name", "id")):
            yield direction(name), (index,), entry
        elif target := target_of(entry):
            yield direction(paths.name(target.rstrip("/"))), (index,), entry
        else:
            yield from ((direction(key), (index, key), value) for key, value in fields.items())


def target_of(value: Any) -> str:
    """Where an exit says that it goes, as its author wrote it."""
    if isinstance(value, dict):
        value = values.first(value, *TARGET_KEYS) or values.dig(value, "condition", "pass", "to")
    return values.text(value)
