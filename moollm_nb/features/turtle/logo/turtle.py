"""The turtle as a running program sees it: where it is, its pen, and what it has drawn."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise
from math import atan2, ceil, copysign, cos, degrees, radians, sin

from moollm_nb.extend import CommandError
from moollm_nb.features.floor import strokes
from moollm_nb.features.floor.drawing import Drawing
from moollm_nb.features.floor.flooding import Grid
from moollm_nb.features.floor.placing import WALL, Point
from moollm_nb.features.floor.strokes import TALLEST_LABEL, Stroke
from moollm_nb.features.turtle.logo import palette
from moollm_nb.features.turtle.logo.values import LogoError, Value, as_number, as_text, exact

MOST_POINTS = 200_000
FARTHEST = 1e6
LONGEST_LABEL = 1000
USUAL_LABEL_HEIGHT = 14.0
PEN_MODES = ("paint", "erase", "reverse")
EDGES = ("window", "wrap", "fence")
_EDGE = WALL + 1e-6  # A step that ends on the wall may pass it by the error of a sine.


class Turtle:
    """The turtle while a program runs, and what it has drawn. Heading 0 is north, 90 east."""

    def __init__(
        self, at: Point, heading: float, pen_down: bool, colour: str, width: float
    ) -> None:
        self.x, self.y = at
        self.heading, self.pen_down, self.colour, self.width = heading, pen_down, colour, width
        self.pen_mode, self.edges, self.shown = "paint", "window", True
        self.label_height = USUAL_LABEL_HEIGHT
        self.palette: dict[int, str] = {}
        self.background: str | None = None  # None until the program chooses one.
        self.old_drawing: Callable[[], Drawing] = Drawing  # Read only if a program needs it.
        self._grid = Grid()
        self.cleaned = False
        self._strokes: list[Stroke] = []
        self._line: list[Point] = [at]
        self._room = MOST_POINTS
        self._waited = 0.0
        self._fill = ""  # While FILLED runs, its colour,
        self._outline: list[Point] = []  # and the points visited.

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
        if not (abs(x) < FARTHEST and abs(y) < FARTHEST):
            raise CommandError(f"The turtle would go more than {FARTHEST:,.0f} from the centre.")
        if self.edges != "window" and max(abs(x), abs(y)) > _EDGE:
            x, y = self._cross_edges(x, y)
        self.x, self.y = x, y
        if self._fill:
            self._outline.append((x, y))
        elif self.pen_down:
            self._line.append((x, y))
        else:
            return
        self._room -= 1
        if self._room < 0:
            raise _too_many_lines()

    def home(self) -> None:
        self.move_to(0.0, 0.0)
        self.heading = 0.0

    def towards(self, place: Value) -> float:
        x, y = as_pair(place, "towards")
        return exact(degrees(atan2(exact(x - self.x), exact(y - self.y) + 0.0))) % 360

    def pos(self) -> Point:
        return exact(self.x), exact(self.y)

    def arc(self, angle: float, radius: float) -> None:
        """Draw clockwise around the turtle, from straight ahead. The turtle stays where it is."""
        angle = max(-360, min(360, angle))
        if not (angle and radius and (self.pen_down or self._fill)):
            return
        steps = ceil(abs(angle) / (5 if abs(radius) < 60 else 2))
        bearings = (radians(self.heading + angle * step / steps) for step in range(steps + 1))
        centre = self.x, self.y
        rim = [(self.x + radius * sin(each), self.y + radius * cos(each)) for each in bearings]
        if self._fill:
            if abs(radius) >= FARTHEST:
                raise CommandError(f"A radius must be less than {FARTHEST:,.0f}.")
            self._spend(len(rim))
            self._add_shape(rim if abs(angle) == 360 else [centre, *rim, centre])
            return
        self._jump(*rim[0])
        for (x, y), (to_x, to_y) in pairwise(rim):  # By steps, as it may have wrapped.
            self.move_to(self.x + to_x - x, self.y + to_y - y)
        self._jump(*centre)

    def filled(self, colour: Value, instructions: Callable[[], object]) -> None:
        """Run instructions, and fill the polygon of the points that the turtle visits."""
        if self._fill:
            raise LogoError("One FILLED cannot be inside another.")
        self._end_stroke()
        self._fill, self._outline = palette.colour_of(colour, self.palette), [(self.x, self.y)]
        under = len(self._strokes)
        try:
            instructions()
        finally:  # A STOP leaves by an exception.
            if len(outline := self._outline) > 1:
                is_closed = self.pos() == (exact(outline[0][0]), exact(outline[0][1]))
                self._add_shape(outline if is_closed else [*outline, outline[0]])
                self._strokes.insert(under, self._strokes.pop())
            self._fill, self._line = "", [(self.x, self.y)]

    def flood(self) -> None:
        """Fill the region around the turtle or, if it is on a line, the one just ahead."""
        drawn = (*(() if self.cleaned else self.old_drawing().strokes), *self.strokes())
        east, north = sin(radians(self.heading)), cos(radians(self.heading))
        ahead = [(self.x + n * east, self.y + n * north) for n in range(ceil(self.width) + 3)]
        if outline := self._grid.region(drawn, ahead):
            self._spend(len(outline))
            self._add(Stroke(tuple(outline), self.colour, 0, self.colour))

    def label(self, value: Value) -> None:
        text = as_text(value)[1:-1] if isinstance(value, tuple) else as_text(value)
        if len(text) > LONGEST_LABEL:
            raise CommandError(f"A label may have at most {LONGEST_LABEL:,} characters.")
        self._end_stroke()
        if text.strip():
            self._spend(4)
            mark = strokes.label(text, (self.x, self.y), self.colour, self.label_height)
            self._add(self._in_pen_mode(mark))

    def label_size(self) -> Point:
        return exact(strokes.LETTER_WIDTH * self.label_height), self.label_height

    def set_label_height(self, height: float) -> None:
        if not 1 <= height <= TALLEST_LABEL:
            raise LogoError(f"A label's height must be from 1 to {TALLEST_LABEL:,}.")
        self.label_height = height

    def wait(self, sixtieths: float) -> None:
        if sixtieths < 0:
            raise LogoError(f"WAIT needs a number from 0 up, and got {as_text(sixtieths)}.")
        self._end_stroke()
        self._waited = min(self._waited + sixtieths, FARTHEST)

    def set_pen(self, is_down: bool, mode: str = "") -> None:
        self._end_stroke()
        self.pen_down, self.pen_mode = is_down, mode or self.pen_mode

    def set_colour(self, colour: Value) -> None:
        self._end_stroke()
        self.colour = palette.colour_of(colour, self.palette)

    def set_width(self, size: Value) -> None:
        is_pair = isinstance(size, tuple)
        width = as_pair(size, "setpensize")[0] if is_pair else as_number(size, "setpensize")
        if not 0 < width <= 100:
            raise LogoError("A pen's width must be above 0, and at most 100.")
        self._end_stroke()
        self.width = width

    def pen(self) -> Value:
        position, size = "pendown" if self.pen_down else "penup", (self.width, self.width)
        return position, self.pen_mode, size, palette.reported(self.colour, self.palette)

    def restore_pen(self, pen: Value) -> None:
        match pen:
            case ("pendown" | "penup" as position, str(mode), size, colour) if mode in PEN_MODES:
                self.set_pen(position == "pendown", mode)
                self.set_width(size)
                self.set_colour(colour)
            case _:
                raise LogoError(f"SETPEN needs a list from PEN, and got {as_text(pen)}.")

    def set_palette(self, number: float, colour: Value) -> None:
        if number not in palette.CHANGEABLE:
            raise LogoError(f"SETPALETTE changes the colours 8 to 255, not {as_text(number)}.")
        self.palette[int(number)] = palette.colour_of(colour, self.palette)

    def set_background(self, colour: Value) -> None:
        is_bare = as_text(colour).lower() == "none"
        self.background = "" if is_bare else palette.colour_of(colour, self.palette)

    def background_colour(self) -> Value:
        colour = self.old_drawing().background if self.background is None else self.background
        return palette.reported(colour or "white", self.palette)

    def set_edges(self, edges: str) -> None:
        self.edges = edges
        if edges == "wrap" and max(abs(self.x), abs(self.y)) > _EDGE:
            self._jump(self.x, self.y)

    def clean(self) -> None:
        self._strokes, self._line, self.cleaned = [], [(self.x, self.y)], True
        self._waited = 0

    def clear_screen(self) -> None:
        self.home()
        self.clean()

    def strokes(self) -> list[Stroke]:
        self._end_stroke()
        return self._strokes

    def _cross_edges(self, x: float, y: float) -> Point:
        """Draw to each wall on the way, and go on from the opposite one. Return the end."""
        if self.edges == "fence":
            raise LogoError(f"Turtle out of bounds: the fence is at ±{WALL}. Try: window")
        if self._fill or not self.pen_down:
            return _folded(x), _folded(y)
        while max(abs(x), abs(y)) > _EDGE:
            east, north = _share_inside(self.x, x), _share_inside(self.y, y)
            share = min(east, north)
            wall = self.x + share * (x - self.x), self.y + share * (y - self.y)
            self._spend(1)
            self._line += [wall] * (share > 1e-9)
            across, up = (copysign(2 * WALL, x), 0) if east <= north else (0, copysign(2 * WALL, y))
            self.x, self.y, x, y = wall[0] - across, wall[1] - up, x - across, y - up
            self._end_stroke()
        return x, y

    def _jump(self, x: float, y: float) -> None:
        was_down = self.pen_down
        self.set_pen(False)
        self.move_to(x, y)
        self.set_pen(was_down)

    def _spend(self, lines: int) -> None:
        self._room -= lines
        if self._room < 0:
            raise _too_many_lines()

    def _end_stroke(self) -> None:
        if len(self._line) > 1:
            self._add(self._in_pen_mode(Stroke(tuple(self._line), self.colour, self.width)))
        self._line = [(self.x, self.y)]

    def _add_shape(self, outline: list[Point]) -> None:
        self._add(Stroke(tuple(outline), self.colour, self.width, self._fill))

    def _in_pen_mode(self, stroke: Stroke) -> Stroke:
        if self.pen_mode == "paint":
            return stroke
        return replace(stroke, erases=self.pen_mode == "erase", reverses=self.pen_mode == "reverse")

    def _add(self, stroke: Stroke) -> None:
        self._strokes.append(replace(stroke, wait=self._waited) if self._waited else stroke)
        self._waited = 0


def _too_many_lines() -> CommandError:
    return CommandError(f"One command may draw at most {MOST_POINTS:,} lines.")


def _share_inside(start: float, end: float) -> float:
    """Return how much of a move along one axis comes before the wall."""
    if abs(end) <= _EDGE:
        return 1
    is_inside = abs(start) < WALL or start * end < 0
    return (copysign(WALL, end) - start) / (end - start) if is_inside else 0


def _folded(part: float) -> float:
    return part - copysign(2 * WALL, part) * ceil((abs(part) - _EDGE) / (2 * WALL))


def as_pair(value: Value, owner: str) -> Point:
    if not isinstance(value, tuple) or len(value) != 2:
        raise LogoError(f"{owner.upper()} needs a list of two numbers, not {as_text(value)}.")
    return as_number(value[0], owner), as_number(value[1], owner)
