"""A dictionary that can be copied in a moment, however big it is."""

from collections.abc import Callable, Iterator
from typing import Any, Generic, Self, TypeVar

K = TypeVar("K")
V = TypeVar("V")

MOST_RECENT = 500  # Entries that a fork copies. More are first merged into what is shared.


class _Changes(dict[K, V | None]):
    """One fork's own entries. None marks a key that it has removed."""

    shared: dict[K, V]

    def __missing__(self, key: K) -> V | None:
        return self.shared.get(key)


class ForkableDict(Generic[K, V]):
    """Forks share one dictionary that never changes, and each keeps its own changes to that."""

    def __init__(self) -> None:
        self._start({}, {})
        self._own: set[K] | None = None  # Keys whose values no fork has. None means all.
        self._length = 0

    def __contains__(self, key: Any) -> bool:
        return self._recent[key] is not None

    def __iter__(self) -> Iterator[K]:
        return iter(self._merged())

    def __len__(self) -> int:
        return self._length

    def __setitem__(self, key: K, value: V) -> None:
        self._length += self._recent[key] is None
        self._recent[key] = value

    def discard(self, key: K) -> None:
        self._length -= self._recent[key] is not None
        if key in self._recent.shared:
            self._recent[key] = None
        else:
            self._recent.pop(key, None)

    def editable(self, key: K, kind: Callable[..., V]) -> V:
        """Return a set or dict that may be changed in place. It is made or copied if need be."""
        value = self._recent[key]
        if value is None or not (self._own is None or key in self._own):
            self[key] = value = kind() if value is None else kind(value)
            if self._own is not None:
                self._own.add(key)
        return value

    def fork(self) -> Self:
        if len(self._recent) > MOST_RECENT:
            self._start(self._merged(), {})
        fork = object.__new__(type(self))
        fork._start(self._recent.shared, self._recent)
        self._own, fork._own, fork._length = set(), set(), self._length
        return fork

    def differences(self, other: Self) -> list[K]:
        """Return the keys whose values are not the same objects. Between forks, that is quick."""
        ours, theirs = self._recent, other._recent
        keys = ours.keys() | theirs.keys()
        if ours.shared is not theirs.shared:
            keys |= ours.shared.keys() | theirs.shared.keys()
        return [key for key in keys if ours[key] is not theirs[key]]

    def _start(self, shared: dict[K, V], recent: dict[K, V | None]) -> None:
        self._recent: _Changes[K, V] = _Changes(recent)
        self._recent.shared = shared
        self.get: Callable[[K], V | None] = self._recent.__getitem__  # Quicker than a method.

    def _merged(self) -> dict[K, V]:
        merged: dict[K, Any] = {**self._recent.shared, **self._recent}
        for key, value in self._recent.items():
            if value is None:
                del merged[key]
        return merged
