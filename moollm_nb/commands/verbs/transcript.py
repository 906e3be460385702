"""History: a player's steps, written as a cell that takes them again."""

from moollm_nb.commands import hooks
from moollm_nb.commands.reply import Code, Reply, Text
from moollm_nb.commands.scripts import commands_in
from moollm_nb.commands.vocabulary import Vocabulary, command
from moollm_nb.rules.history import undoing
from moollm_nb.rules.history.transcript import steps_so_far
from moollm_nb.rules.turn import Turn


class Cell(str):
    """The text of a notebook cell. The magics add it to the notebook."""


@command("transcript", reads=True)
def transcript(turn: Turn) -> Reply:
    """Write what you have done, clicks included, as a script that does it again from the start."""
    lines, notes = [], []
    for step in steps_so_far(turn):
        answer = hooks.transcript_line.first(turn, step)
        lines.append(answer if isinstance(answer, str) else _as_one_command(turn, step.command))
        notes += [answer.text] if isinstance(answer, Text) else []
    cell = Cell("\n".join([f"%%room --from {undoing.START}", *(lines or ["look"])]))
    others = {step.player for step in turn.atlas.store.steps()} - {undoing.player_id(turn)}
    if others:
        notes.append(f"It leaves out what was done by {', '.join(sorted(others))}.")
    return Reply(Code(cell), *(Text(note, "warning") for note in notes), value=cell)


def _as_one_command(turn: Turn, text: str) -> str:
    """Write a command so that a cell reads it as one, even if it has line breaks."""
    lines = text.splitlines()
    are_proposals = all(line.startswith("as ") for line in lines)  # A model's, a command each.
    is_divided = len(list(commands_in(lines, turn.state(Vocabulary)))) > 1
    return " ".join(lines) if is_divided and not are_proposals else text
