"""The changes that a transaction can make to one path. Each has an exact opposite."""

from __future__ import annotations

import zlib
from collections.abc import Callable
from typing import Annotated, Any

from msgspec import Meta, Struct

Mode = Annotated[int, Meta(ge=0, le=0o3777)] | None  # Permissions. None gives the usual ones.


class Stored(Struct, frozen=True):
    """Stands in for bytes that are kept outside the journal, in a file of this name."""

    name: Annotated[str, Meta(pattern=r"^[0-9a-f-]{1,100}$")]
    size: int
    checksum: int


Content = bytes | Stored


class _Change(Struct, frozen=True, tag=str.lower, tag_field="op", omit_defaults=True):
    path: str


class MakeFolder(_Change, frozen=True):
    mode: Mode = None

    def inverse(self) -> Change:
        return RemoveFolder(self.path, self.mode)


class RemoveFolder(_Change, frozen=True):
    mode: Mode = None

    def inverse(self) -> Change:
        return MakeFolder(self.path, self.mode)


class Move(_Change, frozen=True):
    to: str

    def inverse(self) -> Change:
        return Move(self.to, self.path)


class _WholeFile(_Change, frozen=True):
    content: Content
    mode: Mode = None

    @property
    def checksum(self) -> int:
        return self.content.checksum if isinstance(self.content, Stored) else checksum(self.content)


class Create(_WholeFile, frozen=True):
    def inverse(self) -> Change:
        return Delete(self.path, self.content, self.mode)


class Delete(_WholeFile, frozen=True):
    def inverse(self) -> Change:
        return Create(self.path, self.content, self.mode)


class Edit(_Change, frozen=True):
    """A change within a file. Only the bytes that differ are kept, to keep the journal small."""

    at: int
    old: Content
    new: Content
    before: int
    after: int

    @classmethod
    def between(cls, path: str, before: bytes, after: bytes) -> Edit:
        """Make the edit that turns `before` into `after`, leaving out the ends they share."""
        shorter, view = min(len(before), len(after)), memoryview(after)
        start = _matching_length(shorter, lambda i, j: before.startswith(view[i:j], i))
        end = _matching_length(
            shorter - start,
            lambda i, j: before.startswith(view[len(after) - j : len(after) - i], len(before) - j),
        )
        old, new = before[start : len(before) - end], after[start : len(after) - end]
        shared = checksum(view[:start])
        sums = (zlib.crc32(memoryview(each)[start:], shared) for each in (before, after))
        return cls(path, start, old, new, *sums)

    def applied_to(self, content: bytes, load: Callable[[Any], bytes] = bytes) -> bytes:
        """Return the content after this edit. `load` gives the bytes of a `Stored` part."""
        return content[: self.at] + load(self.new) + content[self.at + size_of(self.old) :]

    def inverse(self) -> Change:
        return Edit(self.path, self.at, self.new, self.old, self.after, self.before)


Change = MakeFolder | RemoveFolder | Move | Create | Delete | Edit


def paths_of(change: Change) -> tuple[str, ...]:
    return (change.path, change.to) if isinstance(change, Move) else (change.path,)


def size_of(content: Content) -> int:
    return content.size if isinstance(content, Stored) else len(content)


def checksum(content: bytes | memoryview) -> int:
    return zlib.crc32(content)


def _matching_length(limit: int, matches: Callable[[int, int], bool]) -> int:
    """Count the bytes, up to `limit`, before the first difference, by halving the range.

    `matches(i, j)` says whether bytes i to j are the same on both sides.
    """
    low, high = 0, limit
    while low < high:
        middle = (low + high + 1) // 2
        if matches(low, middle):
            low = middle
        else:
            high = middle - 1
    return low
