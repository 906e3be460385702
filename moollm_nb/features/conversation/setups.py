"""A room's conversation settings and artifacts, kept as records that the journal covers.

Each has a record of its own, so that one player's change does not block another's UNDO.
Records lie over whatever format 1 left in state.json, which is never changed. So taking back
the first change to a setting removes its record, and uncovers the value that it had.
"""

import re
from typing import Any

import msgspec
from msgspec import Struct

from moollm_nb.chat.names import agent_id, log_name
from moollm_nb.conversation.state import Artifact, Setup, encoded, settings_from
from moollm_nb.extend import CommandError, Turn
from moollm_nb.storage import paths, records

FOLDER = f"{paths.HOME}/setups"
MOST_NAMED = 3  # How many of a step's changes its line in HISTORY names.
_KEY = re.compile(r"situation|time|adjourned|(settings|artifacts)/.+", re.DOTALL)


class Entry(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One value in a room's setup. A value of None stands for one that has been removed."""

    room: str
    key: str  # Such as "situation", "settings/begin" or "artifacts/plan".
    value: Any = None
    rank: int = 0  # An artifact's place in the order that prompts give them in.

    @property
    def artifact(self) -> Artifact | None:
        is_one = self.key.startswith("artifacts/") and self.value is not None
        return msgspec.convert(self.value, Artifact) if is_one else None


Entries = dict[str, Entry]  # By key.


class SetupRecords:
    """Reads and writes one room's setup, within a turn."""

    def __init__(self, turn: Turn, room: str, legacy: Setup) -> None:
        self._turn, self._room = turn, room
        self._shelf = f"{paths.name(FOLDER)}/{log_name(room)}"
        self._legacy = self._entries_of(legacy, {})

    def load(self) -> Setup:
        fields: dict[str, Any] = {"settings": {}, "artifacts": {}}
        for entry in sorted(self.entries().values(), key=lambda each: (each.rank, each.key)):
            field, _, name = entry.key.partition("/")
            if field in ("settings", "artifacts"):
                fields[field][name] = entry.value
            else:
                fields[entry.key] = entry.value
        try:
            return msgspec.convert(fields, Setup)
        except msgspec.ValidationError as error:
            raise CommandError(f"A record in {paths.HOME}/{self._shelf} is bad: {error}.") from None

    def entries(self) -> Entries:
        """Return the entries that are in force."""
        files, folder, found = self._turn.files, f"{paths.HOME}/{self._shelf}", dict(self._legacy)
        for path in (f"{folder}/{name}" for name in files.listing(folder) if name[-5:] == ".json"):
            try:
                entry = msgspec.json.decode(files.read(path) or b"", type=Entry)
            except (ValueError, RecursionError) as error:
                raise CommandError(f"{path} is damaged ({error}). Mend it or remove it.") from None
            found[entry.key] = entry
        return {key: each for key, each in found.items() if each.value is not None}

    def changes_for(self, setup: Setup) -> list[Entry]:
        """Return the entries that would turn the room's setup into this one."""
        old = self.entries()
        new = self._entries_of(setup, old)
        removed = [Entry(self._room, key) for key in old if key not in new]
        return removed + [each for key, each in new.items() if each != old.get(key)]

    def write(self, changes: list[Entry]) -> str:
        """Write some entries, and return the line that the journal is to have for them."""
        old, files = self.entries(), self._turn.files
        for entry in changes:
            if not _KEY.fullmatch(entry.key):
                raise CommandError(f'A conversation has no "{entry.key[:60]}" to set.')
            path = records.path_of(self._shelf, entry.key)
            if entry.value is None and entry.key not in self._legacy:
                files.remove(path)
            else:
                files.write(path, msgspec.json.encode(entry) + b"\n")
        settings_from(self.load().settings)  # Refuses what could not be read back.
        if len(changes) == 1 and (line := _as_typed(self._turn, changes[0], old)):
            return line
        return f"{_described(changes, old)} [in {self._room}]"

    def _entries_of(self, setup: Setup, old: Entries) -> Entries:
        """Flatten a setup. An artifact keeps its old rank unless it has changed places."""
        flat: dict[str, Any] = {}
        for field, value in msgspec.json.decode(encoded(setup)).items():
            if field in ("settings", "artifacts"):
                flat |= {f"{field}/{name}": each for name, each in value.items()}
            elif field in Setup.__struct_fields__:
                flat[field] = value
        entries, last = {}, (0, "")
        for key, value in flat.items():
            rank = 0
            if key.startswith("artifacts/"):
                is_in_order = key in old and (old[key].rank, key) > last
                rank = old[key].rank if is_in_order else last[0] + 1
                last = (rank, key)
            entries[key] = Entry(self._room, key, value, rank)
        return entries


def _as_typed(turn: Turn, entry: Entry, old: Entries) -> str:
    """Return the ordinary command that makes just this change, if there is one and it is public."""
    name, value = entry.key.rpartition("/")[2], entry.value
    if entry.room != turn.here.path:
        return ""
    if note := _artifact_of(entry, old):
        title = f'"{note.name}"' if " " in note.name else note.name
        if note.audience or not _is_one_line(note.name) or {'"', "'"} & set(note.name):
            return ""
        if value is None:
            return f"publish {title}"
        last = max((each.rank for each in old.values()), default=0)
        usual_rank = old[entry.key].rank if entry.key in old else last + 1
        is_ours = note.creator == agent_id(turn.actor.id) and entry.rank == usual_rank
        is_plain = is_ours and _is_one_line(note.body) and "--" not in note.body
        return f"publish {title} {'--transient ' * note.transient}{note.body}" * is_plain
    if name == "adjourned":
        return "adjourn" if value else "resume"
    if value is None:
        return f"conversation {name}"
    if name == "moderator" and value not in (agent_id(each.id) for each in turn.here.characters):
        return ""
    return f"conversation {name} {value}" * _is_one_line(str(value))


def _described(changes: list[Entry], old: Entries) -> str:
    """Say what has changed, with neither the title nor the text of a private artifact."""

    def words(entry: Entry) -> str:
        if not (note := _artifact_of(entry, old)):
            return f"conversation {entry.key.rpartition('/')[2]}"
        if entry.value is None:
            return "delete a private artifact" if note.audience else f"delete {note.name}"
        by = note.creator and f" by {note.creator}"
        return "publish a private artifact" if note.audience else f"publish {note.name}{by}"

    every = list(dict.fromkeys(" ".join(words(each).split())[:100] for each in changes))
    return "; ".join(every[:MOST_NAMED]) + "; and more" * (len(every) > MOST_NAMED)


def _artifact_of(entry: Entry, old: Entries) -> Artifact | None:
    """Return the artifact that an entry publishes, or the one that it deletes."""
    return entry.artifact or old.get(entry.key, entry).artifact


def _is_one_line(text: str) -> bool:
    return 0 < len(text) <= 1000 and text.isprintable() and text == text.strip()
