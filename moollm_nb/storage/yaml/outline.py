"""Where each key and value stands in a file's text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, pairwise

from moollm_nb.storage.cached_property import cached
from moollm_nb.storage.yaml.events import EventList, Recorded
from moollm_nb.storage.yaml.loading import Keys

_COMMENT = re.compile(r"#.*")
_LABELS = re.compile(r"(?:[&!][^\s,\]}]*(?:\s|#.*)*)*")


class Outline:
    """The events that a text gave, once repaired, and the way back to the text as written."""

    def __init__(self, text: str, repaired: str, events: EventList) -> None:
        self.text = text
        self.events = events
        self._repaired = repaired

    @cached
    def roots(self) -> list["Node"]:
        """The top value of each document."""
        roots, index = [], 1
        while index < len(self.events) and self.events[index].kind == "DocumentStartEvent":
            roots.append(self.node(index + 1))
            index = roots[-1].last + 2
        return roots

    @cached
    def is_plain(self) -> bool:
        """Whether the text needed no repair, and has no anchor, alias or tag."""
        return self._repaired == self.text and not self.events.has_labels()

    def node(self, first: int, in_flow: bool = False) -> "Node":
        """The value that begins with this event."""
        return Node(self, first, self.events.last_of(first), in_flow)

    def trail(self, keys: Keys) -> list["Entry"]:
        """The entries that lead to these keys, as far as they are written out in the text."""
        trail: list[Entry] = []
        entries = self.top_entries
        for key in keys:
            if isinstance(key, int) and entries and not entries[0].parent.is_map:
                found = entries[key:][:1] if key >= -len(entries) else []
            else:
                found = [entry for entry in entries if entry.name == str(key)]
            if not found:
                break
            trail.append(found[-1])
            entries = found[-1].value.entries
        return trail

    @cached
    def top(self) -> list["Node"]:
        """The documents that are joined to make the file's data."""
        maps = [root for root in self.roots if root.is_map]
        return maps or [root for root in self.roots if root.is_list]

    @property
    def top_entries(self) -> list["Entry"]:
        return [entry for root in self.top for entry in root.entries]

    def offset(self, index: int) -> int:
        """A place in the repaired text, as a place in the text as written."""
        if self._repaired is self.text:
            return index
        repaired, written = self._line_starts
        row = bisect_right(repaired, index) - 1
        if index == repaired[row] and self._repaired[index : index + 1] in (" ", ""):
            return written[row]
        return max(written[row], written[row + 1] - (repaired[row + 1] - index))

    @cached
    def _line_starts(self) -> list[list[int]]:
        texts = self._repaired, self.text
        return [[0, *accumulate(len(line) + 1 for line in text.split("\n"))] for text in texts]

    def after_labels(self, event: Recorded) -> int:
        """The place just past an event's anchor and tag."""
        labels = _LABELS.match(self._repaired, event.start, event.end)
        return self.offset(labels.end() if labels else event.start)

    def line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return end if end >= 0 else len(self.text)

    def margin(self, offset: int) -> str:
        """The indentation that lines up with this place, in the file's own kind of space."""
        before = self.text[self.line_start(offset) : offset]
        return re.sub(r"[\x00-\x08\x0b-\x1f\u200b\ufeff]", "", re.sub(r"[!-~]", " ", before))

    def comments(self, nodes: list["Node"], start: int, end: int) -> list[re.Match[str]]:
        """The comments in a stretch of text that holds no values but these."""
        if "#" not in self.text[start:end]:
            return []
        scalars = [span for node in nodes for span in node.scalars() if span[1] > start]
        return [
            comment
            for (_, after), (before, _) in pairwise([(start, start), *scalars, (end, end)])
            for comment in _COMMENT.finditer(self.text, after, min(before, end))
        ]

    def find(self, sign: str, start: int, end: int) -> int | None:
        """The first such sign in a gap between values, comments aside."""
        for found in re.compile(f"#.*|{re.escape(sign)}").finditer(self.text, start, end):
            if found[0] == sign:
                return found.start()
        return None


