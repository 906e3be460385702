"""Turtle: ride it, and it draws on the floor. A line may hold any number of Logo commands."""

import re
from collections.abc import Iterator
from dataclasses import replace

from moollm_nb.commands import hooks
from moollm_nb.commands.describe.choices import doing
from moollm_nb.commands.reply import Choice, Code
from moollm_nb.commands.verbs.moving import enter, go
from moollm_nb.commands.vocabulary import Command, Vocabulary
from moollm_nb.extend import NoMatch, Reply, Slot, Turn, command, on_unknown_word
from moollm_nb.features.floor import plans
from moollm_nb.features.turtle import claiming, dialect, riding
from moollm_nb.features.turtle.logo import primitives, reading
from moollm_nb.storage.steps import Step
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

# The words that a line of Logo may begin with, and their help.
LOGO = {
    "forward|fd INPUTS": "Move the turtle forward, drawing if its pen is down.",
    "back|bk INPUTS": "Move the turtle backward.",
    "right|rt INPUTS": "Turn the turtle right, by degrees.",
    "left|lt INPUTS": "Turn the turtle left, by degrees.",
    "setheading|seth INPUTS": "Face the turtle: 0 is north, and 90 is east.",
    "setxy INPUTS": "Move the turtle to a point. The centre is 0 0, and y grows northward.",
    "penup|pu [INPUTS]": "Lift the pen, to move without drawing.",
    "pendown|pd [INPUTS]": "Lower the pen.",
    "pencolor|setpencolor|setpc INPUTS": "Choose a colour: a name, a hex code, or 0 to 15.",
    "penwidth|setpensize INPUTS": "Choose how wide the pen is.",
    "clean [INPUTS]": "Wipe the floor, and leave the turtle where it is.",
    "clearscreen|cs [INPUTS]": "Wipe the floor, and take the turtle home.",
    "repeat INPUTS": "Do something again and again: `repeat 4 [fd 50 rt 90]`.",
    "if|ifelse|make|print INPUTS": "Logo's conditions, variables and output.",
    "to INPUTS": "Teach the turtle a word: `to square :side repeat 4 [fd :side rt 90] end`.",
}
_HEADS_FOR_A_PLACE = re.compile(r"\s*\w+ +to(?!\S)", re.IGNORECASE)  # As in `back to the hall`.


def _inputs(_: Turn, text: str) -> str:
    if text.lower().startswith("with "):
        raise NoMatch("BACK WITH returns a value.")
    return text


INPUTS = Slot("INPUTS", _inputs, most_words=None, label="...")


@command("ride THING", character=True, handling=True)
def ride(turn: Turn, thing: Thing) -> Reply:
    """Get on a turtle. It goes with you from room to room until you dismount."""
    riding.ride(turn, thing)
    return Reply(f"You climb onto {thing.name}.")


@command("dismount", character=True)
def dismount(turn: Turn) -> Reply:
    """Get off the turtle."""
    return Reply(f"You get off {riding.dismount(turn).name}.")


@command("into EXIT", character=True)
def into(turn: Turn, way: Exit) -> Reply:
    """Go into a room inside this one, as GO does."""
    return go(turn, way)


@command("home [INPUTS]", character=True, is_unfinished=reading.is_unfinished)
def home(turn: Turn, more: str | None) -> Reply:
    """Take the turtle to the centre, facing north. On foot, walk to your own home."""
    own = None if more or riding.ridden(turn) else turn.atlas.home_of(turn.actor)
    return enter(turn, own) if own else logo(turn, f"home {more or ''}")


