"""Edits that change one value in a YAML file and leave every other byte alone.

Each works out the data that it means to leave, patches the text, and reads the result back. Only a
result that reads as meant is returned.
"""

import dataclasses
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from moollm_nb.storage import encodings
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.yaml import patches
from moollm_nb.storage.yaml.documents import Document, outlined
from moollm_nb.storage.yaml.emit import Emitter, as_data
from moollm_nb.storage.yaml.loading import MAX_NESTING, Keys
from moollm_nb.storage.yaml.outline import Entry, Node, Outline
from moollm_nb.storage.yaml.patches import Options

_MISSING: Any = object()
_MERGED = "it is merged in from elsewhere with <<"


def set_value(raw: bytes, keys: Keys, value: Any) -> bytes:
    """The file with this value at these keys. Missing maps on the way are made."""
    edit = _Edit(raw, keys)
    value = as_data(value)
    if _same(edit.old, value):
        return raw
    meant = edit.meant_with(value)
    return edit.checked(meant, lambda emitter: edit.write(meant, edit.keys, emitter))


def append_value(raw: bytes, keys: Keys, value: Any) -> bytes:
    """The file with this value at the end of the list at these keys, which is made if missing."""
    edit = _Edit(raw, keys)
    if edit.old is _MISSING or edit.old is None:
        return set_value(raw, keys, [value])
    if not isinstance(edit.old, list):
        raise edit.refusal(f"{_named(keys)} is {_kind(edit.old)}, not a list")
    meant = edit.meant_with([*edit.old, as_data(value)])
    return edit.checked(
        meant, lambda emitter: edit.write(meant, (*edit.keys, len(edit.old)), emitter)
    )


def remove_value(raw: bytes, keys: Keys) -> bytes:
    """The file without the key, or the list item, that these keys end in."""
    edit = _Edit(raw, keys)
    if edit.old is _MISSING or not keys:
        raise edit.refusal(f"there is no {_named(keys)} to remove" if keys else "no key was named")
    meant = edit.meant_with(_MISSING)
    trail = edit.trail(edit.keys)
    if len(trail) < len(keys):
        if not trail or is_open(trail[-1].value):
            raise edit.refusal(f"cannot remove {_named(keys)}: {_MERGED}")
        return edit.checked(meant, lambda emitter: edit.write(meant, edit.keys[:-1], emitter))
    while (fewer := _without_a_duplicate(edit)) is not None:
        edit = _Edit(fewer, keys)
    trail = edit.trail(edit.keys)
    if meant == {} and trail[0].parent.is_block:
        meant = None  # A file with no keys left is an empty file.
    return edit.checked(meant, lambda _: patches.remove(trail[-1], _holder(trail)))


def _without_a_duplicate(edit: "_Edit") -> bytes | None:
    """The file less one earlier entry of the same name, which would otherwise come back to life."""
    trail = edit.trail(edit.keys)
    last, holder = trail[-1], _holder(trail)
    siblings = holder.value.entries if holder else edit.outline.top_entries
    first = next(entry for entry in siblings if entry.name == last.name)
    if not last.key or first is last:
        return None
    fewer = edit.checked(edit.document.data, lambda _: patches.remove(first, holder))
    if len(outlined(fewer)[1].events) >= len(edit.outline.events):
        raise edit.refusal(f"{_named(edit.keys)} is given twice, so remove it by hand")
    return fewer


def _holder(trail: list[Entry]) -> Entry | None:
    return trail[-2] if len(trail) > 1 else None


