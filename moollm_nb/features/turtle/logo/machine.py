"""What a running program knows and has printed, and how much more it may do."""

from collections.abc import Callable, Collection
from random import Random
from typing import Any

from moollm_nb.extend import CommandError
from moollm_nb.features.turtle.logo.graphics import Turtle
from moollm_nb.features.turtle.logo.reading import Procedure
from moollm_nb.features.turtle.logo.values import (
    LONGEST_VALUE,
    Array,
    LogoError,
    Value,
    as_text,
    check_length,
    needs,
    number_in,
)

MOST_STEPS = 1_000_000  # Turns of a loop and calls of a procedure, together.
ITEMS_AS_ONE = 10  # Making or reading this many items or letters is a step too.
MOST_PRINTED = 200
DEEPEST_CALL = 1000
# Variables that are never listed: what TEST found, and how many words GENSYM has made.
TESTED, GENSYM = " tested", " gensym"

Code = Callable[[], Any]


class Return(Exception):
    """STOP or OUTPUT, on its way out of a procedure."""


class Machine:
    """A program's variables, procedures, dice and turtle.

    A variable has one current value. A call hides the caller's, and puts it back when it ends.
    """

    # The compiler provides these.
    evaluate: Callable[[Value], Any]
    template: Callable[[Value, bool], Callable[..., Any]]
    primitives: Collection[str]

    def __init__(self, turtle: Turtle) -> None:
        self.turtle = turtle
        self.procedures: dict[str, Procedure] = {}
        self.variables: dict[str, Value | None] = {}
        self.properties: dict[str, dict[str, Value]] = {}
        self.hidden: list[dict[str, Value | None]] = []  # For each call that is under way.
        self.slots: tuple[Value, ...] = ()  # What ? stands for.
        self.position: tuple[int, Any] | None = None  # An index, and the data that it is in.
        self.repcount = 0
        self.depth = 0  # Calls, and lists that are being run as if they were calls.
        self.caught: tuple[Value, ...] = ()
        self.random, self.has_rolled = Random(0), False
        self.seed: float | None = None  # What RERANDOM was given,
        self.rolled = 0  # and how many programs have rolled since.
        self.steps_left = MOST_STEPS
        self.output = ""
        self._lines_left = MOST_PRINTED

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise CommandError(f"Stopped after {MOST_STEPS:,} steps. Does the program ever end?")

    def made(self, value: Any) -> Any:
        """Pay for a new word or list, and return it."""
        check_length(len(value))
        self.spend(len(value) // ITEMS_AS_ONE)
        return value

    def write(self, text: str) -> None:
        self.spend(len(text) // ITEMS_AS_ONE)
        for line in text.splitlines(keepends=True):
            if self._lines_left < 0:
                return
            if self._lines_left and len(self.output) + len(line) <= LONGEST_VALUE:
                self.output += line
                self._lines_left -= line.endswith("\n")
                continue
            shown = f"{LONGEST_VALUE:,} characters" if self._lines_left else MOST_PRINTED
            self.output += line[: LONGEST_VALUE - len(self.output)] if self._lines_left else ""
            self.output = f"{self.output.rstrip()}\n(Only the first {shown} are shown.)"
            self._lines_left = -1

    def roll(self) -> Random:
        self.has_rolled = True
        return self.random

    def value_of(self, name: str) -> Value:
        if (value := self.variables.get(name)) is None:
            raise LogoError(f":{name[:60]} has no value.")
        return value

    def descend(self, name: str) -> None:
        if self.depth >= DEEPEST_CALL:
            raise CommandError(
                f"{name} went {DEEPEST_CALL:,} calls deep. It needs an IF that can STOP."
            )
        self.depth += 1

    def enter(self, name: str, given: dict[str, Value | None]) -> None:
        """Begin a call, with variables of its own."""
        self.descend(name)
        self.hidden.append({each: self.variables.get(each) for each in given})
        self.variables |= given

    def make_local(self, name: str) -> None:
        if self.hidden and name not in self.hidden[-1]:
            self.hidden[-1][name] = self.variables.pop(name, None)

    def leave(self) -> None:
        self.variables |= self.hidden.pop()
        self.depth -= 1

    def is_true(self, value: Any, owner: str) -> bool:
        """Read a condition. A list is run to find it, and only false, 0 and no letters fail."""
        value = self.evaluate(value) if isinstance(value, tuple) else value
        if isinstance(value, bool | float):
            return bool(value)
        if not isinstance(value, str):
            raise needs(owner, "true or false", value)
        return value[:6].lower() not in ("false", "")

    def are_equal(self, one: Any, other: Any) -> bool:
        """Compare numbers by size, words in any case, and lists item by item."""
        if type(one) is float and type(other) is float:
            return bool(one == other)
        if isinstance(one, tuple) and isinstance(other, tuple) and len(one) == len(other):
            self.spend(1 + len(one) // ITEMS_AS_ONE)
            at = 0
            while at < len(one) and self.are_equal(one[at], other[at]):
                at += 1
            return at == len(one)
        if isinstance(one, tuple | Array) or isinstance(other, tuple | Array):
            return one is other
        if (number := number_in(one)) is not None:
            return number == number_in(other)
        return bool(self.made(as_text(one).lower()) == self.made(as_text(other).lower()))
