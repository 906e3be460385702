"""The world as it was, rebuilt in memory from the journal. Nothing on the disk changes."""

import difflib
from collections.abc import Iterator
from contextlib import suppress
from itertools import takewhile

from moollm_nb.rules.history import undoing
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.changes import Change, Content, Create, Delete, Edit, Move, checksum, size_of
from moollm_nb.storage.encodings import decode
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.steps import Step
from moollm_nb.storage.transaction import Transaction

MOST_LINES = 60  # Of one file's difference.
LONGEST_LINE = 200
MOST_BYTES = 2**20


def after_step(turn: Turn, number: int) -> Turn:
    """Return a turn just after a step, or at the start for 0. Edits made by hand remain."""
    files, atlas = turn.world.scratch()
    undoing.check_is_sound_since(turn, number, f"go back to step {number}")
    later = takewhile(lambda each: each.number > number, reversed(turn.atlas.store.steps()))
    for step in later:
        for change in reversed(step.changes):
            with suppress(StorageError):
                files.replay(change.inverse())
    then = turn.but(atlas=atlas, files=files, actor_file=turn.player_file)
    return then.as_played()


def differences(turn: Turn, step: Step) -> Iterator[str]:
    """Yield what a step did to each of the world's files, as a unified diff."""
    changes = [change for change in step.changes if not change.path.startswith(paths.HOME)]
    has_edits = any(isinstance(change, Edit) for change in changes)
    before = after_step(turn, step.number - 1).files if has_edits else turn.files
    for change in changes:
        yield from _described(change, before)


def _described(change: Change, before: Transaction) -> Iterator[str]:
    match change:
        case Move():
            yield f"moved {change.path} → {change.to}"
        case Create():
            yield _unified(before, f"created {change.path}", b"", change.content)
        case Delete():
            yield _unified(before, f"deleted {change.path}", change.content, b"")
        case Edit():
            sides: tuple[Content, Content] = change.old, change.new
            with suppress(StorageError):
                if checksum(old := before.read(change.path) or b"") == change.before:
                    sides = old, change.applied_to(old, before.load)
            yield _unified(before, f"edited {change.path}", *sides)


def _unified(files: Transaction, heading: str, old: Content, new: Content) -> str:
    """Write a unified diff, or only the sizes of what is big, binary or not ours to read."""
    texts = []
    if size_of(old) + size_of(new) <= MOST_BYTES:
        with suppress(StorageError):
            texts = [decode(files.load(each)) for each in (old, new)]
    if not texts or any("\0" in text for text in texts):
        return f"{heading} ({size_of(old):,} → {size_of(new):,} bytes)"
    lines = list(
        difflib.unified_diff(texts[0].splitlines(), texts[1].splitlines(), n=1, lineterm="")
    )[2:]
    more = [f"… {len(lines) - MOST_LINES} more lines"] if len(lines) > MOST_LINES else []
    return "\n".join([heading, *(line[:LONGEST_LINE] for line in lines[:MOST_LINES]), *more])
