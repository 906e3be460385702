"""A YAML file as one flat set of fields, whatever it was wrapped in."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.files import Files
from moollm_nb.storage.yaml.documents import Document, Keys, Problem, parse
from moollm_nb.storage.yaml.drafts import as_document
from moollm_nb.world.dialects import values

WRAPPERS = (
    *("room", "object", "character", "player", "npc", "item", "card"),
    *("activation", "turtle", "container", "adventure"),
)
BLANK = parse(b"")


@dataclass(frozen=True, eq=False)
class Sheet:
    """The fields of one room, thing or character, and where in which file they are written."""

    file: str
    document: Document
    fields: Mapping[str, Any]
    at: Keys = ()  # The wrapper, or the entry that holds an inline thing.
    problems: tuple[Problem, ...] = ()
    prototype: "Sheet | None" = None  # Where its fields that are not written here come from.

    @property
    def wrapper(self) -> str:
        return str(self.at[0]) if len(self.at) == 1 else ""

    @property
    def is_blank(self) -> bool:
        return not self.fields

    @property
    def as_map(self) -> dict[str, Any]:
        """Its fields as they would be written in a map of their own."""
        return {key: each for key, each in self.fields.items() if each is not None}

    def get(self, key: str) -> Any:
        """Return one value as it is written, for an edit that has to keep to its shape."""
        return self.fields.get(key)

    def keys_to(self, *keys: str | int) -> Keys:
        """Where a field is written, or ought to be: under the wrapper, unless it is beside it."""
        if self.wrapper and self._depth(keys) > self._depth(self.at + keys) - 1:
            return keys
        return self.at + keys

    def line_of(self, *keys: str | int) -> int:
        return self.document.line_of(self.keys_to(*keys))

    def part(self, *keys: str | int) -> "Sheet":
        """The sheet of something that is written inside this one."""
        at = self.keys_to(*keys)
        return Sheet(
            self.file, self.document, values.mapping(values.dig(self.document.data, *at)), at
        )

    def _depth(self, keys: Keys) -> int:
        """How many of the keys lead on from the top of the file."""
        value = self.document.data
        for depth, key in enumerate(keys):
            if not (key in value if isinstance(value, dict) else values.dig(value, key)):
                return depth
            value = values.dig(value, key)
        return len(keys)


def read_sheet(files: Files, file: str) -> Sheet:
    """A file's sheet. One that cannot be read is blank, and says why."""
    try:
        return sheet_of(file, as_document(files.content(file)))
    except StorageError as error:
        return Sheet(file, BLANK, {}, problems=(Problem("broken", 1, str(error)),))


def blank_sheet(file: str, **fields: Any) -> Sheet:
    return Sheet(file, BLANK, fields)


@lru_cache(maxsize=4096)
def sheet_of(file: str, document: Document) -> Sheet:
    top, problems = values.mapping(document.data), document.problems
    if not top and document.data not in (None, {}):
        top = {"description": document.data}
    wrapper = _wrapper_of(top)
    if wrapper is None:
        return Sheet(file, document, top, (), problems)
    beside = {key: value for key, value in top.items() if key != wrapper}
    fields = values.merged(dict(values.mapping(top[wrapper])), beside)
    return Sheet(file, document, fields, (wrapper,), problems)


def _wrapper_of(top: Mapping[str, Any]) -> str | None:
    maps = [key for key, value in top.items() if isinstance(value, dict)]
    known = [key for key in maps if key in WRAPPERS]
    named = [key for key in maps if "name" in top[key] or "title" in top[key]]
    if known and ("name" not in top or known[0] not in ("player", "item", "container")):
        return next((key for key in known if key in named), known[0])
    if "name" in top:
        return None
    if "instance" in maps:
        return "instance"
    if "description" in top:
        return next((key for key in list(top)[:1] if key in named and key not in _FIELDS), None)
    if len(top) == 1 and maps and maps[0] not in _FIELDS:
        return maps[0]
    return next((key for key in named if key not in _FIELDS), None)


_FIELDS = {
    "exits",
    "objects",
    "contents",
    "actions",
    "advertisements",
    "state",
    "position",
    "world_position",
    "zones",
    "regions",
    "stacks",
    "processor",
    "logistics",
    "access",
    "needs",
    "location",
    "npcs",
    "logistic_advertisements",
    "relationships",
    "inherits",
    "defaults",
    "ambient",
    "privacy",
    "narrative",
    "on_enter",
    "on_exit",
    "grid_cell",
    "contains",
    "commands",
}
