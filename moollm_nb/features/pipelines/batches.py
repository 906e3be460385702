"""Reading a batch of items in one transaction, and delivering its outputs in another.

Until it is delivered its items are still waiting in the inbox, so a kill at any moment loses
none and repeats none.
"""

import sys
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.pipelines import payloads, routing
from moollm_nb.features.pipelines.stages import Outcome, Payload, Stage, stage_of
from moollm_nb.rules import inline_things, parcels
from moollm_nb.rules.parcels import Hop, Parcel
from moollm_nb.storage import paths
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.file_names import TakenNames
from moollm_nb.storage.listings import FEW_COPIES, first_unused, numbered
from moollm_nb.world import folders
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
    gone: list[str] = field(default_factory=list)  # Left the inbox while they were worked on.
    changed: list[str] = field(default_factory=list)  # Edited meanwhile, and still waiting.
    returning: int = 0  # How many of those taken had been in this room before.
    last: Payload | None = None

    def add(self, other: "Tally") -> None:
        self.taken += other.taken
        self.made += other.made
        self.failures += other.failures
        self.gone += other.gone


def backlog(turn: Turn) -> dict[str, int]:
    """Count the items that wait in each room that could now process some, or pass them on."""
    return {room: count for room, count, size in _depths(turn) if count >= size}


def short_batches(turn: Turn) -> list[tuple[str, int]]:
    return [(room, count) for room, count, size in _depths(turn) if 0 < count < size]


def held_up_by_a_browser(turn: Turn) -> list[str]:
    """Return the rooms where items wait for a script that cannot be run here."""
    rooms = (room for room in _rooms_with_queues(turn) if any(waiting_in(turn, room)))
    return [at.path for at in rooms if (stage := stage_of(turn, at)) and stage.is_beyond_a_browser]


def passed_over(turn: Turn) -> list[str]:
    """Return the folders and containers in the pipelines' inboxes, which RUN cannot take."""
    found = []
    for room in _rooms_with_queues(turn):
        queue = (f"{room.inbox}/{each.name}" for each in parcels.in_order(turn, room.inbox))
        found += [path for path in queue if not is_one_file(turn, path)]
    return found


def uploading(turn: Turn) -> dict[str, float]:
    """Return the files in the pipelines' inboxes that may be half uploaded, as `parcels` does."""
    inboxes = (parcels.uploading(turn, room.inbox) for room in _rooms_with_queues(turn))
    return {path: pause for inbox in inboxes for path, pause in inbox.items()}


def being_written(turn: Turn) -> dict[str, str]:
    """Return the files in the pipelines' inboxes that another program may be writing."""
    inboxes = (parcels.being_written(turn, room.inbox) for room in _rooms_with_queues(turn))
    return {path: location for inbox in inboxes for path, location in inbox.items()}


def downstream(turn: Turn) -> Iterator[Stage]:
    """Yield every stage that the waiting items might reach, whether they get through or fail."""
    waiting = list(filter(None, map(turn.atlas.room, backlog(turn))))
    seen = set(waiting)
    while waiting:
        room = waiting.pop()
        if stage := stage_of(turn, room):
            if stage.is_beyond_a_browser:
                continue
            yield stage
        onward = routing.Router(turn, room).rooms_fed() if _is_in_a_pipeline(turn, room) else []
        if stage and (errors := routing.errors_room(turn, room)) and stage_of(turn, errors):
            onward.append(errors)
        waiting += [other for other in dict.fromkeys(onward) if other not in seen]
        seen.update(onward)


def waiting_in(turn: Turn, room: Room) -> Iterator[Parcel]:
    """Yield the files that a run could take, first come first.

    What failed elsewhere waits for RETRY, unless this room is a stage for it.
    """
    is_stage = stage_of(turn, room) is not None
    for each in (queue := parcels.Queue(turn, room.inbox)):
        is_single = not queue.has_folders or is_one_file(turn, f"{room.inbox}/{each.name}")
        if is_single and (is_stage or not each.failed_in):
            yield each


def group_size(stage: Stage | None) -> int:
    """Return how many items a room takes at once."""
    return max(stage.batch_size if stage else 1, 1)


