"""Things move by moving their files: bytes unchanged, and never over another."""

from msgspec import Struct

from moollm_nb.rules import reach
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths, records
from moollm_nb.world import contents, values, whereabouts
from moollm_nb.world.contents import Taken
from moollm_nb.world.errors import CommandError
from moollm_nb.world.things import Character, Thing, is_thing_name, read_thing


class Away(Struct, frozen=True):
    """How a thing with a home had its `location` written, before it was first moved."""

    place: str = ""
    written: str = ""


def take(turn: Turn, thing: Thing) -> Thing:
    if thing.form != "listed" and thing in reach.carried(turn):
        raise CommandError(f"You already have {thing.name}.")
    turn.give_actor_a_file()
    return move(turn, thing, turn.actor.inventory_folder)


def drop(turn: Turn, thing: Thing) -> Thing:
    return move(turn, thing, turn.here.path)


def give(turn: Turn, thing: Thing, to: Character) -> Thing:
    if to.form != "file":
        raise CommandError(
            f"{to.name} is written inside {to.path}, and needs a file to carry things."
        )
    if to.path == turn.actor_file:
        raise CommandError(f"You already have {thing.name}.")
    return move(turn, thing, to.inventory_folder)


def check_movable(thing: Thing) -> None:
    if thing.form == "listed":
        raise CommandError(f"{thing.name} is only listed in {thing.path}: it has no file to move.")
    if isinstance(thing, Character):
        raise CommandError(f"{thing.name} is somebody, and cannot be carried.")
    if not thing.portable:
        raise CommandError(f"{thing.name} is not portable.")


def move(turn: Turn, thing: Thing, folder: str) -> Thing:
    """Put a thing in a folder, and return it as it is there."""
    check_movable(thing)
    if thing.form != "inline" and any(paths.within(folder, each) for each in _folders_of(thing)):
        raise CommandError(f"{thing.name} cannot go inside itself.")
    _note_departure(turn, thing)
    if thing.form == "inline":
        return _give_a_file(turn, thing, folder)
    if thing.has_home:
        return _relocate(turn, thing, folder)
    source = paths.parent(thing.path)
    moved = _move_files(turn, thing, folder)
    if source.endswith(("/inventory", ".inventory", ".contents")):
        turn.files.prune(source)
    return moved


def free_stem(turn: Turn, folder: str, stem: str, suffix: str) -> str:
    """A path, less its suffix, where a thing neither lands on another nor takes its id."""
    if not is_thing_name(stem + suffix):  # REPORT.pdf would be taken for a sidecar.
        stem = stem.lower() if is_thing_name(stem.lower() + suffix) else f"{values.slug(stem)}-item"
    return turn.files.free_path(folder, stem, suffix, "", ".yml", ".contents")


def _folders_of(thing: Thing) -> set[str]:
    """A container's contents, and the inside of a thing that is also a room, go where it goes."""
    inside = {paths.child(paths.parent(thing.path), thing.id)} if thing.is_room else set()
    return {thing.contents_folder} | inside


def _move_files(turn: Turn, thing: Thing, folder: str) -> Thing:
    suffix = paths.suffix(thing.path) if thing.form == "file" else ""
    old, new = thing.path.removesuffix(suffix), free_stem(turn, folder, thing.id, suffix)
    turn.files.move(thing.path, new + suffix)
    for each in _folders_of(thing) - {thing.path}:
        if turn.files.kind(each) == "folder":
            turn.files.move(each, new + each.removeprefix(old))
    if thing.form == "folder":
        return Thing(paths.name(new), new, "folder", thing.sheet)
    return read_thing(turn.files, new + suffix)


def _give_a_file(turn: Turn, thing: Thing, folder: str) -> Thing:
    file = free_stem(turn, folder, thing.id, ".yml") + ".yml"
    turn.write_yaml(file, {"object": {"name": thing.name, **thing.fields}})
    if thing.sheet.at[:2].count("objects") == 0:
        turn.unset(thing.sheet, ())
    return read_thing(turn.files, file)


def _note_departure(turn: Turn, thing: Thing) -> None:
    """A room's `objects` list is never edited, so what has left it is noted elsewhere."""
    room = turn.atlas.room_at(thing.path) if thing.form == "inline" else None
    room = room or turn.atlas.room(paths.parent(thing.path))
    if room is None or (thing.form == "inline" and thing.path != room.sheet.file):
        return
    names = {values.fold(thing.id), values.fold(thing.name)}
    gone = records.load(turn.files, "taken", room.path, Taken).ids
    now_gone = {each.id for each in contents.described_in(room) if each.id in names}
    if now_gone:
        records.save(turn.files, "taken", room.path, Taken(tuple(sorted({*gone, *now_gone}))))


def _relocate(turn: Turn, thing: Thing, folder: str) -> Thing:
    """Change `location`. Back where it began, it is written just as it was."""
    keys = (
        ("location", "current") if isinstance(thing.fields.get("location"), dict) else ("location",)
    )
    away = records.load(turn.files, "away", thing.path, Away)
    if away.place == folder:
        records.save(turn.files, "away", thing.path, Away())
        turn.set(thing.sheet, keys, away.written) if away.written else turn.unset(thing.sheet, keys)
    else:
        began = Away(whereabouts.place_of(turn.atlas, thing) or "", thing.location)
        records.save(turn.files, "away", thing.path, away if away.place else began)
        turn.set(thing.sheet, keys, f"{folder}/")
    return read_thing(turn.files, thing.path)
