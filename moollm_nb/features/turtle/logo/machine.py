"""The turtle as a running program sees it."""

from collections.abc import Callable
from math import copysign, cos, floor, radians, sin, sqrt
from random import Random

from moollm_nb.extend import CommandError
from moollm_nb.features.floor import colours
from moollm_nb.features.floor.drawing import Stroke, is_colour
from moollm_nb.features.floor.placing import Point
from moollm_nb.world.errors import did_you_mean

Value = float | str | bool

MOST_STEPS = 1_000_000  # Turns of a REPEAT and calls of a procedure, together.
MOST_POINTS = 200_000
MOST_PRINTED = 200
DEEPEST_CALL = 1000
FARTHEST = 1e6
# Logo's sixteen numbered colours.
PALETTE = (
    *("black", "blue", "lime", "cyan", "red", "magenta", "yellow", "white"),
    *("brown", "tan", "forestgreen", "aquamarine", "salmon", "purple", "orange", "grey"),
)


class Machine:
    """The turtle while a program runs, and what it has drawn. Heading 0 is north, 90 east."""

    def __init__(
        self, at: Point, heading: float, pen_down: bool, colour: str, width: float
    ) -> None:
        self.x, self.y = at
        self.heading, self.pen_down, self.colour, self.width = heading, pen_down, colour, width
        self.cleaned = False
        self.printed: list[str] = []
        self.variables: dict[str, Value | None] = {}
        self.calls = 0
        self.repcount = 0
        self.steps_left = MOST_STEPS
        self.random = Random(0)
        self.has_rolled = False
        self._strokes: list[Stroke] = []
        self._line: list[Point] = [at]
        self._room = MOST_POINTS

    def forward(self, distance: float) -> None:
        angle = radians(self.heading)
        self.move_to(self.x + distance * sin(angle), self.y + distance * cos(angle))

    def back(self, distance: float) -> None:
        self.forward(-distance)

    def right(self, degrees: float) -> None:
        self.heading = (self.heading + degrees) % 360

    def left(self, degrees: float) -> None:
        self.heading = (self.heading - degrees) % 360

    def set_heading(self, degrees: float) -> None:
        self.heading = degrees % 360

    def move_to(self, x: float, y: float) -> None:
        if not (-FARTHEST < x < FARTHEST and -FARTHEST < y < FARTHEST):
            raise CommandError(f"The turtle would go more than {FARTHEST:,.0f} from the centre.")
        self.x, self.y = x, y
        if not self.pen_down:
            return
        self._line.append((x, y))
        self._room -= 1
        if self._room < 0:
            raise CommandError(f"One command may draw at most {MOST_POINTS:,} lines.")

    def home(self) -> None:
        self.move_to(0, 0)
        self.heading = 0

    def pen_up(self) -> None:
        self._end_stroke()
        self.pen_down = False

    def put_pen_down(self) -> None:
        self._end_stroke()
        self.pen_down = True

    def set_colour(self, colour: Value) -> None:
        name = colour.lower() if isinstance(colour, str) else PALETTE[int(colour) % len(PALETTE)]
        if not is_colour(name):
            hint = did_you_mean(name, colours.NAMES) or " Try red, #e94560, or a number up to 15."
            raise CommandError(f'"{name}" is not a colour.{hint}')
        self._end_stroke()
        self.colour = name

    def set_width(self, width: float) -> None:
        if not 0 < width <= 100:
            raise CommandError("A pen's width must be above 0, and at most 100.")
        self._end_stroke()
        self.width = width

    def clean(self) -> None:
        self._strokes, self._line, self.cleaned = [], [(self.x, self.y)], True

    def clear_screen(self) -> None:
        self.home()
        self.clean()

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

    def strokes(self) -> list[Stroke]:
        self._end_stroke()
        return self._strokes

    def _end_stroke(self) -> None:
        if len(self._line) > 1:
            self._strokes.append(Stroke(tuple(self._line), self.colour, self.width))
        self._line = [(self.x, self.y)]


def as_text(value: Value | None) -> str:
    """Write a value for PRINT: a whole number in full, and a fraction without float noise."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() and abs(value) < 2**53 else f"{value:.10g}"
    if isinstance(value, bool):
        return str(value).lower()
    return "nothing" if value is None else value


def _exact(number: float) -> float:
    """Round away the error of a sine, so that YCOR is still 0 after a step due east."""
    return round(number, 10)


def _root(number: float) -> float:
    if number < 0:
        raise CommandError(f"SQRT needs a number from 0 up, and got {as_text(number)}.")
    return sqrt(number)


Primitive = tuple[Callable[..., Value | None], str]  # What it does, and its inputs: number or any.


def _table(*rows: tuple[str, Callable[..., Value | None], str]) -> dict[str, Primitive]:
    return {name: (does, inputs) for names, does, inputs in rows for name in names.split()}


COMMANDS = _table(
    ("forward fd", Machine.forward, "n"),
    ("back bk", Machine.back, "n"),
    ("right rt", Machine.right, "n"),
    ("left lt", Machine.left, "n"),
    ("setheading seth", Machine.set_heading, "n"),
    ("setxy", Machine.move_to, "nn"),
    ("home", Machine.home, ""),
    ("penup pu", Machine.pen_up, ""),
    ("pendown pd", Machine.put_pen_down, ""),
    ("pencolor setpencolor setpc", Machine.set_colour, "a"),
    ("penwidth setpensize", Machine.set_width, "n"),
    ("clean", Machine.clean, ""),
    ("clearscreen cs", Machine.clear_screen, ""),
    ("print", Machine.show, "a"),
    ("make", Machine.make, "aa"),
)
REPORTERS = _table(
    ("xcor", lambda turtle: _exact(turtle.x), ""),
    ("ycor", lambda turtle: _exact(turtle.y), ""),
    ("heading", lambda turtle: _exact(turtle.heading) % 360, ""),
    ("repcount", lambda turtle: float(turtle.repcount), ""),
    ("random", Machine.roll, "n"),
    ("sqrt", lambda _, number: _root(number), "n"),
    ("sin", lambda _, degrees: _exact(sin(radians(degrees))), "n"),
    ("cos", lambda _, degrees: _exact(cos(radians(degrees))), "n"),
    ("abs", lambda _, number: abs(number), "n"),
    # Logo rounds a half away from 0, and a remainder has the sign of what was divided.
    ("round", lambda _, number: copysign(floor(abs(number) + 0.5), number), "n"),
    ("remainder", lambda _, number, by: copysign(abs(number) % abs(by), number), "nn"),
    ("not", lambda _, truth: not truth, "a"),
    ("and", lambda _, one, other: bool(one and other), "aa"),
    ("or", lambda _, one, other: bool(one or other), "aa"),
)
