"""The names that a condition may use, and what they stand for in a turn."""

from typing import Any

from moollm_nb.rules.turn import Turn
from moollm_nb.world import conditions, contents, values
from moollm_nb.world.conditions import Described, Functions, Lookup, Truth, Unknown
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

Subject = Thing | Room | None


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
    held = contents.of_character(turn.atlas, turn.actor)
    return any(_answers_to(thing, name) for _, thing in contents.unpacked(turn.atlas, held))


def needs_of(character: Thing) -> dict[str, float]:
    written = values.mapping(values.dig(character.fields, *needs_keys(character)))
    levels = {need: values.number(level) for need, level in written.items()}
    return {need: level for need, level in levels.items() if level is not None}


def needs_keys(character: Thing) -> tuple[str, ...]:
    in_sims = "needs" not in character.fields and values.dig(character.fields, "sims", "needs")
    return ("sims", "needs") if in_sims else ("needs",)


def functions(turn: Turn) -> Functions:
    return {
        "has": lambda name: carries(turn, name),
        "has_flag": lambda name: has_flag(turn, name),
        "here": lambda name: any(_answers_to(each, name) for each in _present(turn)),
    }


def names(turn: Turn, subject: Subject = None) -> Lookup:
    def lookup(name: str) -> Any:
        own = subject.fields if subject else {}
        for fields in (own, values.mapping(own.get("state")), _standing(turn, name, subject)):
            try:
                return conditions.field_of(fields, name)
            except Unknown:
                continue
        return _from_surroundings(turn, name)

    return lookup


def _standing(turn: Turn, name: str, subject: Subject) -> dict[str, Any]:
    """The names that mean the same in every world."""
    actor, here = turn.actor, turn.here
    match name:
        case "room":
            return {name: Described(here.path, here.fields)}
        case "self" if subject:
            return {name: Described(subject.name, subject.fields)}
        case "player" | "me" | "actor":
            ours = {"inventory": _carried_ids(turn), "needs": needs_of(actor)}
            return {name: Described(actor.id, {**actor.fields, **ours})}
        case "inventory":
            return {name: _carried_ids(turn)}
        case "needs":
            return {name: needs_of(actor)}
        case "flags":
            return {name: list(turn.mind.flags)}
        case "in_inventory" if isinstance(subject, Thing):
            return {name: subject in contents.of_character(turn.atlas, actor)}
    return {}


def _from_surroundings(turn: Turn, name: str) -> Any:
    if has_flag(turn, name):
        return True
    for thing in contents.of_character(turn.atlas, turn.actor) + _present(turn):
        if values.fold(thing.id) == values.fold(name):
            return Described(thing.id, thing.fields)
    adventure = turn.atlas.world.adventure.fields
    world_flags = adventure.get("flags") or values.dig(adventure, "simulation", "flags")
    return conditions.field_of({**values.mapping(world_flags), **turn.here.fields}, name)


def _present(turn: Turn) -> list[Thing]:
    return [*turn.here.things, *turn.here.characters]


def _carried_ids(turn: Turn) -> list[str]:
    return [thing.id for thing in contents.of_character(turn.atlas, turn.actor)]


def _answers_to(thing: Thing, name: str) -> bool:
    wanted = values.fold(name.removesuffix(".yml"))
    return wanted in map(values.fold, (thing.id, thing.name, *thing.aliases))
