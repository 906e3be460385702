"""A session's vocabulary: its commands, the slots in their patterns, and its live views.

Help, completion and the reference are all made from this.
"""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

from moollm_nb.commands.reply import Reply
from moollm_nb.rules.hooks import with_part
from moollm_nb.rules.rights import Rights
from moollm_nb.rules.turn import Turn
from moollm_nb.storage.cached_property import cached
from moollm_nb.world.errors import CommandError, did_you_mean, offer

Handler = Callable[..., Reply | str | None]
H = TypeVar("H", bound=Handler)

MOST_OPTIONS = 6  # Bracketed parts of one pattern. Each doubles its forms.
_GROUP = re.compile(r"\[([^\[\]]*)\]|(\S+)")
_TOPIC = re.compile(r"\w[\w ]{0,30}(?=:)")


@dataclass(frozen=True)
class Slot:
    """A word in capitals in a pattern. `read` raises NoMatch if the typed words are not one."""

    name: str
    read: Callable[[Turn, str], object]
    suggest: Callable[[Turn], Iterable[str]] = lambda turn: ()  # What Tab offers.
    most_words: int | None = 12  # None takes the words raw, quotes and all, however many.
    label: str = ""  # How help shows it, if not by its name.


@dataclass(frozen=True)
class View:
    """A live view of a command's reply, which `%room COMMAND` shows.

    The script is an ES module. Its default export is called with `{ element, data, run }` whenever
    the reply changes, and `data` is the reply's value.
    """

    command: str
    script: str
    styles: str = ""


@dataclass(frozen=True, eq=False)
class Command:
    """A function, and the patterns of words that call it. Its docstring is the player's help."""

    run: Handler
    patterns: tuple[str, ...]
    character: bool = False  # A world's `do:` lists and a model may use it.
    handling: bool = False  # It still does its work on a thing that advertises the same verb.
    builds: bool = False  # A play copy in which it was given in a view is worth keeping.
    topic: str = ""  # Its heading in help.
    beats_exit: Callable[[Turn], bool] | None = None  # Whether, just now, an exit's name is not.
    is_unfinished: Callable[[str], bool] | None = None  # Whether the next line belongs to it.
    gives_way: bool = False  # A line that does not fit it may be a thing's action, with more words.
    reads: bool = False  # It changes nothing and spends nothing, so it is safe for anybody to give.

    @property
    def help(self) -> str:
        return inspect.getdoc(self.run) or ""

    def is_allowed(self, turn: Turn) -> bool:
        """Say whether the session has the right to give this command."""
        return self.character or self.reads or turn.state(Rights).is_author

    @cached
    def verbs(self) -> tuple[str, ...]:
        return tuple(verb for pattern in self.patterns for verb in verbs_in(pattern))


@dataclass(frozen=True)
class Form:
    """One way to fill in a pattern: with or without each of its optional parts."""

    command: Command
    parts: tuple[Slot | tuple[str, ...], ...]  # After the verb: slots, and choices of a word.
    given: tuple[bool, ...]  # For each slot of the whole pattern, whether this form has it.


def command(
    *patterns: str,
    character: bool = False,
    handling: bool = False,
    builds: bool = False,
    beats_exit: Callable[[Turn], bool] | None = None,
    is_unfinished: Callable[[str], bool] | None = None,
    gives_way: bool = False,
    reads: bool = False,
) -> Callable[[H], H]:
    """Make a function a command, as in `@command("get|take THING [from THING]")`.

    It is called with the turn and one argument a slot; a slot that was left out gives None.
    Its topic in help is what comes before a colon at the start of its module's docstring.
    """

    def mark(function: H) -> H:
        found = _TOPIC.match(inspect.getdoc(inspect.getmodule(function)) or "")
        topic = found[0] if found else "Other"
        options = character, handling, builds, topic, beats_exit, is_unfinished, gives_way
        return with_part(function, Command(function, patterns, *options, reads=reads))

    return mark