class _Edit:
    """A file that is about to change at some keys."""

    def __init__(self, raw: bytes, keys: Keys) -> None:
        self.document, self.outline = outlined(raw)
        for problem in self.document.problems:
            if problem.kind == "broken":
                raise StorageError(
                    f"line {problem.line}: {problem.message}. Mend that by hand first."
                )
        self.keys: Keys = ()
        if len(keys) > MAX_NESTING:
            raise self.refusal(
                f"that key goes deeper than the nesting limit of {MAX_NESTING} levels"
            )
        self.old = self.document.data
        for key in keys:
            self._step(key)

    def _step(self, key: str | int) -> None:
        """Follow one more key, spelling it as the data does."""
        parent = self.old
        if isinstance(parent, list) and isinstance(key, int):
            if not -len(parent) <= key < len(parent):
                raise self.refusal(f"{_named(self.keys)} has no item {key}")
            key %= len(parent)
            self.old = parent[key]
        elif parent is None or parent is _MISSING or isinstance(parent, dict):
            key = str(key)
            self.old = parent.get(key, _MISSING) if isinstance(parent, dict) else _MISSING
        else:
            raise self.refusal(f"{_named(self.keys)} is {_kind(parent)}, so it has no {key}")
        self.keys += (key,)

    def meant_with(self, value: Any) -> Any:
        return data_with(self.document.data, self.keys, value)

    def trail(self, keys: Keys) -> list[Entry]:
        """The entries on the way to these keys that can be patched one by one."""
        trail = self.outline.trail(keys)
        for depth, entry in enumerate(trail):
            if not is_open(entry.parent):
                return trail[:depth]
        return trail

    def write(self, meant: Any, keys: Keys, emitter: Emitter) -> Options:
        """Write out what `meant` has at these keys, from the last entry on the way that exists."""
        trail = self.trail(keys)
        holder = trail[-1] if trail else None
        parent = holder.value if holder else next(reversed(self.outline.top), None)
        if len(trail) < len(keys) and parent and is_open(parent):
            key, value = keys[len(trail)], value_at(meant, keys[: len(trail) + 1])
            return patches.add(parent, holder, str(key) if parent.is_map else None, value, emitter)
        if holder:
            return patches.replace(holder, value_at(meant, keys[: len(trail)]), emitter)
        return patches.begin(self.outline, meant, emitter)

    def checked(self, meant: Any, ways: Callable[[Emitter], Options]) -> bytes:
        """The first way of patching the file that reads back as meant."""
        raw = self.document.raw
        result = self.document
        for attempt in _emitters_for(raw):
            for way in ways(attempt):
                result = outlined(encodings.apply(raw, way))[0]
                if not result.broken and result.data == meant:
                    return result.raw
        raise self.refusal(f"cannot change {_named(self.keys)}: {self._obstacle(result)}")

    def _obstacle(self, result: Document) -> str:
        trail = self.outline.trail(self.keys)
        events = list(self.outline.events)
        used = {event.anchor for event in events if event.kind == "AliasEvent"}
        inside = events[trail[-1].value.first : trail[-1].value.last] if trail else []
        for event in [*(entry.value.event for entry in trail), *inside]:
            if event.kind != "AliasEvent" and event.anchor in used:
                return f"*{event.anchor} repeats it elsewhere, and would change too"
        for problem in result.problems:
            if problem.kind == "broken" and "limit" in problem.message:
                return problem.message
        parents = [*self.outline.top, *(entry.value for entry in trail)]
        if any(entry.name == "<<" for parent in parents for entry in parent.entries):
            return _MERGED
        return "the file would not read back as meant, so change it by hand"

    def refusal(self, cause: str) -> StorageError:
        return StorageError(f"line {self.document.line_of(self.keys)}: {' '.join(cause.split())}.")


def is_open(node: Node) -> bool:
    """Whether this is a map or list as such: not an alias, a `[key: value]` or a `{{template}}`."""
    if node.is_block or node.is_list:
        return True
    opening = node.outline.text[node.content : node.content + 2]
    return node.is_map and opening[0] == "{" and opening != "{{"


@lru_cache(maxsize=16)
def _emitters_for(raw: bytes) -> tuple[Emitter, Emitter]:
    """Return the emitter that matches a file, and a plainer one to fall back on."""
    emitter = _emitter_of(outlined(raw)[1], encodings.holds_unicode(raw))
    return emitter, dataclasses.replace(emitter, prose=False, unicode=False)


def _emitter_of(outline: Outline, unicode: bool) -> Emitter:
    """An emitter that indents maps and lists as the file first does."""
    indents: dict[bool, str] = {}
    for entry in _nested(outline.top_entries, depth=3):
        outer, inner = outline.margin(entry.start), outline.margin(entry.value.entries[0].start)
        if inner.startswith(outer):
            indents.setdefault(entry.value.is_map, inner.removeprefix(outer))
        if len(indents) == 2:
            break
    indent = indents.get(True) or indents.get(False) or "  "
    return Emitter(indent, indents.get(False, indent), unicode)


def _nested(entries: list[Entry], depth: int) -> Iterator[Entry]:
    for entry in entries if depth else ():
        if entry.value.is_block:
            if entry.key:
                yield entry
            yield from _nested(entry.value.entries, depth - 1)


def data_with(data: Any, keys: Keys, value: Any) -> Any:
    """A copy of the data with a value set, or removed if it is missing."""
    if not keys:
        return value
    copy: Any = data.copy() if isinstance(data, dict | list) else {}
    key: Any = keys[0]
    copy[key] = data_with(copy[key] if isinstance(copy, list) else copy.get(key), keys[1:], value)
    if copy[key] is _MISSING:
        del copy[key]
    return copy


def value_at(data: Any, keys: Keys) -> Any:
    for key in keys:
        data = data[key]
    return data


def _same(old: Any, new: Any) -> bool:
    """Say whether two values are equal, counting 1, 1.0 and true as different."""
    return bool(old == new) and repr(old) == repr(new)


def _named(keys: Keys) -> str:
    return ".".join(map(str, keys)) or "the file"


def _kind(value: Any) -> str:
    kinds = {dict: "a map", list: "a list", str: "text", bool: "true or false"}
    return kinds.get(type(value), "a number")
