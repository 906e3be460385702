"""Running part of a test in another process, and as another Unix user."""

import importlib
import os
import pickle
import pkgutil
import shutil
import signal
import tempfile
import traceback
import warnings
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

import moollm_nb
from tests.platforms import skip_without

CLASS = 61000  # No such group or users need exist: the kernel knows only numbers.


@dataclass(frozen=True)
class Account:
    uid: int
    umask: int = 0o022
    groups: tuple[int, ...] = (CLASS,)

    def log_in(self):
        os.setgroups(self.groups)
        os.setgid(self.uid)
        os.setuid(self.uid)
        os.umask(self.umask)


class Child:
    """A function, running in a forked process."""

    def __init__(self, work, account=None):
        skip_without("fork")
        _import_everything()
        self._answer = tempfile.TemporaryFile()  # noqa: SIM115 (`result` closes it)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", DeprecationWarning)  # Of other tests' idle threads.
            self.pid = os.fork()
        if self.pid == 0:
            try:
                self._run(work, account)
            finally:
                os._exit(0)

    def result(self):
        """What it returned, or None if it was killed. What it raised fails the test."""
        status = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        with self._answer as answer:
            if status == -signal.SIGKILL:
                return None
            assert status == 0
            answer.seek(0)
            value, failure = pickle.load(answer)
        if failure:
            pytest.fail(failure, pytrace=False)
        return value

    def _run(self, work, account):
        signal.alarm(240)
        try:
            if account:
                account.log_in()
            answer = work(), ""
        except BaseException:
            answer = None, traceback.format_exc()
        pickle.dump(answer, self._answer)
        self._answer.flush()


@cache
def _import_everything():
    """Another user may not be able to read this Python, so nothing can be left to import later."""
    for layer in ("storage", "chat", "world", "rules", "conversation", "commands", "render"):
        package = importlib.import_module(f"moollm_nb.{layer}")
        for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
            if not module.name.endswith(".systems.windows"):
                importlib.import_module(module.name)
    with (
        tempfile.TemporaryDirectory() as scratch,
        moollm_nb.play("tour", into=Path(scratch, "tour")) as me,
    ):
        for line in ("get lamp", "north", "say hello", "zoom out", "undo", "lint", "get nothing"):
            with suppress(moollm_nb.CommandError):
                assert me.do(line).text


def share(root, setgid=True):
    """What docs/classroom.md has the teacher do with chgrp and chmod."""
    for each in (root, *root.rglob("*")):
        os.chown(each, -1, CLASS)
        each.chmod((0o2770 if setgid else 0o770) if each.is_dir() else 0o660)
    return root


@pytest.fixture
def common_room(need):
    """A scratch folder that every user can reach, as pytest's own are not."""
    need(hasattr(os, "geteuid") and os.geteuid() == 0, "only root can act as other users")
    folder = Path(tempfile.mkdtemp(prefix="moollm-class-", dir="/tmp"))
    folder.chmod(0o755)
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def quick_syncs(monkeypatch):
    """Only a power cut could tell the difference. Each is still a point at which to fail."""
    monkeypatch.setattr(os, "fsync", lambda _: None)
