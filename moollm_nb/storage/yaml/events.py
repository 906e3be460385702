"""A record of the parser's events, kept so that an edit need not parse its file again."""

from collections.abc import Iterator
from typing import Any, NamedTuple


class Recorded(NamedTuple):
    """One event: its kind as PyYAML names it, and where it is in the parsed text."""

    kind: str
    start: int
    end: int
    row: int
    value: str | None
    style: str | None
    flow: bool | None
    anchor: str | None
    tag: str | None


class EventList:
    """The events of one text, by number.

    They are held as plain tuples, which the garbage collector ignores. Holding the events
    themselves makes it work harder than the parser does.
    """

    def __init__(self) -> None:
        self._events: list[tuple[Any, ...]] = []
        self._depths = [0]  # Before the first event, then after each.

    def record(self, event: Any) -> None:
        kind, start, depth = type(event).__name__, event.start_mark, self._depths[-1]
        details: tuple[Any, ...] = (None, None, None, None, None)
        if kind == "ScalarEvent":
            details = event.value, event.style, None, event.anchor, event.tag
        elif kind in ("MappingStartEvent", "SequenceStartEvent"):
            details, depth = (None, None, event.flow_style, event.anchor, event.tag), depth + 1
        elif kind in ("MappingEndEvent", "SequenceEndEvent"):
            depth -= 1
        elif kind == "AliasEvent":
            details = None, None, None, event.anchor, None
        self._events.append((kind, start.index, event.end_mark.index, start.line, *details))
        self._depths.append(depth)

    def clear(self) -> None:
        del self._events[:], self._depths[1:]

    def has_labels(self) -> bool:
        return any(event[-1] or event[-2] for event in self._events)

    def last_of(self, first: int) -> int:
        """The last event of the value that begins with this one."""
        return self._depths.index(self._depths[first], first + 1) - 1

    def __len__(self) -> int:
        return len(self._events)

    def __getitem__(self, number: int) -> Recorded:
        return Recorded._make(self._events[number])

    def __iter__(self) -> Iterator[Recorded]:
        return map(Recorded._make, self._events)
