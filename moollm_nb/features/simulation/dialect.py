"""How a world writes its parameters, its plots and its `move` steps."""

import ast
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.world import conditions
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.fields import Fields
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.dialects.steps import BRANCHES
from moollm_nb.world.errors import did_you_mean, offer
from moollm_nb.world.lint.fields import Slip
from moollm_nb.world.things import Thing

HOW_TO_DECLARE = "Declare one in ADVENTURE.yml, as parameters: {rain: 1}."
DESTINATIONS = ("exit", "free", "anywhere")
CHOOSING = {"where": "where: food > 0", "best": "best: scent", "weight": "weight: scent + 1"}
_NUMBERS = ("default", "min", "max", "step")
_CONDITIONS = ("if", "when", "guard", "condition", "requires", "score_if")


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


@dataclass(frozen=True)
class Move:
    """Where a `move` step may lead, and the expressions that choose among those rooms."""

    to: str
    where: ast.expr | None = None
    best: ast.expr | None = None
    weight: ast.expr | None = None


def move_in(written: Any) -> Move:
    """Read `move: exit` or `move: {to: exit, best: scent}`. Raise ValueError if it is neither."""
    fields = dict(written) if isinstance(written, dict) else {"to": written}
    to = values.text(fields.pop("to", "exit")).lower()
    if to not in DESTINATIONS:
        hint = did_you_mean(to, DESTINATIONS)
        raise ValueError(f"write it as move: exit, move: free or move: anywhere.{hint}")
    trees = {}
    for key, each in fields.items():
        if key not in CHOOSING:
            raise ValueError(
                f'the step move has no key "{key[:40]}".{offer("Keys", ["to", *CHOOSING])}'
            )
        trees[key] = conditions.parse(conditions.in_braces(each) or values.text(each))
        if trees[key] is None:
            raise ValueError(f"the {key} of a move is not an expression. Try: {CHOOSING[key]}")
    return Move(to, **trees)


def tag_in(written: object) -> str:
    """Return the tag that text such as `@ant` names, folded. Blank for anything else."""
    return values.fold(written[1:]) if isinstance(written, str) and written[:1] == "@" else ""


def tags_of(member: Fields) -> set[str]:
    return {values.fold(tag.removeprefix("@")) for tag in values.words(member.fields.get("tags"))}


def slips_in_parameters(adventure: Sheet) -> Iterator[Slip]:
    """Find the parameters that are not read as their author meant."""
    written = adventure.fields.get("parameters")
    if written and not isinstance(written, dict):
        yield ("parameters",), "the parameters are not a map", HOW_TO_DECLARE
    for name, each in values.mapping(written).items():
        if fault := _fault_in_parameter(name, each):
            mend = "Write a number, or a map such as {default: 1, min: 0, max: 5, step: 0.5}."
            yield ("parameters", name), f'the parameter "{name[:40]}" {fault}', mend


def _fault_in_parameter(name: str, written: Any) -> str:
    fields = written if isinstance(written, dict) else {"default": written}
    if fields.keys().isdisjoint(_NUMBERS):  # A section of settings for a model to read.
        return ""
    numbers = {key: values.number(each) for key, each in fields.items() if key != "description"}
    for key, number in numbers.items():
        if key not in _NUMBERS:
            return f'has no use for "{key[:40]}"'
        if number is None:
            return f"has a {key} that is not a number"
    if (parameter := _parameter(name, written)) is None:
        return "has no default"
    if not parameter.allowed[0] <= parameter.default <= parameter.allowed[1]:
        return "has a default that is not between its min and its max"
    if numbers.get("step", parameter.step) != parameter.step:
        return "has a step that is not above 0"
    match conditions.parse(f"params.{name}"):
        case ast.Attribute(ast.Name()):
            return ""
    return "has a name that no rule can write, as it is not one word"


def moves_in(sheet: Sheet) -> Iterator[tuple[Keys, Any]]:
    """Yield what each `move` step of a file is given, with the keys that lead to it."""
    for keys, written in _entries_in(sheet.fields):
        if keys[-1] == "move" and "do" in keys and _last_word(keys[:-1]) in ("do", *BRANCHES):
            yield keys, written


def expressions_in(sheet: Sheet) -> Iterator[tuple[Keys, str]]:
    """Yield each condition of a file and all that is in braces, with the keys that lead there."""
    for keys, written in _entries_in(sheet.fields):
        if isinstance(written, str):
            found = conditions.BRACES.findall(written)
            word = _last_word(keys)
            is_choice = word in CHOOSING and "move" in keys
            is_condition = is_choice or word in _CONDITIONS or keys[0] == "plots"
            yield from ((keys, each) for each in found or [written] * is_condition)
        elif source := conditions.in_braces(written):
            yield keys, source


def _entries_in(value: Any, keys: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    for key, each in value.items() if isinstance(value, dict) else enumerate(value):
        yield (at := (*keys, key)), each
        if isinstance(each, dict | list):
            yield from _entries_in(each, at)


def _last_word(keys: Keys) -> str:
    """Return the last key that is not a place in a list."""
    return next((each for each in reversed(keys) if isinstance(each, str)), "")
