"""The owner of a `do:` list: following it as the steps move it, and the fields that it names."""

import re
from collections.abc import Callable
from dataclasses import replace

from moollm_nb.rules import (
    reach,
)
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.world import contents
from moollm_nb.world.dialects import variables
from moollm_nb.world.dialects.sheets import read_sheet
from moollm_nb.world.errors import CommandError
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing, read_thing

Owner = Thing | Room


def tracker(turn: Turn, owner: Owner) -> Callable[[], Owner]:
    """Call what this returns after a command, to find the owner wherever that has put it."""
    if isinstance(owner, Room):
        return lambda: owner
    files, renumbered = turn.files, re.compile(rf"{re.escape(owner.id)}(-\d+)?", re.IGNORECASE)
    earlier = {path: files.kind(path) for path in files.touched()}

    def find() -> Owner:
        if now := as_it_is_now(turn, owner):
            return now
        made = (each for each in files.touched() if not earlier.get(each, files.before.kind(each)))
        folders = dict.fromkeys(paths.parent(each) for each in made if files.kind(each))
        arrivals = (
            thing
            for folder in folders
            if not folder.startswith(paths.HOME)
            for thing in turn.atlas.kept_in(folder)
            if not earlier.get(thing.path, files.before.kind(thing.path))
        )
        return next((each for each in arrivals if renumbered.fullmatch(each.id)), owner)

    return find


def field_named(turn: Turn, name: str, owner: Owner) -> tuple[Owner | Exit, tuple[str, ...]]:
    """`oil` is the owner's. `player.gold`, `room.lighting` and `north.locked` are others'."""
    first, *rest = name.removeprefix("self.").split(".")
    may_be_anothers = rest and not name.startswith("self.")
    other = _other_named(turn, first, owner) if may_be_anothers else None
    subject = other or still_there(turn, owner)
    keys = variables.keys_to(subject, rest if other else [first, *rest])
    if isinstance(subject, Character) and keys[0] in ("location", "home"):
        raise CommandError(f"{owner.sheet.file}: to move somebody, run a command such as go north.")
    return subject, keys


def is_away_with_actor(turn: Turn, name: str, owner: Owner) -> bool:
    """Say whether a hook names a field of an actor who is elsewhere, or of what they carry."""
    first, dot, _ = name.partition(".")
    if turn.is_actor_in_reach or not dot or _other_named(turn, first, owner):
        return False
    return _other_named(turn.but(hook_room=""), first, owner) is not None


def _other_named(turn: Turn, name: str, owner: Owner) -> Owner | Exit | None:
    """Return whose field `name.field` is, unless it is a nested field of the owner's."""
    if name == "room":
        return turn.here
    if name in ("player", "me") and turn.is_actor_in_reach:
        return turn.actor
    if variables.has(owner, name):
        return None
    things = {each.id: each for _, each in reach.at_hand(turn)}
    rooms = {paths.name(room.path): room for room in turn.here.children}
    return things.get(name) or rooms.get(name) or turn.here.exits.get(name)


def still_there(turn: Turn, owner: Owner) -> Owner:
    if now := as_it_is_now(turn, owner):
        return now
    raise CommandError(f"{owner.sheet.file}: its do: list changes {owner.name} after it has gone.")


def as_it_is_now(turn: Turn, owner: Owner) -> Owner | None:
    """An earlier step may have changed it. None if it is no longer where it was."""
    if isinstance(owner, Room):
        return turn.atlas.room(owner.path)
    if owner.has_file:
        return turn.atlas.thing(owner.path)
    if owner.is_folder:
        sheet = read_sheet(turn.files, owner.sheet.file)
        return replace(owner, sheet=sheet) if turn.files.kind(owner.path) else None
    room = turn.atlas.room_at(owner.path)
    holders = [each for _, each in reach.at_hand(turn)]
    holders += [*room.things, *room.characters] if room else [read_thing(turn.files, owner.path)]
    return next((each for _, each in contents.unpacked(turn.atlas, holders) if each == owner), None)
