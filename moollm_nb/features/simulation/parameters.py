"""Simulations: see and change the numbers that a world's rules depend on."""

import math
from collections.abc import Callable, Mapping

from moollm_nb.commands import acting
from moollm_nb.extend import CommandError, NoMatch, Reply, SavedState, Slot, Table, Turn, command
from moollm_nb.features.simulation.dialect import HOW_TO_DECLARE, Parameter, parameters_in, plain
from moollm_nb.rules import hooks
from moollm_nb.storage.cache import remembered
from moollm_nb.world.conditions import Unknown
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import did_you_mean, offer


class ParameterValues(SavedState, frozen=True):
    """The values that differ from those in ADVENTURE.yml."""

    changed: dict[str, int | float] = {}  # noqa: RUF012


def declared(turn: Turn) -> list[Parameter]:
    """Return the world's parameters, in the order in which they are written."""
    return list(parameters_in(turn.atlas.adventure).values())


def current(turn: Turn) -> dict[str, float]:
    """Return each parameter's value, by name."""
    return dict(_values(turn, "world"))


def named(turn: Turn, name: str) -> Parameter:
    """Find a parameter, however its name is spelt. Raise NoMatch if there is none."""
    every = parameters_in(turn.atlas.adventure)
    alike = (each for each in every.values() if values.fold(each.name) == values.fold(name))
    if found := every.get(name) or next(alike, None):
        return found
    advice = did_you_mean(name, every) + offer("Parameters", every) or f" {HOW_TO_DECLARE}"
    raise NoMatch(f'There is no parameter "{name}".{advice}')


def assign(turn: Turn, parameter: Parameter, value: object) -> float:
    """Give a parameter a number, and return it. Raise CommandError if it cannot have that one."""
    name, (low, high) = parameter.name, parameter.allowed
    if (number := values.number(str(value))) is None:
        raise CommandError(f'{name} must be a number, such as {parameter.default}, not "{value}".')
    if not low <= number <= high and number != parameter.default:
        bound = f"at least {plain(low)}" if number < low else f"at most {plain(high)}"
        raise CommandError(f"{name} must be {bound}, as ADVENTURE.yml says, not {value}.")
    changed = {**ParameterValues.load(turn).changed, name: plain(number)}
    if number == parameter.default:
        del changed[name]
    ParameterValues(changed).save(turn)
    return plain(number)


@remembered
def _values(turn: Turn, key: str) -> Mapping[str, float]:
    changed = ParameterValues.load(turn, key).changed
    return {each.name: changed.get(each.name, each.default) for each in declared(turn)}


@hooks.condition_names
def condition_names(turn: Turn) -> Mapping[str, Callable[[], object]]:
    return {"params": lambda: _values_if_any(turn)}


def _values_if_any(turn: Turn) -> Mapping[str, float]:
    """Return the values. A world with no parameters may have a thing or a field of that name."""
    if found := _values(turn, "world"):
        return found
    raise Unknown("params")


PARAMETER = Slot("PARAMETER", named, current)
AMOUNT = Slot("AMOUNT", lambda turn, text: text, most_words=1, label="VALUE")


@command("params", gives_way=True, reads=True)
def show_parameters(turn: Turn) -> Reply:
    """List the world's parameters, with their values, defaults and ranges."""
    acting.give_way(turn)
    if not (now := current(turn)):
        return Reply(f"This world has no parameters. {HOW_TO_DECLARE}", value={})
    rows = tuple(
        (each.name, str(now[each.name]), str(each.default), _range(each), each.description)
        for each in declared(turn)
    )
    return Reply(Table(("Parameter", "Value", "Default", "Range", "About"), rows), value=now)


@command("param PARAMETER AMOUNT", gives_way=True)
def set_parameter(turn: Turn, parameter: Parameter, amount: str) -> Reply:
    """Change a parameter. UNDO takes it back, and ADVENTURE.yml keeps its default."""
    value = assign(turn, parameter, amount)
    return Reply(f"{parameter.name} is {value}.", value=value)


def _range(parameter: Parameter) -> str:
    low, high = (str(plain(each)) if math.isfinite(each) else "" for each in parameter.allowed)
    if low and high:
        return f"{low} to {high}"
    return f"at least {low}" if low else f"at most {high}" if high else "any"
