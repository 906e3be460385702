"""Things and characters, and how to tell them from the other files in a folder."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, Literal, TypeVar

from moollm_nb.storage import paths
from moollm_nb.storage.cached_property import cached
from moollm_nb.storage.files import Files
from moollm_nb.world.dialects import prototypes, values
from moollm_nb.world.dialects.fields import ThingFields
from moollm_nb.world.dialects.sheets import Sheet, blank_sheet, read_sheet
from moollm_nb.world.dialects.stray_copies import original_of
from moollm_nb.world.folders import is_queue

# A thing has a file, is a folder, is written inside another's file, is a count of like goods,
# or is only a name in a list.
Form = Literal["file", "folder", "inline", "stack", "listed"]

T = TypeVar("T", bound="Thing")

CHARACTER_TYPES = {"npc", "character", "player", "player-character"}
SIGNS_OF_LIFE = {"location", "home", "role", "personality", "species", "needs"}
DECLARATIONS = {"room", "adventure", "character"}
DECLARING_STEMS = ("ROOM", "CHARACTER", "ADVENTURE", "CONTAINER", "OBJECT")


@dataclass(frozen=True)
class Thing(ThingFields):
    """Something in a room, an inventory or a container."""

    id: str
    path: str  # Its file or folder; for one without, the file that mentions it.
    form: Form = field(repr=False)
    sheet: Sheet = field(repr=False, compare=False)

    @cached
    def has_file(self) -> bool:
        return self.form == "file"

    @cached
    def is_folder(self) -> bool:
        return self.form == "folder"

    @cached
    def is_inline(self) -> bool:
        """Whether it is written inside another's file."""
        return self.form == "inline"

    @cached
    def is_stack(self) -> bool:
        """Whether it is a count of like goods, or one instance out of such a count."""
        return self.form == "stack"

    @cached
    def is_only_listed(self) -> bool:
        """Whether it is only a name in an `inventory` list, with nothing behind it."""
        return self.form == "listed"

    @property
    def count(self) -> int:
        """How many there are of it: 1, unless it is a whole stack."""
        return (
            int(self.fields.get("count", 1))
            if self.is_stack and self.place_in_stack[1] is None
            else 1
        )

    @property
    def place_in_stack(self) -> tuple[str, int | None]:
        """The stack that it is or is in, and for an instance, its number there."""
        return str(self.fields.get("stack")), self.fields.get("instance")

    @cached
    def name(self) -> str:
        written = values.line(values.first(self.fields, "name", "title"))
        return written or values.title(self.id.removeprefix("object-").removeprefix("character-"))

    @cached
    def portable(self) -> bool:
        said = (self.fields.get(key) for key in ("portable", "takeable", "can_take"))
        is_fixed = self.is_activation or values.yes(self.fields.get("is_vehicle"))
        if "flyweight" in self.sheet.at:  # Street furniture stays, unless it says otherwise.
            return any(map(values.yes, said))
        return not is_fixed and all(values.yes(each, otherwise=True) for each in said)

    @cached
    def is_room(self) -> bool:
        """A tent or a cat cave is a thing from outside and a room from inside."""
        return self.form == "file" and (self.sheet.wrapper == "room" or "room" in self.types)

    @cached
    def is_activation(self) -> bool:
        """A card that has been played."""
        return self.sheet.wrapper == "activation" or "cards_in_play" in self.sheet.at

    @cached
    def is_card(self) -> bool:
        says_so = (
            self.sheet.wrapper == "card" or "card" in self.types or self.path.endswith(".card")
        )
        return says_so and self.form == "file" and not self.is_activation

    @property
    def own_data(self) -> dict[str, Any]:
        """A copy of the fields that it does not take from a prototype."""
        written = values.dig(self.sheet.document.data, *self.sheet.at)
        return dict(written) if self.sheet.prototype else self.data

    @cached
    def prototype_file(self) -> str:
        """The file that it is an instance of, if it is one of a whole file."""
        has_key = prototypes.reference_in(self.sheet)[1]
        return self.sheet.prototype.file if self.sheet.prototype and not has_key else ""

    @cached
    def has_home(self) -> bool:
        """If so its file stays put, and its `location` says where it is."""
        return self.form == "file" and bool(self.home)


