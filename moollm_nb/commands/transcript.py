"""History: a player's steps, written as a cell that takes them again."""

from moollm_nb.commands.registry import command
from moollm_nb.commands.reply import Code, Reply, Text
from moollm_nb.commands.scripts import commands_in
from moollm_nb.rules import history
from moollm_nb.rules.transcript import commands_so_far
from moollm_nb.rules.turn import Turn


class Cell(str):
    """The text of a notebook cell. The magics add it to the notebook."""


@command("transcript")
def transcript(turn: Turn) -> Reply:
    """Write what you have done, clicks included, as a cell that does it again in a fresh copy."""
    lines = [_as_one_command(each) for each in commands_so_far(turn)]
    cell = Cell("\n".join(["%%room", *(lines or ["look"])]))
    others = {step.player for step in turn.atlas.world.store.steps()} - {history.player_id(turn)}
    note = f"It leaves out what was done by {', '.join(sorted(others))}."
    return Reply(Code(cell), Text(note, "warning") if others else "", value=cell)


def _as_one_command(text: str) -> str:
    """Text given from Python may have line breaks, where a cell would begin another command."""
    lines = text.splitlines()
    are_proposals = all(line.startswith("as ") for line in lines)  # A model's, a command each.
    is_divided = len(list(commands_in(lines))) > 1
    return " ".join(lines) if is_divided and not are_proposals else text
