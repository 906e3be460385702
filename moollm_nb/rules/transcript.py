"""The commands that would bring a fresh copy of the world to where a player has left it."""

from typing import cast

from moollm_nb.rules import parcels, past, ways
from moollm_nb.rules.history import own_steps
from moollm_nb.rules.pipeline import payloads
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.changes import Create, Move
from moollm_nb.storage.steps import Step
from moollm_nb.world import values
from moollm_nb.world.exits import Exit

VALUE_SUFFIXES = (".json", ".txt", payloads.TABLE, ".npy", ".png", ".bin")


def steps_so_far(turn: Turn) -> list[Step]:
    """The steps whose commands lead from a fresh copy to the world as this player has left it."""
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
            scripts[step.number] = now if step.checkpoint or step.continues else (now, step)
        if not (step.undoes or step.checkpoint):
            standing.append(step.number)
    steps, link = [], scripts[standing[-1]]
    while link:
        link, step = cast(tuple[tuple[object, ...], Step], link)
        steps.append(step)
    return steps[::-1]


def thrown_value(turn: Turn, step: Step) -> tuple[str, bytes] | None:
    """The suffix and content of the Python value that a step threw, if it threw one."""
    if not step.command.startswith("throw ") or Move in map(type, step.changes):
        return None
    for change in step.changes:
        suffix = payloads.split_name(change.path)[1]
        if isinstance(change, Create) and suffix in VALUE_SUFFIXES:
            if change.path.startswith(paths.HOME):
                continue
            if isinstance(change.content, bytes):
                return suffix, change.content
            return suffix, past.after_step(turn, step.number).files.read(change.path) or b""
    return None


def throw_again(turn: Turn, name: str, suffix: str, content: bytes, through: Exit) -> str:
    """Send a value that is already encoded, and say where it landed."""
    room = ways.beyond(turn, through)
    file = turn.files.free_path(room.inbox, values.slug(name) or "value", suffix) + suffix
    turn.files.write(file, content)
    trail = ((turn.here.path, f"thrown {through.name}"),)
    parcels.replace(turn, file, parcels.Parcel(paths.name(file), trail))
    return file
