"""Logo's arithmetic, comparisons and logic. Angles are in degrees."""

import math
import operator
from collections.abc import Callable
from functools import reduce
from random import Random
from typing import Any

from moollm_nb.features.turtle.logo.machine import Machine
from moollm_nb.features.turtle.logo.values import LogoError, as_text, check_length, exact, table


def _sum(function: Callable[..., Any]) -> Callable[..., float]:
    """Make a primitive of a function of numbers."""
    return lambda _, *numbers: float(function(*numbers))


def _bitwise(operation: Callable[[int, int], int], start: int) -> Callable[..., float]:
    return _sum(lambda *numbers: reduce(operation, map(int, numbers), start))


def _root(number: float) -> float:
    if number < 0:
        raise LogoError(f"SQRT needs a number from 0 up, and got {as_text(number)}.")
    return math.sqrt(number)


def _arctan(x: float, y: float | None = None) -> float:
    return math.atan(x) if y is None else math.atan2(y, x)


def _random(machine: Machine, low: float, high: float | None = None) -> float:
    if high is not None:
        return float(machine.roll().randint(int(low), int(high)))
    if low < 1:
        raise LogoError(f"RANDOM needs a number from 1 up, and got {as_text(low)}.")
    return float(machine.roll().randrange(int(low)))


def _rerandom(machine: Machine, seed: float = 0) -> None:
    machine.random, machine.seed = Random(f"{seed} 0"), seed
    machine.rolled, machine.has_rolled = 0, False


def _evenly(machine: Machine, start: float, end: float, count: float) -> Any:
    check_length(count)
    step = (end - start) / max(count - 1, 1)
    return machine.made(tuple(start + step * at for at in range(int(count))))


def _whole_numbers(machine: Machine, start: float, end: float) -> Any:
    count = int(abs(end - start))
    return _evenly(machine, start, start + math.copysign(count, end - start), count + 1)


def _form(machine: Machine, number: float, width: float, places: float) -> Any:
    check_length(max(width, places))
    return machine.made(f"{number:.{int(places)}f}".rjust(int(width)))


COMMANDS = table(("rerandom", _rerandom, "|n"))
REPORTERS = table(
    ("sum", _sum(lambda *numbers: reduce(operator.add, numbers, 0)), "nn*"),
    ("difference", _sum(operator.sub), "nn"),
    ("product", _sum(lambda *numbers: math.prod(numbers)), "nn*"),
    ("quotient", _sum(lambda one, by=None: 1 / one if by is None else one / by), "nn"),
    ("minus", _sum(operator.neg), "n"),
    # A remainder has the sign of what was divided, and a half is rounded away from 0.
    ("remainder", _sum(lambda number, by: math.copysign(abs(number) % abs(by), number)), "nn"),
    ("modulo", _sum(operator.mod), "nn"),
    ("round", _sum(lambda number: math.copysign(math.floor(abs(number) + 0.5), number)), "n"),
    ("int", _sum(int), "n"),
    ("abs", _sum(abs), "n"),
    ("sqrt", _sum(_root), "n"),
    ("power", _sum(math.pow), "nn"),
    ("exp", _sum(math.exp), "n"),
    ("ln", _sum(math.log), "n"),
    ("log10", _sum(math.log10), "n"),
    ("pi", lambda _: math.pi, ""),
    ("sin", lambda _, degrees: exact(math.sin(math.radians(degrees))), "n"),
    ("cos", lambda _, degrees: exact(math.cos(math.radians(degrees))), "n"),
    ("tan", lambda _, degrees: exact(math.tan(math.radians(degrees))), "n"),
    ("arcsin", _sum(lambda number: exact(math.degrees(math.asin(number)))), "n"),
    ("arccos", _sum(lambda number: exact(math.degrees(math.acos(number)))), "n"),
    ("arctan", _sum(lambda *sides: exact(math.degrees(_arctan(*sides)))), "n|n"),
    ("radsin", _sum(math.sin), "n"),
    ("radcos", _sum(math.cos), "n"),
    ("radarctan", _sum(_arctan), "n|n"),
    ("bitand", _bitwise(operator.and_, -1), "nn*"),
    ("bitor", _bitwise(operator.or_, 0), "nn*"),
    ("bitxor", _bitwise(operator.xor, 0), "nn*"),
    ("bitnot", _sum(lambda number: ~int(number)), "n"),
    ("ashift lshift", _sum(lambda number, by: math.floor(math.ldexp(number, int(by)))), "nn"),
    ("random", _random, "n|n"),
    ("iseq", _whole_numbers, "nn"),
    ("rseq", _evenly, "nnn"),
    ("form", _form, "nnn"),
    ("less?", lambda _, one, other: one < other, "nn"),
    ("greater?", lambda _, one, other: one > other, "nn"),
    ("lessequal?", lambda _, one, other: one <= other, "nn"),
    ("greaterequal?", lambda _, one, other: one >= other, "nn"),
    ("equal?", Machine.are_equal, "aa"),
    ("notequal?", lambda machine, one, other: not machine.are_equal(one, other), "aa"),
    ("true", lambda _: True, ""),
    ("false", lambda _: False, ""),
    ("not", lambda machine, test: not machine.is_true(test, "not"), "a"),
    ("and", lambda machine, *tests: all(machine.is_true(each, "and") for each in tests), "aa*"),
    ("or", lambda machine, *tests: any(machine.is_true(each, "or") for each in tests), "aa*"),
)
