"""Hooks: the moments at which the rules call on features, without knowing which there are.

Decorate a function with a hook to have it called. Its first argument is always the turn.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, ParamSpec, TypeVar

from moollm_nb.rules.turn import Turn
from moollm_nb.world.exits import Exit
from moollm_nb.world.lint import SheetCheck
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing

P = ParamSpec("P")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., object])


@dataclass(frozen=True)
class Listener:
    hook: "Hook[..., Any]"
    function: Callable[..., Any]


class Hook(Generic[P, R]):
    """Its functions take the turn and then `P`. Each returns an `R`, or None for no answer."""

    def __call__(self, function: F) -> F:
        return with_part(function, Listener(self, function))

    def answers(self, turn: Turn, *args: P.args, **kwargs: P.kwargs) -> Iterator[R]:
        """Call each function in turn, for as long as answers are wanted."""
        for function in turn.listeners.get(self, ()):
            if (answer := function(turn, *args, **kwargs)) is not None:
                yield answer

    def run(self, turn: Turn, *args: P.args, **kwargs: P.kwargs) -> None:
        for function in turn.listeners.get(self, ()):
            function(turn, *args, **kwargs)

    def first(self, turn: Turn, *args: P.args, **kwargs: P.kwargs) -> R | None:
        return next(self.answers(turn, *args, **kwargs), None)


def with_part(function: F, part: object) -> F:
    """Mark a function with what it adds to a session: a command, or a listener to a hook."""
    vars(function)["parts"] = (*parts_of(function), part)
    return function


def parts_of(function: object) -> tuple[Any, ...]:
    parts: tuple[Any, ...] = vars(function).get("parts", ())
    return parts


after_move: Hook[[Room], None] = Hook()
"""The actor has come here from this room. The new room's `on_enter` has yet to run."""

stops_a_walk: Hook[[], bool] = Hook()
"""The actor is part of the way to a room. Answer True to have them go no further."""

after_thing_added: Hook[[], None] = Hook()
"""Something has been put down in the room `turn.here`."""

after_gift: Hook[[Thing, Character], None] = Hook()
"""The actor has given this thing to this character, who now carries it."""

before_lighting: Hook[[Thing], None] = Hook()
"""This light source is about to be lit. Raise CommandError to refuse."""

do_steps: Hook[[], Mapping[str, Callable[[Turn, Any, Thing | Room], Room | None]]] = Hook()
"""Answer with more steps for `do:` lists, by name. Each takes its argument and the list's owner.

One that moves the owner returns the room in which the rest of the list is to run.
"""

on_tick: Hook[[int], Iterable[tuple[str, str]]] = Hook()
"""This tick has come, and the characters have acted. Answer with events: who, and what."""

condition_names: Hook[[], Mapping[str, Callable[[], object]]] = Hook()
"""A condition is being read. Answer with more names for it, and how to find their values.

One that raises Unknown leaves its name to the world.
"""

condition_functions: Hook[[], Mapping[str, Callable[..., object]]] = Hook()
"""Answer with more functions for conditions. Each takes the turn, the subject and syntax trees."""

lint_checks: Hook[[], SheetCheck] = Hook()
"""Answer with a function that finds more faults in the rules of one file, for LINT to report."""

door_ahead: Hook[[], Exit] = Hook()
"""The player has said "the door". Answer with the exit that they have come up to."""

traffic_in: Hook[[Room], Iterable[tuple[str, str]]] = Hook()
"""Answer with what is on its way out of a room: the room that it goes to next, and its name."""

picture_of: Hook[[Room], str] = Hook()
"""Answer with an SVG picture of a room."""

thumbnail_of: Hook[[Thing], str] = Hook()
"""Answer with a small picture of a thing, as a `data:` address, to show in place of its emoji."""
