"""What has been said in the actor's room since they last observed, and what others did there."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from moollm_nb.chat.names import agent_id, log_name
from moollm_nb.chat.records import Record, records_in
from moollm_nb.conversation.transcript import id_of, message_of, said_after
from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.agents.sight import sight
from moollm_nb.rules.history import undoing
from moollm_nb.storage import paths
from moollm_nb.storage.changes import Edit, Move, checksum
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.files import Files
from moollm_nb.storage.steps import Step
from moollm_nb.storage.yaml.documents import parse
from moollm_nb.world import opening
from moollm_nb.world.dialects import values
from moollm_nb.world.things import read_thing

MOST_BYTES_READ = 2**20  # From the end of a log.

_CHAT, _CONVERSATIONS = f"{paths.HOME}/chat", f"{paths.HOME}/conversations"
_JOINING = {"the", "to", "from", "in", "into", "on", "off", "up", "down", "at", "with"}


class Heard(NamedTuple):
    """One thing that somebody `said`, `whispered` or `did`, or a `notice`."""

    who: str
    kind: str
    text: str


@dataclass
class Marks:
    """How far the journal and each log had got when this session last observed."""

    step: int = 0
    sizes: dict[str, int] = field(default_factory=dict)

    def __deepcopy__(self, _: object) -> "Marks":
        return Marks(self.step, self.sizes)


def news(turn: Turn) -> list[Heard]:
    """Return what is new since this was last called: deeds and then words, each oldest first."""
    marks, files = turn.state(Marks), turn.world.store.files
    sizes, last = _sizes_of_logs(files), turn.world.store.last_number()
    heard = _deeds(turn, marks.step) if last > marks.step else []
    if sizes != marks.sizes:
        name = log_name(turn.here.path)
        logs = f"{_CHAT}/{name}.log", f"{_CONVERSATIONS}/{name}/whispers.log"
        heard += _words(turn, *(_new_records(files, log, marks.sizes, sizes) for log in logs))
    marks.step, marks.sizes = last, sizes
    return heard


def _sizes_of_logs(files: Files) -> dict[str, int]:
    """Measure every room's logs, so that what is said before the actor comes is not news."""
    logs = [f"{_CHAT}/{name}" for name in files.listing(_CHAT) if name.endswith(".log")]
    logs += [f"{_CONVERSATIONS}/{name}/whispers.log" for name in files.listing(_CONVERSATIONS)]
    sizes = {}
    for log in (each for each in logs if files.kind(each) == "file"):
        with suppress(FileNotFoundError):
            location = files.location(log)
            sizes[log] = os.path.getsize(location) if location else len(files.read(log) or b"")
    return sizes


def _new_records(files: Files, log: str, was: dict[str, int], now: dict[str, int]) -> list[Record]:
    start, end = was.get(log, 0), now.get(log, 0)
    if start == end or not end:
        return []
    start = max(start if start < end else 0, end - MOST_BYTES_READ)
    if location := files.location(log):
        try:
            with open(location, "rb") as file:
                file.seek(start)
                raw = file.read(end - start)
        except OSError as error:
            raise CommandError(f"Cannot read {log}: {error.strerror}.") from None
    else:
        raw = (files.read(log) or b"")[start:end]
    *lines, unfinished = raw.split(b"\n")
    now[log] -= len(unfinished)  # It is read again once its writer has finished it.
    return list(records_in(lines))


def _words(turn: Turn, aloud: list[Record], whispers: list[Record]) -> list[Heard]:
    me, ids = agent_id(turn.actor.id), set(map(id_of, aloud))
    following = defaultdict(list)
    for whisper in (each for each in whispers if me in message_of(each).to):
        following[after if (after := said_after(whisper)) in ids else ""].append(whisper)
    records = following.pop("", [])
    for record in aloud:
        records += [record, *following.pop(id_of(record), ())]
    own_ids = {agent_id(each.id): each.id for each in turn.atlas.characters()} if records else {}
    return [
        Heard(
            own_ids.get(each.sender, each.sender),
            "whispered" if each.to else "notice" if each.kind == "system" else "said",
            each.text,
        )
        for each in map(message_of, records)
        if each.sender != me and each.kind != "meta" and each.reaches(me)
    ]


def _deeds(turn: Turn, since: int) -> list[Heard]:
    """Return what other players were seen to do, after a step and since the actor came here."""
    me, here = undoing.player_id(turn), turn.here.path
    steps = [each for each in turn.world.store.recent_steps() if each.number > since]
    others = {each.player for each in steps} - {me}
    if not others or not sight(turn).is_lit:
        return []
    own = _whereabouts(turn, turn.actor_file, steps)
    arrived = next((step.number for step, before, _ in own if before != here), since)
    seen = []
    for player in others:
        with suppress(CommandError, StorageError):  # They may have left the world.
            theirs = turn.but(player_file=opening.player_file(turn.atlas, player))
            file = theirs.as_played().actor_file
            for step, before, after in _whereabouts(turn, file, steps):
                if step.player == player and step.number > arrived and here in (before, after):
                    moved = "arrives" if after == here else "leaves"
                    text = _as_seen(turn, step) if before == after else moved
                    seen += [(step.number, Heard(player, "did", text))] if text else []
    return [heard for _, heard in sorted(seen)]


def _whereabouts(turn: Turn, file: str, steps: list[Step]) -> Iterator[tuple[Step, str, str]]:
    """Yield steps, the latest first, each with where a character was before it and after it."""
    raw, character = turn.files.read(file) or b"", read_thing(turn.files, file)
    keys = character.sheet.keys_to(*character.location_keys)

    def place() -> str:
        room = turn.atlas.room_named_by(values.text(values.dig(parse(raw).data, *keys)))
        return (room or opening.start_room(turn.atlas)).path

    before = place()
    for step in reversed(steps):
        after = before
        for change in (each for each in step.changes if each.path == file):
            if not isinstance(change, Edit):
                raw = b""
            elif checksum(raw) == change.after:
                raw = change.inverse().applied_to(raw, turn.files.load)  # type: ignore[union-attr]
            else:  # It has been edited by hand, so where they were cannot be told.
                return
            before = place()
        yield step, before, after


def _as_seen(turn: Turn, step: Step) -> str:
    """Return a step's commands, each cut at the first word that names nothing in view."""
    now, here = sight(turn), turn.here.path
    names = [f"{e.thing.id} {e.thing.name}" for e in (*now.things, *now.characters)]
    names += [turn.actor.id, turn.actor.name, *(way.name for way in now.exits)]
    for move in (each for each in step.changes if isinstance(each, Move)):
        is_in_view = here == paths.parent(move.path) or paths.parent(move.to) == (
            turn.actor.inventory_folder
        )
        names += [paths.stem(move.path)] if is_in_view else []
    known = _JOINING.union(*(values.slug(name).split("-") for name in names))
    shown = []
    for command in re.split(r"\. | then ", step.command):
        verb, *words = command.lower().split() or [""]
        if verb in ("say", "whisper", ""):
            break
        hidden = (at for at, e in enumerate(words) if not known >= {*values.slug(e).split("-")})
        cut = next(hidden, None)
        shown.append(" ".join([verb, *words[:cut], *"…" * (cut is not None)]))
        if cut is not None:  # It may be free text, which runs to the end of the line.
            break
    return ". ".join(shown)
