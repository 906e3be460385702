"""Changes held in memory: they can be read back at once, and reach the disk all or none."""

import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache

from moollm_nb.storage import file_names, paths, systems
from moollm_nb.storage.cache import NO_CACHE, Cache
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
from moollm_nb.storage.files import Files, Kind
from moollm_nb.storage.listings import FEW_COPIES, first_unused, numbered
from moollm_nb.storage.overlay import Entry, Moved, Overlay, Pending
from moollm_nb.storage.yaml.drafts import Draft, NumberEdits

# An empty part, `.`, `..`, or `.git` in any spelling that macOS or Windows takes for it.
_FORBIDDEN = re.compile(r"(?:^|/)(?:\.{0,2}|(?:\.git|git~1)[. ]*(?::[^/]*)?)(?:/|\Z)|[\0\\]", re.I)


_KIND, _READ, _LISTING = Overlay.kind, Overlay.content, Overlay.listing


class Transaction(Overlay):
    """The files as they will be if the transaction is committed.

    After `end` it holds no change and uses no cache, and shows the files as they are.
    """

    def __init__(self, files: Files) -> None:
        pending = Pending()
        super().__init__(files, pending)
        self.latest = Overlay(files, pending)  # The same changes, over files that are read afresh.
        self.kept = Cache()  # Its readings, which last from one use of it to the next.
        self.is_committed = False
        self._modes: dict[str, Mode] = {}  # Of what is new at its path.
        self._news: set[str] = set()
        self._savepoints: list[dict[str, tuple[bool, Entry]]] = []

    @property
    def before(self) -> Files:
        """The files without the changes."""
        return self.under

    def begin(self, before: Files, doubt: bool = False) -> None:
        """Start with no changes. With `doubt`, others may have made some since it was last used."""
        if self.cache is self.kept:  # It was interrupted, perhaps in the midst of its bookkeeping.
            self.kept.clear()
            self.end()
        self.kept.begin(doubt)
        self.under, self.cache = before, self.kept

    def end(self) -> None:
        """Forget the changes and, unless they were committed, all that was read from them."""
        for path in () if self.is_committed else self._entries:
            self._note_change(path, comes_or_goes=True)
        for each in (self._entries, self._names, self._modes, self._news, self._savepoints):
            each.clear()
        self.under, self.is_committed, self.cache = self.latest.under, False, NO_CACHE

    def kind(self, path: str) -> Kind | None:
        return self.cache.ask(_KIND, self, path) if self.cache.open else _KIND(self, path)

    def content(self, path: str) -> bytes | Draft | None:
        return self.cache.ask(_READ, self, path) if self.cache.open else _READ(self, path)

    def listing(self, folder: str) -> Mapping[str, Kind]:
        return self.cache.ask(_LISTING, self, folder)

    def mode(self, path: str) -> Mode:
        is_new = path in self._entries and not self.under.kind(path)
        return self._modes.get(path) if is_new else self.under.mode(path)

    def load(self, content: Content) -> bytes:
        """The bytes that a change in the journal holds, or stands for."""
        if isinstance(content, bytes):
            return content
        path = f"{paths.CONTENTS}/{content.name}"
        raw = self.under.read(path)
        if raw is None or checksum(raw) != content.checksum:
            raise StorageError(f"The bytes that were kept in {path} are missing or damaged.")
        return raw

    def touched(self) -> Collection[str]:
        """Return the paths that have been written to."""
        return self._entries.keys()

    def take_news(self) -> set[str]:
        """Return the paths that have changed since this was last called, held numbers aside."""
        news, self._news = self._news, set()
        return news

    def held_numbers(self, path: str) -> NumberEdits | None:
        """Return the numbers that are held for a file, if nothing else has edited it since."""
        entry = self._entries.get(path)
        return entry if isinstance(entry, NumberEdits) else None

    def hold_numbers(self, path: str, edits: NumberEdits) -> None:
        """Edit again a file that has been written to. No index may depend on these numbers."""
        if self._savepoints:
            self._savepoints[-1].setdefault(path, (True, self._entries[path]))
        self._entries[path] = edits
        self.kept.drop((_READ, path))

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """Forget the changes made inside, if it ends in an exception."""
        earlier: dict[str, tuple[bool, Entry]] = {}
        self._savepoints.append(earlier)
        try:
            yield
        except BaseException:
            for path, (was_pending, entry) in earlier.items():
                self._entries[path] = entry
                if not was_pending:
                    del self._entries[path]
                self._note_change(path, comes_or_goes=True)
            raise
        else:
            for outer in self._savepoints[-2:-1]:
                for path, was in earlier.items():
                    outer.setdefault(path, was)
        finally:
            del self._savepoints[-1:]

    def check_is_writable(self, path: str) -> None:
        if not (self.under.mode(path) or 0o222) & 0o222:
            raise StorageError(f"{path} is read-only.")

    def write(self, path: str, content: bytes | Draft, mode: Mode = None) -> None:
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
            self._put(to, self._entries.get(path, Moved(path)), "file", self.mode(path))
        self.remove(path)

    def free_path(self, folder: str, stem: str, *suffixes: str, is_new: bool = True) -> str:
        """Return `folder/stem`, numbered if need be so that it is free with every suffix.

        It is free on every system. A name that `is_new` is also made one that they all allow.
        """
        stem = file_names.portable(stem.lstrip(".") or "_") if is_new else stem
        names = self.listing(folder).keys()
        number, name, in_use = 1, stem, file_names.TakenNames(names)
        while taken := [suffix for suffix in suffixes if name + suffix in in_use]:
            number += 1
            if number == FEW_COPIES:
                number = first_unused(names, stem, taken[0], number)
            name = numbered(stem, number)
        return paths.child(folder, name)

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
        """Return the net effect. No path is in two changes, so each can be undone alone."""
        if not self._entries:
            return []
        moves = {
            entry.origin: path
            for path, entry in self._entries.items()
            if isinstance(entry, Moved)
            and not self.under.kind(path)
            and not _KIND(self, entry.origin)
        }
        arrivals = set(moves.values())
        made: list[Change] = []
        changed: list[Change] = [Move(origin, path) for origin, path in moves.items()]
        removed: list[Change] = []
        for path in sorted(self._entries.keys() - moves.keys() - arrivals):
            was, now = self.under.kind(path), _KIND(self, path)
            if now == "folder" and not was:
                made.append(MakeFolder(path, self.mode(path)))
            elif was == "folder" and not now:
                removed.append(RemoveFolder(path, self.under.mode(path)))
            elif change := self._difference(path):
                changed.append(change)
        return made + changed + removed[::-1]

    def _difference(self, path: str) -> Change | None:
        before, after = self.under.read(path), self.read(path)
        if before is None:
            return None if after is None else Create(path, after, self.mode(path))
        if after is None:
            return Delete(path, before, self.under.mode(path))
        return None if before == after else Edit.between(path, before, after)

    def _put(self, path: str, entry: Entry, kind: Kind, mode: Mode = None) -> None:
        _check_allowed(path)
        was = self.under.kind(path)
        now = _KIND(self, path) if path in self._entries else was
        for found in (now, was):
            if found and found != kind:
                raise StorageError(f"{path} is a {found}, where a {kind} is needed.")
        if not now:
            _check_name(path)
            self._modes[path] = mode
        if self._savepoints:
            self._savepoints[-1].setdefault(path, (path in self._entries, self._entries.get(path)))
        self.is_committed = False
        self._entries[path] = entry
        self._names.setdefault(paths.parent(path), set()).add(paths.name(path))
        self._note_change(path, comes_or_goes=not now or entry is None)

    def _note_change(self, path: str, comes_or_goes: bool) -> None:
        """Drop the readings that came from a path. An edit leaves its folder's listing alone."""
        self.kept.written.add(path)
        self._news.add(path)
        if comes_or_goes:
            around = (_LISTING, paths.parent(path))
            self.kept.drop((_READ, path), (_KIND, path), (_LISTING, path), around)
        else:
            self.kept.drop((_READ, path))


@lru_cache(maxsize=1024)
def _check_allowed(path: str) -> None:
    """Refuse a path that leaves the world, or is in a mount or `.git`. Journals can be forged."""
    if path.startswith("@"):
        raise StorageError(
            f"{path.partition('/')[0]} is a mounted folder, and those are read-only."
        )
    if _FORBIDDEN.search(path):
        raise StorageError(f"{path!r} is not a path that a command may change.")


def _check_name(path: str) -> None:
    """Refuse a name that this system would take for a device, or for some other file's."""
    name = paths.name(path)
    if systems.current.refuses_names and name != (allowed := file_names.portable(name)):
        raise StorageError(f"Windows allows no file called {name!r}. It would allow {allowed!r}.")
