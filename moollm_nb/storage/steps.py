"""A step of history, its line in the journal, and whether a journal's lines make one history."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from typing import NamedTuple, Self

import msgspec

from moollm_nb.storage.changes import Change
from moollm_nb.storage.errors import StorageError

RECENT = 300  # Steps. It is ten each for a class of thirty.


class Gift(NamedTuple):
    """Something that one character handed to another, who is to be told of it."""

    giver: str  # An id.
    what: str
    to: str  # A character's file.


class Step(msgspec.Struct, frozen=True, omit_defaults=True):
    """Who did what, and what it did to the files."""

    number: int
    player: str
    command: str
    changes: tuple[Change, ...]
    undoes: tuple[int, ...] = ()
    continues: bool = False  # It is a later batch of this player's previous step.
    redoes: tuple[int, ...] = ()
    checkpoint: str = ""
    restores: int | None = None  # The step of the checkpoint that it went back to.
    in_view: bool = False  # It was given in a view, so no cell would take it again.
    gifts: tuple[Gift, ...] = ()


class Flaw(NamedTuple):
    """A line at which the journal stops being one history, as after a merge."""

    line: int
    cause: str
    steps_before: int  # None of these can be trusted to be undone rightly.


class History:
    """The steps of a journal, oldest first, and its flaws."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.flaws: list[Flaw] = []
        self.highest = self._lines = 0

    @classmethod
    def of(cls, lines: Iterable[bytes]) -> Self:
        return cls().followed_by(map(decode_step, lines))

    def followed_by(self, steps: Iterable[Step | None]) -> Self:
        """Return a copy with more lines."""
        longer = copy(self)
        longer.steps, longer.flaws = self.steps.copy(), self.flaws.copy()
        for step in steps:
            longer.add(step)
        return longer

    def add(self, step: Step | None) -> None:
        """Take in the next line, and note it as a flaw unless it is the next step."""
        self._lines += 1
        line, before = self._lines, len(self.steps)
        if step is None:
            self.flaws.append(Flaw(line, "it is damaged", before))
            return
        self.steps.append(step)
        if step.number <= self.highest:
            self.flaws.append(Flaw(line, f"step number {step.number} is repeated", before + 1))
        elif step.number > self.highest + 1 and line - 1 not in (f.line for f in self.flaws[-1:]):
            self.flaws.append(Flaw(line, f"step {step.number - 1} is missing", before))
        self.highest = max(self.highest, step.number)


_decoder = msgspec.json.Decoder(Step)


def encode_step(step: Step) -> bytes:
    try:
        return msgspec.json.encode(step)
    except UnicodeEncodeError as error:
        raise StorageError(f"{error.object!r} is not valid Unicode.") from error


def decode_step(line: bytes) -> Step | None:
    """The step on a line, or None if the line is damaged."""
    with suppress(ValueError, RecursionError):
        return _decoder.decode(line)
    return None


def decode_steps(lines: bytes) -> Iterator[Step]:
    """The steps in some lines, passing over those that are damaged."""
    return filter(None, map(decode_step, lines.split(b"\n")))
