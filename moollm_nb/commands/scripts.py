"""Dividing a script into commands."""

from collections.abc import Iterable, Iterator

from moollm_nb.commands.turtle import goes_on


def commands_in(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each command, with the number of its first line. Only Logo runs over several."""
    start, command = 0, ""
    for number, line in enumerate(lines, start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            start, command = (
                (start, f"{command}\n{line.rstrip()}") if command else (number, line.strip())
            )
        if command and not goes_on(command):
            yield start, command
            command = ""
    if command:
        yield start, command
