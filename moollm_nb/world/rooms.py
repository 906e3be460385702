"""A room: a directory that one can enter."""

from __future__ import annotations

import copy
from collections.abc import Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from moollm_nb.storage import paths
from moollm_nb.storage.encodings import decode
from moollm_nb.world import inheritance, values
from moollm_nb.world.exits import Exit, declared_exits
from moollm_nb.world.sheets import Sheet

if TYPE_CHECKING:
    from moollm_nb.world.atlas import Atlas
    from moollm_nb.world.things import Character, Thing


class Room:
    """A room as its files describe it. What is in it is looked up each time that it is asked."""

    def __init__(self, atlas: Atlas, path: str, sheet: Sheet) -> None:
        self.atlas = atlas
        self.path = path
        self.sheet = sheet

    def __repr__(self) -> str:
        return f"<Room {self.path}: {self.name}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Room) and other.path == self.path

    def __hash__(self) -> int:
        return hash(self.path)

    def live(self) -> Room:
        """The same room, reading the disk from now on and not the transaction that found it."""
        return Room(self.atlas.world.atlas, self.path, self.sheet)

    @property
    def name(self) -> str:
        folder = paths.name(self.atlas.files.root if self.path == paths.ROOT else self.path)
        return values.line(self.sheet.fields.get("name")) or values.title(folder)

    @property
    def description(self) -> str:
        return values.prose(values.first(self.sheet.fields, "description", "purpose"))

    @property
    def types(self) -> set[str]:
        return {values.fold(word) for word in values.words(self.sheet.fields.get("type"))}

    @property
    def is_region(self) -> bool:
        return "region" in self.types

    @cached_property
    def access(self) -> Mapping[str, Any]:
        """The rules on who may see it and enter it."""
        written = values.mapping(self.fields.get("access"))
        keys = ("visibility", "requires", "who_allowed", "who_denied")
        return {key: rule for key in keys if (rule := written.get(key, self.fields.get(key)))}

    @property
    def visibility(self) -> str:
        return values.text(self.access.get("visibility")).lower() or "public"

    @property
    def data(self) -> dict[str, Any]:
        """A copy of every field, inherited ones too."""
        return copy.deepcopy(dict(self.fields))

    @cached_property
    def layers(self) -> list[inheritance.Layer]:
        """Where the fields come from, strongest first."""
        inherited = inheritance.inherited_layers(self.atlas.files, self.path)
        return [(self.sheet.file, self.sheet.fields), *inherited]

    @cached_property
    def fields(self) -> Mapping[str, Any]:
        return inheritance.flatten(self.layers)

    @cached_property
    def exits(self) -> Mapping[str, Exit]:
        return declared_exits(self.atlas, self.path, self.sheet)

    @property
    def things(self) -> list[Thing]:
        return self.atlas.things_in_room(self)

    @property
    def characters(self) -> list[Character]:
        return self.atlas.characters_in(self)

    @property
    def parent(self) -> Room | None:
        return self.atlas.room_around(self.path)

    @property
    def children(self) -> list[Room]:
        return self.atlas.rooms_in(self)

    @property
    def inbox(self) -> str:
        return paths.child(self.path, "inbox")

    @property
    def readme(self) -> str:
        files = self.atlas.files
        names = (name for name in files.listing(self.path) if name.lower() == "readme.md")
        return decode(files.read(paths.child(self.path, next(names, "README.md"))) or b"")

    @property
    def is_dark(self) -> bool:
        """The nearest file that speaks of light decides."""
        for _, fields in self.layers:
            lighting = fields.get("lighting")
            signs = [fields[key] for key in ("requires_light", "is_dark") if key in fields]
            if any(map(values.yes, signs)) or not values.yes(lighting, otherwise=True):
                return True
            if signs or lighting is not None:
                return False
        return False
