"""The world as it was, rebuilt in memory from the journal. Nothing on the disk changes."""

import difflib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import takewhile

from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.changes import Change, Create, Delete, Edit, Move, checksum
from moollm_nb.storage.encodings import decode
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.journal import Step
from moollm_nb.storage.transaction import Transaction
from moollm_nb.world.atlas import Atlas

MOST_LINES = 60  # Of one file's difference.
LONGEST_LINE = 200


def after_step(turn: Turn, number: int) -> Turn:
    """A turn just after a step, or at the start for 0. What was edited by hand since stays so."""
    files = Transaction(turn.atlas.world.store.files)
    for step in takewhile(
        lambda each: each.number > number, reversed(turn.atlas.world.store.steps())
    ):
        for change in reversed(step.changes):
            with suppress(StorageError):
                files.replay(change.inverse())
    then = replace(
        turn, atlas=Atlas(turn.atlas.world, files), files=files, actor_file=turn.host.player
    )
    return then.as_played()


def differences(turn: Turn, step: Step) -> Iterator[str]:
    """What a step did to each of the world's files, as a unified diff."""
    before = after_step(turn, step.number - 1).files
    for change in step.changes:
        if not change.path.startswith(paths.HOME):
            yield from _described(change, before)


def _described(change: Change, before: Transaction) -> Iterator[str]:
    match change:
        case Move():
            yield f"moved {change.path} → {change.to}"
        case Create():
            yield _unified(change.path, "created", b"", change.content)
        case Delete():
            yield _unified(change.path, "deleted", change.content, b"")
        case Edit():
            old = before.read(change.path) or b""
            is_as_it_was = checksum(old) == change.before
            old, new = (old, change.applied_to(old)) if is_as_it_was else (change.old, change.new)
            yield _unified(change.path, "edited", old, new)


def _unified(path: str, what: str, old: bytes, new: bytes) -> str:
    texts = [decode(each) for each in (old, new)]
    if any("\0" in text for text in texts) or len(old) + len(new) > 2**20:
        return f"{what} {path} ({len(old):,} → {len(new):,} bytes)"
    lines = list(
        difflib.unified_diff(texts[0].splitlines(), texts[1].splitlines(), n=1, lineterm="")
    )[2:]
    more = [f"… {len(lines) - MOST_LINES} more lines"] if len(lines) > MOST_LINES else []
    return "\n".join(
        [f"{what} {path}", *(line[:LONGEST_LINE] for line in lines[:MOST_LINES]), *more]
    )
