"""Conversations: TRANSCRIPT's lines for the settings and artifacts that no plain command makes."""

import json
import re
from collections.abc import Iterator

import msgspec

from moollm_nb.commands import hooks
from moollm_nb.commands.parsing import LONGEST_LINE
from moollm_nb.commands.reply import Later
from moollm_nb.commands.session import Session
from moollm_nb.extend import CommandError, Reply, Text, Turn, command
from moollm_nb.features.conversation.setups import FOLDER, Entry
from moollm_nb.features.conversation.voices import Conversations, venue_of
from moollm_nb.storage import paths
from moollm_nb.storage.changes import Create, Delete, Edit
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.steps import Step


@command("conversation-set TEXT")
def conversation_set(turn: Turn, text: str) -> Reply:
    """Restore a conversation's settings or notes from JSON. TRANSCRIPT writes this for you."""
    try:
        entries = msgspec.json.decode(text, type=list[Entry])
        (path,) = {each.room for each in entries}
    except (ValueError, RecursionError):
        raise CommandError(
            "That is not a JSON list of one room's changes, as TRANSCRIPT writes it."
        ) from None
    room = turn.state(Conversations).at(turn.state(Session), path)

    def write() -> Reply:
        return Reply(f"Done: {venue_of(room).write_setup(lambda _: entries)}")

    return Later(write)


@hooks.transcript_line
def line_with_entries(turn: Turn, step: Step) -> str | Text | None:
    """Write a step whose line only describes its changes as a line that holds them."""
    is_ours = any(paths.within(each.path, FOLDER) for each in step.changes)
    if not (is_ours and re.search(r" \[in .*\]\Z", step.command)):
        return None
    try:
        entries = msgspec.to_builtins(list(turn.state(PastRecords).written_by(turn, step)))
    except (StorageError, ValueError):
        return Text(f'"{step.command}" will fail: its record was changed by hand.', "warning")
    line = f"conversation-set {json.dumps(entries)}"
    too_long = Text(f'"{step.command}" will fail: its text is too long for a command.', "warning")
    return line if len(line) <= LONGEST_LINE else too_long


class PastRecords:
    """Rebuilds records from the journal, which has only the part of each that an edit changed."""

    def __init__(self) -> None:
        self._contents: dict[str, bytes] = {}
        self._steps_read = 0

    def written_by(self, turn: Turn, step: Step) -> Iterator[Entry]:
        """Yield a step's entries. Asked for steps in order, it reads the journal only once."""
        steps = turn.atlas.store.steps()
        if self._steps_read > len(steps) or steps[self._steps_read - 1].number > step.number:
            self._contents, self._steps_read = {}, 0
        while self._steps_read < len(steps) and steps[self._steps_read].number <= step.number:
            for change in _to_records(steps[self._steps_read]):
                self._contents[change.path] = self._after(turn, change)
            self._steps_read += 1
        for change in _to_records(step):
            entry = msgspec.json.decode(self._contents.get(change.path, b""), type=Entry)
            yield Entry(entry.room, entry.key) if isinstance(change, Delete) else entry

    def _after(self, turn: Turn, change: Create | Edit | Delete) -> bytes:
        if isinstance(change, Edit):
            return change.applied_to(self._contents.get(change.path, b""), turn.files.load)
        return turn.files.load(change.content)


def _to_records(step: Step) -> Iterator[Create | Edit | Delete]:
    for change in step.changes:
        if isinstance(change, Create | Edit | Delete) and paths.within(change.path, FOLDER):
            yield change
