"""The commands that would bring a fresh copy of the world to where a player has left it."""

from typing import cast

from moollm_nb.rules.history import own_steps
from moollm_nb.rules.turn import Turn


def commands_so_far(turn: Turn) -> list[str]:
    """The commands that lead from a fresh copy to the world as this player has left it."""
    # A script is a linked list, (earlier, command), so that each checkpoint's is free to keep.
    scripts: dict[int, tuple[object, ...]] = {0: ()}
    standing = [0]
    for step in reversed(list(own_steps(turn))):
        now = scripts[standing[-1]]
        if step.undoes:
            while standing[-1] in step.undoes:
                standing.pop()
        elif step.restores is not None:
            scripts[step.number] = scripts.get(step.restores, ())
        else:
            scripts[step.number] = now if step.checkpoint or step.continues else (now, step.command)
        if not (step.undoes or step.checkpoint):
            standing.append(step.number)
    lines, link = [], scripts[standing[-1]]
    while link:
        link, command = cast(tuple[tuple[object, ...], str], link)
        lines.append(command)
    return lines[::-1]
