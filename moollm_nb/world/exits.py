"""Exits, from every way that worlds write them."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from moollm_nb.storage import paths
from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet

if TYPE_CHECKING:
    from moollm_nb.world.atlas import Atlas

COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
BEARINGS = {name: 45 * turn for turn, name in enumerate(COMPASS)}
DIRECTIONS = (*COMPASS, "up", "down", "in", "out")
SHORT = dict(zip(("n", "ne", "e", "se", "s", "sw", "w", "nw", "u", "d"), DIRECTIONS, strict=False))

ExitKind = Literal["declared", "inner", "outer", "neighbour", "grid", "call"]


@dataclass(frozen=True)
class Exit:
    """A way out of a room. Most are declared; the rest follow from where the room is."""

    name: str
    source: str
    to: str  # As the author wrote it.
    atlas: Atlas = field(repr=False, compare=False)
    sheet: Sheet = field(repr=False, compare=False)  # The exit's own fields.
    kind: ExitKind = "declared"
    target: str | None = field(init=False, repr=False, compare=False)  # The room it leads to.

    def __post_init__(self) -> None:
        path = self.atlas.follow(self.source, self.to) if self.to else None
        room = self.atlas.room_at(path) if path else None
        object.__setattr__(self, "target", room.path if room else None)

    @property
    def description(self) -> str:
        return values.prose(self.sheet.fields.get("description"))

    @property
    def aliases(self) -> tuple[str, ...]:
        return values.words(self.sheet.fields.get("aliases")) if self.kind == "declared" else ()

    @property
    def hidden(self) -> bool:
        return values.yes(self.sheet.fields.get("hidden"))

    @property
    def locked(self) -> bool:
        return values.yes(self.sheet.fields.get("locked"))

    @property
    def key(self) -> str:
        """The name of the thing that unlocks it, if one is needed."""
        return key_named_in(self.sheet.fields)

    @property
    def guard(self) -> str:
        return values.prose(values.first(self.sheet.fields, "guard", "requires"))

    @property
    def dead_end(self) -> str:
        """Why it leads nowhere, where it does."""
        path = self.atlas.follow(self.source, self.to)
        if not self.to:
            return "it has no destination"
        if path is None and self.to.startswith(("$", "@")):
            mount = self.to[1:].partition("/")[0].lower()
            return f"{self.to} needs a folder to be mounted: %world mount {mount} PATH"
        if path is None:
            return f"{self.to} is outside this world"
        return {
            "file": f"{path} is a file, not a room",
            "folder": f"{path}/ has no ROOM.yml",
            None: f"there is no {self.to}",
        }[self.atlas.kind(path)]


def key_named_in(fields: Mapping[str, Any]) -> str:
    return values.line(values.dig(fields, "lock", "key") or fields.get("unlock_with"))


@lru_cache(maxsize=1024)
def direction(word: str) -> str:
    """A direction in full, where the word is short for one or spelt with a gap."""
    joined = values.fold(word).replace("-", "")
    return SHORT.get(joined) or (joined if joined in DIRECTIONS else word.lower())


def declared_exits(atlas: Atlas, room: str, sheet: Sheet) -> dict[str, Exit]:
    return {name: Exit(name, room, to, atlas, own) for name, to, own in _written_in(sheet)}


@lru_cache(maxsize=1024)
def _written_in(sheet: Sheet) -> list[tuple[str, str, Sheet]]:
    """Each exit's name, where it says that it goes, and its own fields."""
    found = []
    for name, keys, value in _entries(sheet.fields.get("exits")):
        if isinstance(value, list):
            index = next((i for i, each in enumerate(value) if target_of(each)), 0)
            keys, value = (*keys, index), values.dig(value, index)
        found.append((name, target_of(value), sheet.part("exits", *keys)))
    return found


def implied_exit(
    atlas: Atlas, name: str, source: str, to: str, kind: ExitKind, sheet: Sheet
) -> Exit:
    written = to if to.startswith("@") else paths.relative(to, source) + "/"
    return Exit(name, source, written, atlas, sheet, kind)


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
        value = values.first(value, "to", "destination") or values.dig(
            value, "condition", "pass", "to"
        )
    return values.text(value)
