"""How a world writes its parameters."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.things import Thing


@dataclass(frozen=True)
class Parameter:
    """A number that rules read and experiments vary. `min`, `max` and `step` suit a slider."""

    name: str
    default: float
    min: float
    max: float
    step: float
    description: str = ""
    allowed: tuple[float, float] = (-math.inf, math.inf)  # Only bounds that the author wrote.


@lru_cache(maxsize=16)
def parameters_in(adventure: Sheet) -> dict[str, Parameter]:
    """Read the parameters by name. An entry that gives no number is not one."""
    written = values.mapping(adventure.fields.get("parameters"))
    return {name: found for name, each in written.items() if (found := _parameter(name, each))}


def _parameter(name: str, written: Any) -> Parameter | None:
    fields = written if isinstance(written, dict) else {"default": written}
    low, high, step = (values.number(fields.get(key)) for key in ("min", "max", "step"))
    if (default := values.number(fields.get("default", low))) is None:
        return None
    allowed = (-math.inf if low is None else low, math.inf if high is None else high)
    # A fraction is likely to be a share. Other sliders end at a power of ten.
    reach = 1 if 0 < abs(default) < 1 else 10 ** len(str(int(min(2 * abs(default), 1e300))))
    low = min(default, (0 if default >= 0 else -reach) if low is None else low)
    high = max(default, reach if high is None else high)
    if not step or step < 0:
        is_whole = all(each == int(each) for each in (default, low, high)) and high - low > 1
        step = 1 if is_whole else 10 ** math.floor(math.log10(min(high - low, 1e300) or 1) - 2)
    about = values.line(fields.get("description"))
    return Parameter(name, plain(default), plain(low), plain(high), plain(step), about, allowed)


def plain(number: float) -> float:
    """Return a whole number as an int, and any other with all of its digits."""
    return int(number) if number == int(number) and abs(number) < 2**53 else number


def plots_in(adventure: Sheet) -> dict[str, dict[str, str]]:
    """Read a world's `plots`. An entry is an expression, or a map of them to share one plot."""
    written = adventure.fields.get("plots")
    entries = values.mapping(written) or {each: each for each in values.words(written)}
    return {
        str(title): {
            str(name): values.text(expression)
            for name, expression in (values.mapping(entry) or {title: entry}).items()
        }
        for title, entry in entries.items()
    }


def colour_of(character: Thing) -> str:
    return values.line(values.first(character.fields, "color", "colour")).lower()
