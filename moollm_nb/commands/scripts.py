"""Dividing a script into commands."""

from collections.abc import Iterable, Iterator
from typing import Protocol


class Reader(Protocol):
    """A vocabulary, or a session, which also knows the words that depend on the world."""

    def is_unfinished(self, text: str) -> bool: ...


def commands_in(lines: Iterable[str], reader: Reader) -> Iterator[tuple[int, str]]:
    """Yield each command, with the number of its first line. A few kinds run over several."""
    start, command = 0, ""
    for number, line in enumerate(lines, start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            start, command = (
                (start, f"{command}\n{line.rstrip()}") if command else (number, line.strip())
            )
        if command and not reader.is_unfinished(command):
            yield start, command
            command = ""
    if command:
        yield start, command
