"""The turtle: a vehicle within a room, which draws on its floor. Its state is in its own file."""

import re
from dataclasses import dataclass
from random import Random

from msgspec import Struct

from moollm_nb.extend import CommandError, NoMatch, Turn, after_move
from moollm_nb.features.floor import drawing, plans
from moollm_nb.features.turtle.logo import compiler, reading
from moollm_nb.features.turtle.logo.machine import COMMANDS, MOST_STEPS, REPORTERS, Machine
from moollm_nb.features.turtle.logo.reading import Procedure
from moollm_nb.rules import hooks, inventory, ways
from moollm_nb.storage import paths, records
from moollm_nb.world.dialects import values
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing

STEPS_AS_ONE = 250  # This many of Logo's steps count as one step of a `do:` list.


class Dice(Struct, frozen=True):
    """How many programs have used RANDOM, so that the next gets other numbers."""

    rolled: int = 0


@dataclass(frozen=True)
class State:
    x: float
    y: float
    heading: float
    pen_down: bool
    pen_color: str
    pen_width: float
    rider: str


@dataclass(frozen=True)
class Outcome:
    """What a program did."""

    state: State
    lines: int
    learned: list[str]
    printed: list[str]


def is_turtle(thing: Thing) -> bool:
    """Its file gets a number when it is ridden into a room that has a turtle already."""
    is_named_so = re.fullmatch(r"turtle(-\d+)*", thing.id) is not None
    says_so = thing.sheet.wrapper == "turtle" or "turtle" in thing.types or is_named_so
    return (
        says_so
        and thing.form == "file"
        and paths.is_yaml(thing.path)
        and not isinstance(thing, Character)
    )


def state_of(turtle: Thing) -> State:
    fields = turtle.fields
    x, y = (
        values.number(values.dig(fields, "position", key)) or 0.0 for key in turtle.position_keys
    )
    colour = values.text(fields.get("pen_color"))
    return State(
        x,
        y,
        (values.number(fields.get("heading")) or 0.0) % 360,
        values.yes(fields.get("pen_down"), otherwise=True),
        colour if drawing.is_colour(colour) else drawing.USUAL_COLOUR,
        values.number(fields.get("pen_width")) or 2.0,
        values.text(fields.get("rider")),
    )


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
    turn.set(turtle.sheet, ("rider",), turn.actor.id)


def dismount(turn: Turn) -> Thing:
    turtle = _mount(turn)
    turn.set(turtle.sheet, ("rider",), None)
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


@hooks.door_ahead
def door_ahead(turn: Turn) -> Exit | None:
    mount = ridden(turn)
    now = state_of(mount) if mount else None
    spot = plans.near(turn, (now.x, now.y)) if now else None
    return ways.find_way(turn, spot.name) if spot and spot.kind == "door" else None


@plans.figure_of
def figure_of(_: Turn, thing: Thing) -> plans.Figure | None:
    now = state_of(thing) if is_turtle(thing) else None
    return plans.Figure((now.x, now.y), now.heading, now.rider) if now else None


def procedures_of(turtle: Thing) -> dict[str, Procedure]:
    sources = values.mapping(turtle.fields.get("procedures")).values()
    return {each.name: each for text in sources for each in reading.read(values.text(text))[1]}


def run(turn: Turn, program: str) -> Outcome:
    """Run Logo in memory, and only then write what it drew and where it left the turtle."""
    turtle = _mount(turn)
    words, learned = reading.read(program)
    for each in learned:
        if each.name in (*COMMANDS, *REPORTERS, *compiler.CONTROL):
            raise CommandError(
                f"{each.name} is one of the turtle's own words. Choose another name."
            )
    was = state_of(turtle)
    machine = Machine((was.x, was.y), was.heading, was.pen_down, was.pen_color, was.pen_width)
    dice = records.load(turn.files, "world", "dice", Dice)
    machine.random = Random(f"{turn.seed} {dice.rolled}")
    compiler.run(words, procedures_of(turtle) | {each.name: each for each in learned}, machine)
    turn.spend((MOST_STEPS - machine.steps_left) // STEPS_AS_ONE)
    if machine.has_rolled:
        records.save(turn.files, "world", "dice", Dice(dice.rolled + 1))
    for each in learned:
        turn.set(turtle.sheet, ("procedures", each.name), each.source)
    x, y, heading = (round(each, 6) + 0.0 for each in (machine.x, machine.y, machine.heading))
    now = State(x, y, heading % 360, machine.pen_down, machine.colour, machine.width, was.rider)
    _save(turn, turtle, was, now)
    return Outcome(now, _draw(turn, machine), [each.name for each in learned], machine.printed)


def _mount(turn: Turn) -> Thing:
    if turtle := ridden(turn):
        return turtle
    free = next(filter(is_turtle, turn.here.things), None)
    hint = f"Try: ride {free.id}" if free else "There is none here. To make one: create turtle"
    raise NoMatch(f"You are not riding a turtle. {hint}")


def _save(turn: Turn, turtle: Thing, was: State, now: State) -> None:
    if (was.x, was.y) != (now.x, now.y):
        turn.set(turtle.sheet, ("position",), {"x": values.tidy(now.x), "y": values.tidy(now.y)})
    for key in ("heading", "pen_down", "pen_color", "pen_width"):
        if (value := getattr(now, key)) != getattr(was, key):
            turn.set(
                turtle.sheet, (key,), values.tidy(value) if isinstance(value, float) else value
            )


def _draw(turn: Turn, machine: Machine) -> int:
    file, strokes = drawing.floor_file(turn.files, turn.here.path), machine.strokes()
    plans = drawing.read_floor(turn.files, turn.here.path)
    if machine.cleaned and plans:
        plans = drawing.without_strokes(plans)
    if strokes:
        plans = drawing.with_strokes(plans, strokes)
    if plans:
        turn.files.write(file, plans)
    return sum(len(each.points) - 1 for each in strokes)
