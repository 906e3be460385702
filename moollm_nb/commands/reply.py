"""What a command says to show, as plain data. All text is unescaped; `render` escapes it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import chain
from typing import ClassVar, Literal

from moollm_nb.world.errors import CommandError


class Block:
    """One part of a reply."""

    is_wide: ClassVar[bool] = False  # Whether it may fill a cell, which is too wide for prose.


@dataclass(frozen=True)
class Text(Block):
    """A paragraph or several."""

    text: str
    tone: Literal["plain", "aside", "warning"] = "plain"


@dataclass(frozen=True)
class Title(Block):
    """The name of what is being shown, and where it is."""

    text: str
    subtitle: str = ""


@dataclass(frozen=True)
class Choice:
    """Something to choose: a button, or a slice of a pie. It runs a command or opens a submenu."""

    label: str
    command: str = ""
    hint: str = ""
    score: float | None = None
    default: bool = False
    enabled: bool = True
    bearing: int | None = None  # Degrees clockwise from north, for one that has a fixed place.
    submenu: tuple[Choice, ...] = ()
    icon: str = ""  # One emoji.
    picture: str = field(default="", repr=False)  # A `data:` address, shown in place of the icon.
    kind: tuple[str, str] | None = None  # The label and icon that gather it in a crowded pie.
    stays_open: bool = False  # Whether its submenu is one to choose from again and again.


@dataclass(frozen=True)
class Item:
    """An entry in a listing. In a live view, a click on it runs its command."""

    label: str
    note: str = ""
    command: str = ""


@dataclass(frozen=True)
class Listing(Block):
    """A labelled run of items, such as a room's exits."""

    label: str
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Table(Block):
    """Rows of text under column headings."""

    headings: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Markdown(Block):
    """A world's own Markdown, such as a room's README."""

    source: str


@dataclass(frozen=True)
class Code(Block):
    """Text whose layout matters."""

    source: str
    language: str = ""


@dataclass(frozen=True)
class Source(Block):
    """Lines of a source file, to be numbered and highlighted."""

    file: str
    text: str
    first_line: int | None = 1  # None for no line numbers.
    marked: int | None = None


@dataclass(frozen=True)
class Frame:
    """A room on the stack, with the things in it."""

    name: str
    path: str
    locals: tuple[str, ...]


@dataclass(frozen=True)
class Frames(Block):
    """The stack, outermost first."""

    frames: tuple[Frame, ...]


@dataclass(frozen=True)
class Plot(Block):
    """Named series of (tick, level), drawn from 0 up to `top`, or with no `top` scaled to fit.

    A level that is not finite is a gap. `bands` has (tick, lowest, highest) for each series.
    """

    title: str
    series: tuple[tuple[str, tuple[tuple[int, float], ...]], ...]
    top: float | None = None
    bands: tuple[tuple[tuple[int, float, float], ...], ...] = ()
    measure: str = ""  # What the levels are, for the upright axis.


@dataclass(frozen=True)
class Checklist(Block):
    """Lines of text, and whether each is ticked."""

    entries: tuple[tuple[str, bool], ...]


@dataclass(frozen=True)
class Folded(Block):
    """Detail that stays shut until the reader opens it."""

    summary: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Menu(Block):
    """A pie menu. There may be any number of choices; whoever draws it fits them to eight."""

    title: str
    choices: tuple[Choice, ...]
    icon: str = ""


@dataclass(frozen=True, init=False)
class Reply:
    """The blocks to show, and a value for a program that ran the command."""

    blocks: tuple[Block, ...]
    value: object

    def __init__(self, *blocks: Block | str, value: object = None) -> None:
        shown = tuple(Text(each) if isinstance(each, str) else each for each in blocks if each)
        object.__setattr__(self, "blocks", shown)
        object.__setattr__(self, "value", value)


@dataclass(frozen=True)
class Deferred(Block):
    """Stands in for the reply of a `Later`, until the session has run it."""

    work: Callable[[], Reply]
    otherwise: Reply | None

    def instead(self) -> tuple[Block, ...]:
        """What to show inside another command's step, where the lock cannot be let go."""
        if self.otherwise is None:
            raise CommandError("That takes time, so it cannot be part of another command.")
        return self.otherwise.blocks


class Later(Reply):
    """Slow work, such as a script or a model, to run once the world's lock is free again."""

    def __init__(self, work: Callable[[], Reply], otherwise: Reply | None = None) -> None:
        super().__init__(Deferred(work, otherwise))


def as_reply(returned: object) -> Reply:
    """Make a reply of what a command's or a hook's function gave, which may be text or None."""
    if isinstance(returned, Reply):
        return returned
    if isinstance(returned, str | None):
        return Reply(returned or "")
    raise CommandError(f"A command must return a Reply or a string, not {type(returned).__name__}.")


def settled(reply: Reply) -> Reply:
    """The reply with no slow work left in it."""
    parts = (each.instead() if isinstance(each, Deferred) else (each,) for each in reply.blocks)
    return Reply(*chain.from_iterable(parts), value=reply.value)
