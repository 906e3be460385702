"""A short key for a world's state, which is the same however that state was reached."""

import json
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from urllib.parse import unquote

from msgspec import structs

from moollm_nb.commands import hooks
from moollm_nb.extend import Turn
from moollm_nb.features.agents import facts
from moollm_nb.features.agents.facts import ALWAYS, DEPTH, DRAWS, VISITS, Fact, digest
from moollm_nb.rules import actions, timers
from moollm_nb.storage import paths
from moollm_nb.storage.memory_files import MemoryFiles
from moollm_nb.world.copies import copying
from moollm_nb.world.dialects import variables
from moollm_nb.world.dialects.sheets import read_sheet
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import thing_of

# Records of the past, and those that `state_key` and `_of_room` read for themselves.
_NOT_STATE = {
    *("needs", "visits", "away", "prototypes", "setups", "staging"),
    *("taken", "world/clock", "world/timers"),
}
_IN_ANY_ORDER = ("flags", "discoveries", "goals_met")
_TAKEN = f"{paths.HOME}/taken"


class Tally:
    """The facts of each file, and their sums. One serves a whole family of forks, in turn."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.facts: dict[str, tuple[Fact, ...]] = {}
        self.sums: Counter[str] = Counter()
        self.files: MemoryFiles | None = None  # As they were when they were last counted,
        self.unsaved: set[str] = set()  # but for these paths.

    def count(self, turn: Turn, changed: Iterable[str]) -> None:
        for path in changed:
            new = tuple(_facts_of(turn, path))
            for name, amount in self.facts.pop(path, ()):
                self.sums[name] -= amount
            for name, amount in new:
                self.sums[name] += amount
            if new:
                self.facts[path] = new


def state_key(turn: Turn) -> str:
    """Return 32 hexadecimal digits that stand for the world's state, and for who is playing."""
    sums, now = _sums(turn), timers.now(turn)
    for action in turn.state(actions.RegisteredActions).by_subject_and_verb.values():
        rules = {"if": [*action.gates, *action.bonus_conditions], "do": action.steps}
        sums.update(f"read:{each}" for each in facts.rules_in(rules))
    told = [sums.get(each, 0) for each in (DEPTH, VISITS, DRAWS) if sums.get(f"read:{each}")]
    is_shuffled = variables.is_activation_random(turn.atlas.adventure)
    chances = turn.seed if is_shuffled or sums.get(f"read:{DRAWS}") else None, is_shuffled and now
    waiting = [
        structs.astuple(
            structs.replace(e, due=e.due - now, path=e.path if e.namesakes or not e.id else "")
        )
        for e in sorted(timers.waiting(turn), key=lambda each: each.due)
    ]
    return f"{digest(sums[ALWAYS], told, chances, waiting, turn.actor_file, turn.here.path):032x}"


def _sums(turn: Turn) -> Counter[str]:
    """Add up the facts of every file. In a fork, only those that differ are read again."""
    files = turn.world.store.files
    tally = files.shared.setdefault(Tally, Tally()) if isinstance(files, MemoryFiles) else Tally()
    with tally.lock:
        counted, tally.files = tally.files, None  # So an interrupt leaves it to be counted afresh.
        if counted and isinstance(files, MemoryFiles):
            changed = {*files.differences(counted), *tally.unsaved, *turn.files.touched()}
            tally.count(turn, changed | _rooms_taken_from(turn, changed, tally))
        else:
            tally.facts, tally.sums = {}, Counter()
            tally.count(turn, copying.worth_copying(turn.files, paths.ROOT))
        tally.files = files.fork() if isinstance(files, MemoryFiles) else None
        tally.unsaved = set(turn.files.touched())
        sums, written = tally.sums.copy(), tally.facts.get(turn.actor_file, ())
    for name, amount in written:
        sums[name] -= amount
    for name, amount in _of_actor(turn):
        sums[name] += amount
    return sums


def _of_actor(turn: Turn) -> Iterator[Fact]:
    """Yield the actor's facts, less `location`. They are the same before there is a file."""
    is_filed = turn.files.kind(turn.actor_file)
    sheet = read_sheet(turn.files, turn.actor_file) if is_filed else turn.actor.sheet
    actor = replace(turn.actor, sheet=sheet)
    yield from (each for each in facts.of_sheet(sheet, actor) if each[0].startswith("read:"))
    yield from facts.of_thing(actor.path, actor, facts.beside(sheet), left_out="location")


def _rooms_taken_from(turn: Turn, changed: set[str], tally: Tally) -> set[str]:
    """Return the files of the rooms from whose `objects` something has gone, or come back."""
    keys = (unquote(paths.stem(each)) for each in changed if paths.parent(each) == _TAKEN)
    rooms = [turn.atlas.room(each) for each in keys]
    return {room.sheet.file for room in rooms if room} if all(rooms) else set(tally.facts)


def _facts_of(turn: Turn, path: str) -> Iterator[Fact]:
    if turn.files.kind(path) != "file":
        return
    if path.startswith(f"{paths.HOME}/"):
        yield from _of_record(turn, path)
    elif paths.name(path).startswith("."):
        return
    elif paths.is_yaml(path):
        sheet = read_sheet(turn.files, path)
        yield from facts.of_sheet(sheet, thing_of(sheet))
        if b"objects" in sheet.document.raw and (room := turn.atlas.room_at(path)):
            yield from _of_room(turn, room)
    else:
        yield facts.of_bytes(path, turn.files.read(path) or b"")


def _of_room(turn: Turn, room: Room) -> Iterator[Fact]:
    """Yield the facts of the things that are still only entries in a room's file."""
    for thing in room.things:
        if thing.is_inline and thing.path == room.sheet.file:
            yield from facts.of_thing(paths.child(room.path, thing.id), thing)
    for path, _ in room.parts:
        if (part := turn.atlas.room(path)) and part.sheet.file == room.sheet.file:
            yield from _of_room(turn, part)


def _of_record(turn: Turn, path: str) -> Iterator[Fact]:
    topic, *rest = path.split("/")[1:]
    if len(rest) != 1 or not path.endswith(".json"):
        return
    if topic in _NOT_STATE or (name := f"{topic}/{paths.stem(path)}") in _NOT_STATE:
        return
    raw = turn.files.read(path) or b""
    try:
        record = dict(json.loads(raw))
    except (ValueError, TypeError, RecursionError):
        yield facts.of_bytes(path, raw)
        return
    record = next(hooks.state_in_record.answers(turn, name, record), record)
    if topic == "players":
        if stack := record.pop("stack", None):
            yield DEPTH, digest(path, stack)
        record |= {key: sorted(record[key]) for key in _IN_ANY_ORDER if key in record}
    if record:
        yield DRAWS if topic == "draws" else ALWAYS, digest(path, record)
