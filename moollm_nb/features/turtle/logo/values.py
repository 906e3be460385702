"""Logo's values, and the form of a table of primitives.

A number is a float, a word is a str, true and false are bools, and a list is a tuple.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from math import isfinite
from typing import Any, NamedTuple

from moollm_nb.extend import CommandError

LONGEST_VALUE = 100_000  # Letters of a word, items of a list, or characters of either written out.
DEEPEST_BRACKETS = 50
NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_SIGNED_NUMBER = re.compile(rf"[-+]?(?>{NUMBER})")


@dataclass(eq=False)
class Array:
    """The one value that can be changed in place. Its first item has the index `origin`."""

    items: list["Value"]
    origin: int = 1


Value = float | str | bool | tuple["Value", ...] | Array


class LogoError(CommandError):
    """A mistake that a program may CATCH. Passing a limit is not one."""


class Primitive(NamedTuple):
    """What a word does, and a letter for each of its inputs.

    `n` is a number, `w` a word (given as a str), `l` a list, `a` anything, and `c` a colour
    (anything, or a name with no quote). These are given as functions: `i` instructions, `r`
    instructions that may end in a value, `e` an input to be worked out afresh, and `f` a template.
    Inputs after a `|` are optional, and are given in parentheses. A final `*` repeats the last.
    """

    does: Callable[..., Any]
    inputs: str


def table(*rows: tuple[str, Callable[..., Any], str]) -> dict[str, Primitive]:
    """Make a table of primitives from rows of names, a function and its inputs.

    A name that ends in `?` stands for both spellings of a question, as in EMPTY? and EMPTYP.
    """
    return {
        spelling: Primitive(does, inputs)
        for names, does, inputs in rows
        for name in names.split()
        for spelling in (name, re.sub(r"(?<=\w)\?$", "p", name))
    }


def as_text(value: Value | None) -> str:
    """Write a value as SHOW does: a whole number in full, and a fraction without float noise."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.10g}"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, tuple | Array):
        return written(value, as_text)
    return "nothing" if value is None else value


def written(value: Value, spell: Callable[[Any], str], depth: int = 0) -> str:
    """Write a value with its brackets. Lists share their parts, so a short one may be vast."""
    if not isinstance(value, tuple | Array):
        return spell(value)
    check_depth(depth + 1)
    parts, length = [], 0
    for each in value if isinstance(value, tuple) else value.items:
        parts.append(written(each, spell, depth + 1))
        length += len(parts[-1]) + 1
        check_length(length)
    if isinstance(value, tuple):
        return f"[{' '.join(parts)}]"
    is_plain = value.origin == 1 or spell is as_text
    return f"{{{' '.join(parts)}}}" + ("" if is_plain else f"@{value.origin}")


def check_length(length: float) -> None:
    if length > LONGEST_VALUE:
        raise CommandError(f"A word or a list may be at most {LONGEST_VALUE:,} long.")


def check_depth(depth: int) -> None:
    if depth > DEEPEST_BRACKETS:
        raise CommandError(f"Brackets may nest at most {DEEPEST_BRACKETS} deep.")


def number_in(value: Any) -> float | None:
    """Return the number that a value is or spells, if any."""
    if isinstance(value, str) and len(value) < 400 and _SIGNED_NUMBER.fullmatch(value):
        value = float(value)
    return value if type(value) is float and isfinite(value) else None


def as_number(value: Any, owner: str) -> float:
    """Read a number, which may be spelled as a word. The items of a list often are."""
    if type(value) is float and isfinite(value):
        return value
    if (number := number_in(value)) is None:
        raise needs(owner, "a number", value)
    return number


def as_word(value: Any, owner: str) -> str:
    if isinstance(value, tuple | Array):
        raise needs(owner, "a word", value)
    return as_text(value)


def as_list(value: Any, owner: str) -> tuple[Value, ...]:
    if not isinstance(value, tuple):
        raise needs(owner, "a list", value)
    return value


def needs(owner: str, wanted: str, value: Value | None) -> LogoError:
    """Make the error for an input of the wrong kind."""
    got = as_text(value)[:60] or "an empty word"
    return LogoError(f"{owner.upper()} needs {wanted}, and got {got}.")


def exact(number: float) -> float:
    """Round away the error of a sine, so that YCOR is still 0 after a step due east."""
    return round(number, 10)
