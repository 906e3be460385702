"""History: every change is a step in the journal, to take back or return to."""

from moollm_nb.commands import hooks
from moollm_nb.commands.reply import Reply, Source, Table, Title
from moollm_nb.commands.vocabulary import Slot, command
from moollm_nb.rules.history import past, undoing
from moollm_nb.rules.turn import Turn
from moollm_nb.storage.steps import Step
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, NoMatch

USUAL_ROWS = 20
MOST_FILES = 40


def _step_number(turn: Turn, text: str) -> int:
    last = turn.atlas.store.last_number()
    if not (text.isascii() and text.isdigit() and len(text) < 16 and int(text) <= last):
        raise NoMatch(f'There is no step "{text}". The latest is {last}.')
    return int(text)


STEP = Slot("STEP", _step_number, most_words=1, label="N")
CHECKPOINT = Slot(
    "CHECKPOINT", lambda _, text: values.fold(text), undoing.checkpoints, label="NAME"
)


@command("undo [COUNT]")
def undo(turn: Turn, count: int | None) -> Reply:
    """Take back your last command that changed the world, or the last N. Chat is not undone."""
    return Reply(*(f"Undid: {step.command}" for step in undoing.undo(turn, count or 1)))


@command("redo")
def redo(turn: Turn) -> Reply:
    """Do again what you undid last, if you have changed nothing since."""
    return Reply(f"Redid: {undoing.redo(turn).command}")


@command("history [COUNT]", reads=True)
def show_history(turn: Turn, count: int | None) -> Reply:
    """List the latest steps that anybody took."""
    every = turn.atlas.store.steps()
    undone = {number for step in every for number in step.undoes}
    steps = list(every[-(count or USUAL_ROWS) :])
    rows = tuple(
        (str(each.number), each.player, each.command, "undone" * (each.number in undone))
        for each in steps
    )
    return Reply(
        Table(("Step", "Who", "Command", ""), rows) if rows else "Nothing has been changed yet.",
        value=[each.command for each in steps],
    )


@command("checkpoint [CHECKPOINT]")
def checkpoint(turn: Turn, name: str | None) -> Reply:
    """Name this moment, to RESTORE later. Alone, list the names; `start` is always one."""
    if not name:
        return Reply(f"Checkpoints: {', '.join(undoing.checkpoints(turn))}.")
    undoing.check_is_on_its_own(turn)
    turn.marks["checkpoint"] = name
    return Reply(f"This is checkpoint {name}.")


@command("restore CHECKPOINT")
def restore(turn: Turn, name: str) -> Reply:
    """Put every file that you have changed back as it was at a checkpoint, earlier or later."""
    undoing.restore(turn, name)
    return Reply(f"Back at checkpoint {name}, in {turn.as_played().here.name}.")


@command("diff [STEP]", reads=True)
def diff(turn: Turn, number: int | None) -> Reply:
    """Show what the latest step, or step N, did to the files."""
    step = _step(turn, number)
    found = list(past.differences(turn, step))
    more = f"And {len(found) - MOST_FILES:,} more files." if len(found) > MOST_FILES else ""
    shown = (
        Source("step.diff", "\n".join(found[:MOST_FILES]), None)
        if found
        else "No file of the world changed."
    )
    return Reply(
        Title(f"Step {step.number}", f"{step.player}: {step.command}"), shown, more, value=found
    )


@command("timeline [STEP]", reads=True)
def timeline(turn: Turn, number: int | None) -> Reply:
    """Show the floor and the map as they were after step N. `%room timeline` has a slider."""
    number = turn.atlas.store.last_number() if number is None else number
    step = _step(turn, number) if number else None
    then = past.after_step(turn, number)
    title = Title(f"Step {number}", f"{step.player}: {step.command}" if step else "the start")
    pictures = (block for each in hooks.world_pictures.answers(then) for block in each.blocks)
    return Reply(title, *pictures, value=number)


def _step(turn: Turn, number: int | None) -> Step:
    steps = reversed(turn.atlas.store.steps())
    if step := next((each for each in steps if number in (None, each.number)), None):
        return step
    raise CommandError(
        "Nothing has been changed yet." if number is None else f"There is no step {number}."
    )
