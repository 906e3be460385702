"""How a feature suggests commands for `me.admissible()`."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from moollm_nb.rules.hooks import Hook
from moollm_nb.world.things import Thing


class Seen(NamedTuple):
    """A thing or a character that the actor can perceive."""

    typed: str  # What to type for it.
    thing: Thing
    is_carried: bool
    holder: str  # What to type for the container that it is in, if it is in one.
    is_plain: bool  # Whether `typed` can mean nothing else.


class Possible(NamedTuple):
    """A command, and whether its own rules are sure to allow it.

    Even so it is tried first if the thing that it handles has a say, or has a doubtful name.
    """

    line: str
    about: tuple[Seen, ...] = ()  # What it names. The first is what it handles.
    is_sure: bool = True


possible_commands: Hook[[Sequence[Seen]], Iterable[Possible | str]] = Hook()
"""The actor perceives these. Answer with commands to list. One that is only text is tried first."""
