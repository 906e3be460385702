"""The plain-text form of a reply. It is made for every command, so it stays light."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import singledispatch
from textwrap import indent

from moollm_nb.commands.reply import (
    Block,
    Choice,
    Code,
    Folded,
    Item,
    Listing,
    Markdown,
    Menu,
    Reply,
    Table,
    Text,
    Title,
)

_UNPRINTABLE = re.compile(
    r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]"  # Colours and cursor movements.
    r"|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)"  # Window titles and hyperlinks.
    r"|[\x00-\x08\x0b-\x1f\x7f-\x9f]"  # Every other control but tab and newline.
    r"|[\u202a-\u202e\u2066-\u2069]"  # What would reverse the text after it.
    r"|[\ud800-\udfff\ufffe\uffff]"  # What neither UTF-8 nor XML can hold.
)


def as_text(reply: Reply) -> str:
    """Write a reply for a terminal or a program."""
    return printable(blocks_text(reply.blocks))


def printable(text: str) -> str:
    """Drop terminal escapes and other control characters."""
    return _UNPRINTABLE.sub("", text)


def one_line(text: str, limit: int | None = None) -> str:
    """Fit text on one line, cut short with an ellipsis if it has more than `limit` characters."""
    line = " ".join(printable(text).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def blocks_text(blocks: Iterable[Block]) -> str:
    """Write blocks with a blank line between them, except within a run of listings."""
    parts: list[str] = []
    previous = None
    for block in blocks:
        if text := block_text(block):
            close = isinstance(block, Listing) and isinstance(previous, Listing)
            parts += ["\n" if close else "\n\n", text]
            previous = block
    return "".join(parts[1:])


@singledispatch
def block_text(block: Block) -> str:
    """Write one block. A new kind of block registers its form here."""
    raise TypeError(f"A {type(block).__name__} block has no text form.")


def shorten(text: str, width: int) -> str:
    """Cut text to one short line between words, or inside the first if even that is too long."""
    line = one_line(text, 2000)
    whole_words = line[:width].rpartition(" ")[0].rstrip(",")
    return f"{whole_words}…" if len(line) > width and whole_words else one_line(line, width)


@block_text.register
def _text(block: Text) -> str:
    return block.text.strip("\n")


@block_text.register
def _title(block: Title) -> str:
    return f"{block.text} ({block.subtitle})" if block.subtitle else block.text


@block_text.register
def _source(block: Markdown | Code) -> str:
    return block.source.strip("\n")


@block_text.register
def _folded(block: Folded) -> str:
    return f"{block.summary}\n{indent(blocks_text(block.blocks), '  ')}"


@block_text.register
def _listing(block: Listing) -> str:
    if not block.items:
        return ""
    if is_brief(block):
        run = ", ".join(map(_item, block.items))
        return f"{block.label}: {run}" if block.label else run
    lines = "\n".join(f"  {_item(item)}" for item in block.items)
    return f"{block.label}:\n{lines}" if block.label else lines


def is_brief(listing: Listing) -> bool:
    """Say whether the items read well in a run, or have notes that need a line each."""
    return all(len(item.note) <= 40 for item in listing.items)


def _item(item: Item) -> str:
    return f"{item.label} ({item.note.strip()})" if item.note else item.label


@block_text.register
def _table(block: Table) -> str:
    rows = [[one_line(cell) for cell in row] for row in (block.headings, *block.rows) if any(row)]
    widths: dict[int, int] = {}
    for row in rows:
        for column, cell in enumerate(row):
            widths[column] = max(widths.get(column, 0), len(cell))
    return "\n".join(
        "  ".join(cell.ljust(widths[column]) for column, cell in enumerate(row)).rstrip()
        for row in rows
    )


@block_text.register
def _menu(block: Menu) -> str:
    return "\n".join([block.title, *(indent(_choice(each), "  ") for each in block.choices)])


def _choice(choice: Choice, is_inner: bool = False) -> str:
    """Write a choice and its submenu. The hint of one deeper in names what that leads to."""
    line = choice.label
    if choice.score is not None:
        line += f" ({choice.score:g})"
    if choice.default:
        line += " ← default"
    if not choice.enabled:
        line += " [unavailable]"
    if choice.hint:
        line += f": {one_line(choice.hint)}"
    inner = () if is_inner else choice.submenu
    return "\n".join([line, *(indent(_choice(each, True), "  ") for each in inner)])
