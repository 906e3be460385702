"""What an experiment is to run and record. Mistakes in it are refused before anything runs."""

import math
import operator
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice, product
from typing import Any, NamedTuple

from moollm_nb.experiments import readings
from moollm_nb.experiments.readings import Reading
from moollm_nb.features.simulation import parameters
from moollm_nb.features.simulation.dialect import Parameter
from moollm_nb.rules import clock
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError

MOST_RUNS = 10_000
MOST_ROWS = 1_000_000
MOST_STATUSES = 50_000_000
OWN_COLUMNS = ("seed", "tick")


class Trial(NamedTuple):
    """What sets one run apart from the others."""

    parameters: dict[str, float]
    seed: int


@dataclass(frozen=True)
class Design:
    """What all the runs have in common."""

    ticks: int
    record: dict[str, Reading]
    details: bool  # Whether statuses and events are kept.


def checked(
    turn: Turn, ticks: Any, seeds: Any, vary: Any, record: Any, details: bool
) -> tuple[Design, list[Trial]]:
    """Read an experiment's arguments, and list its runs: by combination, and then by seed."""
    ticks = _whole(ticks, "ticks must be a whole number")
    if not 0 <= ticks <= clock.MOST_TICKS:
        raise CommandError(f"ticks must be from 0 to {clock.MOST_TICKS:,}, not {ticks:,}.")
    if not _is_several(seeds):
        raise CommandError(f"seeds must be several seeds, such as range(5) or [7], not {seeds!r}.")
    seeds = [_whole(each, "A seed must be a whole number") for each in islice(seeds, MOST_RUNS + 1)]
    varied = _varied(turn, {} if vary is None else vary)
    runs = len(_distinct("seeds", seeds)) * math.prod(map(len, varied.values()))
    _check_size(runs, ticks, len(clock.statuses(turn)) if details else 0)
    combinations = (dict(zip(varied, each, strict=True)) for each in product(*varied.values()))
    trials = [Trial(each, seed) for each in combinations for seed in seeds]
    return Design(ticks, _recorded(turn, record, varied), bool(details)), trials


def parameter_named(turn: Turn, column: str) -> Parameter:
    """Find the parameter that a varied name stands for: `rain`, or `params.rain`."""
    return parameters.named(turn, column.removeprefix("params."))


def _varied(turn: Turn, vary: Any) -> dict[str, list[float]]:
    if not isinstance(vary, Mapping) or not all(isinstance(name, str) for name in vary):
        raise CommandError('vary must give each parameter its values, as in {"rain": [1, 2, 5]}.')
    varied = {}
    for name, given in vary.items():
        parameter = parameter_named(turn, name)
        if name in OWN_COLUMNS:
            raise CommandError(f'Every row has a "{name}" already. Vary it as "params.{name}".')
        wanted = islice(given, MOST_RUNS + 1) if _is_several(given) else [given]
        with readings.taken_back(turn):
            numbers = [parameters.assign(turn, parameter, each) for each in wanted]
        varied[name] = _distinct(f'vary["{name}"]', numbers)
    if varied:
        _distinct("vary", [parameter_named(turn, name).name for name in varied])
    return varied


def _recorded(turn: Turn, record: Any, varied: Iterable[str]) -> dict[str, Reading]:
    if not isinstance(record, Mapping):  # Expressions and functions go by their own names.
        listed = list(record) if _is_several(record) else [] if record is None else [record]
        names = [getattr(each, "__name__", str(each)) for each in listed]
        record = dict(zip(names and _distinct("record", names), listed, strict=True))
    for name, reading in record.items():
        if not isinstance(name, str):
            raise CommandError(f"The names in record must be text, and {name!r} is not.")
        if name in (*OWN_COLUMNS, *varied):
            raise CommandError(f'Every row has a "{name}" already. Record it by another name.')
        readings.check(turn, name, reading)
    return dict(record)


def _check_size(runs: int, ticks: int, characters: int) -> None:
    rows = runs * (ticks + 1)
    if runs > MOST_RUNS:
        raise CommandError(
            f"An experiment may have at most {MOST_RUNS:,} runs. Try fewer seeds or values."
        )
    if rows > MOST_ROWS:
        raise CommandError(
            f"{runs:,} runs of {ticks:,} ticks would give {rows:,} rows, and an experiment may "
            f"have at most {MOST_ROWS:,}."
        )
    if rows * characters > MOST_STATUSES:
        raise CommandError(
            f"{characters:,} characters would give {rows * characters:,} statuses, and an "
            f"experiment may keep at most {MOST_STATUSES:,}. To keep only rows: details=False"
        )


def _is_several(given: object) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes | Mapping)


def _whole(number: Any, rule: str) -> int:
    try:
        return operator.index(number)
    except TypeError:
        raise CommandError(f"{rule}, not {number!r}.") from None


def _distinct(what: str, given: list[Any]) -> list[Any]:
    if not given:
        raise CommandError(f"{what} is empty, so there is nothing to run.")
    if twice := [each for each, times in Counter(given).items() if times > 1]:
        raise CommandError(f"{what} has {twice[0]} more than once.")
    return given
