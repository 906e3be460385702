"""Finding a room by its path or its name."""

from collections.abc import Iterator

from moollm_nb.rules import access, knowledge
from moollm_nb.rules.questions import Which
from moollm_nb.rules.turn import Turn
from moollm_nb.rules.ways import ways_from
from moollm_nb.storage import paths
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, NoMatch, did_you_mean, offer
from moollm_nb.world.rooms import Room

MOST_ROOMS_READ = 500  # A name that is no folder's is sought in this many rooms' files.


def find_room(turn: Turn, text: str, nearby_first: bool = True) -> Room:
    """By path, then by folder name, then by name. Of several, the one next door, else ask."""
    for candidates in _readings(turn, text, nearby_first):
        known = (room for room in candidates if room and knowledge.knows(turn, room.path))
        rooms = [room for room in known if not access.is_undiscovered(turn, room)]
        if rooms:
            return _nearest(turn, text, list(dict.fromkeys(rooms)))
    exits = [way.name for way in ways_from(turn, turn.here)]
    hint = did_you_mean(text, exits + room_words(turn)) + offer("Exits", exits)
    raise NoMatch(f'There is no exit or room "{text}".{hint}')


def room_words(turn: Turn) -> list[str]:
    """The paths that may be offered."""
    mounts = [f"@{name}" for name in turn.atlas.mounts]
    known = (room for room in _some_rooms(turn) if knowledge.knows(turn, room.path))
    return [room.path for room in known if access.may_see(turn, room)] + mounts


def _readings(turn: Turn, text: str, nearby_first: bool) -> Iterator[list[Room | None]]:
    atlas, index, wanted = turn.atlas, turn.atlas.index, values.fold(text.rstrip("/"))
    if wanted == "here":
        yield [turn.here]
    if wanted == "inventory":
        turn.give_actor_a_file()
        yield [atlas.room(turn.actor.inventory_folder)]
    if wanted == "home" and not index.rooms_named("home"):
        yield [atlas.home_of(turn.actor)]
    starts = [turn.here.path, paths.ROOT]
    for start in (
        starts if text.startswith(("./", "..")) or (nearby_first and text != ".") else starts[::-1]
    ):
        path = atlas.follow(start, text)
        yield [atlas.room_at(path) if path else None]
    yield [atlas.room(f"@{wanted}")]
    if turn.world.patrol:
        turn.world.patrol.sweep()
    named = index.rooms_named(paths.name(wanted))
    yield [atlas.room(path) for path in named if f"/{values.fold(path)}".endswith(f"/{wanted}")]
    seen = [*turn.here.children, *_some_rooms(turn)]
    seen += [atlas.room(path) or room for room in seen for path, _ in room.parts]
    yield [
        room
        for room in seen
        if wanted in map(values.fold, (room.name, room.path, paths.name(room.path)))
    ]
    typed = set(wanted.split("-")) - {"the"}
    by_word = (room for room in seen if typed and typed <= set(values.slug(room.name).split("-")))
    yield [room for room in by_word if access.may_see(turn, room)]


def _some_rooms(turn: Turn) -> list[Room]:
    every = turn.atlas.index.rooms()
    around = paths.parent(turn.here.path)
    some = sorted(every, key=lambda path: not paths.within(path, around))[:MOST_ROOMS_READ]
    return [room for path in some if (room := turn.atlas.room(path))]


def _nearest(turn: Turn, text: str, rooms: list[Room]) -> Room:
    if len(rooms) == 1:
        return rooms[0]
    next_door = {way.target for way in ways_from(turn, turn.here)}
    near = [room for room in rooms if room.path in next_door]
    if len(near) == 1:
        return near[0]
    shown = [room.path for room in rooms if access.may_see(turn, room)]
    raise Which(text, shown) if shown else CommandError(f"Give the path of {text}.")
