"""A mounted folder as a world: directories are rooms, files are things, definitions are chambers.

Their paths begin with `@` and the mount's name, as in `@lib/json/decoder.py/JSONDecoder/decode`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping

from moollm_nb.storage import paths
from moollm_nb.storage.cached_property import cached
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.dialects.sheets import BLANK, Sheet, blank_sheet
from moollm_nb.world.exits import Exit
from moollm_nb.world.mounts.chambers import Chamber, Module, read_module
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

_LINE = re.compile(r"(.+):(\d{1,9})")


class Directory(Room):
    """A mounted directory."""

    @property
    def things(self) -> list[Thing]:
        return [file_thing(paths.child(self.path, name)) for name in self._names("file")]

    @property
    def children(self) -> list[Room]:
        inner = (self.atlas.room(paths.child(self.path, name)) for name in self._names("folder"))
        return list(filter(None, inner))

    def _names(self, wanted: str) -> list[str]:
        listing = self.atlas.listing(self.path).items()
        return [name for name, kind in listing if kind == wanted and name[0] != "."]


class Definition(Room):
    """A Python module, class or function. Its exits lead to what it calls in the same file."""

    def __init__(self, atlas: Atlas, file: str, module: Module, chamber: Chamber) -> None:
        path = "/".join((file, *chamber.address))
        name = ".".join(chamber.address) or paths.name(file)
        fields = {"name": name, "type": chamber.kind, "description": chamber.docstring}
        super().__init__(atlas, path, Sheet(file, BLANK, fields, problems=module.problems))
        self.file, self.module, self.chamber = file, module, chamber

    @property
    def things(self) -> list[Thing]:
        return []

    @property
    def children(self) -> list[Room]:
        inner = self.chamber.inner.values()
        return [Definition(self.atlas, self.file, self.module, each) for each in inner]

    @cached
    def exits(self) -> Mapping[str, Exit]:
        exits: dict[str, Exit] = {}
        for address in self.chamber.calls:
            name = address[-1].lower()
            name = ".".join(address).lower() if name in exits else name
            while name in exits:  # `Point` and `point` are both called.
                name += "/"
            to = "/".join((self.file, *address))
            exits[name] = self._implied(name, to, "call")
        return exits


def split_line(path: str) -> tuple[str, int | None]:
    found = _LINE.fullmatch(path)
    return (found[1], int(found[2])) if found else (path, None)


def room_at(atlas: Atlas, path: str) -> Room | None:
    """A directory, a definition, or the definition around `file.py:42`."""
    path, line = split_line(path)
    if atlas.kind(path) == "folder":
        name = paths.name(path).removeprefix("@")
        return (
            None if line else Directory(atlas, path, blank_sheet(path, name=name, type="directory"))
        )
    file = next((each for each in (path, *paths.ancestors(path)) if atlas.kind(each) == "file"), "")
    if paths.suffix(file) not in (".py", ".pyi"):
        return None
    module = read_module(atlas.read(file) or b"")
    chamber = module.at(tuple(path.split("/")[file.count("/") + 1 :]))
    if line is not None:
        chamber = module.around(line) if 1 <= line <= len(module.lines) else None
    return Definition(atlas, file, module, chamber) if chamber else None


def file_thing(path: str, line: int | None = None) -> Thing:
    fields = {"name": paths.name(path), "portable": False} | ({"line": line} if line else {})
    return Thing(paths.stem(path), path, "file", blank_sheet(path, **fields))
