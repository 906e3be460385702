"""UNDO, REDO and RESTORE. Going back is a step too, so the journal is only ever added to."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile
from math import inf

from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.changes import Change, Create, MakeFolder, Move, RemoveFolder, paths_of
from moollm_nb.storage.errors import Conflict
from moollm_nb.storage.steps import Step
from moollm_nb.storage.store import JOURNAL
from moollm_nb.world import contents
from moollm_nb.world.dialects.filed import may_hold_a_thing
from moollm_nb.world.errors import CommandError, did_you_mean, offer
from moollm_nb.world.things import read_thing

START = "start"  # The checkpoint that every world has.
_DECLARATIONS = ("ROOM.yml", "CHARACTER.yml")

CommandSteps = list[Step]  # Newest first. A long command is committed in several steps.


def player_id(turn: Turn) -> str:
    """Return the name on this player's steps in the journal, whoever they are playing as."""
    return read_thing(turn.files, turn.player_file).id


def own_steps(turn: Turn) -> Iterator[Step]:
    """Yield this player's steps, newest first, as far back as the journal is sound."""
    me, store = player_id(turn), turn.atlas.store
    sound = len(store.steps()) - (store.flaws()[-1].steps_before if store.flaws() else 0)
    return (step for step in islice(reversed(store.steps()), sound) if step.player == me)


def check_is_sound_since(turn: Turn, number: int, wish: str) -> None:
    """Refuse to go back past a damaged line or a merge, as what lies beyond it is in doubt."""
    store = turn.atlas.store
    for flaw in store.flaws()[-1:]:
        sound = store.steps()[flaw.steps_before :]
        if number < (sound[0].number - 1 if sound else store.last_number()) or not number:
            raise CommandError(
                f"Cannot {wish}: history stops at line {flaw.line} of {JOURNAL}, where "
                f"{flaw.cause}. LINT says what to do."
            )


def in_effect(newest_first: Iterable[Step]) -> Iterator[Step]:
    """Yield the steps that did something, and have not been undone."""
    undone: set[int] = set()
    for step in newest_first:
        undone.update(step.undoes)
        if not (step.number in undone or step.undoes or step.checkpoint):
            yield step


def as_commands(newest_first: Iterable[Step]) -> Iterator[CommandSteps]:
    steps = []
    for step in newest_first:
        steps.append(step)
        if not step.continues:
            yield steps
            steps = []


def undo(turn: Turn, count: int) -> list[Step]:
    """Take back this player's latest commands."""
    latest = list(islice(as_commands(in_effect(own_steps(turn))), count))
    if len(latest) < count:
        check_is_sound_since(turn, 0, f"undo more than {len(latest)}" if latest else "undo")
        raise CommandError(
            f"You can undo only {len(latest)}." if latest else "There is nothing to undo."
        )
    _revert(turn, chain.from_iterable(latest), "undo")
    turn.marks["undoes"] = tuple(step.number for step in chain.from_iterable(latest))
    return [steps[-1] for steps in latest]


def redo(turn: Turn) -> Step:
    """Do again the command that was undone last, as a new step with the same words."""
    check_is_on_its_own(turn)
    numbers: list[int] = []
    for step in reversed(list(takewhile(_is_time_travel, own_steps(turn)))):
        numbers += step.undoes
        numbers = [each for each in numbers if each not in step.redoes]
    oldest = min(numbers, default=inf)
    since = takewhile(lambda step: step.number >= oldest, own_steps(turn))
    by_number = {step.number: step for step in since}
    undone = list(as_commands(by_number[each] for each in numbers if each in by_number))
    if not undone:
        check_is_sound_since(turn, 0, "redo")
        raise CommandError("There is nothing to redo.")
    for step in reversed(undone[-1]):
        _replay(turn, step, step.changes, "redo")
    first = undone[-1][-1]
    redoes = tuple(step.number for step in undone[-1])
    turn.marks.update(command=first.command, redoes=redoes, restores=first.restores)
    return first


def checkpoints(turn: Turn) -> dict[str, int]:
    """Return the step at which each checkpoint was last made."""
    made = (step for step in reversed(list(own_steps(turn))) if step.checkpoint)
    return {START: 0} | {step.checkpoint: step.number for step in made}


