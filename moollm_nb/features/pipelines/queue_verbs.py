"""Flow: what waits in a room's queues, and the way that each item came."""

from itertools import islice

from moollm_nb.commands import hooks
from moollm_nb.commands.describe.rooms import item, listing
from moollm_nb.commands.describe.things import view_of_thing
from moollm_nb.extend import CommandError, Item, NoMatch, Reply, Table, Text, Turn, command
from moollm_nb.features.pipelines import batches, payloads, queues
from moollm_nb.rules import access, parcels
from moollm_nb.rules.parcels import Parcel
from moollm_nb.storage import paths
from moollm_nb.storage.watching import finished
from moollm_nb.world.errors import did_you_mean
from moollm_nb.world.exits import Exit
from moollm_nb.world.things import Thing

MOST_LISTED = 50


class Stalls:
    """Why a live run is stuck, by room. A fork has no live run."""

    def __init__(self) -> None:
        self.by_room: dict[str, str] = {}

    def __deepcopy__(self, _: object) -> "Stalls":
        return Stalls()


@command("inbox", character=True)
def inbox(turn: Turn) -> Reply:
    """List this room's inbox, oldest first, and what is in its outbox or has failed."""
    here = turn.here
    waiting, outgoing, failed = (
        queues.queued(turn, paths.child(here.path, name)) for name in ("inbox", "outbox", "failed")
    )
    held = _why_held_back(turn)
    warnings = filter(None, [turn.state(Stalls).by_room.get(here.path), *held])
    return Reply(
        *listing("Inbox", _some(list(map(item, waiting)))),
        "" if waiting or held else "The inbox is empty.",
        *(Text(each, "warning") for each in islice(warnings, MOST_LISTED)),
        *listing(
            "Outbox", _some([Item(each.name, queues.outbox_exit(turn, each)) for each in outgoing])
        ),
        *listing("Failed", _some(list(map(item, failed)))),
        value=waiting,
    )


@command("peek", character=True)
def peek(turn: Turn) -> Reply:
    """Show the next item in the inbox, and leave it there."""
    parcels.Queue(turn, turn.here.inbox)  # Any look at a queue gives new files their places in it.
    thing = first_waiting(turn)
    return Reply(*view_of_thing(turn, thing), value=value_of(turn, thing))


@command("stage THING [to|for] EXIT", "stage THING", character=True, handling=True)
def put_in_outbox(turn: Turn, thing: Thing, way: Exit | None = None) -> Reply:
    """Put something in the outbox, to be thrown by FLUSH."""
    moved = queues.put_in_outbox(turn, thing, way)
    return Reply(f"{thing.name} is staged{f' for {way.name}' if way else ''}.", value=moved)


@command("flush [EXIT]", character=True)
def flush(turn: Turn, way: Exit | None) -> Reply:
    """Throw everything in the outbox, or only what is meant for one exit."""
    thrown = queues.flush(turn, way)
    landed = "\n".join(f"- {thing.name} landed in {room.inbox}/." for thing, room in thrown)
    return Reply(landed or "Nothing is staged" + (f" for {way.name}." if way else "."))


@command("retry [NAME]")
def retry(turn: Turn, name: str | None) -> Reply:
    """Send every failed item, or one, back to the inbox of the room where it failed."""
    sent = batches.retry(turn, name)
    if not sent:
        raise CommandError(
            f'No item called "{name}" has failed.' if name else "Nothing has failed."
        )
    return Reply(*listing("Waiting again", _some([Item(path) for path in sent])), value=sent)


@command("trace NAME", character=True)
def trace(turn: Turn, name: str) -> Reply:
    """Show the rooms that an item has passed through, and what each did with it."""
    found = trails_of(turn, name)
    if not found:
        known = [parcel.name for _, parcel in _every_parcel(turn)][:1000]
        raise NoMatch(
            f'Nothing called "{name}" has been thrown or processed.{did_you_mean(name, known)}'
        )
    trails = [[*parcel.trail, (folder, f"now here, as {parcel.name}")] for folder, parcel in found]
    return Reply(*(Table(("Where", "What"), tuple(each)) for each in trails[:10]), value=trails)


@hooks.explanation_of
def explain(turn: Turn, name: str) -> Reply | None:
    return trace(turn, name) if trails_of(turn, name) else None


def trails_of(turn: Turn, name: str) -> list[tuple[str, Parcel]]:
    """Find the parcels of a name, or else of its stem, as a stage may have changed the suffix."""
    every = _every_parcel(turn)
    for typed in (name, payloads.split_name(name)[0]):
        if found := [each for each in every if payloads.is_called(each[1].name, typed)]:
            return found
    return []


def first_waiting(turn: Turn) -> Thing:
    if thing := queues.first_in(turn, turn.here.inbox):
        return thing
    if unsettled := parcels.being_written(turn, turn.here.inbox):
        finished.let_settle(unsettled.values())
        if thing := queues.first_in(turn, turn.here.inbox):
            return thing
    raise NoMatch(next(iter(_why_held_back(turn)), "The inbox is empty."))


def _why_held_back(turn: Turn) -> list[str]:
    uploads = map(upload_note, parcels.uploading(turn, turn.here.inbox))
    return [*uploads, *map(writing_note, parcels.being_written(turn, turn.here.inbox))]


def writing_note(path: str) -> str:
    return f"Another program may still be writing {path}, so it waits."


def upload_note(path: str) -> str:
    return (
        f"{path} may still be uploading, as its size is a whole number of MiB. It waits for up to "
        f"{finished.UPLOAD_PAUSE_SECONDS / 60:g} minutes. If it is complete: run now"
    )


def value_of(turn: Turn, thing: Thing) -> object:
    """Return the value in an item's file. For a YAML file or a folder, that is the thing."""
    if not thing.has_file or paths.is_yaml(thing.path):
        return thing
    value, note = value_in(paths.name(thing.path), turn.files.read(thing.path) or b"")
    turn.tell(note)
    return value


def value_in(name: str, content: bytes) -> tuple[object, str]:
    """Return the value in a file or, if it cannot be read, its bytes and the reason."""
    try:
        return payloads.decode(name, content), ""
    except CommandError as problem:
        return content, f"{problem} Its value is its bytes."


def _every_parcel(turn: Turn) -> list[tuple[str, Parcel]]:
    found = []
    for folder in parcels.folders_on_record(turn):
        room = turn.atlas.room(folder) or turn.atlas.room_around(folder)
        if room is None or access.may_see(turn, room):
            found += [(folder, parcel) for parcel in parcels.in_order(turn, folder)]
    return found


def _some(items: list[Item]) -> list[Item]:
    more = [Item(f"and {len(items) - MOST_LISTED:,} more")] if len(items) > MOST_LISTED else []
    return items[:MOST_LISTED] + more
