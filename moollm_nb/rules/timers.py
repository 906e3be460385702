"""Steps that wait for a later tick. They are kept in the world, so UNDO takes them back."""

import re
from typing import Any

from msgspec import Struct

from moollm_nb.rules import rule_owners
from moollm_nb.rules.rule_owners import Placed
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import records
from moollm_nb.world.dialects.sheets import blank_sheet
from moollm_nb.world.errors import CommandError
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

MOST_WAITING = 200


class Clock(Struct, frozen=True):
    tick: int = 0


class Timer(Struct, frozen=True, omit_defaults=True):
    """Some steps, when they are due, who set them off and whose they are."""

    due: int
    steps: Any
    actor_file: str
    path: str
    name: str
    id: str = ""  # A room has none.
    namesakes: tuple[str, ...] = ()  # The paths of other things that could be taken for it.
    arguments: dict[str, str] = {}  # What was typed for the action that set them off.


class Timers(Struct, frozen=True):
    waiting: tuple[Timer, ...] = ()


def now(turn: Turn) -> int:
    return records.load(turn.files, "world", "clock", Clock).tick


def start(turn: Turn, ticks: int, steps: Any, owner: Thing | Room) -> None:
    """Keep some steps, to be taken that many ticks from now."""
    earlier = waiting(turn)
    if len(earlier) >= MOST_WAITING:
        raise CommandError(f"At most {MOST_WAITING} after: steps may be waiting at once.")
    id = owner.id if isinstance(owner, Thing) else ""
    others = tuple(each.path for each, _ in _named(turn, id) if each != owner) if id else ()
    due, typed = now(turn) + ticks, {name: str(e) for name, e in turn.action_arguments.items()}
    timer = Timer(due, steps, turn.actor_file, owner.path, owner.name, id, others, typed)
    records.save(turn.files, "world", "timers", Timers((*earlier, timer)))


def take_those_due(turn: Turn) -> list[Timer]:
    """Return the timers whose tick has come, oldest first, and forget them."""
    every, tick = waiting(turn), now(turn)
    if due := [each for each in every if each.due <= tick]:
        later = tuple(each for each in every if each.due > tick)
        records.save(turn.files, "world", "timers", Timers(later))
    return due


def owner_of(turn: Turn, timer: Timer) -> tuple[Thing | Room, Room]:
    """Find a timer's owner, and the room that it is now in.

    One that is gone, such as a cake that was eaten, is taken to be with the actor.
    """
    if not timer.id and (room := turn.atlas.room(timer.path)):
        return room, room
    found = _named(turn, timer.id) if timer.id else []
    unmoved = (each for each in found if (each[0].path, each[0].id) == (timer.path, timer.id))
    moved = (each for each in found if each[0].path not in timer.namesakes)
    gone = Thing(timer.id or "room", timer.path, "file", blank_sheet(timer.path, name=timer.name))
    return next(unmoved, None) or next(moved, (gone, turn.here))


def _named(turn: Turn, id: str) -> list[Placed]:
    """Find the things that may have timers and have this id, which a move may have numbered."""
    numbered = re.compile(re.sub(r"\\-\d+$", "", re.escape(id)) + r"(-\d+)?", re.IGNORECASE)
    return [each for each in rule_owners.near_key(turn, "after") if numbered.fullmatch(each[0].id)]


def waiting(turn: Turn) -> tuple[Timer, ...]:
    return records.load(turn.files, "world", "timers", Timers).waiting