def restore(turn: Turn, name: str) -> None:
    """Reverse all that this player has done since, undos and restores included.

    So a checkpoint can be returned to from anywhere, even after going back to an earlier one.
    """
    made = (step.number for step in own_steps(turn) if name and step.checkpoint == name)
    number = next(made, 0)
    check_is_sound_since(turn, number, f"restore {name}")
    if not number and name != START:
        known = checkpoints(turn)
        hint = did_you_mean(name, known) + offer("Checkpoints", known)
        raise CommandError(f'There is no checkpoint "{name}".{hint}')
    _revert(turn, _without_round_trips(own_steps(turn), number), "take back")
    turn.marks["restores"] = number


def check_is_on_its_own(turn: Turn) -> None:
    """Refuse to change history in a step that does anything else, as it could not be undone."""
    if turn.depth or turn.files.touched():
        raise CommandError("History cannot be changed from inside another command.")


def _without_round_trips(newest_first: Iterable[Step], since: int) -> Iterator[Step]:
    """Yield the steps after a moment, less those that an undo or a restore has taken back.

    Their files may since have been changed by somebody else, and need not be touched again.
    """
    resume_at = inf
    for step in takewhile(lambda each: each.number > since, newest_first):
        if step.number <= resume_at:
            went_back_to = min(step.undoes) - 1 if step.undoes else step.restores
            if went_back_to is not None and went_back_to >= since:
                resume_at = went_back_to
            else:
                yield step


def _is_time_travel(step: Step) -> bool:
    return bool(step.undoes or step.redoes or step.checkpoint)


def _revert(turn: Turn, newest_first: Iterable[Step], verb: str) -> None:
    check_is_on_its_own(turn)
    for step in newest_first:
        _check_nobody_has_moved_in(turn, step, verb)
        _replay(turn, step, [change.inverse() for change in reversed(step.changes)], verb)


def _check_nobody_has_moved_in(turn: Turn, step: Step, verb: str) -> None:
    """Refuse to unmake or move a place that other players have used since."""
    for folder in _places_made_or_moved(turn, step):
        room = turn.atlas.room(folder)
        visitors = {each.id for each in room.characters} if room else set()
        for later in _others_since(turn, step) if room or turn.files.kind(folder) else ():
            touched = (path for each in later.changes for path in paths_of(each))
            if later.player in visitors or any(
                paths.within(path, folder) and turn.files.kind(path) == "file" for path in touched
            ):
                raise CommandError(
                    f'Cannot {verb} "{step.command}": {later.player} has made use of '
                    f'{folder}/ since, with "{later.command}".'
                )


def _places_made_or_moved(turn: Turn, step: Step) -> Iterator[str]:
    """Yield the folders of the rooms, characters and containers that a step made or moved."""
    left = {paths.name(each.path) for each in step.changes if isinstance(each, RemoveFolder)}
    for change in step.changes:
        path = paths_of(change)[-1]
        if isinstance(change, Create) and paths.name(path) in _DECLARATIONS:
            yield paths.parent(path)
        elif isinstance(change, Create | Move) and may_hold_a_thing(path):
            yield from contents.folders_of(turn.atlas, read_thing(turn.files, path))
        elif isinstance(change, MakeFolder) and paths.name(path) in left:
            yield path


def _replay(turn: Turn, step: Step, changes: Sequence[Change], verb: str) -> None:
    try:
        for change in changes:
            turn.files.replay(change)
    except Conflict as conflict:
        raise CommandError(
            f'Cannot {verb} "{step.command}": {_who(turn, step, conflict.path)}.'
        ) from None


def _who(turn: Turn, step: Step, path: str) -> str:
    for later in _others_since(turn, step):
        if any(path in paths_of(each) for each in later.changes):
            return f'{later.player} has changed {path} since, with "{later.command}"'
    return f"{path} has been changed since, outside any command"


def _others_since(turn: Turn, step: Step) -> Iterator[Step]:
    since = takewhile(lambda later: later.number > step.number, reversed(turn.atlas.store.steps()))
    return (later for later in in_effect(since) if later.player != step.player)
