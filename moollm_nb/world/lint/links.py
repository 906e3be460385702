"""Faults in how rooms and characters point at each other."""

import difflib
from collections import defaultdict
from collections.abc import Iterator

from moollm_nb.storage import paths, records
from moollm_nb.storage.cache import remembered
from moollm_nb.world import opening
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.character_state import CharacterState
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import did_you_mean
from moollm_nb.world.lint.finding import Finding
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import read_thing, without_prototypes


def dangling_exits(atlas: Atlas) -> Iterator[Finding]:
    for room in _rooms(atlas):
        for way in room.exits.values():
            if way.target is None:
                needs_mount = way.to.startswith(("$", "@")) and not atlas.follow(room.path, way.to)
                likely = None if needs_mount else _likely_room(atlas, way.to or way.name, room.path)
                mend = "Mount the folder." if needs_mount else "Make the room, or remove the exit."
                yield Finding(
                    "DANGLING_EXIT",
                    "WARNING" if needs_mount else "ERROR",
                    room.sheet.file,
                    way.sheet.line_of(),
                    f"The exit {way.name} leads nowhere: {way.dead_end}.",
                    f"Did you mean {paths.relative(likely, room.path)}/?" if likely else mend,
                )


def colliding_aliases(atlas: Atlas) -> Iterator[Finding]:
    for room in _rooms(atlas):
        answering = defaultdict(list)
        for way in room.exits.values():
            for word in {values.fold(each) for each in (way.name, *way.aliases)}:
                answering[word].append(way)
        for word, ways in answering.items():
            if len({way.target or way.name for way in ways}) > 1:
                way = next(
                    each
                    for each in reversed(ways)
                    if word in map(values.fold, each.aliases) or each is ways[0]
                )
                message = f'"{word}" means each of the exits {" and ".join(e.name for e in ways)}.'
                line, mend = (
                    way.sheet.line_of("aliases"),
                    f"Remove it from the aliases of {way.name}.",
                )
                yield Finding("COLLIDING_ALIAS", "WARNING", room.sheet.file, line, message, mend)


def unreachable_rooms(atlas: Atlas) -> Iterator[Finding]:
    """Locked, hidden and secret ways all count: each can be opened or found. So does driving."""
    starts = _starts(atlas)
    reached = _reachable(atlas, starts)
    if any(room.is_vehicle for path in reached if (room := atlas.room(path))):
        reached |= _reachable(atlas, [room for room in _rooms(atlas) if room.position])
    for room in _rooms(atlas):
        if starts and room.path not in reached and "inventory" not in room.types:
            back = next((way.target for way in room.exits.values() if way.target in reached), None)
            message = f"No way leads to {room.path} from {starts[0].path}."
            mend = f"Add an exit to it: link {back or starts[0].path} to {room.path}"
            yield Finding("UNREACHABLE_ROOM", "WARNING", room.sheet.file, 1, message, mend)


def unknown_locations(atlas: Atlas) -> Iterator[Finding]:
    for each in atlas.roamers_near(paths.ROOT):
        if not each.location or each.location.startswith("@"):
            continue
        is_in_a_folder = each.has_home and atlas.place_of(each) == each.location.rstrip("/")
        if not is_in_a_folder and not atlas.room_named_by(each.location):
            likely = _likely_room(atlas, each.location, paths.ROOT) or atlas.place_of(each)
            yield Finding(
                "UNKNOWN_LOCATION",
                "WARNING",
                each.path,
                each.sheet.line_of(*each.location_keys),
                f'The location "{values.line(each.location)[:80]}" names no room.',
                f"Did you mean {likely}/?" if likely else "Give a room's path from the root.",
            )


def unknown_starts(atlas: Atlas) -> Iterator[Finding]:
    """Find a start that names no room, so that play begins somewhere else."""
    for sheet, keys, written in opening.written_starts(atlas):
        is_prose = keys == ("entrance",) and " " in written  # Any thing may have an entrance.
        if not (is_prose or atlas.room_named_by(written)):
            likely = _likely_room(atlas, written, paths.ROOT)
            message = f'The {keys[-1]} "{values.line(written)[:80]}" names no room.'
            mend = f"Did you mean {likely}/?" if likely else "Give a room's path from the root."
            line = sheet.line_of(*keys)
            yield Finding("UNKNOWN_LOCATION", "WARNING", sheet.file, line, message, mend)


def unknown_players(atlas: Atlas) -> Iterator[Finding]:
    """Find a declared player who has no file, so that somebody else is played."""
    sheet = atlas.adventure
    for keys, written in opening.written_players(sheet):
        if not opening.character_file(atlas, written):
            message = f'The player "{values.line(written)[:80]}" names no character\'s file.'
            known = [each.path for each in atlas.characters()]
            mend = did_you_mean(written, known).strip() or "Give its path from the root."
            line = sheet.document.line_of(keys)
            yield Finding("UNKNOWN_LOCATION", "WARNING", sheet.file, line, message, mend)


def shared_ids(atlas: Atlas) -> Iterator[Finding]:
    """Find characters who have one id, by their files' names or by their `id` fields."""
    first_with: dict[str, str] = {}
    everyone = atlas.characters()
    for each in without_prototypes(everyone, everyone):
        for id in filter(None, (each.id, values.line(each.fields.get("id")))):
            if (other := first_with.setdefault(values.fold(id), each.path)) != each.path:
                message = f'{other} also has the id "{id[:80]}", so one is taken for the other.'
                line = 1 if id == each.id else each.sheet.line_of("id")
                mend = "Give one of them another file name or id, or remove it."
                yield Finding("DUPLICATE_ID", "WARNING", each.path, line, message, mend)
                break


def _rooms(atlas: Atlas) -> list[Room]:
    """Those with a ROOM.yml, and the one-file rooms and zones in them."""
    return _rooms_within(atlas, paths.ROOT)


@remembered
def _rooms_within(atlas: Atlas, folder: str) -> list[Room]:
    declared = (path for path in atlas.index.rooms() if paths.within(path, folder))
    rooms = dict.fromkeys(filter(None, map(atlas.room, declared)))
    waiting = list(rooms)
    while waiting:
        inner = [each for each in waiting.pop().children if each not in rooms]
        rooms |= dict.fromkeys(inner)
        waiting += inner
    return list(rooms)


def _reachable(atlas: Atlas, starts: list[Room]) -> set[str]:
    reached, frontier = {room.path for room in starts}, list(starts)
    while frontier:
        for way in frontier.pop().ways:
            if way.target and way.target not in reached and not way.target.startswith("@"):
                reached.add(way.target)
                frontier += filter(None, [atlas.room(way.target)])
    return reached


def _starts(atlas: Atlas) -> list[Room]:
    """The declared start, and where the player began: not where they have walked to since."""
    file = opening.player_file(atlas, None)
    stack = records.load(atlas.files, "players", file, CharacterState).stack
    began = atlas.room_named_by(stack[0] if stack else read_thing(atlas.files, file).location)
    starts = [room for room in (opening.declared_start(atlas), began) if room]
    return starts or _rooms(atlas)[:1]


def _likely_room(atlas: Atlas, written: str, start: str) -> str | None:
    """The room with a name like the one written; of several, the nearest to `start`."""
    index, name = atlas.index, values.fold(paths.name(written.rstrip("/")))
    found = index.rooms_named(name)
    if not found:
        close = difflib.get_close_matches(name[:80], index.room_names(), n=1, cutoff=0.75)
        found = index.rooms_named(close[0]) if close else []
    others = (path for path in found if path != start)
    return min(others, key=lambda path: paths.relative(path, start).count("/"), default=None)
