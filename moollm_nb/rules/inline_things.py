"""A thing that is written inside another's file is given one of its own when it must move."""

from dataclasses import replace

from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths, records
from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.world import contents, folders, pictures
from moollm_nb.world.dialects import inline, prototypes, values
from moollm_nb.world.dialects.inline import Taken
from moollm_nb.world.dialects.sheets import Sheet, read_sheet
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing, is_thing_name, read_thing


def give_a_file(turn: Turn, thing: Thing, folder: str) -> Thing:
    strike_off(turn, thing)
    file = free_stem(turn, folder, thing.id, ".yml") + ".yml"
    turn.write_yaml(file, {"object": {"name": thing.name, **thing.own_data}})
    keep_prototype(turn, thing, file)
    return read_thing(turn.files, file)


def give_npc_a_file(turn: Turn, npc: Thing, room: Room) -> None:
    """Give a file to a character in a room's `npcs` map, which stays as its author wrote it."""
    file = free_stem(turn, paths.parent(room.sheet.file), npc.id, ".yml") + ".yml"
    fields = {"name": npc.name, **npc.own_data, "location": f"{room.path}/"}
    turn.write_yaml(file, {"character": fields}, f"From npcs in {paths.name(room.sheet.file)}.")
    keep_prototype(turn, npc, file)
    gone = records.load(turn.files, "taken", room.path, Taken)
    records.save(turn.files, "taken", room.path, Taken(gone.ids, (*gone.npcs, npc.id)))


def keep_prototype(turn: Turn, instance: Thing, file: str) -> None:
    """Keep an instance's prototype within its reach, now that the instance is in another file."""
    if prototype := instance.sheet.prototype:
        written = prototypes.reference_in(instance.sheet)[0]
        if prototypes.file_meant(turn.files, file, written) != prototype.file:
            prototypes.note_move(turn.files, written, prototype.file)


def file_in_place(turn: Turn, thing: Thing, other: Thing) -> tuple[Thing, Thing]:
    """Give a thing a file where it is, outermost holder first, and keep track of another."""
    while thing.is_inline:
        outer = _outermost(turn, thing)
        filed = give_a_file(turn, outer, _folder_around(turn, outer))
        thing, other = (_found_again(turn, each, outer, filed) for each in (thing, other))
    return thing, other


def spell_out(turn: Turn, sheet: Sheet) -> None:
    """Make a map of an entry that is only a name or a description, so that it can have fields."""
    written = values.dig(read_sheet(turn.files, sheet.file).document.data, *sheet.at)
    if sheet.at and not isinstance(written, dict):
        turn.set(sheet, (), sheet.as_map)


def strike_off(turn: Turn, thing: Thing) -> None:
    """Take an inline thing out of its list. For a room's `objects`, only note that it has gone."""
    if _is_among_objects(thing) and (outer := _outermost(turn, thing)).sheet.at != thing.sheet.at:
        thing = file_in_place(turn, outer, thing)[1]
    if _is_among_objects(thing):
        note_departure(turn, thing)
    else:
        turn.unset(replace(thing.sheet, at=inline.entry_keys(thing)), ())


def note_departure(turn: Turn, thing: Thing) -> None:
    """A room's `objects` list is never edited, so what has left it is noted elsewhere."""
    if thing.is_inline:
        room, names = _room_listing(turn, thing), {thing.id}
    else:
        room = turn.atlas.room(paths.parent(thing.path))
        names = {values.fold(thing.id), values.fold(thing.name)}
    if room is None:
        return
    objects = (each for each in inline.described_in(room.sheet) if not each.is_activation)
    if now_gone := {each.id for each in objects if each.id in names}:
        gone = records.load(turn.files, "taken", room.path, Taken)
        ids = tuple(sorted({*gone.ids, *now_gone}))
        records.save(turn.files, "taken", room.path, Taken(ids, gone.npcs))