def read(turn: Turn, room: Room, size: int, most: int, allow_short: bool) -> list[list[Payload]]:
    """Read up to `most` groups of `size` items, from the head of the queue."""
    queue, groups, total = waiting_in(turn, room), list[list[Payload]](), 0
    while len(groups) < most and total <= MOST_BYTES:
        names = [each.name for each in islice(queue, min(size, sys.maxsize))]
        if len(names) < (1 if allow_short else size):
            break
        groups.append([Payload(name, _content(turn, f"{room.inbox}/{name}")) for name in names])
        total += sum(len(item.content) for item in groups[-1])
    return groups


def deliver(
    turn: Turn,
    room: Room,
    label: str,
    done: Sequence[tuple[list[Payload], Outcome]],
    changed_before: Collection[str],
) -> Tally:
    """Replace each group with its outputs, or set it aside as failed."""
    delivery = _Delivery(turn, room, label, changed_before)
    for group, result in done:
        delivery.settle(group, result)
    delivery.queues.save()
    return delivery.tally


def retry(turn: Turn, name: str | None) -> list[str]:
    """Put failed items back in the inbox of the room where they failed."""
    index, queues, sent = turn.atlas.index, _Queues(turn), []
    for folder in index.system_folders("failed") + index.system_folders("inbox"):
        owner = paths.parent(folder) if paths.name(folder) == "failed" else ""
        for parcel in parcels.in_order(turn, folder):
            home = parcel.failed_in or owner
            is_wanted = name is None or payloads.is_called(parcel.name, name)
            if home and is_wanted and (room := turn.atlas.room(home)):
                # A trail that is kept whole would be past the limit as soon as it set out.
                trail = (*parcel.trail[-MOST_HOPS // 2 :], (room.path, "retried"))
                sent.append(queues.arrive(room.inbox, parcel.name, trail))
                turn.files.move(queues.leave(folder, parcel.name), sent[-1])
    queues.save()
    return sent


def is_one_file(turn: Turn, path: str) -> bool:
    """Say whether an item is a file with no folder of contents that a batch would leave behind."""
    files, stem = turn.files, path.removesuffix(paths.suffix(path))
    has_twin = paths.is_yaml(path) and files.kind(stem) == "folder"
    is_empty = all(map(folders.is_litter, files.listing(f"{stem}.contents")))
    return files.kind(path) == "file" and not has_twin and is_empty


def _is_in_a_pipeline(turn: Turn, room: Room) -> bool:
    return stage_of(turn, room) is not None or routing.passes_items_on(turn, room)


def _rooms_with_queues(turn: Turn) -> Iterator[Room]:
    for inbox in turn.atlas.index.system_folders("inbox"):
        if (room := turn.atlas.room(paths.parent(inbox))) and _is_in_a_pipeline(turn, room):
            yield room


def _depths(turn: Turn) -> Iterator[tuple[str, int, int]]:
    """Yield each room of a pipeline, how many items wait there, and how many make a batch."""
    for room in _rooms_with_queues(turn):
        stage = stage_of(turn, room)
        if not (stage and stage.is_beyond_a_browser):
            yield room.path, len(list(waiting_in(turn, room))), group_size(stage)


def _content(turn: Turn, path: str) -> bytes:
    try:
        return turn.files.read(path) or b""
    except StorageError as error:
        raise CommandError(f"{error} Move it out of the inbox, and run again.") from None


class _Queues:
    """Holds the queues that a batch touches, so that each record is written once."""

    def __init__(self, turn: Turn) -> None:
        self._turn = turn
        self._queues: dict[str, parcels.Queue] = {}
        self._numbers: dict[tuple[str, str], int] = {}  # The last that each name was given.
        self._taken: dict[str, TakenNames] = {}

    def __getitem__(self, folder: str) -> parcels.Queue:
        if folder not in self._queues:
            self._queues[folder] = parcels.Queue(self._turn, folder)
        return self._queues[folder]

    def leave(self, folder: str, name: str) -> str:
        """Take an item off a queue, and return where its file still is."""
        path = f"{folder}/{name}"
        parcels.remove_error_report(self._turn, path, self[folder][name])
        self[folder].remove(name)
        return path

    def arrive(self, folder: str, name: str, trail: tuple[Hop, ...], failed_in: str = "") -> str:
        """Add an item at the end of a queue, and return where its file is to go."""
        queue, path = self[folder], paths.child(folder, name)
        stem, suffix = payloads.split_name(name)
        if not folders.is_queue(folder) and not is_thing_name(name):
            path = inline_things.free_stem(self._turn, folder, stem, suffix, is_new=False) + suffix
        while self._is_taken(path) or (failed_in and self._is_taken(parcels.error_file(path))):
            number = self._numbers.get((folder, name), 1) + 1
            if number == FEW_COPIES:
                number = first_unused(queue.recorded_names(), stem, suffix, number)
            self._numbers[folder, name] = number
            path = paths.child(folder, numbered(stem, number) + suffix)
        queue.add(Parcel(paths.name(path), trail, failed_in=failed_in))
        self._taken[folder].add(paths.name(path))
        self._taken[folder].add(paths.name(parcels.error_file(path) if failed_in else path))
        return path

    def _is_taken(self, path: str) -> bool:
        """Say whether a name is in use, in any spelling. One batch may make A.json and a.json."""
        files, folder = self._turn.files, paths.parent(path)
        if folder not in self._taken:
            self._taken[folder] = TakenNames(files.listing(folder).keys())
        if paths.name(path) not in self._taken[folder]:
            return False
        # An item that has left since then has freed its name.
        return bool(files.kind(path)) or paths.name(path) in TakenNames(
            files.listing(folder).keys()
        )

    def save(self) -> None:
        for queue in self._queues.values():
            queue.save()


class _Delivery:
    """Sends one batch's outputs on from a room, and sets its failures aside."""

    def __init__(self, turn: Turn, room: Room, label: str, changed_before: Collection[str]) -> None:
        self.tally, self.queues = Tally(), _Queues(turn)
        self._turn, self._room, self._label = turn, room, label
        self._changed_before = changed_before
        self._router = routing.Router(turn, room)
        self._inbox = self.queues[room.inbox]

    def settle(self, group: list[Payload], result: Outcome) -> None:
        if [each for each in group if not self._is_as_it_was_read(each)]:
            return
        files, room = self._turn.files, self._room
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
        self.tally.returning += len(group) if room.path in dict(trail) else 0
        leaving = [self.queues.leave(room.inbox, each.name) for each in group]
        what = self._label + (f" on {len(group)} items" if len(group) > 1 else "")
        for output, (folder, why) in routed:
            hop = (room.path, f"{what}; {why}" if what else why)
            path = self.queues.arrive(folder, output.name, (*trail, hop))
            if leaving and output is group[0]:
                files.move(leaving.pop(), path)
            else:
                files.write(path, output.content)
            self.tally.made, self.tally.last = self.tally.made + 1, output
        for path in leaving:
            files.remove(path)

    def _is_as_it_was_read(self, item: Payload) -> bool:
        """Say whether an item is unchanged. One that was edited gets one more try, then fails."""
        path = f"{self._room.inbox}/{item.name}"
        if not self._turn.files.kind(path):
            self.tally.gone.append(path)
        elif item.name not in self._inbox:  # Another program is writing it again.
            self.tally.changed.append(item.name)
        elif self._turn.files.read(path) == item.content:
            return True
        elif item.name in self._changed_before:
            self._fail(item, "It changes each time that it is worked on. A stage may only read it.")
        else:
            self.tally.changed.append(item.name)
        return False

    def _fail(self, item: Payload, why: str) -> None:
        room, trail = self._room, self._inbox[item.name].trail
        # The exit `errors` may itself be part of a cycle.
        errors = routing.errors_room(self._turn, room) if len(trail) < MOST_HOPS else None
        folder = errors.inbox if errors else paths.child(room.path, "failed")
        old = self.queues.leave(room.inbox, item.name)
        hop = (room.path, f"failed: {why}")
        path = self.queues.arrive(folder, item.name, (*trail, hop), failed_in=room.path)
        self._turn.files.move(old, path)
        self._turn.files.write(parcels.error_file(path), f"{room.path}: {why}\n".encode())
        self.tally.taken += 1
        self.tally.failures.append(f"{path}: {why}")


def _outputs(result: Outcome, trail: tuple[Hop, ...]) -> list[Payload]:
    if isinstance(result, CommandError):
        raise result
    if isinstance(result, BaseException):
        raise CommandError(f"{type(result).__name__}: {result}"[:2000])
    if len(trail) >= MOST_HOPS:
        raise CommandError(
            f"It has passed through {MOST_HOPS} rooms, so it may be going round a cycle."
        )
    return result
