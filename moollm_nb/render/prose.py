"""A world's prose and Markdown as HTML that runs nothing and fetches nothing."""

from __future__ import annotations

import re
from functools import cache
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING

from moollm_nb.render.text import printable

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

_LIST_ITEM = re.compile(r"\s*(?:[-*+•·→>]|\d+[.)])\s")
_FIELD = re.compile(r"[A-Z][\w' -]{0,20}:\s")
_DRAWING = re.compile(r"[\u2500-\u259f]|[-=_+|/\\*#~]{4}|\S {3,}\S")
_WEB_LINK = re.compile(r"https?://|mailto:", re.IGNORECASE)
_NARROWEST_WRAP = 50  # Nobody wraps prose tighter, so a shorter line was ended on purpose.

# nbconvert's page sets even a <pre> in its text font.
MONOSPACED = "font-family:monospace;white-space:pre;overflow:auto"


def escaped(text: str) -> str:
    """Make text safe between tags or in a quoted attribute, in HTML and in SVG."""
    return escape(printable(text))


def prose_html(text: str) -> str:
    """Set paragraphs, joining lines that were only wrapped and keeping any other layout."""
    paragraphs = re.split(r"\n(?:[ \t]*\n)+", printable(text).strip("\n"))
    return "".join(_paragraph(each.split("\n")) for each in paragraphs if each.strip())


def preformatted(text: str) -> str:
    """Set text whose columns must line up."""
    style = f"margin:0.5em 0;line-height:1.25;{MONOSPACED}"
    return f'<pre style="{style}">{escaped(text)}</pre>'


def _paragraph(lines: list[str]) -> str:
    if len(lines) > 1 and 2 * sum(bool(_DRAWING.search(line)) for line in lines) >= len(lines):
        return preformatted("\n".join(lines))
    lines = [line.rstrip() for line in lines]
    parts = [_indented(lines[0])]
    for above, line in pairwise(lines):
        parts += [" " if _was_wrapped(above, line) else "<br>", _indented(line)]
    return f'<p style="margin:0.5em 0">{"".join(parts)}</p>'


def _was_wrapped(above: str, line: str) -> bool:
    """Say whether a line goes on from the one above, which merely ran out of room."""
    if above[:1].isspace() or line[:1].isspace() or _LIST_ITEM.match(above):
        return False
    if _LIST_ITEM.match(line) or _FIELD.match(line):
        return False
    if above.endswith(":") and not line[:1].islower():
        return False
    mid_sentence = line[:1].islower() and len(above) > _NARROWEST_WRAP / 2
    return mid_sentence or len(above) + len(line.partition(" ")[0]) >= _NARROWEST_WRAP


def _indented(line: str) -> str:
    line = line.expandtabs(4)
    words = line.lstrip()
    return "&nbsp;" * (len(line) - len(words)) + escape(words)


def markdown_html(source: str) -> str:
    """Render Markdown with raw HTML off, pictures named and not loaded, and only web links live."""
    parser = _parser()
    tokens = parser.parse(printable(source))
    for token in tokens:
        if token.type in ("heading_open", "heading_close"):  # They sit under the room's own title.
            token.tag = f"h{min(int(token.tag[1]) + 2, 6)}"
        if token.children:
            token.children = [_tamed(child) for child in token.children]
    return str(parser.renderer.render(tokens, parser.options, {}))


def markdown_images(source: str) -> list[tuple[str, str]]:
    """List the address and the alternative text of each picture in some Markdown."""
    tokens = _parser().parse(source) if "![" in source else []
    inline = (child for token in tokens for child in token.children or ())
    return [(str(each.attrs["src"]), each.content) for each in inline if each.type == "image"]


def _tamed(token: Token) -> Token:
    if token.type == "image":
        name = f"[picture: {token.content}]" if token.content else "[picture]"
        return token.copy(type="text", tag="", content=name, attrs={}, children=None)
    if token.type == "link_open":
        address = str(token.attrs.get("href", ""))
        if _WEB_LINK.match(address):
            token.attrs.update(target="_blank", rel="noopener noreferrer")
        else:  # It is relative to the room's folder, which the browser cannot see.
            token.attrs = {"title": address}
    return token


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("js-default", {"html": False})
