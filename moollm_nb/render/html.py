"""The HTML form of a reply.

An untrusted notebook drops <style>, <svg> and CSS variables. So styles here are inline, text takes
its colour from the page, and tints are see-through, which suits a light theme and a dark one.
"""

from __future__ import annotations

from base64 import b64encode
from collections.abc import Iterable
from functools import singledispatch
from itertools import groupby

from moollm_nb.commands.reply import (
    Block,
    Code,
    Folded,
    Item,
    Listing,
    Markdown,
    Reply,
    Table,
    Text,
    Title,
)
from moollm_nb.render.prose import escaped, markdown_html, preformatted, prose_html
from moollm_nb.render.text import block_text, is_brief

NO_MATH = "tex2jax_ignore mathjax_ignore"  # Or "$5 and $6" would be typeset as a formula.

_QUIET = "opacity:0.72"
_LABEL = f"{_QUIET};font-size:0.85em;font-weight:bold;text-transform:uppercase"
_CHIP = (
    "display:inline-block;margin:2px 2px 2px 0;padding:1px 10px;border-radius:12px;"
    "background-color:rgba(128,140,170,0.17)"
)
_TONES = {
    "plain": "",
    "aside": f"{_QUIET};font-style:italic",
    "warning": "margin:0.5em 0;padding:1px 12px;border-left:3px solid #e0922f;"
    "background-color:rgba(224,146,47,0.12)",
}


def as_html(reply: Reply) -> str:
    """Write a reply for a notebook. All of its text is escaped."""
    is_wide = any(block.is_wide for block in reply.blocks)
    style = "line-height:1.5" if is_wide else "max-width:56em;line-height:1.5"
    return f'<div class="moollm-reply {NO_MATH}" style="{style}">{blocks_html(reply.blocks)}</div>'


def blocks_html(blocks: Iterable[Block]) -> str:
    """Write blocks in order, setting a run of listings close together."""
    parts = []
    for listings, run in groupby(blocks, key=lambda block: isinstance(block, Listing)):
        html = "".join(map(block_html, run))
        parts.append(f'<div style="margin:0.5em 0">{html}</div>' if listings else html)
    return "".join(parts)


def picture_html(svg: str, description: str, size: str = "max-width:100%") -> str:
    """Wrap a drawing as an image, the one form in which an untrusted notebook keeps it."""
    source = "data:image/svg+xml;base64," + b64encode(svg.encode()).decode()
    return f'<img src="{source}" alt="{escaped(description)}" style="{size}">'


@singledispatch
def block_html(block: Block) -> str:
    """Write one block. A kind of block that registers no form here is shown as its text."""
    return preformatted(block_text(block))


@block_html.register
def _text(block: Text) -> str:
    html = prose_html(block.text)
    return f'<div style="{style}">{html}</div>' if (style := _TONES[block.tone]) else html


@block_html.register
def _title(block: Title) -> str:
    name = f'<strong style="font-size:1.35em">{escaped(block.text)}</strong>'
    place = f'<span style="{_QUIET};margin-left:0.6em">{escaped(block.subtitle)}</span>'
    return f'<div style="margin:0.3em 0">{name} {place if block.subtitle else ""}</div>'


@block_html.register
def _listing(block: Listing) -> str:
    if not block.items:
        return ""
    if is_brief(block):
        items = " ".join(_item(each, _CHIP) for each in block.items)
    else:
        items = "".join(f'<div style="margin:3px 0">{_item(each)}</div>' for each in block.items)
    column = f"{_LABEL};flex:none;min-width:8em;padding:5px 10px 0 0;white-space:nowrap"
    label = f'<div style="{column}">{escaped(block.label)}</div>' if block.label else ""
    return f'<div style="display:flex">{label}<div>{items}</div></div>'


def _item(item: Item, style: str = "") -> str:
    """Write an item. Only a live view's styles and script make a link of it."""
    note = f' <span style="{_QUIET};font-size:0.9em">{escaped(item.note)}</span>'
    words = f"<strong>{escaped(item.label)}</strong>{note if item.note else ''}"
    link = f' class="moollm-link" data-command="{escaped(item.command)}"' if item.command else ""
    look = f' style="{style}"' if style else ""
    return f"<span{link}{look}>{words}</span>" if link or look else words


@block_html.register
def _table(block: Table) -> str:
    head = f"<thead>{_row('th', block.headings)}</thead>" if any(block.headings) else ""
    body = "".join(_row("td", row) for row in block.rows)
    style = "margin:0.5em 0;font-size:1em;table-layout:auto"
    return f'<table style="{style}">{head}<tbody>{body}</tbody></table>'


def _row(tag: str, cells: Iterable[str]) -> str:
    style = "text-align:left;vertical-align:top;padding:3px 12px"
    inner = "".join(f'<{tag} style="{style}">{escaped(cell)}</{tag}>' for cell in cells)
    return f"<tr>{inner}</tr>"


@block_html.register
def _markdown(block: Markdown) -> str:
    return f"<div>{markdown_html(block.source)}</div>"


@block_html.register
def _code(block: Code) -> str:
    return preformatted(block.source.strip("\n"))


@block_html.register
def _folded(block: Folded) -> str:
    summary = f'<summary style="{_QUIET};cursor:pointer">{escaped(block.summary)}</summary>'
    rule = "margin-left:4px;padding-left:14px;border-left:2px solid rgba(128,140,170,0.35)"
    inside = f'<div style="{rule}">{blocks_html(block.blocks)}</div>'
    return f'<details style="margin:0.5em 0">{summary}{inside}</details>'
