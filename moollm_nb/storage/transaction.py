"""Changes held in memory: they can be read back at once, and reach the disk all or none."""

import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import Any, Literal, TypeVar

from moollm_nb.storage import paths
from moollm_nb.storage.changes import (
    Change,
    Content,
    Create,
    Delete,
    Edit,
    MakeFolder,
    Mode,
    Move,
    RemoveFolder,
    checksum,
)
from moollm_nb.storage.errors import Conflict, StorageError
from moollm_nb.storage.files import Files, Kind, Snapshot

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")

# An empty part, `.`, `..`, or `.git` in any spelling that macOS or Windows takes for it.
_FORBIDDEN = re.compile(r"(?:^|/)(?:\.{0,2}|(?:\.git|git~1)[. ]*(?::[^/]*)?)(?:/|\Z)|[\0\\]", re.I)


@dataclass(frozen=True)
class Moved:
    """A file that still has the bytes of one on the disk."""

    origin: str


Pending = bytes | Moved | Literal["folder"] | None


class Transaction(Files):
    """The files as they will be if the transaction is committed."""

    def __init__(self, files: Files) -> None:
        self.root = files.root
        self.before: Files = Snapshot(files)
        self._pending: dict[str, Pending] = {}
        self._earlier: list[tuple[str, bool, Pending]] = []
        self._modes: dict[str, Mode] = {}  # Of what is new at its path.
        self._names: dict[str, set[str]] = {}
        self._memo: dict[tuple[str, Hashable], Any] = {}

    def kind(self, path: str) -> Kind | None:
        if path not in self._pending:
            return self.before.kind(path)
        entry = self._pending[path]
        return None if entry is None else "folder" if isinstance(entry, str) else "file"

    def read(self, path: str) -> bytes | None:
        if path not in self._pending:
            return self.before.read(path)
        entry = self._pending[path]
        if isinstance(entry, Moved):
            return self.before.read(entry.origin)
        return entry if isinstance(entry, bytes) else None

    def listing(self, folder: str) -> Mapping[str, Kind]:
        if folder not in self._names:
            return self.before.listing(folder)
        names = sorted({*self.before.listing(folder), *self._names[folder]})
        return {name: kind for name in names if (kind := self.kind(paths.child(folder, name)))}

    def mode(self, path: str) -> Mode:
        is_new = path in self._pending and not self.before.kind(path)
        return self._modes.get(path) if is_new else self.before.mode(path)

    def load(self, content: Content) -> bytes:
        """The bytes that a change in the journal holds, or stands for."""
        if isinstance(content, bytes):
            return content
        path = f"{paths.CONTENTS}/{content.name}"
        raw = self.before.read(path)
        if raw is None or checksum(raw) != content.checksum:
            raise StorageError(f"The bytes that were kept in {path} are missing or damaged.")
        return raw

    def remember(self, compute: Callable[[K], T], about: K) -> T:
        key = compute.__name__, about
        if key not in self._memo:
            self._memo[key] = compute(about)
        known: T = self._memo[key]
        return known

    def forget(self) -> None:
        """What is remembered points back here, and would wait for the garbage collector."""
        self._memo.clear()

    @contextmanager
    def still_knowing(self, *computed: Callable[[str], object]) -> Iterator[None]:
        """Make changes that cannot alter what these functions have found out."""
        names = [each.__name__ for each in computed]
        kept = {key: known for key, known in self._memo.items() if key[0] in names}
        yield
        self._memo.update(kept)

    def touched(self) -> Iterable[str]:
        return self._pending.keys()

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Forget the changes made inside, if it ends in an exception."""
        start = len(self._earlier)
        try:
            yield
        except BaseException:
            while len(self._earlier) > start:
                path, was_pending, entry = self._earlier.pop()
                self._pending[path] = entry
                if not was_pending:
                    del self._pending[path]
            self._memo.clear()
            raise

    def write(self, path: str, content: bytes, mode: Mode = None) -> None:
        self.make_folder(paths.parent(path))
        self._put(path, content, "file", mode)

    def make_folder(self, path: str, mode: Mode = None) -> None:
        if self.kind(path) != "folder":
            _check_allowed(path)
            self.make_folder(paths.parent(path))
            self._put(path, "folder", "folder", mode)

    def remove(self, path: str) -> None:
        """Remove a file, or a folder and all that it holds."""
        _check_allowed(path)
        kind = self.kind(path)
        for name in self.listing(path) if kind == "folder" else ():
            self.remove(paths.child(path, name))
        if kind:
            self._put(path, None, kind)

    def prune(self, folder: str) -> None:
        """Remove a folder if it is empty."""
        if self.kind(folder) == "folder" and not self.listing(folder):
            self.remove(folder)

    def move(self, path: str, to: str) -> None:
        """Move a file or a folder. Nothing is ever overwritten."""
        if self.kind(to) or not self.kind(path):
            raise Conflict(to if self.kind(to) else path)
        if self.kind(path) == "folder":
            if paths.within(to, path):
                raise StorageError(f"Cannot move {path} into itself.")
            self.make_folder(to, self.mode(path))
            for name in self.listing(path):
                self.move(paths.child(path, name), paths.child(to, name))
        else:
            self.make_folder(paths.parent(to))
            self._put(to, self._pending.get(path, Moved(path)), "file", self.mode(path))
        self.remove(path)

    def free_path(self, folder: str, stem: str, *suffixes: str) -> str:
        """`folder/stem`, numbered if need be so that it is free with every one of the suffixes."""
        candidates = (paths.child(folder, stem + (f"-{n}" if n > 1 else "")) for n in count(1))
        return next(path for path in candidates if not any(self.kind(path + s) for s in suffixes))

    def replay(self, change: Change) -> None:
        """Make a change from the journal, if its path is still as the change expects."""
        path = change.path
        match change:
            case MakeFolder():
                self.make_folder(path, change.mode)
            case RemoveFolder():
                self.prune(path)
            case Move():
                self.move(path, change.to)
            case Create() if not self.kind(path):
                self.write(path, self.load(change.content), change.mode)
            case Delete() if self.read(path) == self.load(change.content):
                self.remove(path)
            case Edit() if (old := self.read(path)) is not None and checksum(old) == change.before:
                self.write(path, change.applied_to(old, self.load))
            case _:
                raise Conflict(path)

    def changes(self) -> list[Change]:
        """The net effect. No path is in two changes, so each can be checked and undone alone."""
        moves = {
            entry.origin: path
            for path, entry in self._pending.items()
            if isinstance(entry, Moved)
            and not self.before.kind(path)
            and not self.kind(entry.origin)
        }
        arrivals = set(moves.values())
        made: list[Change] = []
        changed: list[Change] = [Move(origin, path) for origin, path in moves.items()]
        removed: list[Change] = []
        for path in sorted(self._pending.keys() - moves.keys() - arrivals):
            was, now = self.before.kind(path), self.kind(path)
            if now == "folder" and not was:
                made.append(MakeFolder(path, self.mode(path)))
            elif was == "folder" and not now:
                removed.append(RemoveFolder(path, self.before.mode(path)))
            elif change := self._difference(path):
                changed.append(change)
        return made + changed + removed[::-1]

    def _difference(self, path: str) -> Change | None:
        before, after = self.before.read(path), self.read(path)
        if before is None:
            return None if after is None else Create(path, after, self.mode(path))
        if after is None:
            return Delete(path, before, self.before.mode(path))
        return None if before == after else Edit.between(path, before, after)

    def _put(self, path: str, entry: Pending, kind: Kind, mode: Mode = None) -> None:
        _check_allowed(path)
        for found in (self.before.kind(path), self.kind(path)):
            if found not in (None, kind):
                raise StorageError(f"{path} is a {found}, where a {kind} is needed.")
        if not self.kind(path):
            self._modes[path] = mode
        self._earlier.append((path, path in self._pending, self._pending.get(path)))
        self._pending[path] = entry
        self._names.setdefault(paths.parent(path), set()).add(paths.name(path))
        if not path.startswith(paths.HOME):
            self._memo.clear()


@lru_cache(maxsize=1024)
def _check_allowed(path: str) -> None:
    """A journal may come from a stranger, so no path is trusted to stay in the world."""
    if path.startswith("@"):
        raise StorageError(
            f"{path.partition('/')[0]} is a mounted folder, and those are read-only."
        )
    if _FORBIDDEN.search(path):
        raise StorageError(f"{path!r} is not a path that a command may change.")
