"""What every store does: it lends a world's files to one transaction at a time, and commits it."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from moollm_nb.storage import paths
from moollm_nb.storage.busy_files import explained
from moollm_nb.storage.changes import Change
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.files import Files
from moollm_nb.storage.processes import after_fork
from moollm_nb.storage.steps import Flaw, Step
from moollm_nb.storage.transaction import Transaction

FORMAT = 2
VERSION = f"{paths.HOME}/version"
JOURNAL = f"{paths.HOME}/journal.jsonl"
LOCK = f"{paths.HOME}/lock"
GITIGNORE = f"{paths.HOME}/.gitignore"
ROLLED_BACK = f"{paths.HOME}/rolled-back.jsonl"
IGNORE_ALL = b"# One machine's history of play. Two of them cannot be merged.\n*\n"


class Store(ABC):
    """A world's files and history. Nothing is written until a transaction changes something."""

    def __init__(self, files: Files, is_shared: bool) -> None:
        self.files = files
        self.is_shared = is_shared  # Others may change what is read, so it is checked each time.
        self.working = Transaction(files)  # One serves every command, so its cache lives on.
        self.mutex = threading.RLock()
        self.notices: list[str] = []  # What recovery has done, until somebody has been told.
        self._is_open = self._was_forked_in_step = False
        self._format = self._stored_format()
        after_fork(self, type(self)._start_afresh)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Hold the lock and give the files to work on. What is not committed is forgotten."""
        if self._was_forked_in_step:  # It would wait for the parent, which may be waiting for it.
            raise StorageError(
                "This process was forked in the middle of a command, so it cannot use the world. "
                "Start the workers before the command, or outside it."
            )
        with self.mutex:
            if self._is_open:
                yield self.working
                return
            try:
                self._is_open = True
                self.working.begin(self._take_lock(), doubt=self.is_shared)
                yield self.working
            except (KeyboardInterrupt, GeneratorExit):
                self.working.kept.clear()  # It may have been in the midst of dropping readings.
                raise
            finally:
                self._is_open = False
                try:
                    self._let_go()
                finally:
                    self._let_go()  # An interrupt may have cut the first try short.
                self.working.end()

    def commit(
        self, transaction: Transaction, player: str, command: str, **marks: Any
    ) -> Step | None:
        """Journal the changes, then make them. If anything fails, none is made.

        `marks` are the step's other fields.
        """
        changes = transaction.changes()
        if not (changes or marks.get("undoes") or marks.get("redoes") or marks.get("checkpoint")):
            return None
        self.establish()
        changes = [each for each in changes if each.path != paths.HOME]  # That has made it.
        step = self._write(
            transaction, changes, lambda number, kept: Step(number, player, command, kept, **marks)
        )
        transaction.is_committed = True
        return step

    @abstractmethod
    def establish(self) -> None:
        """Make `.moollm/` if it is not there, in today's format. Call it in a transaction."""

    @abstractmethod
    def lock_for(self, name: str) -> AbstractContextManager[object]:
        """Return a lock besides the world's, for slow work on one part of it."""

    @abstractmethod
    def steps(self) -> Sequence[Step]:
        """Return every step that was ever committed. Call it in a transaction."""

    @abstractmethod
    def recent_steps(self) -> Sequence[Step]:
        """Return the last few hundred steps, without reading the whole journal."""

    @abstractmethod
    def flaws(self) -> Sequence[Flaw]:
        """Return the lines at which the journal stops being one history."""

    @abstractmethod
    def last_number(self) -> int:
        """Return the number of the latest step, or 0."""

    def was_overtaken(self) -> bool:
        """Say whether another process began the world's first change while we read with no lock."""
        return False

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Say which of the world's files the system would not let us write, and why."""
        try:
            yield
        except OSError as error:
            location = str(error.filename2 or error.filename or JOURNAL)
            path = location.removeprefix(self.files.root + "/")
            cause = f"Cannot write {path}: {explained(error)}. Nothing was changed."
            raise StorageError(cause) from error

    def close(self) -> None:
        with self.mutex:
            self.working.kept.clear()

    @abstractmethod
    def _write(
        self,
        transaction: Transaction,
        changes: Sequence[Change],
        step_of: Callable[[int, tuple[Change, ...]], Step],
    ) -> Step:
        """Make the changes, and journal the step that has its number and its recorded changes."""

    def _take_lock(self) -> Files:
        """Keep other processes out, and return the files for a transaction to start from."""
        return self.files

    def _let_go(self) -> None:  # noqa: B027
        """Let other processes in."""

    def _start_afresh(self) -> None:
        """In a forked process, forget any transaction that the parent had under way."""
        self._was_forked_in_step = self._is_open and self.mutex.acquire(blocking=False)
        self.mutex = threading.RLock()
        self._is_open = False

    def _stored_format(self) -> int:
        version = (self.files.read(VERSION) or b"").strip()[:9]
        if version.isdigit() and int(version) > FORMAT:
            raise StorageError(
                f"This world was saved in format {int(version)}, and this moollm_nb reads "
                f"formats up to {FORMAT}. Upgrade moollm_nb to open it."
            )
        return int(version) if version.isdigit() else 1
