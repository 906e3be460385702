"""Moving: seeing the rooms from above."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from moollm_nb.commands.hooks import world_pictures
from moollm_nb.commands.parsing import Words
from moollm_nb.extend import NoMatch, Reply, Slot, Turn, command
from moollm_nb.features.map.blocks import SMALL_WORLD, MapExit, MapRoom, MapSettings, RoomMap
from moollm_nb.rules import access, hooks, knowledge, parcels, room_names
from moollm_nb.rules.parcels import Parcel
from moollm_nb.rules.ways import ways_from
from moollm_nb.storage import paths, records
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room

NEARBY = 14  # How many rooms are drawn of a bigger one, and how many more each unfolding adds.
MOST_ROOMS = 200  # Past this, the layout is slow and nobody can read the map.


def room_on_the_map(turn: Turn, name: str) -> Room:
    """Find a room that the player may see on the map."""
    return _visible(turn, name, room_names.find_room(turn, name, nearby_first=False))


def findable_rooms(turn: Turn) -> list[Room]:
    """List the nearest of the rooms that the player may see on the map, to choose one by name."""
    rooms = islice(_everywhere(turn), room_names.MOST_ROOMS_READ)
    return [room for room in rooms if access.may_see(turn, room)]


def _visible(turn: Turn, name: str, room: Room) -> Room:
    if not access.may_see(turn, room):
        raise NoMatch(f'"{name}" is not on your map.')
    return room


def _rooms_named(turn: Turn, text: str) -> list[Room]:
    """Find one room, whose name may have spaces, or else a room for each word."""
    words = Words(text)
    try:
        room = room_names.find_room(turn, words.name(0), nearby_first=False)
    except NoMatch:
        return [room_on_the_map(turn, words.name(at, at + 1)) for at in range(len(words))]
    return [_visible(turn, words.name(0), room)]


ROOMS = Slot("ROOMS", _rooms_named, room_names.room_words, most_words=None, label="ROOM...")


@command("zoom out all", reads=True)
def zoom_out_all(turn: Turn) -> Reply:
    """Draw the map with nothing folded, up to 200 rooms."""
    return _map_of(turn, islice(_everywhere(turn), MOST_ROOMS), whole=True)


@command("zoom out [ROOMS]", reads=True)
def zoom_out(turn: Turn, unfolded: Sequence[Room] | None) -> Reply:
    """Draw a map of the rooms around you. Name rooms to mark them and unfold their neighbours."""
    marked = tuple(room.path for room in unfolded or ())
    if _room_count(turn) <= SMALL_WORLD:
        return _map_of(turn, islice(_everywhere(turn), MOST_ROOMS), True, marked)
    drawn = dict.fromkeys(islice(_outward(turn, turn.here), NEARBY))
    for room in unfolded or ():
        folded = (each for each in (room, *_next_to(turn, room)) if each not in drawn)
        drawn |= dict.fromkeys(islice(folded, NEARBY))
    return _map_of(turn, islice(drawn, MOST_ROOMS), False, marked)


@world_pictures
def picture(turn: Turn) -> Reply:
    return zoom_out(turn, None)


def _room_count(turn: Turn) -> int:
    return len(knowledge.visited(turn)) if turn.game else turn.atlas.index.room_count()


def _known_ways(turn: Turn, room: Room) -> list[Exit]:
    """Return the ways to draw. In a game, those are the ones between visited rooms."""
    return [way for way in ways_from(turn, room) if knowledge.knows(turn, way.target)]


def _outward(turn: Turn, start: Room) -> Iterator[Room]:
    """Yield rooms by their distance from one. None is read until it is asked for."""
    seen, frontier = {start}, deque([start])
    yield start
    while frontier:
        for room in _next_to(turn, frontier.popleft()):
            if room not in seen:
                seen.add(room)
                frontier.append(room)
                yield room


def _everywhere(turn: Turn) -> Iterator[Room]:
    """Yield the rooms that one can walk to, and then those that no known way leads to."""
    linked = set()
    for room in _outward(turn, turn.here):
        linked.add(room.path)
        yield room
    for path in sorted(knowledge.visited(turn)) if turn.game else turn.atlas.index.rooms():
        if path not in linked and (other := turn.atlas.room(path)) and access.may_see(turn, other):
            yield other


def _next_to(turn: Turn, room: Room) -> Iterator[Room]:
    targets = (way.target for way in _known_ways(turn, room) if way.target)
    return filter(None, map(turn.atlas.room, targets))


def _map_of(turn: Turn, rooms: Iterable[Room], whole: bool, marked: tuple[str, ...] = ()) -> Reply:
    drawn = {room.path: room for room in rooms}
    shown = tuple(_map_room(turn, room, drawn) for room in drawn.values())
    partial = not whole or len(drawn) == MOST_ROOMS < _room_count(turn)
    chart = RoomMap(turn.here.path, shown, partial, turn.state(MapSettings).engine, marked)
    return Reply(chart, value=[room.live() for room in drawn.values()])


def _map_room(turn: Turn, room: Room, drawn: dict[str, Room]) -> MapRoom:
    ways = _known_ways(turn, room)
    folded = {way.target for way in ways if way.target and way.target not in drawn}
    exits = tuple(_map_exit(way) for way in ways if way.target not in folded)
    others = _others_in(turn, room) if room == turn.here or not turn.game else []
    people = tuple(others) if others and access.may_watch(turn, room) else ()
    if turn.game:
        return MapRoom(room.path, room.name, exits, people, len(folded))
    return MapRoom(
        room.path,
        room.name,
        exits,
        people,
        len(folded),
        len(waiting := parcels.in_order(turn, room.inbox)),
        len(parcels.in_order(turn, paths.child(room.path, "failed"))),
        tuple(_traffic(turn, room, waiting)),
    )


def _others_in(turn: Turn, room: Room) -> list[str]:
    """Name the others in a room. Only one name is drawn, so those who have walked come first."""
    others = [each for each in room.characters if each.path != turn.actor.path]
    if len(others) > 1:
        walkers = records.keys(turn.files, "players", (each.path for each in others))
        others.sort(key=lambda each: each.path not in walkers)
    return [each.name for each in others]


def _traffic(turn: Turn, room: Room, waiting: list[Parcel]) -> Iterator[tuple[str, str, str]]:
    """Yield the links that the waiting items came by, and those that shipments here take next."""
    for source, count in Counter(each.trail[-1][0] for each in waiting if each.trail).items():
        yield source, room.path, f"{count:,}"
    for leaving in hooks.traffic_in.answers(turn, room):
        yield from ((room.path, to, name) for to, name in leaving)


def _map_exit(way: Exit) -> MapExit:
    return MapExit(way.name, way.target, way.locked, implied=way.kind not in ("declared", "call"))
