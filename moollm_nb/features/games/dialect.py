"""How a world writes its goals, in ADVENTURE.yml."""

from dataclasses import dataclass
from functools import lru_cache

from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet


@dataclass(frozen=True)
class Goal:
    id: str
    description: str
    condition: str
    hints: tuple[str, ...]
    points: float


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
            points = values.number(fields.get("points")) or 0
            found[id] = Goal(id, about, condition, values.words(fields.get("hints")), points)
    return list(found.values())
