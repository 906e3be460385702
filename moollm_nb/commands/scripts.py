"""Dividing a script into commands."""

from collections.abc import Iterable, Iterator

from moollm_nb.commands.vocabulary import Vocabulary


def commands_in(lines: Iterable[str], vocabulary: Vocabulary) -> Iterator[tuple[int, str]]:
    """Yield each command, with the number of its first line. A few kinds run over several."""
    start, command = 0, ""
    for number, line in enumerate(lines, start=1):
        if line.strip() and not line.lstrip().startswith("#"):
            start, command = (
                (start, f"{command}\n{line.rstrip()}") if command else (number, line.strip())
            )
        if command and not vocabulary.is_unfinished(command):
            yield start, command
            command = ""
    if command:
        yield start, command
