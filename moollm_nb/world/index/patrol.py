"""Looking over a world on disk a little at a time, for edits that nothing has told the index of."""

import time
from collections import deque
from collections.abc import Iterable

from moollm_nb.storage.files import Files, Stamp
from moollm_nb.world.index.index import CROWD, Index

SWEEP_SECONDS = 1.0
LEAST_PAUSE = 0.002  # Commands closer than this are in a loop, and not in cells of their own.
FOLDERS_A_SWEEP = 200
ROAMERS_A_SECOND, FEWEST_ROAMERS, MOST_ROAMERS = 5000, 8, 200


class Patrol:
    """Checks a world's files in rotation. Use it only while holding the store's mutex."""

    def __init__(self, index: Index, files: Files) -> None:
        self._index, self._files = index, files
        self._stamps: dict[str, Stamp | None] = {}  # Of folders, in a small world.
        self._folder_turns: deque[str] = deque()
        self._roamer_turns: deque[str] = deque()
        self._swept = self._rested = time.monotonic()

    def keep_up(self) -> None:
        """Check a few files in turn, before a command.

        The longer the pause since the last command, the more may have happened, and are checked.
        """
        index, pause = self._index, time.monotonic() - self._rested
        few = min(FEWEST_ROAMERS + int(pause * ROAMERS_A_SECOND), MOST_ROAMERS)
        for file in _next_few(self._roamer_turns, index.roamers(), few):
            index.recheck(file)
        if time.monotonic() - self._swept > SWEEP_SECONDS:
            self.sweep()
        elif pause > LEAST_PAUSE and len(index.folders()) <= FOLDERS_A_SWEEP:
            small = (each for each in index.folders() if len(index.entries(each)) <= CROWD)
            before, self._stamps = self._stamps, {each: self._files.stamp(each) for each in small}
            index.refresh(each for each, now in self._stamps.items() if now != before.get(each))

    def rest(self) -> None:
        """Note that the command that `keep_up` was for is over."""
        self._rested = time.monotonic()

    def sweep(self) -> None:
        self._index.refresh(_next_few(self._folder_turns, self._index.folders(), FOLDERS_A_SWEEP))
        self._swept = time.monotonic()


def _next_few(turns: deque[str], everyone: Iterable[str], few: int) -> list[str]:
    if not turns:
        turns.extend(everyone)
    return [turns.popleft() for _ in range(min(few, len(turns)))]
