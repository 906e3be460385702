"""A world's folder, changed only by whole transactions, by any number of processes."""

import os
import stat
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from moollm_nb.storage import disk, kept_contents, paths, permissions, records
from moollm_nb.storage.changes import Change, Create, Edit, paths_of
from moollm_nb.storage.errors import Conflict, StorageError
from moollm_nb.storage.files import Files
from moollm_nb.storage.journal import Flaw, Journal, Step, decode_step
from moollm_nb.storage.lock import Lock
from moollm_nb.storage.processes import after_fork
from moollm_nb.storage.transaction import Transaction

FORMAT = 2
VERSION = f"{paths.HOME}/version"
JOURNAL = f"{paths.HOME}/journal.jsonl"
LOCK = f"{paths.HOME}/lock"
GITIGNORE = f"{paths.HOME}/.gitignore"
ROLLED_BACK = f"{paths.HOME}/rolled-back.jsonl"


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
        self._is_open = self._came_before_journal = self._was_forked_in_step = False
        self._rollback: Transaction | None = None  # One that the disk would not take: we read it.
        self.notices: list[str] = []  # What recovery has done, until somebody has been told.
        self._format = self._stored_format()
        after_fork(self, Store._start_afresh)

    @contextmanager
    def transaction(self) -> Iterator[Transaction]:
        """Hold the lock and give the files to work on. What is not committed is forgotten."""
        if self._was_forked_in_step:  # It would wait for the parent, which may be waiting for it.
            raise StorageError(
                "This process was forked in the middle of a command, so it cannot use the world. "
                "Start the workers before the command, or outside it."
            )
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
            try:
                self._prepare(transaction, changes)
                recorded = kept_contents.set_aside(self.files, changes, JOURNAL, self._durable)
                step = Step(journal.next_number(), player, command, recorded, **marks)
                journal.begin(step)
                disk.apply(self.files, changes, self._durable)
                journal.finish(step)
            except BaseException:
                with suppress(OSError, StorageError):  # The next transaction will try again.
                    self._recover(journal, is_own_failure=True)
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
        if self._format < FORMAT:
            self._migrate()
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

    def recent_steps(self) -> Sequence[Step]:
        """The last few hundred steps, without reading the whole journal."""
        return self._journal.recent if self._journal else ()

    def flaws(self) -> Sequence[Flaw]:
        return self._journal.flaws() if self._journal else ()

    def close(self) -> None:
        with self.mutex:
            self._journal = self._lock = self._rollback = None

    def _start_afresh(self) -> None:
        """In a forked process, forget any transaction that the parent had under way."""
        self._was_forked_in_step = self._is_open and self.mutex.acquire(blocking=False)
        self.mutex = threading.RLock()
        if self._is_open:
            self._is_open, self._held = False, None
            self._came_before_journal = True  # So that it hears of all that it has missed.
            self.close()

    def _take_lock(self) -> None:
        self._attach()
        if self._lock and self._journal and self._is_open:
            self._let_go()
            try:
                self._lock.__enter__()
            except OSError:  # The folder was deleted just now. It is as if it had never been.
                self.close()
                return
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
                location = self.files.locate(JOURNAL)
                self._lock = Lock(self.files.locate(LOCK), location)
                self._journal = Journal(location, self._durable, self._came_before_journal)

    def _recover(self, journal: Journal, is_own_failure: bool = False) -> None:
        """Hear of others' steps, and roll back one that was cut short."""
        steps, unfinished = journal.catch_up()
        self._announce(steps)
        self._rollback = None
        if not unfinished:
            return
        rollback = Transaction(self.files)
        step = decode_step(unfinished)
        for change in reversed(step.changes) if step else ():
            # If it is refused, it was never made, so there is nothing to take back.
            with suppress(StorageError), rollback.savepoint():
                rollback.replay(change.inverse())
        changes, self._rollback = rollback.changes(), rollback
        journal.check_writable()
        self._prepare(rollback, changes)
        if not is_own_failure:
            self._keep_rolled_back(unfinished)
        disk.apply(self.files, changes, self._durable)
        journal.drop_unfinished()
        if not is_own_failure:
            what = f'"{step.command[:80]}", by {step.player[:80]},' if step else "A command"
            self.notices.append(
                f"{what} was cut short, and has been rolled back. Its line is in {ROLLED_BACK}."
            )
        self._rollback = None
        self._on_change(set(rollback.touched()))

    def _prepare(self, transaction: Transaction, changes: Sequence[Change]) -> None:
        if any(isinstance(change, Create | Edit) for change in changes):
            self._make_own_folder(disk.STAGING)
            disk.stage(transaction, changes, self._durable)
        disk.check(transaction, changes, self.files)

    def _keep_rolled_back(self, line: bytes) -> None:
        descriptor = permissions.open_shared(
            self.files.locate(ROLLED_BACK), os.O_RDWR | os.O_APPEND
        )
        with open(descriptor, "ab") as file:
            permissions.set_mode(self.files.locate(ROLLED_BACK), self.files.mode(JOURNAL) or 0o600)
            file.write(line + b"\n")

    def _make_home(self) -> None:
        with self.writing():
            self._make_own_folder(paths.HOME)
        self._migrate()
        self._write_own_files({LOCK: b"", JOURNAL: b""})

    def _migrate(self) -> None:
        """Bring `.moollm/` to today's format. Format 2 only adds to format 1."""
        ignore_all = b"# One machine's history of play. Two of them cannot be merged.\n*\n"
        if not self.files.read(GITIGNORE):
            self._write_own_files({GITIGNORE: ignore_all})
        self._write_own_files({VERSION: b"%d\n" % FORMAT})
        self._format = FORMAT

    def _write_own_files(self, contents: Mapping[str, bytes]) -> None:
        with self.writing():
            for path, content in contents.items():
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

    def _stored_format(self) -> int:
        version = (self.files.read(VERSION) or b"").strip()[:9]
        if version.isdigit() and int(version) > FORMAT:
            raise StorageError(
                f"This world was saved in format {int(version)}, and this moollm_nb reads "
                f"formats up to {FORMAT}. Upgrade moollm_nb to open it."
            )
        return int(version) if version.isdigit() else 1
