"""What a running program knows and has printed."""

from math import copysign, cos, floor, radians, sin, sqrt
from random import Random

from moollm_nb.extend import CommandError
from moollm_nb.features.turtle.logo import graphics
from moollm_nb.features.turtle.logo.values import Value, as_text, exact, table

MOST_STEPS = 1_000_000  # Turns of a REPEAT and calls of a procedure, together.
MOST_PRINTED = 200
DEEPEST_CALL = 1000


class Machine:
    """A program's variables, its dice and its turtle."""

    def __init__(self, turtle: graphics.Turtle) -> None:
        self.turtle = turtle
        self.printed: list[str] = []
        self.variables: dict[str, Value | None] = {}
        self.calls = 0
        self.repcount = 0
        self.steps_left = MOST_STEPS
        self.random = Random(0)
        self.has_rolled = False

    def show(self, value: Value) -> None:
        if len(self.printed) < MOST_PRINTED:
            self.printed.append(as_text(value))
        elif len(self.printed) == MOST_PRINTED:
            self.printed.append(f"(Only the first {MOST_PRINTED} are shown.)")

    def roll(self, below: float) -> float:
        if below < 1:
            raise CommandError(f"RANDOM needs a number from 1 up, and got {as_text(below)}.")
        self.has_rolled = True
        return float(self.random.randrange(int(below)))

    def spend(self, steps: int) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise CommandError(f"Stopped after {MOST_STEPS:,} steps. Does the program ever end?")

    def value_of(self, name: str) -> Value:
        if (value := self.variables.get(name)) is None:
            raise CommandError(f":{name} has no value. One from MAKE lasts only for its command.")
        return value

    def make(self, name: Value, value: Value) -> None:
        self.variables[str(name).lower()] = value


def _root(number: float) -> float:
    if number < 0:
        raise CommandError(f"SQRT needs a number from 0 up, and got {as_text(number)}.")
    return sqrt(number)


COMMANDS = graphics.COMMANDS | table(
    ("print", Machine.show, "a"),
    ("make", Machine.make, "aa"),
)
REPORTERS = graphics.REPORTERS | table(
    ("repcount", lambda turtle: float(turtle.repcount), ""),
    ("random", Machine.roll, "n"),
    ("sqrt", lambda _, number: _root(number), "n"),
    ("sin", lambda _, degrees: exact(sin(radians(degrees))), "n"),
    ("cos", lambda _, degrees: exact(cos(radians(degrees))), "n"),
    ("abs", lambda _, number: abs(number), "n"),
    # Logo rounds a half away from 0, and a remainder has the sign of what was divided.
    ("round", lambda _, number: copysign(floor(abs(number) + 0.5), number), "n"),
    ("remainder", lambda _, number, by: copysign(abs(number) % abs(by), number), "nn"),
    ("not", lambda _, truth: not truth, "a"),
    ("and", lambda _, one, other: bool(one and other), "aa"),
    ("or", lambda _, one, other: bool(one or other), "aa"),
)
