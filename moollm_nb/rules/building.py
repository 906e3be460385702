"""Building while exploring: the YAML that these write is meant to be read, and edited by hand."""

from dataclasses import replace
from typing import Any

from moollm_nb.rules import inline_things, inventory, ways
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.world import compass, folders
from moollm_nb.world.dialects import nesting, values
from moollm_nb.world.errors import CommandError
from moollm_nb.world.exits import Exit, direction
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing, read_thing


def dig(turn: Turn, way: str, name: str | None) -> Room:
    """Make a room with exits both ways. A diagonal, or any step in a grid, makes a grid cell."""
    here, way = turn.here, direction(way)
    if any(nesting.owner_of(turn.files, each) for each in (here.path, *paths.ancestors(here.path))):
        raise CommandError("Nothing can be dug from inside an inventory.")
    if way in here.exits:
        taken = here.exits[way]
        to = f", to {taken.target or 'nowhere'}" if taken in ways.ways_from(turn, here) else ""
        raise CommandError(f"There is already an exit {way}{to}.")
    if way in compass.DIAGONALS or (way in compass.STEPS and compass.cell_at(here.path)):
        return _dig_cell(turn, way, name)
    if not name:
        raise CommandError(f"The new room needs a name. Try: dig {way} Garden")
    path = _place_for(turn, name)
    back = compass.OPPOSITES.get(way) or _exit_name(here)
    about: dict[str, Any] = {"name": _as_title(name), "exits": {back: _link(path, here.path)}}
    if here.position and way in compass.STEPS:
        x, y, z = point = compass.stepped(here.position, way)
        if not turn.atlas.room_at_position(point):
            about["world_position"] = {"x": values.tidy(x), "y": values.tidy(y)} | (
                {"z": values.tidy(z)} if z else {}
            )
    turn.write_yaml(f"{path}/ROOM.yml", {"room": about})
    _add_exit(turn, here, way, path)
    return _room(turn, path)


def link(turn: Turn, one: Room, other: Room) -> None:
    """Give each of two rooms an exit named after the other, unless it has one that leads there."""
    if one == other:
        raise CommandError("A link needs two different rooms.")
    pairs = [(a, b) for a, b in ((one, other), (other, one)) if not a.is_mounted]
    wanted = [(a, b) for a, b in pairs if not _exits_between(a, b)]
    if not wanted:
        raise CommandError(f"{one.name} and {other.name} are already linked.")
    for room, to in wanted:
        room, name = _room(turn, room.path), _exit_name(to)
        names = (name, *(f"{name}-{n}" for n in range(2, len(room.exits) + 3)))
        _add_exit(turn, room, next(each for each in names if each not in room.exits), to.path)


def unlink(turn: Turn, one: Room, other: Room) -> None:
    if not _exits_between(one, other) + _exits_between(other, one):
        raise CommandError(f"No declared exit joins {one.name} and {other.name}.")
    for room, to in ((one, other), (other, one)):
        while exits := _exits_between(_room(turn, room.path), to):
            remove_exit(turn, exits[0])


def remove_exit(turn: Turn, way: Exit) -> None:
    if way.kind != "declared":
        raise CommandError(
            f"The way {way.name} follows from where the rooms are, and is not written."
        )
    at = way.sheet.at
    entry = at[: at.index("exits") + 2]
    turn.unset(replace(way.sheet, at=entry), ())


def create(turn: Turn, name: str, fields: dict[str, Any]) -> Thing:
    inline_things.make_way(turn, turn.here.path, _slug(name), name)
    file = inline_things.free_stem(turn, turn.here.path, _slug(name), ".yml") + ".yml"
    turn.write_yaml(file, {"object": {"name": _as_title(name), **fields}})
    return read_thing(turn.files, file)


def set_field(turn: Turn, subject: Thing | Room | Exit, keys: Keys, value: Any) -> None:
    if isinstance(subject, Thing) and (subject.is_only_listed or subject.is_stack):
        inventory.check_movable(subject)
    if isinstance(subject, Exit) and subject.kind not in ("declared", "inner"):
        raise CommandError(f"The way {subject.name} is not written in any file.")
    if isinstance(subject, Room):
        _check_not_a_pocket(turn, subject)
    turn.give_actor_a_file()
    sheet = subject.sheet
    if subject == turn.actor:
        sheet = turn.actor.sheet
    elif isinstance(subject, Exit) and subject.kind == "declared" and sheet.is_blank:
        turn.set(sheet, (), {"to": subject.to})
    elif sheet.at:
        inline_things.spell_out(turn, sheet)
    elif sheet.is_blank and (len(keys) > 1 or isinstance(value, dict)):
        keys = (_wrapper_for(subject), *keys)  # A map alone in a file would be read as its wrapper.
    turn.set(sheet, keys, value)


def _wrapper_for(subject: Thing | Room | Exit) -> str:
    if isinstance(subject, Thing):
        return "character" if isinstance(subject, Character) else "object"
    return "room"


def _dig_cell(turn: Turn, way: str, name: str | None) -> Room:
    path = compass.next_cell(turn.here.path, way)
    if path is None or turn.atlas.room(path):
        raise CommandError(f"No cell can be dug {way} of here: the grid ends there.")
    _, x, y = paths.name(path).split("-")
    cell = {"enabled": True, "coordinates": {"x": int(x), "y": int(y)}}
    about = {
        "name": _as_title(name) if name else paths.name(path),
        "type": "grid-cell",
        "grid_cell": cell,
    }
    comment = "A storage cell. Its exits to the cells around it are automatic."
    turn.write_yaml(f"{path}/ROOM.yml", {"room": about}, comment)
    return _room(turn, path)


def _place_for(turn: Turn, name: str) -> str:
    """Beside this room, or beside the room that it is part of."""
    here, slug = turn.here.whole, _slug(name)
    slug += "-room" if folders.is_system(slug) or folders.is_ignored(slug) else ""
    beside = here.path if here.is_mounted else paths.parent(here.path)
    return turn.files.free_path(beside, slug, "", ".yml", ".yaml")


def _add_exit(turn: Turn, room: Room, name: str, to: str) -> None:
    _check_not_a_pocket(turn, room)
    inline_things.spell_out(turn, room.sheet)
    if isinstance(room.sheet.get("exits"), list):
        turn.append(room.sheet, ("exits",), {"direction": name, "to": _link(room.path, to)})
    else:
        turn.set(room.sheet, ("exits", name), _link(room.path, to))


def _exits_between(room: Room, to: Room) -> list[Exit]:
    return [way for way in room.exits.values() if way.target == to.path and way.kind == "declared"]


def _link(source: str, to: str) -> str:
    return to if paths.is_mounted(to) else paths.relative(to, source) + "/"


def _exit_name(room: Room) -> str:
    return values.slug(paths.name(room.path)) or values.slug(room.name) or "root"


def _slug(name: str) -> str:
    if slug := values.slug(name):
        return slug
    raise CommandError(f'"{name}" cannot be a name: it needs a letter or a digit.')


def _as_title(name: str) -> str:
    return name if name != name.lower() else values.title(name)


def _room(turn: Turn, path: str) -> Room:
    room = turn.atlas.room(path)
    if room is None:
        raise CommandError(f"{path} is nested too deeply to be a room.")
    return room


def _check_not_a_pocket(turn: Turn, room: Room) -> None:
    """A ROOM.yml would make it a common room, which anybody could enter."""
    if nesting.owner_of(turn.files, room.path):
        raise CommandError("An inventory has no fields or exits of its own to set.")