def logo(turn: Turn, program: str) -> Reply:
    done = riding.run(turn, program)
    if program.startswith(";") and "\n" not in program:
        return Reply(value=done.state)
    now = done.state
    learned = f"The turtle knows how to {', '.join(done.learned)}. " if done.learned else ""
    drew = (
        f"It drew {done.lines:,} line{'s' * (done.lines > 1)} on floor.svg. " if done.lines else ""
    )
    x, y, heading = round(now.x, 1) + 0, round(now.y, 1) + 0, round(now.heading, 1) % 360
    place = f"({x:g}, {y:g}), heading {heading:g}"
    taken = [name for name in done.learned if name in turn.state(Vocabulary).forms]
    close = plans.near(turn, (now.x, now.y))
    printed = "\n".join(done.printed)
    pen = now.pen_color if now.pen_down else "up"
    return Reply(
        Code(printed) if re.search(r"^ |  |\n", printed) else printed,
        f"{learned}The turtle is at {place}, pen {pen}. {drew}".strip(),
        *(
            f"At the start of a line, {name.upper()} is still the command where it fits, "
            f"unless you give inputs that yours takes. In parentheses, ({name}) is always yours."
            for name in taken
        ),
        f"You're near the {close.address}." if close else "",
        value=now,
    )


@on_unknown_word
def call_procedure(turn: Turn, line: str) -> Reply | None:
    return logo(turn, line) if line.split()[0].lower() in claiming.procedures(turn) else None


@hooks.redefined_verb
def prefer_a_procedure(turn: Turn, line: str) -> Command | None:
    """Read `flag 40` as Logo once the turtle has been taught `to flag :size`."""
    verb = line.split()[0].lower()
    turtle = None if verb in primitives.RESERVED.split() else riding.ridden(turn)
    taught = dialect.procedures_of(turtle).get(verb) if turtle else None
    return take_as_logo(turn, line) if taught and taught.usual else None


@hooks.last_resort
def take_as_logo(turn: Turn, line: str) -> Command | None:
    return _ANY_LOGO if claiming.is_logo(turn, line) else None


@hooks.transcript_line
def as_one_command(turn: Turn, step: Step) -> str | None:
    """Join lines of Logo that were given as one command, so that no comment swallows the rest."""
    lines = step.command.split("\n")
    if not (lines[1:] and re.search("[;~]", step.command)):
        return None
    turtle, first = riding.ridden(turn), lines[0].lower().split()[0]
    taught = dialect.procedures_of(turtle) if turtle else ()
    is_logo = first[0] in ";(" or first in ("to", *taught, *primitives.COMMANDS, *primitives.EITHER)
    if not is_logo:
        return None
    is_one = all(reading.is_unfinished("\n".join(lines[:at])) for at in range(1, len(lines)))
    return step.command if is_one else reading.without_comments(step.command).strip()


@hooks.pie_choices
def offer_a_ride(turn: Turn, thing: Thing | Room, typed: str) -> Iterator[Choice]:
    if isinstance(thing, Thing) and dialect.is_turtle(thing):
        is_ridden = thing == riding.ridden(turn)
        yield replace(doing("ride", typed, 65), enabled=not (is_ridden or thing in turn.carried))
        yield replace(doing("dismount", score=65), enabled=is_ridden)


@hooks.own_choices
def offer_to_dismount(turn: Turn) -> list[Choice]:
    return [doing("dismount")] if riding.ridden(turn) else []


@hooks.is_usable
def needs_a_rider(turn: Turn, command: Command) -> bool | None:
    """Rule out Logo and DISMOUNT for somebody on foot."""
    needs_one = command in LOGO_COMMANDS or command.run is dismount
    return riding.ridden(turn) is not None if needs_one else None


def _is_open_logo(text: str) -> bool:
    return not _HEADS_FOR_A_PLACE.match(text) and reading.is_unfinished(text)


def _logo_command(pattern: str, help: str) -> Command:
    def run(turn: Turn, inputs: str | None) -> Reply:
        if needs_inputs and _HEADS_FOR_A_PLACE.match(f"{turn.verb} {inputs}"):
            raise NoMatch(f"{turn.verb.upper()} cannot take TO. To walk there, try: go to ROOM")
        return logo(turn, f"{turn.verb} {inputs or ''}")

    run.__doc__, defines = help, pattern.startswith("to ")
    needs_inputs = pattern.endswith(" INPUTS") and not defines
    return Command(
        run,
        (pattern,),
        character=True,
        builds=defines,
        topic="Turtle",
        is_unfinished=_is_open_logo if needs_inputs else reading.is_unfinished,
    )


LOGO_COMMANDS = [_logo_command(pattern, help) for pattern, help in LOGO.items()]
_ANY_LOGO = Command(logo, (), character=True, is_unfinished=reading.is_unfinished)
