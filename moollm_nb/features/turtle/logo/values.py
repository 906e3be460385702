"""Logo's values, and the form of a table of primitives.

A number is a float, a word is a str, true and false are bools, and a list is a tuple.
"""

from collections.abc import Callable
from math import isfinite
from typing import Any, NamedTuple

from moollm_nb.extend import CommandError
from moollm_nb.world.dialects import values

Value = float | str | bool | tuple["Value", ...]


class Primitive(NamedTuple):
    """What a word does, and a letter for each of its inputs.

    `n` is a number, `w` a word (given as a str), `l` a list, `a` anything, `c` a colour (anything,
    or a name with no quote), and `i` a list of instructions (given as a function that runs them).
    Inputs after a `|` are optional, and are given in parentheses. A final `*` repeats the last.
    """

    does: Callable[..., Any]
    inputs: str


def table(*rows: tuple[str, Callable[..., Any], str]) -> dict[str, Primitive]:
    """Make a table of primitives from rows of names, a function and its inputs."""
    return {name: Primitive(does, inputs) for names, does, inputs in rows for name in names.split()}


def as_text(value: Value | None) -> str:
    """Write a value as SHOW does: a whole number in full, and a fraction without float noise."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.10g}"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple):
        return f"[{' '.join(map(as_text, value))}]"
    return "nothing" if value is None else value


def as_number(value: Any, owner: str) -> float:
    """Read a number, which may be spelled as a word. The items of a list often are."""
    number = values.number(value) if type(value) is str else value
    if type(number) is not float or not isfinite(number):
        raise CommandError(f"{owner.capitalize()} needs a number, and got {as_text(value)}.")
    return number


def exact(number: float) -> float:
    """Round away the error of a sine, so that YCOR is still 0 after a step due east."""
    return round(number, 10)
