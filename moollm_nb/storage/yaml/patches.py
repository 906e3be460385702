"""The smallest changes of text that replace, add or remove one entry.

Comments are never deleted: those inside what goes are left on lines of their own. Where the
neighbouring lines decide what is safe, several ways are offered, the neatest first.
"""

import re
from collections.abc import Iterator
from typing import Any

from moollm_nb.storage.encodings import Patch
from moollm_nb.storage.yaml.emit import Emitter, indented
from moollm_nb.storage.yaml.outline import Entry, Node, Outline

Options = Iterator[list[Patch]]

_GAP = re.compile(r"(?:\n[ \t]*(?:#.*)?(?=\n))+")


def replace(entry: Entry, value: Any, emitter: Emitter) -> Options:
    """Give an entry another value."""
    old, outline = entry.value, entry.parent.outline
    quote = old.style if old.style in ("'", '"') else ""
    head, body = emitter.after_key(value) if entry.key else emitter.after_dash(value)
    in_brackets = bool(old.entries) and not old.is_block
    if old.in_flow or in_brackets or (quote and isinstance(value, str) and "\n" not in value):
        head, body = emitter.inline(value, quote, old.in_flow), []
    on_one_line = not body and (not isinstance(value, dict | list) or head[0] in "[{")
    is_written = old.content < old.end and not old.is_block and old.style not in ("|", ">")
    if on_one_line and is_written:
        start = old.start if _has_core_tag(old) else old.content
        kept = _comment_lines(entry, start, old.end)
        after = outline.line_end(old.end)
        yield [Patch(after, after, kept), Patch(start, old.end, head)]
    elif old.in_flow:
        yield [Patch(entry.start, entry.end, emitter.flow_entry(entry.name, value))]
    elif entry.sign is not None:
        yield from _rewrite(entry, entry.sign + 1, head, body)


def _rewrite(entry: Entry, start: int, head: str, body: list[str]) -> Options:
    """Write everything after an entry's colon or dash anew."""
    outline, old = entry.parent.outline, entry.value
    first_end = outline.line_end(start)
    remark = ""
    if comments := entry.comments(start, first_end):
        remark = outline.text[len(outline.text[: comments[0].start()].rstrip()) : first_end]
    lines = _below(indented(outline.margin(entry.start), body))
    if old.event.anchor and outline.text[old.start] != "*" and entry.key:
        head = f"&{old.event.anchor} {head}"
    first = f" {head}".rstrip() + remark
    for end in _ends(entry):
        yield [Patch(start, end, first + lines + _comment_lines(entry, first_end, end))]


def add(
    parent: Node, holder: Entry | None, key: str | None, value: Any, emitter: Emitter
) -> Options:
    """Add a key to a map or, with no key, an item to a list. `holder` is the parent's entry."""
    if parent.is_block:
        yield from _add_lines(parent, emitter.entry(key, value), emitter)
        return
    is_simple = not isinstance(value, dict | list) and len(emitter.entry(key, value)) == 1
    if holder and holder.key and not parent.in_flow and not is_simple:
        written = parent.outline.text[holder.key.end : parent.end]
        if written in (": []", ": {}"):
            yield from replace(holder, [value] if key is None else {key: value}, emitter)
    yield _add_in_brackets(parent, key, value, emitter)


def _add_lines(parent: Node, lines: list[str], emitter: Emitter) -> Options:
    outline, last = parent.outline, parent.entries[-1]
    margin = outline.margin(last.start)
    *_, end = _ends(last)
    new = _below(indented(margin, lines))
    yield [Patch(end, end, new)]
    # Text under a `|` that ends the file without a newline would gain one.
    if parent.is_map:
        yield [Patch(last.start, last.start, f"{new}\n".lstrip() + margin)]
    while last.value.is_block:
        last = last.value.entries[-1]
    if last.value.style in ("|", ">"):
        sign = last.value.content + 1
        yield [Patch(end, end, new), Patch(sign, sign + (outline.text[sign:][:1] == "+"), "-")]


def _add_in_brackets(parent: Node, key: str | None, value: Any, emitter: Emitter) -> list[Patch]:
    outline = parent.outline
    if not parent.entries:
        return [Patch(parent.content + 1, parent.content + 1, emitter.flow_entry(key, value))]
    last = parent.entries[-1]
    quote = (last.key or last.value).style
    new = emitter.flow_entry(key, value, quote)
    line_end = outline.line_end(last.end)
    if not _starts_line(last) or line_end >= parent.end:
        gap = "\n" + outline.margin(last.start) if _starts_line(last) else " "
        return [Patch(last.end, last.end, f"{' ' * _is_bare(last)},{gap}{new}")]
    line = f"\n{outline.margin(last.start)}{new}"
    if outline.find(",", last.end, parent.end) is not None:
        return [Patch(line_end, line_end, f"{line},")]
    return [Patch(line_end, line_end, line), Patch(last.end, last.end, " " * _is_bare(last) + ",")]


