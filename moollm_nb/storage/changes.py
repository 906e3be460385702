"""The changes that a transaction can make to one path. Each has an exact opposite."""

from __future__ import annotations

import zlib

from msgspec import Struct


class _Change(Struct, frozen=True, tag=str.lower, tag_field="op"):
    path: str


class MakeFolder(_Change, frozen=True):
    def inverse(self) -> Change:
        return RemoveFolder(self.path)


class RemoveFolder(_Change, frozen=True):
    def inverse(self) -> Change:
        return MakeFolder(self.path)


class Move(_Change, frozen=True):
    to: str

    def inverse(self) -> Change:
        return Move(self.to, self.path)


class Create(_Change, frozen=True):
    content: bytes

    def inverse(self) -> Change:
        return Delete(self.path, self.content)


class Delete(_Change, frozen=True):
    content: bytes

    def inverse(self) -> Change:
        return Create(self.path, self.content)


class Edit(_Change, frozen=True):
    """Only the bytes that differ are kept, so a step in a big file costs a small journal entry."""

    at: int
    old: bytes
    new: bytes
    before: int
    after: int

    @classmethod
    def between(cls, path: str, before: bytes, after: bytes) -> Edit:
        start = _shared_start(before, after)
        end = _shared_start(before[start:][::-1], after[start:][::-1])
        old, new = before[start : len(before) - end], after[start : len(after) - end]
        return cls(path, start, old, new, checksum(before), checksum(after))

    def applied_to(self, content: bytes) -> bytes:
        return content[: self.at] + self.new + content[self.at + len(self.old) :]

    def inverse(self) -> Change:
        return Edit(self.path, self.at, self.new, self.old, self.after, self.before)


Change = MakeFolder | RemoveFolder | Move | Create | Delete | Edit


def paths_of(change: Change) -> tuple[str, ...]:
    return (change.path, change.to) if isinstance(change, Move) else (change.path,)


def checksum(content: bytes) -> int:
    return zlib.crc32(content)


def _shared_start(one: bytes, other: bytes) -> int:
    """How many leading bytes are equal: the highest set bit of their difference says."""
    length = min(len(one), len(other))
    difference = int.from_bytes(one[:length]) ^ int.from_bytes(other[:length])
    return length - (difference.bit_length() + 7) // 8
