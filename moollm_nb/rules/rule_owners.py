"""Finding the things that have some kind of rule, wherever they are, without walking the tree."""

from collections.abc import Hashable, Iterator

from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.cache import remembered
from moollm_nb.world import contents
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing

Placed = tuple[Thing, Room]


def near_key(turn: Turn, key: str) -> list[Placed]:
    """Return all that is in each room where something may have a key, even what is shut away."""
    return _near_key(turn, (key, turn.viewpoint)).copy()


@remembered
def _near_key(turn: Turn, about: tuple[str, Hashable]) -> list[Placed]:
    key, viewpoint = about
    if not (files := turn.atlas.files_with_key(key)):
        return []
    files += turn.atlas.files_with_key("prototype")
    rooms = filter(None, (_kept_room_of(turn, (file, viewpoint)) for file in files))
    placed: dict[tuple[str, object], Placed] = {}
    for path in dict.fromkeys(room.path for room in rooms):
        for thing, part in _placed_in(turn, (path, viewpoint)):
            placed.setdefault((thing.path, thing.sheet.at), (thing, part))
    return list(placed.values())


@remembered
def _kept_room_of(turn: Turn, about: tuple[str, Hashable]) -> Room | None:
    return room_of(turn, about[0])


@remembered
def _placed_in(turn: Turn, about: tuple[str, Hashable]) -> list[Placed]:
    """List what is in a room, and in the regions that are written in its file."""
    room = turn.atlas.room(about[0])
    parts = [room, *(e for e in room.children if e.sheet.file == room.sheet.file)] if room else []
    return [(thing, part) for part in parts for thing in _all_in(turn, part)]


def room_of(turn: Turn, file: str) -> Room | None:
    """Find the room that a file's thing is in, going by whoever carries it or whatever holds it."""
    atlas, seen = turn.atlas, set()
    while (thing := atlas.thing(file)) and file not in seen:
        seen.add(file)
        if isinstance(thing, Character):
            return turn.here if file == turn.actor_file else atlas.room_of(thing)
        place = atlas.place_of(thing) or paths.ROOT
        holders = (
            holder
            for folder in (place, *paths.ancestors(place))
            for holder in _holders_of(folder)
            if holder != file and (found := atlas.thing(holder))
            if isinstance(found, Character) or found.has_home
        )
        if not (file := next(holders, "")):
            return atlas.room(place) or atlas.room_around(place)
    return None


def _holders_of(folder: str) -> list[str]:
    """List the files that a folder may be the inventory or the contents of."""
    stem = folder.removesuffix(".inventory").removesuffix(".contents")
    if paths.name(folder) == "inventory":
        stems = [paths.child(paths.parent(folder), each) for each in ("CHARACTER", "character")]
    else:
        stems = [stem] if stem != folder else []
    return [each + suffix for each in stems for suffix in (".yml", ".yaml")]


def _all_in(turn: Turn, room: Room) -> Iterator[Thing]:
    waiting = [*room.things, *room.characters, *([turn.actor] if room == turn.here else [])]
    seen = set()
    for thing in waiting:
        if (identity := (thing.path, thing.sheet.at)) in seen or thing.is_only_listed:
            continue
        seen.add(identity)
        yield thing
        if isinstance(thing, Character):
            waiting += contents.of_character(turn.atlas, thing)
        elif not thing.is_room:
            waiting += contents.of_thing(turn.atlas, thing)
