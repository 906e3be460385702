"""Things move by moving their files: bytes unchanged, and never over another."""

from msgspec import Struct

from moollm_nb.rules import hooks, inline_things, parcels, reach, stacks
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths, records
from moollm_nb.storage.steps import Gift
from moollm_nb.world import compass, contents, folders, pictures
from moollm_nb.world.dialects import prototypes
from moollm_nb.world.errors import CommandError
from moollm_nb.world.things import Character, Thing, read_thing

DEEPEST_NESTING = 64


class Away(Struct, frozen=True):
    """How a thing with a home had its `location` written, before it was first moved."""

    place: str = ""
    written: str = ""


def take(turn: Turn, thing: Thing, count: int = 1) -> Thing:
    in_own_stack = thing.is_stack and thing.path == turn.actor_file
    if in_own_stack or (not thing.is_only_listed and thing in reach.carried(turn)):
        raise CommandError(f"You already have {thing.name}.")
    turn.give_actor_a_file()
    return _hand_over(turn, thing, count, turn.actor, turn.actor.inventory_folder)


def drop(turn: Turn, thing: Thing, count: int = 1) -> Thing:
    dropped = _hand_over(turn, thing, count, turn.here, turn.here.path)
    hooks.after_thing_added.run(turn)
    return dropped


def give(turn: Turn, thing: Thing, to: Character, count: int = 1) -> Thing:
    if not to.has_file:
        raise CommandError(
            f"{to.name} is written inside {to.path}, and needs a file to carry things."
        )
    if to.path == turn.actor_file:
        raise CommandError(f"You already have {thing.name}.")
    given = _hand_over(turn, thing, count, to, to.inventory_folder)
    if not turn.is_trial:
        what = f"{count} {thing.id}" if thing.is_stack and count > 1 else thing.name
        turn.gifts.append(Gift(turn.actor.id, what, to.path))
    hooks.after_gift.run(turn, given, to)
    return given


def _hand_over(turn: Turn, thing: Thing, count: int, to: stacks.Holder, folder: str) -> Thing:
    if not thing.is_stack:
        return move(turn, thing, folder)
    source = _stack_holder(turn, thing)
    inline_things.spell_out(turn, to.sheet)
    stacks.transfer(turn, thing, count, source, to)
    return thing


def _stack_holder(turn: Turn, stack: Thing) -> stacks.Holder:
    return inline_things.room_written_in(turn, stack) or read_thing(turn.files, stack.path)


def use_up(turn: Turn, thing: Thing) -> None:
    """Destroy a thing, or one of a stack."""
    if thing.is_stack:
        item, instance = thing.place_in_stack
        stacks.take(turn, _stack_holder(turn, thing), item, 1, first=instance or 0)
    else:
        destroy(turn, thing)


def check_movable(thing: Thing) -> None:
    if thing.is_only_listed:
        raise CommandError(f"{thing.name} is only listed in {thing.path}: it has no file to move.")
    if isinstance(thing, Character):
        raise CommandError(f"{thing.name} is somebody, and cannot be carried.")
    if thing.is_stack:
        raise CommandError(f"{thing.name} is in a stack, which only GET, DROP and GIVE can move.")
    if not thing.portable:
        raise CommandError(f"{thing.name} is not portable.")


def put(turn: Turn, thing: Thing, holder: Thing) -> Thing:
    if isinstance(holder, Character):
        raise CommandError(f"{holder.name} is somebody. Try: give {thing.id} to {holder.id}")
    if (holder.is_only_listed or holder.is_stack) or paths.is_mounted(holder.path):
        raise CommandError(f"Nothing can be put in {holder.name}: it has no file in this world.")
    reach.check_open(turn, holder)
    if reach.address_among(list(contents.unpacked(turn.atlas, [thing])), holder):
        raise CommandError(f"{thing.name} cannot go inside itself.")
    holder, thing = inline_things.file_in_place(turn, holder, thing)
    return move(turn, thing, contents.folders_of(turn.atlas, holder)[0])


def move(turn: Turn, thing: Thing, folder: str) -> Thing:
    """Put a thing in a folder, and return it as it is there."""
    check_movable(thing)
    if rider := thing.rider:
        for each in turn.here.characters:
            if each.id == rider:
                raise CommandError(f"{each.name} is riding {thing.name}.")
    return transport(turn, thing, folder)


