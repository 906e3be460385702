"""The names that a condition may use, and what they stand for in a turn."""

from contextlib import suppress
from itertools import chain, takewhile
from typing import Any

from moollm_nb.rules import hooks, parcels
from moollm_nb.rules.turn import Turn
from moollm_nb.world import conditions, contents
from moollm_nb.world.conditions import Functions, Lookup, Truth, Unknown
from moollm_nb.world.dialects import values, variables
from moollm_nb.world.exits import direction
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

Subject = Thing | Room | None

NAMES = ("room", "player", "inventory", "needs", "flags", "depth")


def truth(turn: Turn, condition: str, subject: Subject = None) -> Truth:
    """Whether a condition holds. Bare names are the subject's fields, before anything else."""
    found = conditions.truth(condition, names(turn, subject), functions(turn))
    return True if found is None and holds(turn, condition) else found


def holds(turn: Turn, term: str) -> bool:
    """Whether the actor has a flag, or carries a thing, of that name."""
    return has_flag(turn, term) or carries(turn, term)


def has_flag(turn: Turn, name: str) -> bool:
    return values.fold(name) in turn.mind.flags


def carries(turn: Turn, name: str) -> bool:
    """Things in carried containers count."""
    return any(answers_to(thing, name) for _, thing in contents.unpacked(turn.atlas, turn.carried))


def known_names(turn: Turn) -> set[str]:
    """Return the names and functions that mean the same in every world."""
    return {*NAMES, *functions(turn), *chain.from_iterable(hooks.condition_names.answers(turn))}


def functions(turn: Turn) -> Functions:
    return {
        "has": lambda name: carries(turn, name),
        "has_flag": lambda name: has_flag(turn, name),
        "here": lambda name: any(answers_to(each, name) for each in _present(turn)),
        "is_room": lambda path: _room_at(turn, path) is not None,
        "count": lambda name, path=".": _count(_room(turn, path), name),
        "waiting": lambda path=".": len(parcels.in_order(turn, _room(turn, path).inbox)),
        "leads": lambda name, path=".": _leads(_room(turn, path), name),
    }


def _room_at(turn: Turn, written: str) -> Room | None:
    """Without quotes, cat-cave has been read as cat_cave."""
    path = written.rstrip("/")
    return turn.atlas.room(path) or turn.atlas.room(path.replace("_", "-"))


def _room(turn: Turn, path: str) -> Room:
    """A room by its path from the root. `.` is the one that the actor is in."""
    room = turn.here if path == "." else _room_at(turn, path)
    if room is None:
        raise Unknown(path)
    return room


def _count(room: Room, name: str) -> int:
    found = (each for each in (*room.things, *room.characters) if answers_to(each, name))
    return sum(each.count for each in found)


def _leads(room: Room, name: str) -> str:
    way = room.exits.get(direction(name)) or room.exits.get(values.fold(name))
    return (way.target or "") if way else ""


def names(turn: Turn, subject: Subject = None) -> Lookup:
    def lookup(name: str) -> Any:
        if name in turn.action_arguments:
            return turn.action_arguments[name]
        with suppress(Unknown):
            if subject:
                return variables.own(subject, name)
        standing = _standing(turn, name, subject)
        return standing[name] if standing else _from_surroundings(turn, name)

    return lookup


def _standing(turn: Turn, name: str, subject: Subject) -> dict[str, Any]:
    """The names that mean the same in every world."""
    actor, here = turn.actor, turn.here
    match name:
        case "room":
            return {name: variables.described(here.path, here)}
        case "self" if subject:
            return {name: variables.described(subject.name, subject)}
        case "player" | "me" | "actor":
            ours = {"inventory": _carried_ids(turn), "needs": actor.needs}
            return {name: variables.described(actor.id, actor, **ours)}
        case "inventory":
            return {name: _carried_ids(turn)}
        case "needs":
            return {name: actor.needs}
        case "depth":
            return {name: len({*takewhile(lambda path: path != here.path, turn.mind.stack)}) + 1}
        case "flags":
            return {name: list(turn.mind.flags)}
        case "in_inventory" if isinstance(subject, Thing):
            return {name: subject in turn.carried}
    for added in hooks.condition_names.answers(turn):
        if name in added:
            return {name: added[name]()}
    return {}


def _from_surroundings(turn: Turn, name: str) -> Any:
    if has_flag(turn, name):
        return True
    held = turn.carried
    packed = (thing for _, thing in contents.unpacked(turn.atlas, held))
    for thing in chain(held, _present(turn), packed):
        if values.fold(thing.id) == values.fold(name):
            return variables.described(thing.id, thing)
    try:
        return variables.of_surroundings(turn.here, turn.atlas.adventure, name)
    except Unknown:
        if values.fold(name) in turn.atlas.flags_in_steps():  # Known, though it is not yet set.
            return False
        raise


def _present(turn: Turn) -> list[Thing]:
    return [*turn.here.things, *turn.here.characters]


def _carried_ids(turn: Turn) -> list[str]:
    return [thing.id for thing in turn.carried]


def answers_to(thing: Thing, name: str) -> bool:
    wanted = values.fold(name.removesuffix(".yml"))
    return wanted in map(values.fold, (thing.id, thing.name, *thing.aliases))
