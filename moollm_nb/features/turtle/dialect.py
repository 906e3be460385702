"""The fields of a turtle's file: where it is, its pen, its rider and the words that it knows."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field

from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.floor import strokes
from moollm_nb.features.turtle.logo import reading
from moollm_nb.features.turtle.logo.palette import CHANGEABLE
from moollm_nb.features.turtle.logo.reading import Procedure
from moollm_nb.features.turtle.logo.turtle import EDGES, PEN_MODES, USUAL_LABEL_HEIGHT
from moollm_nb.storage import paths
from moollm_nb.world.dialects import values
from moollm_nb.world.things import Character, Thing

# These have the same names in a turtle's file, in its State and in a running program's Turtle.
SETTINGS = ("pen_mode", "edges", "shown", "label_height", "palette")


@dataclass(frozen=True)
class State:
    x: float
    y: float
    heading: float
    pen_down: bool
    pen_color: str
    pen_width: float
    rider: str
    pen_mode: str = "paint"
    edges: str = "window"
    shown: bool = True
    label_height: float = USUAL_LABEL_HEIGHT
    palette: dict[int, str] = field(default_factory=dict, hash=False)


def is_turtle(thing: Thing) -> bool:
    """Say whether a thing is a turtle. Its name gets a number in a room that has one already."""
    is_named_so = re.fullmatch(r"turtle(-\d+)*", thing.id) is not None
    says_so = thing.sheet.wrapper == "turtle" or "turtle" in thing.types or is_named_so
    return (
        says_so
        and thing.has_file
        and paths.is_yaml(thing.path)
        and not isinstance(thing, Character)
    )


def state_of(turtle: Thing) -> State:
    fields = turtle.fields
    x, y = (
        values.number(values.dig(fields, "position", key)) or 0.0 for key in turtle.position_keys
    )
    colour = values.text(fields.get("pen_color"))
    height = values.number(fields.get("label_height")) or 0
    return State(
        x,
        y,
        (values.number(fields.get("heading")) or 0.0) % 360,
        values.yes(fields.get("pen_down"), otherwise=True),
        colour if strokes.is_colour(colour) else strokes.USUAL_COLOUR,
        values.number(fields.get("pen_width")) or 2.0,
        values.text(fields.get("rider")),
        _one_of(fields.get("pen_mode"), PEN_MODES),
        _one_of(fields.get("edges"), EDGES),
        values.yes(fields.get("shown"), otherwise=True),
        height if 1 <= height <= strokes.TALLEST_LABEL else USUAL_LABEL_HEIGHT,
        {
            int(number): code
            for key, each in values.mapping(fields.get("palette")).items()
            if (number := values.number(key) or 0) in CHANGEABLE
            and strokes.is_colour(code := values.text(each))
        },
    )


def _one_of(value: object, choices: tuple[str, ...]) -> str:
    return word if (word := values.text(value).lower()) in choices else choices[0]


def procedures_of(turtle: Thing) -> dict[str, Procedure]:
    return {each.name: each for _, each in _definitions(turtle)}


def _definitions(turtle: Thing) -> Iterator[tuple[str, Procedure]]:
    """Yield each procedure with its key. One that cannot be read fails only when it is called."""
    for key, text in values.mapping(turtle.fields.get("procedures")).items():
        try:
            yield from ((key, each) for each in reading.procedures_in(values.text(text)))
        except CommandError as error:
            fault = reading.as_source(f"{key} cannot be read. {error}", is_input=True)
            body = [e._replace(line="") for e in reading.tokens_in(f'(throw "error {fault})')]
            yield key, Procedure(str(key).lower(), values.text(text), body, title=f"to {key}")


def save(turn: Turn, turtle: Thing, now: State) -> None:
    """Write the parts of a turtle's state that have changed."""
    was = state_of(turtle)
    if (was.x, was.y) != (now.x, now.y):
        turn.set(turtle.sheet, ("position",), {"x": values.tidy(now.x), "y": values.tidy(now.y)})
    for key in ("heading", "pen_down", "pen_color", "pen_width", *SETTINGS):
        if (value := getattr(now, key)) != getattr(was, key):
            turn.set(
                turtle.sheet, (key,), values.tidy(value) if isinstance(value, float) else value
            )


def set_rider(turn: Turn, turtle: Thing, rider: str | None) -> None:
    turn.set(turtle.sheet, ("rider",), rider)


def teach(turn: Turn, turtle: Thing, procedure: Procedure) -> None:
    turn.set(turtle.sheet, ("procedures", procedure.name), procedure.source)


def forget(turn: Turn, turtle: Thing, names: Collection[str]) -> None:
    """Take procedures out of a turtle's file. An author may have put several under one key."""
    found = list(_definitions(turtle))
    for key in dict.fromkeys(key for key, each in found if each.name in names):
        if others := [each.source for at, each in found if at == key and each.name not in names]:
            turn.set(turtle.sheet, ("procedures", key), "\n".join(others))
        else:
            turn.unset(turtle.sheet, ("procedures", key))