def transport(turn: Turn, thing: Thing, folder: str) -> Thing:
    """Move a thing, whether or not anybody could lift it."""
    if any(paths.within(folder, each) for each in contents.folders_of(turn.atlas, thing)):
        raise CommandError(f"{thing.name} cannot go inside itself.")
    if folder.count("/") >= DEEPEST_NESTING:
        raise CommandError(f"Containers nest at most {DEEPEST_NESTING} folders deep.")
    if not thing.is_inline and turn.atlas.place_of(thing) == folder:
        raise CommandError(f"{thing.name} is already there.")
    inline_things.make_way(turn, folder, thing.id, thing.name)
    if thing.is_inline:
        return inline_things.give_a_file(turn, thing, folder)
    inline_things.note_departure(turn, thing)
    if thing.is_worn and thing in turn.carried:
        turn.set(thing.sheet, ("worn",), False)
    if thing.has_home:
        return _relocate(turn, thing, folder)
    moved = _move_files(turn, thing, folder)
    parcels.follow(turn, thing.path, moved.path)
    _tidy(turn, paths.parent(thing.path))
    return moved


def destroy(turn: Turn, thing: Thing) -> None:
    if isinstance(thing, Character) or (thing.is_only_listed or thing.is_stack):
        check_movable(thing)
    if not _is_empty(turn, thing):
        raise CommandError(f"{thing.name} is not empty.")
    if thing.is_inline:
        inline_things.strike_off(turn, thing)
    else:
        inline_things.note_departure(turn, thing)
        parcels.remove_error_report(turn, thing.path, parcels.find(turn, thing.path))
        # A folder that was left behind would be taken for a container of the same name.
        inside = contents.folders_of(turn.atlas, thing)
        own = (thing.path, *pictures.of_file(turn.files, thing.path))
        for path in (*own, *(each for each in inside if not turn.files.is_link(each))):
            turn.files.remove(path)
        _tidy(turn, paths.parent(thing.path))


def _is_empty(turn: Turn, thing: Thing) -> bool:
    """Say whether a thing holds nobody and no file but litter. Even a README counts."""
    inside = contents.folders_of(turn.atlas, thing)
    files = (path for each in inside for path in folders.kept_files(turn.files, each))
    return not (
        any(not each.is_inline for each in contents.of_thing(turn.atlas, thing))
        or any(path != thing.sheet.file for path in files)
        or _passengers(turn, thing, inside)
    )


def _tidy(turn: Turn, folder: str) -> None:
    """Take away a folder that was made only to hold things, once it holds none.

    An inventory stays: it will soon be wanted again, and a folder is slow to remove.
    """
    if folder.endswith(("/inventory", ".inventory")) or turn.files.listing(folder):
        return
    is_pocket = folder.endswith((".contents", folders.TRANSIT))
    if is_pocket or (turn.atlas.room(folder) and not compass.cell_at(folder)):
        turn.files.prune(folder)


def _move_files(turn: Turn, thing: Thing, folder: str) -> Thing:
    suffix = paths.suffix(thing.path) if thing.has_file else ""
    shown = pictures.of_file(turn.files, thing.path)
    old = thing.path.removesuffix(suffix)
    others = map(paths.suffix, shown)
    new = inline_things.free_stem(turn, folder, thing.id, suffix, *others, is_new=False)
    inside = contents.folders_of(turn.atlas, thing)
    passengers = _passengers(turn, thing, inside)
    instances = turn.atlas.paths_to_prototype(thing.path)
    for path in dict.fromkeys([thing.path, *shown, *inside]):
        if turn.files.kind(path):
            turn.files.move(path, new + path.removeprefix(old))
    for written in instances:
        prototypes.note_move(turn.files, written, new + suffix)
    inline_things.keep_prototype(turn, thing, new + thing.sheet.file.removeprefix(old))
    for passenger, place in passengers:
        moved_too = any(paths.within(passenger.path, each) for each in inside)
        file = new + passenger.path.removeprefix(old) if moved_too else passenger.path
        turn.locate(read_thing(turn.files, file), new + place.removeprefix(old))
    if thing.is_folder:
        return Thing(paths.name(new), new, "folder", thing.sheet)
    return read_thing(turn.files, new + suffix)


def _passengers(turn: Turn, thing: Thing, inside: list[str]) -> list[tuple[Thing, str]]:
    """Whoever and whatever is inside a thing by `location`, which has to follow it."""
    found = dict.fromkeys(each for folder in inside for each in turn.atlas.roamers_near(folder))
    places = ((each, turn.atlas.place_of(each) or "") for each in found)
    within = [(each, at) for each, at in places if any(paths.within(at, f) for f in inside)]
    return [(each, at) for each, at in within if each.location and each != thing]


def _relocate(turn: Turn, thing: Thing, folder: str) -> Thing:
    """Change `location`. Back where it began, it is written just as it was."""
    away = records.load(turn.files, "away", thing.path, Away)
    if away.place == folder:
        records.save(turn.files, "away", thing.path, Away())
        if away.written:
            turn.set(thing.sheet, thing.location_keys, away.written)
        else:
            turn.unset(thing.sheet, thing.location_keys)
    else:
        began = Away(turn.atlas.place_of(thing) or "", thing.location)
        records.save(turn.files, "away", thing.path, away if away.place else began)
        turn.locate(thing, folder)
    return read_thing(turn.files, thing.path)
