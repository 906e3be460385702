"""Whether an edit changed something that play reads, or only a value of the author's own."""

from collections.abc import Iterator
from typing import Any

from moollm_nb.world.dialects.sheets import WRAPPERS
from moollm_nb.world.lint.schema import SHEET, Schema

EVERYTHING = "*"
_HOLD_VARIABLES = {*WRAPPERS, "state", "needs"}


def keys_that_play_reads(before: Any, after: Any) -> set[str]:
    """Return those that differ between two versions of a file: `lit`, say, but not `oil`."""
    if not (isinstance(before, dict) and isinstance(after, dict)):
        return {EVERYTHING}
    return set(_changed(before, after, "", ""))


def _changed(before: Any, after: Any, key: str, under: str) -> Iterator[str]:
    if before is after:
        return
    if isinstance(before, dict) and isinstance(after, dict):
        for name in before.keys() | after.keys():
            yield from _changed(before.get(name), after.get(name), name, key)
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for pair in zip(before, after, strict=True):
            is_an_entry = all(isinstance(each, dict) for each in pair)
            yield from _changed(*pair, "" if is_an_entry else key, under)
    elif before == after:
        return
    elif under in _KNOWN and under not in _HOLD_VARIABLES:
        yield under
    elif key in _KNOWN:
        yield key
    elif isinstance(before, dict | list) or isinstance(after, dict | list):
        yield EVERYTHING


def _keys_in(schema: Schema, seen: list[Schema]) -> Iterator[str]:
    seen.append(schema)
    for key, inner in schema.items():
        yield key
        if isinstance(inner, dict) and not any(inner is each for each in seen):
            yield from _keys_in(inner, seen)


_KNOWN = frozenset(_keys_in(SHEET, []))
