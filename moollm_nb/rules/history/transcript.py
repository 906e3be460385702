"""The commands that would bring a fresh copy of the world to where a player has left it."""

from collections.abc import Iterable
from typing import cast

from moollm_nb.rules.history.undoing import own_steps
from moollm_nb.rules.turn import Turn
from moollm_nb.storage.steps import Step


def steps_so_far(turn: Turn) -> list[Step]:
    """List the steps that lead from a fresh copy to the world as this player has left it."""
    return steps_that_stand(reversed(list(own_steps(turn))))


def steps_that_stand(oldest_first: Iterable[Step]) -> list[Step]:
    """List one player's steps, less those that an UNDO or a RESTORE has taken back."""
    # A script is a linked list, (earlier, command), so that each checkpoint's is free to keep.
    scripts: dict[int, tuple[object, ...]] = {0: ()}
    standing = [0]
    for step in oldest_first:
        now = scripts[standing[-1]]
        if step.undoes:
            while standing[-1] and standing[-1] in step.undoes:
                standing.pop()
        elif step.restores is not None:
            scripts[step.number] = scripts.get(step.restores, ())
        else:
            scripts[step.number] = now if step.checkpoint or step.continues else (now, step)
        if not (step.undoes or step.checkpoint):
            standing.append(step.number)
    steps, link = [], scripts[standing[-1]]
    while link:
        link, step = cast(tuple[tuple[object, ...], Step], link)
        steps.append(step)
    return steps[::-1]