def begin(outline: Outline, data: Any, emitter: Emitter) -> Options:
    """Write all of a file's data: in place of what it has, or else below its comments."""
    text = outline.text
    lines = "\n".join(emitter.block(data)) if data else emitter.inline(data)
    for root in outline.roots[:1]:
        if root.start < root.end:
            end = outline.line_end(root.end) if root.is_block else root.end
            kept = _below([comment[0] for comment in outline.comments([root], root.start, end)])
            yield [Patch(root.start, end, lines + kept)]
            yield [Patch(root.start, end, emitter.inline(data) + kept)]
    at_line_start = not text or text.endswith("\n")
    yield [Patch(len(text), len(text), f"{lines}\n" if at_line_start else f"\n{lines}")]
    for root in outline.roots[:1]:
        yield [Patch(root.start, root.start, f"{lines}\n")]


def remove(entry: Entry, holder: Entry | None) -> Options:
    """Take an entry out of its map or list. `holder` is the entry of that map or list."""
    parent, outline = entry.parent, entry.parent.outline
    if not parent.is_block:
        yield _remove_in_brackets(entry)
        return
    emptied = len(parent.entries) == 1 and (holder or parent.is_list)
    empty = "{}" if parent.is_map else "[]"
    for end in _ends_and_gap(entry):
        kept = _comment_lines(entry, entry.start, end)
        if emptied and not (holder and holder.key and _starts_line(entry)):
            yield [Patch(entry.start, end, empty + kept)]
        elif not _starts_line(entry):
            following = parent.entries[entry.place + 1 :][:1]
            if following and not kept and not outline.text[end : following[0].start].strip():
                yield [Patch(entry.start, following[0].start, "")]
            yield [Patch(entry.start, end, kept.lstrip())]
        else:
            brackets = [_after_labels(holder, f" {empty}")] if holder and emptied else []
            for cut in _cuts(outline, outline.line_start(entry.start), end, kept):
                yield [cut, *brackets]


def _cuts(outline: Outline, start: int, end: int, kept: str) -> Iterator[Patch]:
    """Yield cuts of whole lines: with the line end before them, or else the one after."""
    if start:
        yield Patch(start - 1, end, kept)
    yield Patch(start, min(end + 1, len(outline.text)), f"{kept}\n"[1:])


def _after_labels(holder: Entry, text: str) -> Patch:
    """Put text after a key's colon, and after any anchor or tag that follows."""
    start = (holder.sign or 0) + 1
    labels = re.compile(r"(?:[ \t]+[&!]\S*)*").match(holder.parent.outline.text, start)
    end = labels.end() if labels else start
    return Patch(end, end, text)


def _remove_in_brackets(entry: Entry) -> list[Patch]:
    parent, outline = entry.parent, entry.parent.outline
    before = parent.entries[entry.place - 1] if entry.place else None
    after = parent.entries[entry.place + 1 :][:1]
    comma = outline.find(",", entry.end, after[0].start if after else parent.end)
    start, end, patches = entry.start, entry.end, []
    has_own_lines = _starts_line(entry) and outline.line_end(end) < (
        after[0].start if after else parent.end
    )
    if comma is None and before:
        comma = outline.find(",", before.end, start)
    if comma is not None:
        patches.append(Patch(comma, comma + 1, ""))
    text = outline.text
    if comma is not None and comma >= end and not text[end:comma].strip():
        end = comma + 1
        patches = []
    rest = text[end : outline.line_end(end)]
    if has_own_lines and not rest.strip():
        start, end = outline.line_start(start) - 1, end + len(rest)
    elif has_own_lines or (after and not rest.lstrip().startswith("#")):
        end += len(rest) - len(rest.lstrip())
    elif comma is not None and comma < start and not text[comma + 1 : start].strip():
        start = comma + 1
    kept = _comment_lines(entry, entry.start, entry.end)
    return [Patch(start, end, f" {kept}\n{outline.margin(entry.start)}" if kept else ""), *patches]


def _ends(entry: Entry) -> Iterator[int]:
    """The end of an entry's last line, then the end of any comments indented under it."""
    outline = entry.parent.outline
    yield (end := outline.line_end(entry.end))
    deeper = rf"(?:\n\s*?(?<=\n){re.escape(outline.margin(entry.start))}[ \t]+#.*)+"
    if comments := re.compile(deeper).match(outline.text, end):
        yield comments.end()


def _ends_and_gap(entry: Entry) -> Iterator[int]:
    """Yield `_ends`, then the end of the blank lines below, which a `|` might take for text."""
    yield from _ends(entry)
    outline = entry.parent.outline
    if gap := _GAP.match(outline.text, outline.line_end(entry.end)):
        yield gap.end()


def _comment_lines(entry: Entry, start: int, end: int) -> str:
    margin = entry.parent.outline.margin(entry.start)
    return _below([margin + comment[0] for comment in entry.comments(start, end)])


def _below(lines: list[str]) -> str:
    return "".join(f"\n{line}" for line in lines)


def _starts_line(entry: Entry) -> bool:
    outline = entry.parent.outline
    return not re.search(r"[!-~]|\w", outline.text[outline.line_start(entry.start) : entry.start])


def _is_bare(entry: Entry) -> bool:
    """Whether nothing follows the colon, so that a comma would join the key."""
    return entry.sign == entry.end - 1


def _has_core_tag(node: Node) -> bool:
    return (node.event.tag or "").startswith("tag:yaml.org")
