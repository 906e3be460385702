"""A feature: the commands, slots, hook listeners and views that it adds to a session."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from inspect import isfunction
from types import ModuleType
from typing import Any

from moollm_nb.commands.vocabulary import Command, Slot, View, Vocabulary
from moollm_nb.rules.hooks import Listener, parts_of

Part = Command | Slot | View | Listener


class Feature:
    """Made from modules, of which it takes every decorated function, Slot and View."""

    def __init__(self, *sources: ModuleType | Part) -> None:
        self.parts = tuple(part for source in sources for part in _parts_in(source))


@dataclass(frozen=True, eq=False)
class Rulebook:
    """All that some features add up to. A session starts from one."""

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
