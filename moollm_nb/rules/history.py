"""Taking steps back. An undo is a step too: the journal is only ever added to."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from moollm_nb.rules.turn import Turn
from moollm_nb.storage.changes import paths_of
from moollm_nb.storage.errors import Conflict
from moollm_nb.storage.journal import Step
from moollm_nb.world.errors import CommandError
from moollm_nb.world.things import read_thing


def player_id(turn: Turn) -> str:
    """The name that this player's steps are journalled under, whoever they are playing as."""
    return read_thing(turn.files, turn.host.player).id


def in_effect(steps: Sequence[Step]) -> Iterator[Step]:
    """The steps that have not been undone, newest first."""
    undone: set[int] = set()
    for step in reversed(steps):
        if step.number not in undone:
            undone.update(step.undoes)
            yield step


def undo(turn: Turn, count: int) -> list[Step]:
    """Take back this player's latest steps."""
    latest = list(islice(commands_of(turn), count))
    if len(latest) < count:
        raise CommandError(
            f"You can undo only {len(latest)}." if latest else "There is nothing to undo."
        )
    for step in chain.from_iterable(latest):
        revert(turn, step)
    return [steps[-1] for steps in latest]


def commands_of(turn: Turn) -> Iterator[list[Step]]:
    """This player's commands that are in effect, newest first. A long one is several steps."""
    me, steps = player_id(turn), []
    for step in in_effect(turn.atlas.world.store.steps()):
        if step.player == me and not step.undoes:
            steps.append(step)
            if not step.continues:
                yield steps
                steps = []


def revert(turn: Turn, step: Step) -> None:
    try:
        for change in reversed(step.changes):
            turn.files.replay(change.inverse())
    except Conflict as conflict:
        raise CommandError(
            f'Cannot undo "{step.command}": {_who(turn, step, conflict.path)}.'
        ) from None
    turn.undoes.append(step.number)


def _who(turn: Turn, step: Step, path: str) -> str:
    for later in in_effect(turn.atlas.world.store.steps()):
        touches = any(path in paths_of(change) for change in later.changes)
        if (
            touches
            and later.number > step.number
            and later.player != step.player
            and not later.undoes
        ):
            return f'{later.player} has changed {path} since, with "{later.command}"'
    return f"{path} has been changed since, outside any command"