def make_way(turn: Turn, folder: str, *names: str) -> None:
    """An entry of `objects` is taken to describe the file of its name. A newcomer is not that."""
    room = None if folders.is_system(paths.name(folder)) else turn.atlas.room(folder)
    if room and room.sheet.get("objects"):
        taken = tuple(map(values.fold, names))
        if any(each.id.startswith(taken) for each in inline.described_in(room.sheet)):
            for each in filter(_is_among_objects, room.things):
                if each.id.startswith(taken):  # It may be about to be numbered.
                    give_a_file(turn, each, folder)


def free_stem(
    turn: Turn, folder: str, stem: str, suffix: str, *others: str, is_new: bool = True
) -> str:
    """A path, less its suffix, where a thing neither lands on another nor takes its id."""
    # REPORT.pdf would be taken for a sidecar.
    if not folders.is_queue(folder) and not is_thing_name(stem + suffix):
        stem = stem.lower() if is_thing_name(stem.lower() + suffix) else f"{values.slug(stem)}-item"
    if paths.is_yaml(suffix) and not folders.is_queue(folder):  # Or it would adopt a picture.
        others += tuple(map(paths.suffix, pictures.in_folder(turn.files, folder)))
    suffixes = {suffix, *others, "", ".yml", ".yaml", ".contents"}
    return turn.files.free_path(folder, stem, *suffixes, is_new=is_new)


def room_written_in(turn: Turn, thing: Thing) -> Room | None:
    """The room whose file a thing is written in, or the zone of it whose entry has the thing."""
    room, at = turn.atlas.room_at(thing.path), thing.sheet.at
    while room:
        parts = (path for path, part in room.parts if _begins(at, part.at))
        if not (inner := next(filter(None, map(turn.atlas.room, parts)), None)):
            break
        room = inner
    return room


def _is_among_objects(thing: Thing) -> bool:
    return "objects" in thing.sheet.at or "flyweight" in thing.sheet.at


def _room_listing(turn: Turn, thing: Thing) -> Room | None:
    """The room, or the region of it, in whose `objects` or `cards_in_play` a thing is written."""
    is_listed = {"objects", "flyweight", "cards_in_play"}.intersection(thing.sheet.at)
    return room_written_in(turn, thing) if is_listed else None


def _entries_beside(turn: Turn, thing: Thing) -> list[Thing]:
    """The outermost things that are written in the same file."""
    if room := _room_listing(turn, thing):
        return inline.described_in(room.sheet)
    return _written_in(read_thing(turn.files, thing.path))


def _written_in(holder: Thing) -> list[Thing]:
    return [each.thing for each in inline.contents_of(holder.sheet) if not each.file]


def _outermost(turn: Turn, thing: Thing) -> Thing:
    around = (
        each for each in _entries_beside(turn, thing) if _begins(thing.sheet.at, each.sheet.at)
    )
    return next(around, thing)


def _folder_around(turn: Turn, thing: Thing) -> str:
    """The folder that an inline thing would be in, if it had a file."""
    if room := _room_listing(turn, thing):
        return room.path
    if paths.stem(thing.path).upper() == "OBJECT":
        return paths.parent(thing.path)
    return contents.folders_of(turn.atlas, read_thing(turn.files, thing.path))[0]


def _found_again(turn: Turn, thing: Thing, gone: Thing, filed: Thing) -> Thing:
    """When an entry is given a file, those in it go too, and those after it move up the list."""
    at, entry = thing.sheet.at, inline.entry_keys(gone)
    if not thing.is_inline or thing.path != gone.path:
        return thing
    if _begins(at, gone.sheet.at):
        at, waiting = filed.sheet.at + at[len(gone.sheet.at) :], [filed]
    elif _begins(at, entry[:-1]) and not _is_among_objects(gone):
        index, rest = at[len(entry) - 1], at[len(entry) :]
        if isinstance(index, int) and isinstance(entry[-1], int) and index > entry[-1]:
            at = (*entry[:-1], index - 1, *rest)
        waiting = _entries_beside(turn, thing)
    else:
        return thing
    for each in waiting:
        if each.sheet.at == at:
            return each
        waiting += _written_in(each)
    return thing


def _begins(keys: Keys, start: Keys) -> bool:
    return keys[: len(start)] == start
