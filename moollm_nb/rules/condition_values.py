"""The names that a condition may use, and what they stand for in a turn."""

import ast
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import chain, takewhile
from typing import Any

from moollm_nb.rules import hooks, parcels
from moollm_nb.rules.turn import Turn
from moollm_nb.world import conditions, contents
from moollm_nb.world.conditions import Functions, Lookup, TakesExpressions, Truth, Unknown
from moollm_nb.world.dialects import values, variables
from moollm_nb.world.exits import direction
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

Subject = Thing | Room | None

NAMES = ("room", "player", "inventory", "needs", "flags", "depth")


def truth(turn: Turn, condition: str, subject: Subject = None) -> Truth:
    """Whether a condition holds. Bare names are the subject's fields, before anything else."""
    found = conditions.truth(condition, names(turn, subject), functions(turn, subject))
    return True if found is None and holds(turn, condition) else found


def value(turn: Turn, tree: ast.expr, subject: Subject = None) -> Any:
    """Return what a parsed expression comes to. Raise Unknown if it names nothing."""
    return conditions.value_of(tree, names(turn, subject), functions(turn, subject))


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


def functions(turn: Turn, subject: Subject = None) -> Functions:
    return _Functions(turn, subject)


class _Functions(Mapping[str, Callable[..., Any]]):
    """Ours and the features'. Most conditions call none, so none is made until it is wanted."""

    __slots__ = ("subject", "turn")

    def __init__(self, turn: Turn, subject: Subject) -> None:
        self.turn, self.subject = turn, subject

    def __getitem__(self, name: str) -> Callable[..., Any]:
        if name in _FUNCTIONS:
            return partial(_FUNCTIONS[name], self.turn)
        for added in hooks.condition_functions.answers(self.turn):
            if name in added:
                return TakesExpressions(added[name], self.turn, self.subject)
        raise KeyError(name)

    def __iter__(self) -> Iterator[str]:
        return chain(_FUNCTIONS, *hooks.condition_functions.answers(self.turn))

    def __len__(self) -> int:
        return sum(1 for _ in self)


_FUNCTIONS: Mapping[str, Callable[..., Any]] = {
    "has": carries,
    "has_flag": has_flag,
    "here": lambda turn, name: any(answers_to(each, name) for each in _present(turn)),
    "is_room": lambda turn, path: _room_at(turn, path) is not None,
    "count": lambda turn, name, path=".": _count(_room(turn, path), name),
    "waiting": lambda turn, path=".": len(parcels.in_order(turn, _room(turn, path).inbox)),
    "leads": lambda turn, name, path=".": _leads(_room(turn, path), name),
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
    return partial(_value_named, turn, subject)


def _value_named(turn: Turn, subject: Subject, name: str) -> Any:
    """Look among what was typed, the subject's fields, and the names that every world has."""
    if name in turn.action_arguments:
        return turn.action_arguments[name]
    if subject and (own := variables.own(subject, name)) is not variables.ABSENT:
        return own
    match name:
        case "room":
            return variables.described(turn.here.path, turn.here)
        case "self" if subject:
            return variables.described(subject.name, subject)
        case "player" | "me" | "actor":
            ours = {"inventory": _carried_ids(turn), "needs": turn.actor.needs}
            return variables.described(turn.actor.id, turn.actor, **ours)
        case "inventory":
            return _carried_ids(turn)
        case "needs":
            return turn.actor.needs
        case "depth":
            return len({*takewhile(turn.here.path.__ne__, turn.mind.stack)}) + 1
        case "flags":
            return list(turn.mind.flags)
        case "in_inventory" if isinstance(subject, Thing):
            return subject in turn.carried
    for added in hooks.condition_names.answers(turn):
        if name in added:
            try:
                return added[name]()
            except Unknown:
                break
    return _from_surroundings(turn, name)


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
