"""Exits, and the directions that they are named for."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.fields import Fields
from moollm_nb.world.dialects.sheets import Sheet

COMPASS = ("north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest")
BEARINGS = {name: 45 * turn for turn, name in enumerate(COMPASS)}
DIRECTIONS = (*COMPASS, "up", "down", "in", "out")
SHORT = dict(zip(("n", "ne", "e", "se", "s", "sw", "w", "nw", "u", "d"), DIRECTIONS, strict=False))

ExitKind = Literal["declared", "inner", "outer", "neighbour", "grid", "call"]


@dataclass(frozen=True)
class Exit(Fields):
    """A way out of a room. Most are declared; the rest follow from where the room is."""

    name: str
    source: str
    to: str  # As the author wrote it.
    sheet: Sheet = field(repr=False, compare=False)  # The exit's own fields.
    kind: ExitKind = "declared"
    target: str | None = field(default=None, repr=False, compare=False)  # The room it leads to.
    dead_end: str = field(default="", repr=False, compare=False)  # Why it leads to none.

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
    def guard(self) -> str:
        return values.prose(values.first(self.sheet.fields, "guard", "requires"))


@lru_cache(maxsize=1024)
def direction(word: str) -> str:
    """A direction in full, where the word is short for one or spelt with a gap."""
    joined = values.fold(word).replace("-", "")
    return SHORT.get(joined) or (joined if joined in DIRECTIONS else word.lower())
