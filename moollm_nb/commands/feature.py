"""A feature: the commands, slots, hook listeners and views that it adds to a session."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from inspect import isfunction
from types import ModuleType
from typing import Any, Self

from msgspec import Struct

from moollm_nb.commands.vocabulary import Command, Slot, View, Vocabulary
from moollm_nb.rules.hooks import Listener, parts_of
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import records

Part = Command | Slot | View | Listener


class Feature:
    """What a package adds to a session: each decorated function, Slot and View of some modules."""

    def __init__(self, *sources: ModuleType | Part) -> None:
        self.parts = tuple(part for source in sources for part in _parts_in(source))


class SavedState(Struct, frozen=True):
    """A feature's typed data, kept in the world. UNDO takes it back, and a fork has its own.

    Subclass it, and give every field a default. A key tells one from another, such as by room.
    """

    @classmethod
    def load(cls, turn: Turn, key: str = "world") -> Self:
        """Return what was last saved under a key, or the defaults."""
        return records.load(turn.files, cls._folder(), key, cls)

    def save(self, turn: Turn, key: str = "world") -> None:
        """Keep this under a key, as part of the turn's step."""
        records.save(turn.files, self._folder(), key, self)

    @classmethod
    def _folder(cls) -> str:
        return f"{cls.__module__.partition('.')[0]}.{cls.__name__}"


@dataclass(frozen=True, eq=False)
class Rulebook:
    """The vocabulary and hook listeners of some features together. A session starts from one."""

    vocabulary: Vocabulary = field(default_factory=Vocabulary)
    listeners: Mapping[object, tuple[Callable[..., Any], ...]] = field(default_factory=dict)
    problems: tuple[str, ...] = ()  # Why a feature that is installed is not in it.

    def with_feature(self, feature: Feature) -> "Rulebook":
        listeners = dict(self.listeners)
        for each in feature.parts:
            if isinstance(each, Listener):
                listeners[each.hook] = (*listeners.get(each.hook, ()), each.function)
        return Rulebook(self.vocabulary.extended(feature.parts), listeners, self.problems)


def _parts_in(source: ModuleType | Part) -> Iterator[Part]:
    if isinstance(source, Part):
        yield source
        return
    if not isinstance(source, ModuleType):
        raise TypeError(f"A feature is made of modules, and {source!r} is not one.")
    for value in vars(source).values():
        if isinstance(value, Slot | View):
            yield value
        elif isfunction(value) and value.__module__ == source.__name__:
            yield from parts_of(value)
