"""Readings of a world, each kept until something that it was read from changes.

While a reading is worked out, every file and every other reading that it asks for is noted as one
of its sources. So nobody lists what a room depends on: to read it is to find out.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, Protocol, TypeVar

K = TypeVar("K", bound=Hashable)
T = TypeVar("T")
Key = tuple[Hashable, Hashable]  # What was asked, and about what.

MOST_READINGS = 100_000  # Past this many, the next command starts with none.
_NEVER = -1


class _Reading:
    __slots__ = ("asked_of", "checked_in", "sources", "value")

    value: Any
    checked_in: int  # The last round in which it was known to hold.
    sources: list[Key]
    asked_of: object  # For an answer that came straight from some files: which.


class Cache:
    """The readings of one world. Use it only while holding the store's mutex."""

    def __init__(self) -> None:
        self.written: set[str] = set()  # Paths that `on_written` has yet to hear of.
        self.on_written: Callable[[set[str]], None] = lambda paths: None
        self.open: _Reading | None = None  # The one that is being worked out.
        self._readings: dict[Key, _Reading] = {}
        self._readers: defaultdict[Key, set[Key]] = defaultdict(set)
        self._round = 0
        self._doubts = False

    def get(self, compute: Callable[[Any, K], T], owner: Any, about: K) -> T:
        """Return `compute(owner, about)`, as it was worked out before if that still holds."""
        if self.written:
            self.catch_up()
        key, outer = (compute, about), self.open
        if outer is not None:
            outer.sources.append(key)
        reading = self._readings.get(key)
        if reading is None or (reading.checked_in != self._round and not self._holds(key, reading)):
            self.open = reading = _Reading()
            reading.sources, reading.checked_in = [], _NEVER
            try:
                reading.value = compute(owner, about)
                reading.checked_in = self._round
            finally:  # One that failed is kept too, to link its sources to whoever caught that.
                self.open = outer
                for source in reading.sources:
                    self._readers[source].add(key)
                self._readings[key] = reading
        value: T = reading.value
        return value

    def ask(self, question: Callable[[Any, K], T], files: Any, about: K) -> T:
        """Put a question straight to some files, as a source of the reading that is open.

        Where others may change the files, the answer is kept, to compare with in the next round.
        """
        key, reading = (question, about), self.open
        if reading is None:
            return question(files, about)
        reading.sources.append(key)
        if not self._doubts:
            return question(files, about)
        known = self._readings.get(key)
        if known is None or (known.checked_in != self._round and not self._holds(key, known)):
            self._readings[key] = known = _Reading()
            known.sources, known.checked_in, known.asked_of = [], _NEVER, files
            known.value = question(files, about)
            known.checked_in = self._round
        value: T = known.value
        return value

    def depend_on(self, key: Key) -> None:
        """Make the open reading depend on something whose owner calls `drop` when it changes."""
        if self.open is not None:
            self.open.sources.append(key)

    def drop(self, *keys: Key) -> None:
        """Forget some readings, and all that were read from them."""
        stale = list(keys)
        for key in stale:
            self._readings.pop(key, None)
            if key in self._readers:
                stale += self._readers.pop(key)

    def catch_up(self) -> None:
        """Tell whoever keeps an index of the paths that have been written."""
        written, self.written = self.written, set()
        outer, self.open = self.open, None
        try:
            self.on_written(written)
        except BaseException:
            self.written |= written
            raise
        finally:
            self.open = outer

    def begin(self, doubt: bool) -> None:
        """Start a transaction. With `doubt`, each reading is checked against its files again."""
        self.open = None
        self._doubts, self._round = doubt, self._round + doubt
        if len(self._readings) + len(self._readers) > 2 * MOST_READINGS:
            self.clear()

    def clear(self) -> None:
        self._readings.clear()
        self._readers.clear()

    def _holds(self, key: Any, reading: _Reading) -> bool:
        """Check a reading against the files as they are now, and drop it if they differ."""
        holds = reading.checked_in != _NEVER
        if holds and hasattr(reading, "asked_of"):
            try:
                holds = key[0](reading.asked_of, key[1]) == reading.value
            except Exception:  # It will be raised again, for whoever wanted the reading.
                holds = False
        for each in reading.sources:
            source = self._readings.get(
                each
            )  # None if `depend_on` gave it, and it has not changed.
            if not holds or (
                source and source.checked_in != self._round and not self._holds(each, source)
            ):
                holds = False
                break
        if holds:
            reading.checked_in = self._round
        else:
            self.drop(key)
        return holds


class _NoCache(Cache):
    def get(self, compute: Callable[[Any, K], T], owner: Any, about: K) -> T:
        return compute(owner, about)


NO_CACHE: Cache = _NoCache()


class _HasCache(Protocol):
    @property
    def cache(self) -> Cache: ...


class _HasFiles(Protocol):
    @property
    def files(self) -> _HasCache: ...


R = TypeVar("R", bound=_HasFiles)


def remembered(compute: Callable[[R, K], T]) -> Callable[[R, K], T]:
    """Keep what a function `(reader, about)` finds, until a file that it read has changed.

    Its result must follow from `about` and the files alone. It is shared, so never change it.
    """

    @wraps(compute)
    def reading(reader: R, about: K) -> T:
        return reader.files.cache.get(compute, reader, about)

    return reading
