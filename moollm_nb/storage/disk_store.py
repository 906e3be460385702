"""A world's folder, changed only by whole transactions, by any number of processes."""

import os
import stat
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial

from moollm_nb.storage import disk_writing, kept_contents, paths, permissions, records
from moollm_nb.storage.changes import Change, Create, Edit, paths_of
from moollm_nb.storage.disk_files import DiskFiles, Snapshot
from moollm_nb.storage.errors import Conflict, StorageError
from moollm_nb.storage.files import Files
from moollm_nb.storage.journal import Journal
from moollm_nb.storage.lock import Lock
from moollm_nb.storage.steps import Flaw, Step, decode_step
from moollm_nb.storage.store import (
    FORMAT,
    GITIGNORE,
    IGNORE_ALL,
    JOURNAL,
    LOCK,
    ROLLED_BACK,
    VERSION,
    Store,
)
from moollm_nb.storage.transaction import Transaction


class DiskStore(Store):
    """A store in a folder. If it is `durable`, each step is synced before its command replies."""

    files: DiskFiles

    def __init__(self, root: str, durable: bool) -> None:
        self._durable = durable
        self._journal: Journal | None = None
        self._lock: Lock | None = None
        self._held: Lock | None = None
        self._came_before_journal = False
        self._small_folders: set[str] = set()
        self._rollback: Transaction | None = None  # One that the disk would not take: we read it.
        super().__init__(DiskFiles(root), is_shared=True)

    def establish(self) -> None:
        if self._journal is None:
            self._make_home()
            self._take_lock()
            if self.steps():  # Another process got in while we read without the lock.
                raise Conflict(JOURNAL)
        if self._journal is None:
            raise StorageError(f"{JOURNAL} and {LOCK} must be ordinary files.")
        if self._format < FORMAT:
            self._migrate()

    def was_overtaken(self) -> bool:
        return self._journal is None and os.path.isfile(self.files.locate(JOURNAL))

    @contextmanager
    def lock_for(self, name: str) -> Iterator[None]:
        with self.transaction(), suppress(Conflict):
            self.establish()
        with self.writing():
            self._make_own_folder(f"{paths.HOME}/locks")
            path = records.path_of("locks", name).removesuffix(".json") + ".lock"
            lock = Lock(self.files.locate(path))
        with closing(lock), lock:
            yield

    def last_number(self) -> int:
        return self._journal.last_number if self._journal else 0

    def steps(self) -> Sequence[Step]:
        return self._journal.history().steps if self._journal else ()

    def recent_steps(self) -> Sequence[Step]:
        return self._journal.recent if self._journal else ()

    def flaws(self) -> Sequence[Flaw]:
        return self._journal.history().flaws if self._journal else ()

    def close(self) -> None:
        """Close the files now: a traceback may refer to them, and Windows moves no open file."""
        with self.mutex:
            super().close()
            for each in (self._journal, self._lock):
                if each and not self._is_open:
                    each.close()
            self._detach()

    def _write(
        self,
        transaction: Transaction,
        changes: Sequence[Change],
        step_of: Callable[[int, tuple[Change, ...]], Step],
    ) -> Step:
        journal, keep = self._journal, partial(disk_writing.keep, self.files, self._durable)
        assert journal, "It has been established."
        with self.writing():
            journal.check_writable()
            self._recover(journal)
            try:
                self._prepare(transaction, changes)
                recorded = kept_contents.set_aside(transaction.before, changes, JOURNAL, keep)
                journal.begin(step := step_of(journal.next_number(), recorded))
                disk_writing.apply(self.files, changes, self._durable)
                journal.finish(step)
            except BaseException:
                with suppress(OSError, StorageError):  # The next transaction will try again.
                    self._recover(journal, is_own_failure=True)
                raise
        return step

    def _start_afresh(self) -> None:
        if self._is_open:
            self._held, self._came_before_journal = None, True  # It will hear all that it missed.
            self._detach()
        super()._start_afresh()

    def _detach(self) -> None:
        self._journal = self._lock = self._rollback = None

    def _take_lock(self) -> Files:
        self._attach()
        if self._lock and self._journal and self._is_open:
            self._let_go()
            try:
                self._lock.__enter__()
            except OSError:  # The folder was deleted just now. It is as if it had never been.
                self._detach()
            else:
                self._held = self._lock
                with suppress(OSError, StorageError):  # Looking works anyway; a commit refuses.
                    self._recover(self._journal)
        return self._rollback or Snapshot(self.files, self._small_folders)

    def _let_go(self) -> None:
        if self._held:
            self._held.__exit__()
            self._held = None

    def _attach(self) -> None:
        """Open the journal and the lock, afresh if the folder was replaced under us."""
        try:
            found = os.lstat(self.files.locate(JOURNAL))
        except OSError:
            self._detach()
            self._came_before_journal = True
            return
        if self._journal and self._journal.identity == found.st_ino:
            return
        self._detach()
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
        rollback = Transaction(Snapshot(self.files, self._small_folders))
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
        disk_writing.apply(self.files, changes, self._durable)
        journal.drop_unfinished()
        if not is_own_failure:
            what = f'"{step.command[:80]}", by {step.player[:80]},' if step else "A command"
            self.notices.append(
                f"{what} was cut short, and has been rolled back. Its line is in {ROLLED_BACK}."
            )
        self._rollback = None
        self.working.kept.written.update(rollback.touched())

    def _prepare(self, transaction: Transaction, changes: Sequence[Change]) -> None:
        if any(isinstance(change, Create | Edit) for change in changes):
            self._make_own_folder(disk_writing.STAGING)
            disk_writing.write_to_staging(transaction, changes, self.files, self._durable)
        disk_writing.check(transaction, changes, self.files)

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
        if not self.files.read(GITIGNORE):
            self._write_own_files({GITIGNORE: IGNORE_ALL})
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
            self.working.kept.written.update(
                {path for change in changes for path in paths_of(change)}
            )
