"""In a shared world, a thing that is missing may have been here a moment ago. Who moved it?"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from moollm_nb.rules import history, light, reach
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.changes import Change, Edit
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.journal import Step
from moollm_nb.storage.transaction import Transaction
from moollm_nb.world import opening
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.errors import CommandError, NoMatch
from moollm_nb.world.things import Thing

RECENT = 300  # Steps. It is ten each for a class of thirty.
_DEPARTURES = (f"{paths.HOME}/taken/", f"{paths.HOME}/away/")


def explained(turn: Turn, mistake: NoMatch) -> NoMatch:
    """The same mistake or, if it is for want of a thing that another player moved, that news."""
    if not isinstance(mistake, reach.NotHere) or not light.can_see(turn):
        return mistake
    me, steps = history.player_id(turn), turn.atlas.world.store.steps()[-RECENT:]
    if all(step.player == me for step in steps):
        return mistake
    for step, before in _going_back(turn, steps):
        with suppress(CommandError):
            thing = reach.find(before, mistake.wanted, "room", only=_is_a_thing)
            if step.player == me:
                break
            rival = opening.character_called(turn.atlas, step.player)
            who = rival.name if rival else step.player
            return NoMatch(f'{who} got to {thing.name} first, with "{step.command[:80]}".')
    return mistake


def _going_back(turn: Turn, steps: Sequence[Step]) -> Iterator[tuple[Step, Turn]]:
    """Each step that may have taken something from this room, and the room just before it."""
    files, here = Transaction(turn.atlas.world.store.files), turn.here.path
    before = replace(turn, atlas=Atlas(turn.atlas.world, files), files=files, place=here)
    for step in reversed(steps):
        for change in reversed(step.changes):
            with suppress(StorageError):
                files.replay(change.inverse())
        if _may_have_moved_something(step, here):
            yield step, before


def _may_have_moved_something(step: Step, room: str) -> bool:
    """Reading the room again is slow, so pass over the steps that were all elsewhere."""
    return any(
        paths.within(change.path, room)
        or change.path.startswith(_DEPARTURES)
        or _is_pocketed(change)
        for change in step.changes
    )


def _is_pocketed(change: Change) -> bool:
    """A thing with a home stays in its file, and its `location` becomes an inventory."""
    return isinstance(change, Edit) and b"inventory" in change.new


def _is_a_thing(thing: Thing) -> bool:
    return not reach.is_somebody(thing)
