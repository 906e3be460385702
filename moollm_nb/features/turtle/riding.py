"""The turtle: a vehicle within a room, which draws on its floor. Its state is in its own file."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache

from moollm_nb.commands.possible import Seen, possible_commands
from moollm_nb.extend import CommandError, NoMatch, Turn, after_move
from moollm_nb.features.floor import drawing, plans, strokes
from moollm_nb.features.turtle import dialect, programs
from moollm_nb.features.turtle.dialect import State, is_turtle, state_of
from moollm_nb.features.turtle.logo.turtle import Turtle
from moollm_nb.rules import hooks, inventory, ways
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


@dataclass(frozen=True)
class Outcome:
    """What a program did."""

    state: State
    lines: int
    learned: list[str]
    printed: list[str]


def ridden(turn: Turn) -> Thing | None:
    turtles = filter(is_turtle, turn.atlas.things_in(turn.here.path))
    return next((each for each in turtles if state_of(each).rider == turn.actor.id), None)


def ride(turn: Turn, turtle: Thing) -> None:
    if not is_turtle(turtle):
        raise NoMatch(f"{turtle.name} is not a turtle.")
    if turtle not in turn.here.things:
        raise CommandError(f"Put {turtle.name} on the floor first: drop {turtle.id}")
    if current := ridden(turn):
        raise CommandError(f"You are already riding {current.name}.")
    for each in turn.here.characters:
        if each.id == state_of(turtle).rider:
            raise CommandError(f"{each.name} is riding {turtle.name}.")
    dialect.set_rider(turn, turtle, turn.actor.id)


def dismount(turn: Turn) -> Thing:
    turtle = _require_ridden(turn)
    dialect.set_rider(turn, turtle, None)
    return turtle


@after_move
def bring_along(turn: Turn, left: Room) -> None:
    """Take the turtle through a door with its rider, but not into a pocket or a mounted folder."""
    behind = turn.but(place=left.path)
    turtle = ridden(behind)
    if turtle and turn.here.is_apart:
        turn.tell(f"You get off {dismount(behind).name}, which cannot follow.")
    elif turtle:
        inventory.transport(turn, turtle, turn.here.path)
        turn.tell(f"{turtle.name} comes with you.")


@possible_commands
def rides(turn: Turn, seen: Sequence[Seen]) -> Iterator[str]:
    for each in seen:
        if not each.is_carried and is_turtle(each.thing):
            yield "dismount" if each.thing.rider == turn.actor.id else f"ride {each.typed}"


@hooks.door_ahead
def door_ahead(turn: Turn) -> Exit | None:
    turtle = ridden(turn)
    now = state_of(turtle) if turtle else None
    spot = plans.near(turn, (now.x, now.y)) if now else None
    return ways.find_way(turn, spot.name) if spot and spot.kind == "door" else None


@plans.figure_of
def figure_of(_: Turn, thing: Thing) -> plans.Figure | None:
    now = state_of(thing) if is_turtle(thing) else None
    return plans.Figure((now.x, now.y), now.heading, now.rider, now.shown) if now else None


def run(turn: Turn, program: str) -> Outcome:
    """Run Logo in memory, and only then write what it drew and where it left the turtle."""
    turtle = _require_ridden(turn)
    was = state_of(turtle)
    machine = Turtle((was.x, was.y), was.heading, was.pen_down, was.pen_color, was.pen_width)
    for name in dialect.SETTINGS:
        setattr(machine, name, copy(getattr(was, name)))
    machine.old_drawing = cache(lambda: plans.drawing_in(turn, turn.here))
    learned, printed = programs.run(turn, turtle, program, machine)
    x, y, heading = (round(each, 6) + 0.0 for each in (machine.x, machine.y, machine.heading))
    pen = machine.pen_down, machine.colour, machine.width
    settings = {name: getattr(machine, name) for name in dialect.SETTINGS}
    now = State(x, y, heading % 360, *pen, was.rider, **settings)
    dialect.save(turn, turtle, now)
    return Outcome(now, _draw(turn, machine), learned, printed)


def _require_ridden(turn: Turn) -> Thing:
    if turtle := ridden(turn):
        return turtle
    free = next(filter(is_turtle, turn.here.things), None)
    hint = f"Try: ride {free.id}" if free else "There is none here. To make one: create turtle"
    raise NoMatch(f"You are not riding a turtle. {hint}")


def _draw(turn: Turn, machine: Turtle) -> int:
    file, drawn = drawing.floor_file(turn.files, turn.here.path), machine.strokes()
    svg = drawing.read_floor(turn.files, turn.here.path)
    if machine.cleaned and svg:
        svg = drawing.without_strokes(svg)
    if machine.background is not None and machine.background != drawing.background_of(svg):
        svg = drawing.with_background(svg, machine.background)
    if drawn:
        svg = drawing.with_strokes(svg, drawn)
    if svg:
        turn.files.write(file, svg)
    return strokes.count_lines(drawn)
