"""The turtle as a running program sees it, and the words that move it and work its pen."""

from math import cos, radians, sin

from moollm_nb.extend import CommandError
from moollm_nb.features.floor import colours
from moollm_nb.features.floor.drawing import Stroke, is_colour
from moollm_nb.features.floor.placing import Point
from moollm_nb.features.turtle.logo.values import Value, as_text, exact, table
from moollm_nb.world.errors import did_you_mean

MOST_POINTS = 200_000
FARTHEST = 1e6
# Logo's sixteen numbered colours.
PALETTE = (
    *("black", "blue", "lime", "cyan", "red", "magenta", "yellow", "white"),
    *("brown", "tan", "forestgreen", "aquamarine", "salmon", "purple", "orange", "grey"),
)


class Turtle:
    """The turtle while a program runs, and what it has drawn. Heading 0 is north, 90 east."""

    def __init__(
        self, at: Point, heading: float, pen_down: bool, colour: str, width: float
    ) -> None:
        self.x, self.y = at
        self.heading, self.pen_down, self.colour, self.width = heading, pen_down, colour, width
        self.cleaned = False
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
        name = (
            PALETTE[int(colour) % len(PALETTE)]
            if type(colour) is float
            else as_text(colour).lower()
        )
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

    def strokes(self) -> list[Stroke]:
        self._end_stroke()
        return self._strokes

    def _end_stroke(self) -> None:
        if len(self._line) > 1:
            self._strokes.append(Stroke(tuple(self._line), self.colour, self.width))
        self._line = [(self.x, self.y)]


# Each function takes the Turtle, and then its inputs.
COMMANDS = table(
    ("forward fd", Turtle.forward, "n"),
    ("back bk", Turtle.back, "n"),
    ("right rt", Turtle.right, "n"),
    ("left lt", Turtle.left, "n"),
    ("setheading seth", Turtle.set_heading, "n"),
    ("setxy", Turtle.move_to, "nn"),
    ("home", Turtle.home, ""),
    ("penup pu", Turtle.pen_up, ""),
    ("pendown pd", Turtle.put_pen_down, ""),
    ("pencolor setpencolor setpc", Turtle.set_colour, "c"),
    ("penwidth setpensize", Turtle.set_width, "n"),
    ("clean", Turtle.clean, ""),
    ("clearscreen cs", Turtle.clear_screen, ""),
)
REPORTERS = table(
    ("xcor", lambda turtle: exact(turtle.x), ""),
    ("ycor", lambda turtle: exact(turtle.y), ""),
    ("heading", lambda turtle: exact(turtle.heading) % 360, ""),
)
