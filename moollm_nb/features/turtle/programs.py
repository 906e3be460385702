"""Running a program with what a turtle has been taught, and keeping what it learns."""

from random import Random

from msgspec import Struct

from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.turtle import dialect
from moollm_nb.features.turtle.logo import compiler, graphics, reading
from moollm_nb.features.turtle.logo.machine import COMMANDS, MOST_STEPS, REPORTERS, Machine
from moollm_nb.storage import records
from moollm_nb.world.things import Thing

STEPS_AS_ONE = 250  # This many of Logo's steps count as one step of a `do:` list.


class Dice(Struct, frozen=True):
    """How many programs have used RANDOM, so that the next gets other numbers."""

    rolled: int = 0


def run(
    turn: Turn, turtle: Thing, program: str, moving: graphics.Turtle
) -> tuple[list[str], list[str]]:
    """Run a program on a turtle in memory. Return the words learned and the lines printed."""
    words, learned = reading.read(program)
    for each in learned:
        if each.name in (*COMMANDS, *REPORTERS, *compiler.CONTROL):
            raise CommandError(
                f"{each.name} is one of the turtle's own words. Choose another name."
            )
    machine = Machine(moving)
    dice = records.load(turn.files, "world", "dice", Dice)
    machine.random = Random(f"{turn.seed} {dice.rolled}")
    compiler.run(
        words, dialect.procedures_of(turtle) | {each.name: each for each in learned}, machine
    )
    turn.spend((MOST_STEPS - machine.steps_left) // STEPS_AS_ONE)
    if machine.has_rolled:
        records.save(turn.files, "world", "dice", Dice(dice.rolled + 1))
    for each in learned:
        dialect.teach(turn, turtle, each)
    return [each.name for each in learned], machine.printed
