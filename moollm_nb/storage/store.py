"""A world's folder, changed only by whole transactions, by any number of processes."""

import os
import stat
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from moollm_nb.storage import disk, paths, permissions, records
from moollm_nb.storage.changes import Change, Create, Edit, paths_of
from moollm_nb.storage.errors import Conflict, StorageError
from moollm_nb.storage.files import Files
from moollm_nb.storage.journal import Journal, Step, decode_steps
from moollm_nb.storage.lock import Lock
from moollm_nb.storage.transaction import Transaction

FORMAT = 1
VERSION = f"{paths.HOME}/version"
JOURNAL = f"{paths.HOME}/journal.jsonl"
LOCK = f"{paths.HOME}/lock"


class Store:
    """Nothing is written, not even the lock, until the first transaction that changes something.

    `on_change` hears the paths of every committed step, whichever process took it.
    """

    def __init__(self, root: str, durable: bool, on_change: Callable[[set[str]], None]) -> None:
        self.files = Files(root)
        self.mutex = threading.RLock()
        self._durable = durable
        self._on_change = on_change
        self._journal: Journal | None = None
        self._lock: Lock | None = None
        self._held: Lock | None = None
        self._is_open = self._came_before_journal = False
        self._rollback: Transaction | None = None  # One that the disk would not take: we read it.
        self._check_version()

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Hold the lock and give the files to work on. What is not committed is forgotten."""
        with self.mutex:
            is_outermost, transaction = not self._is_open, Transaction(self.files)
            try:
                self._is_open = True
                if is_outermost:
                    self._take_lock()
                transaction.before = self._rollback or transaction.before
                yield transaction
            finally:
                if is_outermost:
                    self._is_open = False
                    try:
                        self._let_go()
                    finally:
                        self._let_go()  # An interrupt may have cut the first try short.
                transaction.forget()

    def commit(
        self,
        transaction: Transaction,
        player: str,
        command: str,
        **marks: Any,
    ) -> Step | None:
        """Journal the changes, then make them. If anything fails, none is made.

        `marks` are the step's other fields.
        """
        changes = transaction.changes() if transaction.touched() else []
        if not changes and not (
            marks.get("undoes") or marks.get("redoes") or marks.get("checkpoint")
        ):
            return None
        journal = self.establish()
        with self.writing():
            journal.check_writable()
            self._recover(journal)
            step = Step(journal.last_number + 1, player, command, tuple(changes), **marks)
            try:
                self._prepare(transaction, changes)
                journal.begin(step)
                disk.apply(self.files, changes, self._durable)
                journal.finish(step)
            except BaseException:
                with suppress(OSError, StorageError):  # The next transaction will try again.
                    self._recover(journal)
                raise
        self._announce([step])
        return step

    def establish(self) -> Journal:
        """Make `.moollm/` if it is not there, and take the lock in it. Call it in a transaction."""
        if self._journal is None:
            self._make_home()
            self._take_lock()
            if self.steps():  # Another process got in while we read without the lock.
                raise Conflict(JOURNAL)
        if self._journal is None:
            raise StorageError(f"{JOURNAL} and {LOCK} must be ordinary files.")
        return self._journal

    def was_overtaken(self) -> bool:
        """Whether another process began the world's first change while we read with no lock."""
        return self._journal is None and os.path.isfile(self.files.locate(JOURNAL))

    def lock_for(self, name: str) -> Lock:
        """A lock besides the world's, for slow work on one part of it."""
        with self.transaction(), suppress(Conflict):
            self.establish()
        with self.writing():
            self._make_own_folder(f"{paths.HOME}/locks")
            return Lock(
                self.files.locate(records.path_of("locks", name).removesuffix(".json") + ".lock")
            )

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Say which of the world's files the system would not let us write, and why."""
        try:
            yield
        except OSError as error:
            location = str(error.filename2 or error.filename or self.files.locate(JOURNAL))
            path = location.removeprefix(self.files.root + "/")
            cause = f"Cannot write {path}: {error.strerror}. Nothing was changed."
            raise StorageError(cause) from error

    def last_number(self) -> int:
        return self._journal.last_number if self._journal else 0

    def steps(self) -> Sequence[Step]:
        """Every step that was ever committed. Call it in a transaction."""
        return self._journal.steps() if self._journal else ()

    def close(self) -> None:
        with self.mutex:
            self._journal = self._lock = self._rollback = None

    def _take_lock(self) -> None:
        self._attach()
        if self._lock and self._journal and self._is_open:
            self._let_go()
            self._lock.__enter__()
            self._held = self._lock
            with suppress(OSError, StorageError):  # Looking works anyway; `commit` will refuse.
                self._recover(self._journal)

    def _let_go(self) -> None:
        if self._held:
            self._held.__exit__()
            self._held = None

    def _attach(self) -> None:
        """Open the journal and the lock, afresh if the folder was replaced under us."""
        try:
            found = os.lstat(self.files.locate(JOURNAL))
        except OSError:
            self.close()
            self._came_before_journal = True
            return
        if self._journal and self._journal.identity == found.st_ino:
            return
        self.close()
        if stat.S_ISREG(found.st_mode) and not self.files.is_link(paths.HOME):
            with suppress(OSError):
                self._lock = Lock(self.files.locate(LOCK))
                location = self.files.locate(JOURNAL)
                self._journal = Journal(location, self._durable, self._came_before_journal)

    def _recover(self, journal: Journal) -> None:
        """Hear of others' steps, and roll back one that was cut short."""
        steps, unfinished = journal.catch_up()
        self._announce(steps)
        self._rollback = None
        if not unfinished:
            return
        rollback = Transaction(self.files)
        for step in decode_steps(unfinished):
            for change in reversed(step.changes):
                # If it is refused, it was never made, so there is nothing to take back.
                with suppress(StorageError), rollback.savepoint():
                    rollback.replay(change.inverse())
        changes, self._rollback = rollback.changes(), rollback
        journal.check_writable()
        self._prepare(rollback, changes)
        disk.apply(self.files, changes, self._durable)
        journal.drop_unfinished()
        self._rollback = None
        self._on_change(set(rollback.touched()))

    def _prepare(self, transaction: Transaction, changes: Sequence[Change]) -> None:
        if any(isinstance(change, Create | Edit) for change in changes):
            self._make_own_folder(disk.STAGING)
            disk.stage(transaction, changes, self._durable)
        disk.check(transaction, changes, self.files)

    def _make_home(self) -> None:
        with self.writing():
            self._make_own_folder(paths.HOME)
            for path, content in ((VERSION, b"%d\n" % FORMAT), (LOCK, b""), (JOURNAL, b"")):
                with open(permissions.open_shared(self.files.locate(path), os.O_RDWR), "wb") as f:
                    f.write(content)

    def _make_own_folder(self, path: str) -> None:
        if self.files.is_link(path):
            raise StorageError(f"{path} is a symbolic link. Remove it to change this world.")
        permissions.make_folder(self.files.locate(path))

    def _announce(self, steps: Sequence[Step]) -> None:
        if steps:
            changes = (change for step in steps for change in step.changes)
            self._on_change({path for change in changes for path in paths_of(change)})

    def _check_version(self) -> None:
        version = (self.files.read(VERSION) or b"").strip()[:9]
        if version.isdigit() and int(version) > FORMAT:
            raise StorageError(
                f"This world was saved in format {int(version)}, and this moollm_nb reads "
                f"formats up to {FORMAT}. Upgrade moollm_nb to open it."
            )
