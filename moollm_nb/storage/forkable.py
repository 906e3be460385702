"""A dictionary that can be copied in a moment, however big it is."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, Self, TypeVar

K = TypeVar("K")
V = TypeVar("V")

MOST_RECENT = 500  # Entries that a fork copies. More are first merged into what is shared.
_ABSENT: Any = object()
_REMOVED: Any = object()


class ForkableDict(Mapping[K, V]):
    """Forks share one dictionary that never changes, and each keeps its own changes to that."""

    def __init__(self) -> None:
        self._shared: dict[K, V] = {}
        self._recent: dict[K, V] = {}
        self._own: set[K] | None = None  # Keys whose values no fork has. None means all.
        self._length = 0

    def get(self, key: K, default: Any = None) -> Any:
        value = self._recent.get(key, _ABSENT)
        if value is _ABSENT:
            return self._shared.get(key, default)
        return default if value is _REMOVED else value

    def __getitem__(self, key: K) -> V:
        value: V = self.get(key, _ABSENT)
        if value is _ABSENT:
            raise KeyError(key)
        return value

    def __contains__(self, key: Any) -> bool:
        return self.get(key, _ABSENT) is not _ABSENT

    def __iter__(self) -> Iterator[K]:
        return iter(self._merged())

    def __len__(self) -> int:
        return self._length

    def __setitem__(self, key: K, value: V) -> None:
        self._length += self.get(key, _ABSENT) is _ABSENT
        self._recent[key] = value

    def discard(self, key: K) -> None:
        self._length -= key in self
        if key in self._shared:
            self._recent[key] = _REMOVED
        else:
            self._recent.pop(key, None)

    def editable(self, key: K, kind: Callable[..., V]) -> V:
        """Return a set or dict that may be changed in place. It is made or copied if need be."""
        value: V = self.get(key, _ABSENT)
        if value is _ABSENT or not (self._own is None or key in self._own):
            self[key] = value = kind() if value is _ABSENT else kind(value)
            if self._own is not None:
                self._own.add(key)
        return value

    def fork(self) -> Self:
        if len(self._recent) > MOST_RECENT:
            self._shared, self._recent = self._merged(), {}
        fork = type(self)()
        fork._shared, fork._recent, fork._length = self._shared, self._recent.copy(), self._length
        self._own, fork._own = set(), set()
        return fork

    def _merged(self) -> dict[K, V]:
        merged = self._shared | self._recent
        for key, value in self._recent.items():
            if value is _REMOVED:
                del merged[key]
        return merged
