"""Noticing a thing that was doubled: an editor's tab saved its file again after it had moved."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, takewhile

from moollm_nb.storage import paths
from moollm_nb.storage.changes import Create, Delete, Move
from moollm_nb.storage.files import Files
from moollm_nb.storage.steps import Step
from moollm_nb.world import folders

ALWAYS_CHECKED = 16  # The latest moves. Older ones are checked in the room that the player is in.
MOST_REMEMBERED = 10_000


class StaleSaves:
    """Follows the journal, to know which paths things have left and where each is now."""

    def __init__(self) -> None:
        self._now_at: dict[str, str] = {}
        self._came_from: dict[str, set[str]] = {}
        self._last_step: Step | None = None

    def follow(self, steps: Sequence[Step]) -> None:
        """Take in those of the steps that are new."""
        new = list(takewhile(lambda step: step is not self._last_step, reversed(steps)))
        for step in reversed(new):
            self._take_in(step)
            self._last_step = step

    def everywhere(self, files: Files) -> Iterator[tuple[str, str]]:
        """Each file that has come back, with the one that its thing had moved to."""
        return self._doubled(files, self._now_at)

    def news(self, files: Files, room: str) -> Iterator[str]:
        """Tell, once each, of doubles in a room and of those that have moved lately."""
        if not self._now_at:
            return
        here = (paths.child(room, name) for name in files.listing(room))
        suspects = dict.fromkeys((*islice(reversed(self._now_at), ALWAYS_CHECKED), *here))
        for old, new in self._doubled(files, suspects):
            self._forget(old)
            yield f"{cause(old, new)} {MEND}"

    def _doubled(self, files: Files, suspects: Iterable[str]) -> Iterator[tuple[str, str]]:
        for old in suspects:
            if (new := self._now_at.get(old)) and files.kind(old) and files.kind(new):
                yield old, new

    def _take_in(self, step: Step) -> None:
        """A file that is edited as it moves is deleted in one place and created in another."""
        created = {paths.name(e.path): e.path for e in step.changes if isinstance(e, Create)}
        for change in step.changes:
            if isinstance(change, Move):
                self._note_move(change.path, change.to)
            elif isinstance(change, Delete):
                self._note_move(change.path, created.get(paths.name(change.path)))
            elif isinstance(change, Create):
                self._forget(change.path)

    def _note_move(self, old: str, new: str | None) -> None:
        """A queue is meant to be sent the same name again, so leaving one is not remembered."""
        left = self._came_from.pop(old, set())
        if not (folders.is_queue(paths.parent(old)) or old.startswith(paths.HOME)):
            left.add(old)
        for path in left:
            self._forget(path)
        if new is None:
            return
        self._forget(new)
        if left := left - {new}:
            self._came_from[new] = left
            self._now_at.update(dict.fromkeys(sorted(left), new))
        while len(self._now_at) > MOST_REMEMBERED:
            self._forget(next(iter(self._now_at)))

    def _forget(self, old: str) -> None:
        new = self._now_at.pop(old, "")
        self._came_from.get(new, set()).discard(old)
        if not self._came_from.get(new, True):
            del self._came_from[new]


MEND = "If they are one thing, put your edits in the second and delete the first."


def cause(old: str, new: str) -> str:
    return f"{old} was saved after its thing had moved to {new}, so now there are two."
