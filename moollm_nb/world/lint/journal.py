"""Faults that the journal shows: its own damaged lines, and things that were doubled."""

from collections.abc import Iterator

from moollm_nb.storage.store import JOURNAL
from moollm_nb.world import stale_saves
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.lint.finding import Finding

MOST_FLAWS = 20
_MEND = (
    "No step before this can be undone; later ones can. Delete the file to start history afresh. "
    "If git merged it, also run: git rm -r --cached .moollm"
)


def flawed_lines(atlas: Atlas) -> Iterator[Finding]:
    for flaw in atlas.store.flaws()[-MOST_FLAWS:]:
        message = f"History breaks at this line: {flaw.cause}."
        yield Finding("DAMAGED_JOURNAL", "WARNING", JOURNAL, flaw.line, message, _MEND)


def doubled_things(atlas: Atlas) -> Iterator[Finding]:
    moves = stale_saves.StaleSaves()
    moves.follow(atlas.store.steps())
    for old, new in moves.everywhere(atlas.files):
        yield Finding(
            "DOUBLED_THING", "WARNING", old, 1, stale_saves.cause(old, new), stale_saves.MEND
        )
