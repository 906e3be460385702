"""Explaining a missing thing in a shared world, by finding who moved it a moment ago."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from moollm_nb.rules import light, reach
from moollm_nb.rules.history import undoing
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.changes import paths_of
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.steps import Step
from moollm_nb.storage.transaction import Transaction
from moollm_nb.world import opening
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, NoMatch
from moollm_nb.world.things import Thing, read_thing

# Everybody else is waiting for the lock meanwhile, so the search is kept short.
MOST_CHANGES = 1000
MOST_LOOKS = 20


def explained(turn: Turn, mistake: NoMatch) -> NoMatch:
    """Return an error that says who moved the missing thing, or else the same error."""
    if not isinstance(mistake, reach.NotHere) or not light.can_see(turn):
        return mistake
    me, steps = undoing.player_id(turn), turn.atlas.store.recent_steps()
    if all(step.player == me for step in steps):
        return mistake
    for step, before in islice(_going_back(turn, steps, mistake.wanted), MOST_LOOKS):
        with suppress(CommandError):
            thing = reach.find(before, mistake.wanted, "room", only=_is_a_thing)
            if step.player == me:
                break
            other = opening.character_called(turn.atlas, step.player)
            who = other.name if other else step.player
            return NoMatch(f'{who} got to {thing.name} first, with "{step.command[:80]}".')
    return mistake


def _going_back(turn: Turn, steps: Sequence[Step], wanted: str) -> Iterator[tuple[Step, Turn]]:
    """Yield each step that touched something of that name, and a turn just before it."""
    (files, atlas), changes = turn.world.scratch(), 0
    before = turn.but(atlas=atlas, files=files, place=turn.here.path)
    for step in reversed(steps):
        if (changes := changes + len(step.changes)) > MOST_CHANGES:
            return
        touched = [path for change in step.changes for path in paths_of(change)]
        is_about_it = any(_is_named(wanted, files, path) for path in touched)
        for change in reversed(step.changes):
            with suppress(StorageError):
                files.replay(change.inverse())
        if is_about_it or any(_is_named(wanted, files, path) for path in touched):
            yield step, before


def _is_named(wanted: str, files: Transaction, path: str) -> bool:
    if path.startswith(paths.HOME) or not (kind := files.kind(path)):
        return False
    if kind == "folder":
        return values.fold(paths.name(path)) == values.fold(wanted)
    thing = read_thing(files, path)
    return reach.best_match(wanted, [(thing.id, thing)]) is not None


def _is_a_thing(thing: Thing) -> bool:
    return not reach.is_somebody(thing)