@dataclass(frozen=True)
class Character(Thing):
    """Somebody. A character's file never moves; its `location` changes."""

    @cached
    def portable(self) -> bool:
        return False

    @property
    def pronoun(self) -> str:
        """`him`, `her` or `them`, if its file says which."""
        written = values.text(values.first(self.sheet.fields, "pronouns", "gender"))
        return _PRONOUNS.get(values.slug(written).partition("-")[0], "")

    @cached
    def aliases(self) -> tuple[str, ...]:
        """An instance also answers to the id of the character that it is."""
        written = values.words(self.fields.get("aliases"))
        is_instance = self.prototype_file and self.sheet.prototype
        return (*written, thing_of(is_instance).id) if is_instance else written

    @cached
    def has_own_folder(self) -> bool:
        return self.form == "file" and is_character_file(self.path)

    @cached
    def inventory_folder(self) -> str:
        name = "inventory" if self.has_own_folder else f"{self.id}.inventory"
        return paths.child(paths.parent(self.path), name)


_PRONOUNS = {"he": "him", "male": "him", "she": "her", "female": "her", "they": "them"}


def is_character_file(path: str) -> bool:
    return paths.name(path).lower() in ("character.yml", "character.yaml")


@lru_cache(maxsize=8192)
def is_thing_name(name: str) -> bool:
    """Sidecars in capitals, declarations and their copies, the floor and backups are not things."""
    stem = paths.stem(name)
    if name.startswith((".", "#", "~$")) or name.endswith(("~", ".swp")):
        return False
    if name.lower() in ("readme.md", "floor.svg", "thumbs.db", "desktop.ini"):
        return False
    if paths.is_yaml(name) and paths.stem(original_of(name)) in DECLARING_STEMS:
        return False
    return not (stem.isupper() or (paths.is_yaml(name) and stem.lower() in DECLARATIONS))


def read_thing(files: Files, path: str) -> Thing:
    """The thing or character in a file. A file that is not YAML is a thing with no fields."""
    if paths.is_yaml(path) or path.endswith(".card"):
        return thing_of(prototypes.resolved(files, read_sheet(files, path)))
    return Thing(paths.stem(path), path, "file", blank_sheet(path, name=paths.name(path)))


def with_prototype(files: Files, thing: T) -> T:
    """Return a thing that has no file of its own, with the fields of its prototype."""
    sheet = prototypes.resolved(files, thing.sheet)
    return thing if sheet is thing.sheet else replace(thing, sheet=sheet)


def without_prototypes(characters: list[Character], instances: list[Character]) -> list[Character]:
    """Return the characters, less each that one of these instances stands for."""
    stood_for = {each.prototype_file for each in instances}
    return [each for each in characters if each.path not in stood_for]


@lru_cache(maxsize=4096)
def thing_of(sheet: Sheet) -> Thing:
    if is_character_file(sheet.file) and not is_queue(paths.parent(sheet.file)):
        folder = paths.parent(sheet.file)
        name = "character" if folder == paths.ROOT else paths.name(folder)
        return Character(name, sheet.file, "file", sheet)
    thing = Thing(paths.stem(sheet.file), sheet.file, "file", sheet)
    is_somebody = _is_somebody(thing) and not is_queue(paths.parent(sheet.file))
    return Character(thing.id, thing.path, "file", sheet) if is_somebody else thing


def _is_somebody(thing: Thing) -> bool:
    if thing.sheet.wrapper in CHARACTER_TYPES or thing.types & CHARACTER_TYPES:
        return True
    if (prototype := thing.sheet.prototype) and isinstance(thing_of(prototype), Character):
        return True
    if thing.sheet.wrapper in ("object", "item", "room", "card") or "portable" in thing.fields:
        return False
    group = thing.id.lower().partition("-")[0]
    if group in ("cat", "staff") and thing.types <= {group}:
        # staff-ada.yml is named Ada, or has a life. staff-badge.yml is only a badge.
        has_own_name = group not in values.fold(thing.name).split("-")
        return has_own_name or bool(thing.fields.keys() & SIGNS_OF_LIFE)
    return not thing.types and (group in ("character", "npc") or thing.id == "player")