class Vocabulary:
    """The commands, slots and views that a session knows. It never changes, so it can be shared."""

    def __init__(self) -> None:
        self.commands: tuple[Command, ...] = ()
        self.slots: Mapping[str, Slot] = {}
        self.views: Mapping[str, View] = {}
        self.forms: Mapping[str, tuple[Form, ...]] = {}  # By verb, in the order to try them.
        self._own: tuple[Command, ...] = ()  # Those added to one session, the newest first,
        self._without_own = self  # and what they were added to.

    @property
    def own_verbs(self) -> set[str]:
        """The verbs of the commands that were added to one session."""
        return {verb for each in self._own for verb in each.verbs}

    def with_own(self, command: Command) -> "Vocabulary":
        """Return this with a session's own command, which is tried before any other of its verb.

        It replaces its earlier definition, and whatever that had overridden comes back.
        """
        self._check(command)
        own = (command, *(each for each in self._own if not _redefines(command, each)))
        more = self._without_own.extended(own)
        more.forms = {
            verb: tuple(sorted(forms, key=lambda form: form.command not in own))
            for verb, forms in more.forms.items()
        }
        more._own, more._without_own = own, self._without_own
        return more

    def extended(self, parts: Iterable[object]) -> "Vocabulary":
        """Return this with more parts. A new form replaces an old one of the same words."""
        parts, more = list(parts), Vocabulary()
        more.slots = {**self.slots, **{e.name: e for e in parts if isinstance(e, Slot)}}
        more.views = {
            **self.views,
            **{view_name(e.command): e for e in parts if isinstance(e, View)},
        }
        new = [each for each in parts if isinstance(each, Command)]
        for each in new:
            more._check(each)
        old = [each for each in self.commands if not any(_covers(e, each) for e in new)]
        more.commands = (*old, *new)
        forms: dict[str, tuple[Form, ...]] = {}
        taken = {(verb, shape) for each in new for verb, shape, _ in more._forms_of(each)}
        for each in more.commands:
            for verb, shape, form in more._forms_of(each):
                if each in new or (verb, shape) not in taken:
                    forms[verb] = (*forms.get(verb, ()), form)
        for name in more.views:
            if "".join(name.split()[:1]) not in forms:
                raise CommandError(f'There is a view of "{name}", but no such command.')
        more.forms = forms
        return more

    def without(self, is_unwanted: Callable[[Command], object]) -> "Vocabulary":
        """Return this, less some of its commands."""
        fewer = copy(self)
        fewer.commands = tuple(each for each in self.commands if not is_unwanted(each))
        fewer.forms = {
            verb: kept
            for verb, forms in self.forms.items()
            if (kept := tuple(form for form in forms if form.command in fewer.commands))
        }
        return fewer

    def usage(self, pattern: str, verb: str = "") -> str:
        """Return a pattern as help shows it."""
        verbs, _, rest = " ".join(pattern.split()).partition(" ")
        labelled = re.sub(r"[A-Z][A-Z\d_]*", lambda at: self.slots[at[0]].label or at[0], rest)
        return f"{verb or verbs} {labelled}".strip()

    def is_unfinished(self, text: str) -> bool:
        """Say whether this is a command that the next line will go on with."""
        forms = self.forms.get("".join(text.lower().split(maxsplit=1)[:1]), ())
        return any(check(text) for form in forms if (check := form.command.is_unfinished))

    def may_be_unfinished(self, text: str) -> bool:
        """Say whether the next line would go on with this text, if some command took it as code."""
        return any(check(text) for check in {each.is_unfinished for each in self.commands} if check)

    def _forms_of(self, command: Command) -> Iterator[tuple[str, tuple[str, ...], Form]]:
        """Yield a command's forms, the fullest first, so that `key from box` is not one name."""
        for pattern in command.patterns:
            groups = _groups_in(pattern)[1:]
            for kept in product(
                *((True, False) if optional else (True,) for optional, _ in groups)
            ):
                every = [
                    (w, keep) for (_, words), keep in zip(groups, kept, strict=True) for w in words
                ]
                shape = tuple(word for word, keep in every if keep)
                parts = tuple(self.slots.get(word) or tuple(word.split("|")) for word in shape)
                given = tuple(keep for word, keep in every if word in self.slots)
                yield from (
                    (verb, shape, Form(command, parts, given)) for verb in verbs_in(pattern)
                )

    def _check(self, command: Command) -> None:
        for pattern in command.patterns or ("",):
            if not isinstance(pattern, str):
                raise CommandError('A command needs a pattern, as in: command("paint THING WORD")')
            if fault := self._fault_in(pattern, command.run):
                raise CommandError(f'"{pattern[:80]}" will not do as a pattern: {fault}')

    def _fault_in(self, pattern: str, function: Handler) -> str:
        groups = _groups_in(pattern)
        words = [word for _, each in groups for word in each]
        if not words or groups[0][0] or words[0] != words[0].lower():
            return 'it must begin with a verb in lower case, as in "paint THING WORD".'
        if any("[" in word or "]" in word for word in words) or not all(e for _, e in groups):
            return "each [ needs a ], with words between them and no other brackets."
        if sum(optional for optional, _ in groups) > MOST_OPTIONS:
            return f"at most {MOST_OPTIONS} parts may be optional."
        for word in (each for each in words if each not in self.slots):
            if word != word.lower():
                hint = did_you_mean(word, map(str.lower, self.slots)).upper()
                hint = hint.replace("DID YOU MEAN", "Did you mean") + offer("Slots", self.slots)
                return f"there is no slot {word}, and other words go in lower case.{hint}"
            if not all(word.split("|")):
                return f"{word} needs a word on each side of every |."
        if any(word.startswith(('"', "#")) for word in words):
            return 'no word can begin with " or #, which a command line reads in another way.'
        if inspect.iscoroutinefunction(inspect.unwrap(function)):
            return "its function cannot be async."
        slots = [word for word in words if word in self.slots]
        try:
            inspect.signature(function).bind("turn", *slots)
        except TypeError:
            return f"its function must take ({', '.join(['turn', *map(str.lower, slots)])})."
        return ""


def view_name(line: str) -> str:
    """Return a command line as `Vocabulary.views` is keyed: in lower case, with single spaces."""
    return " ".join(line.lower().split())


def verbs_in(pattern: str) -> list[str]:
    return pattern.split()[0].split("|")


def _groups_in(pattern: str) -> list[tuple[bool, list[str]]]:
    """Divide a pattern into single words and bracketed runs, and say which are optional."""
    return [(not word, (word or run).split()) for run, word in _GROUP.findall(pattern)]


def _covers(new: Command, old: Command) -> bool:
    """Say whether a command has all the patterns of another."""
    return set(new.patterns) >= set(old.patterns)


def _redefines(new: Command, old: Command) -> bool:
    """Say whether a command covers another, or is the same `def` compiled again.

    Running a cell again compiles it again. The functions that a loop makes share their code.
    """
    now, before = (getattr(inspect.unwrap(each.run), "__code__", None) for each in (new, old))
    if now and before and now is not before and now.co_name not in ("<lambda>", "_"):
        return now.co_qualname == before.co_qualname or _covers(new, old)
    return _covers(new, old)
