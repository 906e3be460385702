"""The parts of a broken file that still parse, found by following its indentation."""

import re
from itertools import islice

from moollm_nb.storage.yaml.loading import MAX_NESTING
from moollm_nb.storage.yaml.repair import Attempts, indent_of, mend_lines

# Lines by their number. Whatever is left out is read as a blank line, so numbers stay true.
Lines = dict[int, str]

_ITEM = re.compile(r" *-(?: |$)")
_ITEM_WITH_KEY = re.compile(r"( *-)( +[\w-]+:(?: .*)?)")
_KEY = re.compile(r".*?:(?: |$)")
_BARE_KEY = re.compile(r"( *\w[\w-]*)[;.,]?(?: +#.*| *)")
_OPENER = re.compile(r"[^#]*?(?::|^ *-)(?: +[&!]\S*)*(?: +#.*| *)")


def salvage(text: str, attempts: Attempts) -> str:
    """The text with as little left out as will let it parse."""
    lines = dict(enumerate(text.split("\n")))
    kept = _siblings(lines, attempts, depth=0)
    return "\n".join(kept.get(row, "") for row in lines)


def _siblings(lines: Lines, attempts: Attempts, depth: int) -> Lines:
    """What parses of a run of entries. They are lined up, and must be all keys or all items."""
    entries = [kept for entry in _split(lines) for kept in _entry(entry, attempts, depth)]
    items = [entry for entry in entries if _ITEM.match(_head(entry))]
    keyed = [
        entry for entry in entries if not _ITEM.match(_head(entry)) and _KEY.match(_head(entry))
    ]
    chosen = items if len(items) > len(keyed) and (depth or not keyed) else keyed
    lined_up = [_moved(entry, indent_of(_head(chosen[0]))) for entry in chosen]
    together = {row: line for entry in lined_up for row, line in entry.items()}
    if _parses(together, attempts):
        return together
    together = {}
    for entry in lined_up:
        if _parses(together | entry, attempts):
            together |= entry
    return together


def _entry(lines: Lines, attempts: Attempts, depth: int) -> list[Lines]:
    """One entry, whole or in part; or several, where one was indented under another by mistake."""
    mended = mend_lines("\n".join([*lines.values(), ""]), attempts)
    if not mended.fault:
        return [dict(zip(lines, mended.text.split("\n"), strict=False))]
    if len(lines) == 1 or depth >= MAX_NESTING:
        return []
    (row, head), *rest = lines.items()
    body = dict(rest)
    if item := _ITEM_WITH_KEY.fullmatch(head):
        kept = _siblings({row: " " * len(item[1]) + item[2]} | body, attempts, depth + 1)
        if row in kept:
            return [kept | {row: item[1] + kept[row][len(item[1]) :]}]
        return [{row: item[1]} | kept] if kept else []
    if bare := _BARE_KEY.fullmatch(head):  # Or what is under it would be taken for its siblings.
        head = f"{bare[1]}:"
    if _OPENER.fullmatch(head):
        whole = {row: head} | _siblings(body, attempts, depth + 1)
        return [whole] if _parses(whole, attempts) else []
    strays = [kept for entry in _split(body) for kept in _entry(entry, attempts, depth + 1)]
    return _entry({row: head}, attempts, depth) + strays


def _split(lines: Lines) -> list[Lines]:
    """Entries: each is a line, and the lines indented under it."""
    entries: list[Lines] = []
    for row, line in lines.items():
        if entries and (_is_idle(line) or _continues(entries, line)):
            entries[-1][row] = line
        elif not _is_idle(line) and not line.startswith(("---", "...")):
            entries.append({row: line})
    return entries


def _is_idle(line: str) -> bool:
    return line.lstrip(" ")[:1] in ("", "#")


def _continues(entries: list[Lines], line: str) -> bool:
    """Whether a line belongs to the last entry so far."""
    head, margin = _head(entries[-1]), indent_of(_head(entries[0]))
    if indent_of(head) < margin == indent_of(line):
        # The head has slipped left of its siblings, and this may be the next of them.
        children = (child for child in islice(entries[-1].values(), 1, None) if not _is_idle(child))
        return bool(_OPENER.fullmatch(head)) and indent_of(next(children, line)) == margin
    if indent_of(line) != indent_of(head):
        return indent_of(line) > indent_of(head)
    if _ITEM.match(line):
        return not _ITEM.match(head) and bool(_OPENER.fullmatch(head))
    return line.lstrip(" ")[0] in "]}"


def _moved(entry: Lines, column: int) -> Lines:
    shift = column - indent_of(_head(entry))
    return {row: " " * (indent_of(line) + shift) + line.lstrip(" ") for row, line in entry.items()}


def _parses(lines: Lines, attempts: Attempts) -> bool:
    return not attempts.fault_in("\n".join(lines.values()))


def _head(entry: Lines) -> str:
    return next(iter(entry.values()))
