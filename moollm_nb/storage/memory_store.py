"""A store that is only in memory. It takes the same steps as one on disk, and can be forked."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from typing import Any

from moollm_nb.storage import kept_contents, paths
from moollm_nb.storage.changes import Change, Create, Delete, Edit, MakeFolder, Move, RemoveFolder
from moollm_nb.storage.files import Permissions
from moollm_nb.storage.memory_files import MemoryFiles
from moollm_nb.storage.steps import RECENT, Flaw, History, Step, encode_step
from moollm_nb.storage.store import FORMAT, GITIGNORE, IGNORE_ALL, JOURNAL, LOCK, VERSION, Store
from moollm_nb.storage.transaction import Transaction

Chain = tuple[Any, Step] | None  # The latest step, after the chain of those before it.


class MemoryStore(Store):
    """A store in memory. Its journal is the file it began with, then a chain of its own steps."""

    files: MemoryFiles

    def __init__(self, files: MemoryFiles, inherited: History, taken: Chain = None) -> None:
        super().__init__(files, is_shared=False)
        self._inherited, self._taken = inherited, taken
        self._history: History | None = None  # Both together, once somebody has asked.
        self._locks: defaultdict[str, threading.RLock] = defaultdict(threading.RLock)

    @classmethod
    def copy_of(cls, store: Store, wanted: Iterable[str]) -> "MemoryStore":
        """Copy some paths of another store, and its history. Call it in a transaction."""
        files = MemoryFiles(store.working.before, wanted)
        lines = (files.read(JOURNAL) or b"").split(b"\n")[:-1]  # Less any step that was cut short.
        if files.kind(JOURNAL):
            files.put(JOURNAL, b"".join(line + b"\n" for line in lines))
        return cls(files, History.of(lines))

    def fork(self) -> "MemoryStore":
        return MemoryStore(self.files.fork(), self._inherited, self._taken)

    def as_on_disk(self) -> MemoryFiles:
        """Return the files that the same steps would have left on disk."""
        files = self.files.fork()
        if self._taken:
            lines = [encode_step(step) + b"\n" for step in self._newest_first()]
            files.put(JOURNAL, b"".join([files.read(JOURNAL) or b"", *reversed(lines)]))
        return files

    def establish(self) -> None:
        if self._format < FORMAT or not self.files.kind(JOURNAL):
            for path, content in ((GITIGNORE, IGNORE_ALL), (LOCK, b""), (JOURNAL, b"")):
                self.files.put(path, self.files.read(path) or content)
            self.files.put(VERSION, b"%d\n" % FORMAT)
            self._format = FORMAT

    def lock_for(self, name: str) -> AbstractContextManager[object]:
        return self._locks[name]

    def steps(self) -> Sequence[Step]:
        if self._history is None:
            self._history = self._inherited.followed_by(reversed(list(self._newest_first())))
        return self._history.steps

    def recent_steps(self) -> Sequence[Step]:
        own = list(islice(self._newest_first(), RECENT))
        return [*self._inherited.steps[-RECENT:], *reversed(own)][-RECENT:]

    def flaws(self) -> Sequence[Flaw]:
        return self._inherited.flaws

    def last_number(self) -> int:
        latest = [self._taken[1]] if self._taken else self._inherited.steps
        return latest[-1].number if latest else 0

    def forget_steps(self) -> None:
        """Drop every step but the latest, from which the next is numbered."""
        self._taken, self._history = self._taken and (None, self._taken[1]), None

    def _write(
        self,
        transaction: Transaction,
        changes: Sequence[Change],
        step_of: Callable[[int, tuple[Change, ...]], Step],
    ) -> Step:
        files = self.files
        journal = JOURNAL if files.has_unusual_permissions() else None
        number = self._taken[1].number if self._taken else self._inherited.highest
        step = step_of(number + 1, kept_contents.set_aside(files, changes, journal, self._keep))
        encode_step(step)  # What could not be journalled on disk is refused here too.
        writes = [write for each in changes for write in self._writes_for(transaction, each)]
        taken, history, self._history = (self._taken, step), self._history, None
        try:
            self._apply(writes, taken)
        except BaseException:  # An interrupt must not leave half a step.
            self._apply(writes, taken)
            raise
        if history:
            history.add(step)
            self._history = history
        return step

    def _writes_for(self, transaction: Transaction, change: Change) -> Iterator[tuple[Any, ...]]:
        """Yield calls that make a change, and do no harm if they are made twice."""
        files, path = self.files, change.path
        if isinstance(change, Move):
            yield files.put, change.to, files.read(path), files.permissions(path)
        if isinstance(change, Move | Delete | RemoveFolder):
            yield files.remove, path
        elif isinstance(change, Edit):
            transaction.check_is_writable(path)
            yield files.put, path, transaction.read(path)
        elif isinstance(change, Create | MakeFolder):
            yield files.put, path, transaction.read(path), self._permissions(change.mode)

    def _apply(self, writes: list[tuple[Any, ...]], taken: Chain) -> None:
        for write, *arguments in writes:
            write(*arguments)
        self._taken = taken

    def _keep(self, name: str, content: bytes, private: Permissions | None) -> None:
        self.files.put(f"{paths.CONTENTS}/{name}", content, private)

    def _permissions(self, mode: int | None) -> Permissions | None:
        around = self.files.permissions(paths.ROOT)
        return Permissions(mode, around.group) if around and mode is not None else None

    def _newest_first(self) -> Iterator[Step]:
        chain = self._taken
        while chain:
            chain, step = chain
            yield step
