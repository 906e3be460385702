"""Claims: how every process knows that a play copy is open, and so must not be replaced."""

import os
import tempfile
import weakref
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from moollm_nb.storage import paths, systems
from moollm_nb.storage.permissions import open_shared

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
        with suppress(OSError):  # Some file systems have no locks.
            systems.current.lock(descriptor, shared=True)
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
        if systems.current.is_locked(copy / MANIFEST):
            return True
    except PermissionError:  # It is another user's.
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
        with suppress(OSError):
            if systems.current.opens_folders:
                descriptor = os.open(folder, os.O_RDONLY)
            else:
                descriptor = open_shared(_stand_in_for(folder), os.O_RDWR)
            afterwards.callback(_let_go, descriptor, os.getpid())
            systems.current.lock(descriptor)
        yield


def _stand_in_for(folder: Path) -> str:
    """Name a file to lock in a folder's place. It is elsewhere, as the folder may be the user's."""
    number = zlib.crc32(os.fsencode(os.path.normcase(folder.resolve()))) % 64
    return os.path.join(tempfile.gettempdir(), f"moollm-nb-copying-{number}.lock")


def _let_go(descriptor: int, process: int) -> None:
    """Close a file, and unlock it unless this is a forked worker, which shares the lock."""
    (systems.current.close if process == os.getpid() else os.close)(descriptor)
