"""A batch is read in one transaction, worked on in none, and delivered in another.

Until it is delivered its items are still waiting in the inbox, so a kill at any moment loses
none and repeats none.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from moollm_nb.rules import filing, parcels
from moollm_nb.rules.parcels import Hop, Parcel
from moollm_nb.rules.pipeline import payloads, routing
from moollm_nb.rules.pipeline.stages import Item, Result, Stage, stage_of
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.errors import StorageError
from moollm_nb.world.errors import CommandError
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import is_thing_name

MOST_HOPS = 64
MOST_BYTES = 32 * 2**20  # Read into one batch, unless one item is bigger.


@dataclass
class Tally:
    """What a stage has done."""

    taken: int = 0
    made: int = 0
    failures: list[str] = field(default_factory=list)
    last: Item | None = None

    def add(self, other: "Tally") -> None:
        self.taken += other.taken
        self.made += other.made
        self.failures += other.failures


def backlog(turn: Turn) -> dict[str, int]:
    """How many items wait in each room that could process some, or pass them on, just now."""
    return {room: count for room, count, size in _queues(turn) if count >= size}


def short_batches(turn: Turn) -> list[tuple[str, int]]:
    return [(room, count) for room, count, size in _queues(turn) if 0 < count < size]


def downstream(
    turn: Turn,
) -> Iterator[Stage]:
    """Every stage that the waiting items might reach."""
    rooms = list(filter(None, map(turn.atlas.room, backlog(turn))))
    seen, waiting = set(rooms), list(rooms)
    while waiting:
        room = waiting.pop()
        if stage := stage_of(turn, room):
            yield stage
        for inbox in routing.Router(turn, room).inboxes() if _is_in_a_pipeline(turn, room) else ():
            if (other := turn.atlas.room(paths.parent(inbox))) and other not in seen:
                seen.add(other)
                waiting.append(other)


def waiting_in(turn: Turn, room: Room) -> list[Parcel]:
    """Files only. What failed elsewhere waits for RETRY, unless this room is a stage for it."""
    listing, is_stage = turn.files.listing(room.inbox), stage_of(turn, room) is not None
    queue = parcels.in_order(turn, room.inbox)
    return [
        each for each in queue if listing[each.name] == "file" and (is_stage or not each.failed_in)
    ]


def read(turn: Turn, room: Room, size: int, most: int, allow_short: bool) -> list[list[Item]]:
    """Up to `most` groups of `size` items, from the head of the queue."""
    queue, groups, total = waiting_in(turn, room), list[list[Item]](), 0
    for start in range(0, min(len(queue), most * size), size):
        names = [each.name for each in queue[start : start + size]]
        if total > MOST_BYTES or (len(names) < size and not allow_short):
            break
        groups.append([Item(name, _content(turn, f"{room.inbox}/{name}")) for name in names])
        total += sum(len(item.content) for item in groups[-1])
    return groups


def deliver(turn: Turn, room: Room, label: str, done: Sequence[tuple[list[Item], Result]]) -> Tally:
    """Replace each group with its outputs, or set it aside as failed."""
    delivery = _Delivery(turn, room, label)
    for group, result in done:
        delivery.settle(group, result)
    delivery.save()
    return delivery.tally


def retry(turn: Turn, name: str | None) -> list[str]:
    """Put failed items back in the inbox of the room where they failed."""
    census, sent = turn.atlas.world.census, []
    for folder in census.folders_named("failed") + census.folders_named("inbox"):
        queue = parcels.in_order(turn, folder)
        for parcel in queue:
            home = parcel.failed_in or (paths.parent(folder) if folder.endswith("failed") else "")
            room = turn.atlas.room(home) if home else None
            if room and name in (None, parcel.name, payloads.split_name(parcel.name)[0]):
                sent.append(_send_again(turn, f"{folder}/{parcel.name}", parcel, room))
    return sent


def _send_again(turn: Turn, path: str, parcel: Parcel, room: Room) -> str:
    stem, suffix = payloads.split_name(parcel.name)
    new = turn.files.free_path(room.inbox, stem, suffix) + suffix
    turn.files.move(path, new)
    turn.files.remove(parcels.error_file(path))
    parcels.replace(turn, path, None)
    trail = (*parcel.trail[-MOST_HOPS // 2 :], (room.path, "retried"))
    parcels.replace(turn, new, Parcel(paths.name(new), trail))
    return new


def _is_in_a_pipeline(turn: Turn, room: Room) -> bool:
    return stage_of(turn, room) is not None or routing.passes_items_on(turn, room)


def _queues(turn: Turn) -> Iterator[tuple[str, int, int]]:
    for inbox in turn.atlas.world.census.folders_named("inbox"):
        if (room := turn.atlas.room(paths.parent(inbox))) and _is_in_a_pipeline(turn, room):
            stage = stage_of(turn, room)
            yield room.path, len(waiting_in(turn, room)), max(stage.batch_size if stage else 1, 1)


def _content(turn: Turn, path: str) -> bytes:
    try:
        return turn.files.read(path) or b""
    except StorageError as error:
        raise CommandError(f"{error} Move it out of the inbox, and run again.") from None


class _Delivery:
    """Holds the queues that a batch touches, so that each record is written once."""

    def __init__(self, turn: Turn, room: Room, label: str) -> None:
        self.tally = Tally()
        self._turn, self._room, self._label = turn, room, label
        self._router = routing.Router(turn, room)
        self._queues: dict[str, dict[str, Parcel]] = {}
        self._copies: defaultdict[tuple[str, str], int] = defaultdict(int)
        self._inbox = self._queue(room.inbox)

    def settle(self, group: list[Item], result: Result) -> None:
        files, inbox = self._turn.files, self._room.inbox
        if any(
            each.name not in self._inbox or files.read(f"{inbox}/{each.name}") != each.content
            for each in group
        ):
            return  # Somebody took it or changed it meanwhile.
        trail = max((self._inbox[each.name].trail for each in group), key=len)
        try:
            routed = [
                (each, to)
                for each in _outputs(result, trail)
                for to in self._router.destinations(each)
            ]
        except CommandError as error:
            for item in group:
                self._fail(item, str(error))
            return
        self.tally.taken += len(group)
        leaving = [self._leave(each) for each in group]
        what = self._label + (f" on {len(group)} items" if len(group) > 1 else "")
        for output, (folder, why) in routed:
            path = self._arrive(
                folder, output.name, (*trail, (self._room.path, f"{what}; {why}" if what else why))
            )
            if leaving and output is group[0]:
                files.move(leaving.pop(), path)
            else:
                files.write(path, output.content)
            self.tally.made, self.tally.last = self.tally.made + 1, output
        for path in leaving:
            files.remove(path)

    def save(self) -> None:
        for folder, queue in self._queues.items():
            parcels.save(self._turn, folder, queue.values())

    def _fail(self, item: Item, why: str) -> None:
        room, trail = self._room, self._inbox[item.name].trail
        way = room.exits.get("errors")
        errors = (
            self._turn.atlas.room(way.target) if way and way.target and not way.locked else None
        )
        goes_round = len(trail) >= MOST_HOPS or not errors or errors.is_apart or errors == room
        folder = errors.inbox if errors and not goes_round else paths.child(room.path, "failed")
        old = self._leave(item)
        path = self._arrive(folder, item.name, (*trail, (room.path, f"failed: {why}")), room.path)
        self._turn.files.move(old, path)
        self._turn.files.write(parcels.error_file(path), f"{room.path}: {why}\n".encode())
        self.tally.taken += 1
        self.tally.failures.append(f"{path}: {why}")

    def _leave(self, item: Item) -> str:
        path = f"{self._room.inbox}/{item.name}"
        if self._inbox.pop(item.name).failed_in:
            self._turn.files.remove(parcels.error_file(path))
        return path

    def _arrive(self, folder: str, name: str, trail: tuple[Hop, ...], failed_in: str = "") -> str:
        queue, path = self._queue(folder), paths.child(folder, name)
        if folder == self._room.path and not is_thing_name(name):
            stem, suffix = payloads.split_name(name)
            path = filing.free_stem(self._turn, folder, stem, suffix) + suffix
        while self._turn.files.kind(path):
            stem, suffix = payloads.split_name(name)
            self._copies[folder, name] += 1
            path = paths.child(folder, f"{stem}-{self._copies[folder, name] + 1}{suffix}")
        queue[paths.name(path)] = Parcel(paths.name(path), trail, failed_in=failed_in)
        return path

    def _queue(self, folder: str) -> dict[str, Parcel]:
        if folder not in self._queues:
            self._queues[folder] = {
                each.name: each for each in parcels.in_order(self._turn, folder)
            }
        return self._queues[folder]


def _outputs(result: Result, trail: tuple[Hop, ...]) -> list[Item]:
    if isinstance(result, Exception):
        raise (
            result
            if isinstance(result, CommandError)
            else CommandError(f"{type(result).__name__}: {result}"[:2000])
        )
    if len(trail) >= MOST_HOPS:
        raise CommandError(
            f"It has passed through {MOST_HOPS} rooms, so it may be going round a cycle."
        )
    return result
