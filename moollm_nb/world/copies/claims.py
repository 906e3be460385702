"""Claims: how every process knows that a play copy is open, and so must not be replaced."""

import os
import sys
import weakref
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from moollm_nb.storage import paths

if sys.platform == "win32":
    from filelock import FileLock
else:
    import fcntl

MANIFEST = f"{paths.HOME}/play.json"  # Only a play copy has this file.


class Claim:
    """Holds a copy's manifest open until released, collected, or its process ends."""

    def __init__(self, copy: Path) -> None:
        self.copy, self.process = copy, os.getpid()
        self.evict: Callable[[], object] = self.release  # Called before the copy is replaced.
        self.take()

    def take(self) -> None:
        descriptor = os.open(self.copy / MANIFEST, os.O_RDONLY)
        self._finalizer = weakref.finalize(self, _let_go, descriptor, self.process)
        if sys.platform != "win32":
            with suppress(OSError):  # Some file systems have no locks.
                fcntl.flock(descriptor, fcntl.LOCK_SH)
        _claims.add(self)

    def release(self) -> None:
        _claims.discard(self)
        self._finalizer()


_claims: weakref.WeakSet[Claim] = weakref.WeakSet()


def claim_if_a_copy(folder: Path) -> Claim | None:
    """Claim a world that is being opened in place, if it is a play copy."""
    if (folder / MANIFEST).is_file():
        with suppress(OSError), taking_turns(folder.parent):
            return Claim(folder)
    return None


def own_claims(copy: Path) -> list[Claim]:
    """The claims that this process has on a copy."""
    return [each for each in list(_claims) if (each.copy, each.process) == (copy, os.getpid())]


def is_claimed(copy: Path) -> bool:
    """Whether any process, this one included, has a copy open."""
    try:
        if sys.platform == "win32":
            os.rename(copy / MANIFEST, copy / MANIFEST)  # Refused while the file is open.
        else:
            with open(copy / MANIFEST, "r+b") as file:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return True
    except OSError:
        pass
    return bool(own_claims(copy))


def is_claimed_elsewhere(copy: Path) -> bool:
    """Whether another process has a copy open. Call it while taking turns."""
    ours = own_claims(copy)
    for claim in ours:
        claim.release()
    try:
        return is_claimed(copy)
    finally:
        for claim in ours:
            claim.take()


@contextmanager
def taking_turns(folder: Path) -> Iterator[None]:
    """Let one process at a time claim or replace the copies in a folder."""
    with ExitStack() as afterwards:
        if sys.platform == "win32":
            afterwards.enter_context(FileLock(folder / ".copying.lock"))
        else:
            with suppress(OSError):
                descriptor = os.open(folder, os.O_RDONLY)
                afterwards.callback(_let_go, descriptor, os.getpid())
                fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield


def _let_go(descriptor: int, process: int) -> None:
    """Unlock and close. A forked worker shares the lock, so closing alone would not end it."""
    if sys.platform != "win32" and process == os.getpid():
        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_UN)
    os.close(descriptor)
