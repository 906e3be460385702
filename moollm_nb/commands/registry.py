"""Every command, by its first word. Help, completion and the reference are all made from this."""

import importlib
import inspect
import pkgutil
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import TypeVar

from moollm_nb.commands.reply import Reply
from moollm_nb.storage.caching import cached

Handler = Callable[..., Reply]
H = TypeVar("H", bound=Handler)


@dataclass(frozen=True)
class Command:
    """A function, and the patterns of words that call it. Its docstring is the player's help."""

    run: Handler
    patterns: tuple[str, ...]
    character: bool
    handling: bool

    @property
    def help(self) -> str:
        return inspect.getdoc(self.run) or ""

    @property
    def topic(self) -> str:
        """The words before the colon in its module's docstring."""
        return (inspect.getdoc(inspect.getmodule(self.run)) or "Other").partition(":")[0]

    @cached
    def verbs(self) -> tuple[str, ...]:
        return tuple(verb for pattern in self.patterns for verb in pattern.split()[0].split("|"))


@dataclass(frozen=True)
class Form:
    """One way to fill in a pattern: with or without each of its optional parts."""

    command: Command
    parts: tuple[str, ...]  # After the verb. Lower case is said as is; capitals name a slot.
    given: tuple[bool, ...]  # For each slot of the whole pattern, whether this form has it.


_commands: list[Command] = []


def command(*patterns: str, character: bool = False, handling: bool = False) -> Callable[[H], H]:
    """Make a function a command, as in `@command("get|take THING [from THING]")`.

    It is called with the turn and one argument a slot; a slot that was left out gives None.
    `character` lets a world's `do:` lists and a model use it. `handling` keeps it at work on a
    thing that advertises the same verb, whose text is then shown as well.
    """

    def register(function: H) -> H:
        _commands.append(Command(function, patterns, character, handling))
        forms.cache_clear()
        return function

    return register


def commands() -> list[Command]:
    _load()
    return list(_commands)


@cache
def forms() -> Mapping[str, list[Form]]:
    by_verb: dict[str, list[Form]] = {}
    for each in commands():
        for pattern in each.patterns:
            verbs, _, rest = pattern.partition(" ")
            for verb in verbs.split("|"):
                by_verb.setdefault(verb, []).extend(_forms_of(each, rest))
    return by_verb


def is_slot(part: str) -> bool:
    return part.isupper()


def _forms_of(command: Command, pattern: str) -> list[Form]:
    """Fullest first, so that `key from box` is not taken for the name of one thing."""
    groups = [(optional or part).split() for optional, part in _GROUP.findall(pattern)]
    options = [(True, False) if optional else (True,) for optional, _ in _GROUP.findall(pattern)]
    found = []
    for kept in product(*options):
        every = [(part, keep) for group, keep in zip(groups, kept, strict=True) for part in group]
        parts = tuple(part for part, keep in every if keep)
        found.append(Form(command, parts, tuple(keep for part, keep in every if is_slot(part))))
    return found


_GROUP = re.compile(r"\[([^\]]*)\]|(\S+)")


@cache
def _load() -> None:
    """Import this package's modules, since importing one registers its commands."""
    package = importlib.import_module("moollm_nb.commands")
    for module in pkgutil.iter_modules(package.__path__):
        importlib.import_module(f"{package.__name__}.{module.name}")
