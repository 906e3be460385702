"""How a world writes its goals, the oil in its lamps, and its grues."""

from dataclasses import dataclass
from functools import lru_cache

from moollm_nb.world.dialects import values, variables
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

DARKNESS_TURNS = 3
GRUE_WARNING = "It is pitch black. You are likely to be eaten by a grue."
GRUE_ATTACK = "You have been eaten by a grue."


@dataclass(frozen=True)
class Goal:
    id: str
    description: str
    condition: str
    hints: tuple[str, ...]
    points: float
    reward: float  # For an agent: its points, or 1 if it is given none.


@lru_cache(maxsize=16)
def goals_in(adventure: Sheet) -> list[Goal]:
    """Read the goals that have a `when`. Others are prose, which nothing can check."""
    written = adventure.fields.get("goals")
    entries = [*values.mapping(written).items(), *(("", each) for each in values.several(written))]
    found: dict[str, Goal] = {}
    for key, fields in ((key, values.mapping(each)) for key, each in entries):
        if condition := values.text(fields.get("when")):
            about = (
                values.line(values.first(fields, "description", "name"))
                or values.title(key)
                or condition
            )
            id = values.slug(key or values.text(fields.get("id")) or about) or "goal"
            while id in found:  # Or to meet one would be to meet both.
                id += f"-{len(found) + 1}"
            points = values.number(fields.get("points"))
            hints, reward = values.words(fields.get("hints")), 1 if points is None else points
            found[id] = Goal(id, about, condition, hints, points or 0, reward)
    return list(found.values())


@dataclass(frozen=True)
class Fuel:
    keys: tuple[str, ...]  # Of the field that holds the oil.
    oil: float
    per_move: float
    warnings: dict[float, str]  # By the level of oil at which each is given.


def fuel_of(lamp: Thing) -> Fuel | None:
    """Read a lamp's `oil`, `consumption.per_move` and `warnings`. None if it burns for ever."""
    keys = variables.keys_to(lamp, ["oil"])
    oil = values.number(variables.value_at(lamp, keys))
    per_move = values.number(variables.value_at(lamp, ("consumption", "per_move")))
    if oil is None or per_move is None or per_move <= 0:
        return None
    warnings = {
        level: values.prose(each.get("message"))
        for each in map(values.mapping, values.several(lamp.fields.get("warnings")))
        if (level := values.number(each.get("threshold"))) is not None
    }
    return Fuel(keys, oil, per_move, warnings)


@dataclass(frozen=True)
class Grue:
    warning: str
    attack: str
    darkness_turns: float


def grue_in(room: Room) -> Grue | None:
    """Read the grue that haunts a room's dark. A room that says nothing of grues has none.

    The first paragraph of a `grue_event` is the warning, and the rest tells of the attack.
    """
    fields = {**room.whole.fields, **room.fields}
    event, rules = values.prose(fields.get("grue_event")), values.mapping(fields.get("grue_rules"))
    is_safe = values.yes(fields.get("grue_safe"), otherwise=not (event or rules))
    if is_safe or not values.yes(rules.get("can_appear"), otherwise=True):
        return None
    warning, *rest = event.split("\n\n")
    # A paragraph in brackets claims an effect, such as a reincarnation, that nothing carries out.
    attack = [each for each in rest if not each.startswith("[")]
    attack += [] if any(GRUE_ATTACK in each for each in attack) else [GRUE_ATTACK]
    turns = values.number(rules.get("darkness_turns"))
    return Grue(
        warning or GRUE_WARNING, "\n\n".join(attack), DARKNESS_TURNS if turns is None else turns
    )
