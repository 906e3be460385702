"""Running a program with what the turtle and its rider remember, and keeping what it changes."""

from math import isfinite
from random import Random
from typing import Any

from msgspec import Struct, json

from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.turtle import dialect
from moollm_nb.features.turtle.logo import compiler, graphics, primitives, reading
from moollm_nb.features.turtle.logo.machine import MOST_STEPS, Machine
from moollm_nb.features.turtle.logo.values import Array, Value, as_text
from moollm_nb.storage import records
from moollm_nb.world.things import Thing

STEPS_AS_ONE = 250  # This many of Logo's steps count as one step of a `do:` list.
MOST_STORED = 100_000  # Characters of one rider's variables and properties, with their names.


class Dice(Struct, frozen=True):
    """How many programs have used RANDOM, so that the next gets other numbers."""

    rolled: int = 0


class Workspace(Struct, frozen=True, omit_defaults=True):
    """What a rider's programs have left for the next one."""

    variables: dict[str, Any] = {}
    properties: dict[str, dict[str, Any]] = {}
    seed: float | None = None  # From RERANDOM, which replaces the world's dice.
    rolled: int = 0


def run(
    turn: Turn, turtle: Thing, program: str, moving: graphics.Turtle
) -> tuple[list[str], list[str]]:
    """Run a program on a turtle in memory. Return the words learned and the lines printed."""
    tokens, learned = reading.read(program)
    for each in learned:
        if each.name in primitives.RESERVED.split():
            raise CommandError(
                f"{each.name} is one of the turtle's own words. Choose another name."
            )
    known, machine = dialect.procedures_of(turtle), Machine(moving)
    kept = records.load(turn.files, "logo", turn.actor.id, Workspace)
    dice = records.load(turn.files, "world", "dice", Dice)
    machine.variables |= _each(_loaded, kept.variables)
    machine.properties = {name: _each(_loaded, pairs) for name, pairs in kept.properties.items()}
    machine.seed, machine.rolled = kept.seed, kept.rolled
    own = (turn.seed, dice.rolled) if kept.seed is None else (kept.seed, kept.rolled)
    machine.random = Random("{} {}".format(*own))

    compiler.run(tokens, known | {each.name: each for each in learned}, machine)

    turn.spend((MOST_STEPS - machine.steps_left) // STEPS_AS_ONE)
    if machine.has_rolled:
        records.save(turn.files, "world", "dice", Dice(dice.rolled + 1))
    if json.encode(left := _workspace_of(machine)) != json.encode(kept):
        records.save(turn.files, "logo", turn.actor.id, left)
    if erased := known.keys() - machine.procedures.keys():
        dialect.forget(turn, turtle, erased)
    taught = [each for each in learned if machine.procedures.get(each.name) is each]
    for each in taught:
        dialect.teach(turn, turtle, each)
    return [each.name for each in taught], machine.output.splitlines()


def _workspace_of(machine: Machine) -> Workspace:
    variables = {name: value for name, value in machine.variables.items() if value is not None}
    room = MOST_STORED
    for owner, pairs in [("", variables), *machine.properties.items()]:
        for name, value in pairs.items():
            try:
                room -= len(owner) + len(name) + len(as_text(value))
            except CommandError as error:
                raise CommandError(f":{name[:60]} cannot be kept. {error}") from None
            if room < 0:
                raise CommandError(
                    f"Variables may hold at most {MOST_STORED:,} characters between lines, and "
                    f":{name[:60]} passes that. Make it LOCAL, or erase some with ERN."
                )
    properties = {name: _each(_stored, e) for name, e in machine.properties.items() if e}
    rolled = 0 if machine.seed is None else machine.rolled + machine.has_rolled
    return Workspace(_each(_stored, variables), properties, machine.seed, rolled)


def _each(convert: Any, pairs: dict[str, Any]) -> dict[str, Any]:
    return {name: convert(value) for name, value in pairs.items()}


def _stored(value: Value) -> Any:
    if isinstance(value, Array):
        return {"array": [_stored(each) for each in value.items], "origin": value.origin}
    if isinstance(value, tuple):
        return [_stored(each) for each in value]
    return as_text(value) if isinstance(value, float) and not isfinite(value) else value


def _loaded(stored: Any) -> Value:
    match stored:
        case {"array": list(items), "origin": int(origin)}:
            return Array([_loaded(each) for each in items], origin)
        case list():
            return tuple(_loaded(each) for each in stored)
        case str() | bool() | float():
            return stored
    return str(stored)