@dataclass(frozen=True)
class Node:
    """A value, as a run of events."""

    outline: Outline
    first: int
    last: int
    in_flow: bool

    @cached
    def event(self) -> Recorded:
        return self.outline.events[self.first]

    @cached
    def is_map(self) -> bool:
        return self.event.kind == "MappingStartEvent"

    @property
    def is_list(self) -> bool:
        return self.event.kind == "SequenceStartEvent"

    @cached
    def is_block(self) -> bool:
        """Whether this is a map or list laid out by indentation, not in brackets."""
        return (self.is_map or self.is_list) and not self.event.flow

    @property
    def style(self) -> str:
        """A scalar's quote, `|` or `>`; otherwise nothing."""
        return self.event.style or ""

    @cached
    def start(self) -> int:
        return self.outline.offset(self.event.start)

    @cached
    def content(self) -> int:
        """Where the value starts, after any anchor and tag."""
        if not (self.event.anchor or self.event.tag):
            return self.start
        return self.outline.after_labels(self.event)

    @cached
    def end(self) -> int:
        """Just past the value's last character. The parser's own marks overrun it."""
        if self.is_block or (self.is_map and self.outline.text[self.content] != "{"):
            return self.entries[-1].end
        end = self._mark_end(self.last)
        if self.style not in ("|", ">"):
            return end
        written = self.outline.text[self.content : end]
        if "+" in written.split()[0]:
            return end - written.endswith("\n")
        lines = written.split("\n")
        words = (self.event.value or "").rstrip("\n")
        while len(lines) > 1 and not lines[-1].strip(" \t"):
            if words and lines[-1] and not words.rpartition("\n")[2].strip(" \t"):
                break  # The text itself ends in a line of spaces.
            lines.pop()
        return self.content + len("\n".join(lines))

    @cached
    def entries(self) -> list["Entry"]:
        """The keys and values of a map, or the items of a list, in the order written."""
        nodes, index = [], self.first + 1
        while index < self.last:
            nodes.append(self.outline.node(index, in_flow=not self.is_block))
            index = nodes[-1].last + 1
        if self.is_map:
            pairs = zip(nodes[::2], nodes[1::2], strict=True)
            return [Entry(self, place, key, value) for place, (key, value) in enumerate(pairs)]
        return [Entry(self, place, None, value) for place, value in enumerate(nodes)]

    def scalars(self) -> Iterator[tuple[int, int]]:
        """The stretches within this value where a `#` is not a comment."""
        for index in range(self.first, self.last + 1):
            if self.outline.events[index].kind == "ScalarEvent":
                scalar = self.outline.node(index)
                is_prose = scalar.style in ("|", ">")
                start = self.outline.line_end(scalar.content) if is_prose else scalar.content
                yield start, scalar.end

    def _mark_end(self, index: int) -> int:
        return self.outline.offset(self.outline.events[index].end)


@dataclass(frozen=True)
class Entry:
    """A key with its value, or an item with its dash."""

    parent: Node
    place: int
    key: Node | None
    value: Node

    @property
    def name(self) -> str | None:
        return self.key.event.value if self.key else None

    @property
    def line(self) -> int:
        return (self.key or self.value).event.row + 1

    @property
    def start(self) -> int:
        if self.key or not self.parent.is_block:
            return (self.key or self.value).start
        return self.sign or 0

    @cached
    def sign(self) -> int | None:
        """Where the colon or dash is. Between brackets there may be neither."""
        outline = self.parent.outline
        if self.key:
            return outline.find(":", self.key.end, self.value.start)
        if not self.parent.is_block:
            return None
        if not self.place:
            labelled = self.parent.event.anchor or self.parent.event.tag
            start = _LABELS.match(outline.text, self.parent.start) if labelled else None
            return outline.find("-", start.end() if start else self.parent.start, self.value.start)
        return outline.find("-", self.parent.entries[self.place - 1].value.end, self.value.start)

    @property
    def end(self) -> int:
        if self.value.end > self.value.start:
            return self.value.end
        if self.sign is not None:
            return self.sign + 1
        return (self.key or self.value).end

    def comments(self, start: int, end: int) -> list[re.Match[str]]:
        """The comments between two places in or around this entry."""
        nodes = [self.key, self.value] if self.key else [self.value]
        return self.parent.outline.comments(nodes, start, end)
