"""All that a world's rules could mean by a name, whatever state its play may reach."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from moollm_nb.storage import paths
from moollm_nb.storage.cached_property import cached
from moollm_nb.storage.changes import Delete, Move, RemoveFolder
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.yaml.documents import parse
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet, sheet_of
from moollm_nb.world.dialects.steps import steps_anywhere
from moollm_nb.world.lint.fields import Slip

SheetCheck = Callable[[Sheet, "WorldNames", "RuleWords"], Iterable[Slip]]

_NAMING = {"id", "name", "title", "aliases", "item", "file", "ref", "spawn"}
_HOLDING = {"objects", "contents", "contains", "inventory", "npcs", "stacks", "instances"}


@dataclass(frozen=True)
class RuleWords:
    """The words that the rules and the features give a meaning to, in every world."""

    steps: frozenset[str]
    names: frozenset[str]
    functions: frozenset[str]
    checks: tuple[SheetCheck, ...] = ()  # Those that features add.


class WorldNames:
    """A world's names, folded. Each set errs on the side of having too many."""

    def __init__(self, atlas: Atlas, sheets: list[Sheet]) -> None:
        self.atlas, self._present = atlas, sheets

    @cached
    def flags(self) -> set[str]:
        """The flags that steps set."""
        steps = (step for each in self._sheets for step in steps_anywhere(each.document.data))
        return _folded(name for step in steps for name in values.words(step.get("flag")))

    @cached
    def things(self) -> set[str]:
        """What is in a file or a list, can be spawned or bought, or has been used up in play."""
        atlas = self.atlas
        found = list(self.moved)
        found += [name for each in atlas.index.folders() for name in atlas.files.listing(each)]
        for key, value in self._entries:
            found += values.words(value) if key in _NAMING or key in _HOLDING else ()
            maps = map(values.mapping, values.several(value) if key in _HOLDING else ())
            found += [name for each in maps for name in each]
            found += [key] if values.mapping(value).keys() & {"price", "cost"} else []
        names = set(found)
        return _folded({*names, *map(paths.stem, names), *map(values.slug, names)})

    @cached
    def moved(self) -> set[str]:
        """The names, not folded, of the files and folders that play has moved or removed."""
        played = (change for step in self.atlas.store.steps() for change in step.changes)
        return {paths.name(e.path) for e in played if isinstance(e, Move | Delete | RemoveFolder)}

    @cached
    def tags(self) -> set[str]:
        tags = (tag for key, each in self._entries if key == "tags" for tag in values.words(each))
        return _folded(tag.removeprefix("@") for tag in tags)

    @cached
    def prototype_keys(self) -> set[str]:
        """The key of each `prototype: PATH#key`."""
        written = (values.text(each) for key, each in self._entries if key == "prototype")
        return _folded(paths.name(each.partition("#")[2]) for each in written if "#" in each)

    @cached
    def prototypes_of_characters(self) -> set[str]:
        """The files that characters inherit from, at any remove."""
        sheets = [each.sheet for each in self.atlas.characters()]
        inherited = [each.prototype for each in sheets if each.prototype]
        for sheet in inherited:
            inherited += [sheet.prototype] if sheet.prototype else []
        return {each.file for each in inherited}

    @cached
    def field_names(self) -> set[str]:
        """Every key of every file, and those that steps set."""
        return _folded(key for key, _ in self._entries) | self.assigned

    @cached
    def assigned(self) -> set[str]:
        steps = (step for each in self._sheets for step in steps_anywhere(each.document.data))
        maps = (values.mapping(step.get(word)) for step in steps for word in ("set", "add"))
        return _folded(part for each in maps for key in each for part in key.split("."))

    @cached
    def of_surroundings(self) -> set[str]:
        """What a bare name may be, besides its owner's field: a flag, a thing or a room's field."""
        places = (e for e in self._sheets if paths.stem(e.file).upper() in _PLACES)
        keys = _folded(key for each in places for key, _ in entries_in(each.document.data))
        return keys | self.things | self.assigned | self.flags

    @cached
    def _sheets(self) -> list[Sheet]:
        """The files that there are, and those that play has used up, so that it adds no finding."""
        store, gone = self.atlas.store, []
        for change in (each for step in store.steps() for each in step.changes):
            if isinstance(change, Delete) and paths.is_yaml(change.path):
                with suppress(StorageError):
                    gone.append(sheet_of(change.path, parse(store.working.load(change.content))))
        return self._present + gone

    @cached
    def _entries(self) -> list[tuple[str, Any]]:
        return [entry for each in self._sheets for entry in entries_in(each.document.data)]


_PLACES = ("ROOM", "CONTAINER", "ADVENTURE")


def entries_in(value: Any) -> Iterator[tuple[str, Any]]:
    """Yield each key with its value, at any depth."""
    waiting = [value]
    for each in waiting:
        if isinstance(each, dict):
            yield from each.items()
            waiting += each.values()
        elif isinstance(each, list):
            waiting += each


def _folded(names: Iterable[str]) -> set[str]:
    return set(map(values.fold, names))
