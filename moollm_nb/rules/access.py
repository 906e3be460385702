"""Who may know of a room, and who may enter it."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from moollm_nb.rules import condition_values, knowledge, light
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, NoMatch
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing


def may_see(turn: Turn, room: Room) -> bool:
    """Whether a room may be listed, drawn or suggested."""
    return all(_is_known(turn, each) for each in _thresholds(turn, room))


def may_watch(turn: Turn, room: Room) -> bool:
    """Whether the map may say who is in a room: not in the dark, nor if that is private."""
    is_private = room.hides_its_people and not paths.within(turn.here.path, room.path)
    return light.can_see(turn, room) and not is_private


def is_undiscovered(turn: Turn, room: Room) -> bool:
    """A secret room is not there at all, even by name, until it is found."""
    secrets = (each for each in _thresholds(turn, room) if each.visibility == "secret")
    return not all(_is_known(turn, each) for each in secrets)


def refusal(turn: Turn, room: Room) -> str:
    """Why the actor may not enter, if so. The rules of the rooms around it count too."""
    reasons = (_refusal_of(turn, each) for each in _thresholds(turn, room))
    return next(filter(None, reasons), "")


def has_rules(room: Room | None) -> bool:
    """Say whether a room, or one around it, has any rule on who may see it or enter it."""
    return room is not None and (bool(room.access) or has_rules(room.parent))


def check_entry(turn: Turn, room: Room) -> None:
    if is_undiscovered(turn, room):
        raise NoMatch("You know of no such room.")
    if reason := refusal(turn, room):
        raise CommandError("You are not let in." if turn.game else reason)


def discover(turn: Turn, room: Room) -> None:
    """Come to know of a hidden room, and of those around it."""
    new = [each.path for each in _thresholds(turn, room) if not _is_known(turn, each)]
    if new:
        turn.remember(discoveries=(*turn.mind.discoveries, *new))


def search(turn: Turn) -> list[Room]:
    """Find the secret rooms that this one leads to."""
    beyond = (turn.atlas.room(way.target) for way in turn.here.ways if way.target)
    found = [room for room in beyond if room and is_undiscovered(turn, room)]
    for room in found:
        discover(turn, room)
    return found


def unlock(turn: Turn, lock: Exit | Thing) -> None:
    name = f"The way {lock.name}" if isinstance(lock, Exit) else lock.name
    if not lock.locked:
        raise NoMatch(f"{name} is not locked.")
    if lock.key and not condition_values.carries(turn, lock.key):
        key = knowledge.key_to(turn, lock) or "a key"
        raise CommandError(f"{name} needs {key}, which you do not carry.")
    turn.set(lock.sheet, lock.locked_keys, False)


def _thresholds(turn: Turn, room: Room) -> Iterator[Room]:
    """The rooms that the actor would have to get into, to be in this one. Outermost first."""
    if not has_rules(room) or room in _inside(turn.here):
        return
    if around := room.parent:
        yield from _thresholds(turn, around)
    if room.access:
        yield room


def _inside(room: Room | None) -> Iterator[Room]:
    """A room, and the rooms around it. Being parked in a room is not being in it."""
    while room:
        yield room
        room = None if room.is_vehicle else room.parent


def _is_known(turn: Turn, room: Room) -> bool:
    if room.visibility not in ("private", "secret") or room.path in turn.mind.discoveries:
        return True
    return room.visibility == "private" and _is_named(turn, room.access.get("who_allowed"))


def _refusal_of(turn: Turn, room: Room) -> str:
    allowed, needs = room.access.get("who_allowed"), values.words(room.access.get("requires"))
    if _is_named(turn, room.access.get("who_denied")):
        return f"{turn.actor.name} is not allowed in {room.name}."
    if _is_named(turn, allowed) or (needs and all(_is_met(turn, each) for each in needs)):
        return ""
    if needs:
        return f"{room.name} requires {' and '.join(needs)}."
    return f"{room.name} is only for {', '.join(values.words(allowed))}." if allowed else ""


def _is_met(turn: Turn, requirement: str) -> bool:
    """Terms are joined by AND and OR, and each is met by a flag or a carried thing."""
    options = (re.split(r"(?i) and ", each) for each in re.split(r"(?i) or ", requirement))
    return any(all(condition_values.holds(turn, term) for term in terms) for terms in options)


def _is_named(turn: Turn, entries: object) -> bool:
    """Entries are like `ada`, `characters/staff/*` and `player if has_flag('vip')`."""
    for entry in values.words(entries):
        pattern, _, condition = entry.partition(" if ")
        pattern = pattern.lower().rstrip("/")
        fits = any(name == pattern or fnmatchcase(name, pattern) for name in _names(turn))
        if fits and (not condition or condition_values.truth(turn, condition)):
            return True
    return False


def _names(turn: Turn) -> Iterator[str]:
    actor = turn.actor
    yield from (name.lower() for name in (actor.id, actor.name, actor.path))
    yield from paths.ancestors(actor.path.lower())
    yield actor.path.lower().removesuffix(paths.suffix(actor.path))
    if actor.path == turn.player_file:
        yield "player"
