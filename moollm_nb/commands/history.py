"""History: every change is a step in the journal, and can be taken back."""

from moollm_nb.commands.registry import command
from moollm_nb.commands.reply import Reply
from moollm_nb.rules import history
from moollm_nb.rules.turn import Turn


@command("undo [COUNT]")
def undo(turn: Turn, count: int | None) -> Reply:
    """Take back your last command that changed the world, or the last N. Chat stays said."""
    steps = history.undo(turn, count or 1)
    return Reply(*(f"Undid: {step.command}" for step in steps))
