"""How an experiment is shown: a plot for each value, a table of how runs ended, and failures."""

import math
from collections import defaultdict
from collections.abc import Iterator
from numbers import Real
from typing import Any

from moollm_nb.commands.reply import Block, Plot, Reply, Table, Text, Title
from moollm_nb.experiments.design import Design
from moollm_nb.experiments.runs import Failure, Run
from moollm_nb.render.plot import COLOURS, DASHES
from moollm_nb.render.text import one_line

MOST_LINES = len(COLOURS) * len(DASHES)
MOST_FAILURES = 20
LARGEST: Any = 1e300  # So that sums stay finite. It leaves out NaN too.


def as_reply(world: str, design: Design, runs: list[Run], failures: list[Failure]) -> Reply:
    total = len(runs) + len(failures)
    title = Title(world, f"{_counted(total, 'run')} of {_counted(design.ticks, 'tick')}")
    return Reply(title, *_findings(design, runs), *_failures(failures, total))


def shortfall(failures: list[Failure], total: int) -> str:
    return f"{len(failures):,} of {_counted(total, 'run')} did not finish, and gave no rows."


def label(parameters: dict[str, float]) -> str:
    return ", ".join(f"{name}={value:.10g}" for name, value in parameters.items())


def _findings(design: Design, runs: list[Run]) -> Iterator[Block]:
    by_combination = defaultdict(list)
    for run in runs:
        by_combination[tuple(run.trial.parameters.items())].append(run)
    shown = [(dict(key), group) for key, group in by_combination.items()][:MOST_LINES]
    names = list({name: None for run in runs for found in run.readings for name in found})
    if not names:
        advice = 'Nothing was recorded. To plot a value, add record={"food": "fridge.food"}.'
        yield from [Text(advice, "aside")] if runs else []
        return
    for name in names:
        spreads = [_spread_by_tick(group, name) for _, group in shown]
        if any(math.isfinite(mean) for each in spreads for mean, _, _ in each):
            series = tuple(
                (label(varied), tuple((tick, mean) for tick, (mean, _, _) in enumerate(each)))
                for (varied, _), each in zip(shown, spreads, strict=True)
            )
            bands = tuple(tuple((t, *at[1:]) for t, at in enumerate(each)) for each in spreads)
            yield Plot(f"{name} by tick", series, bands=bands, measure=name)
    rows = tuple(
        (*(f"{n:.10g}" for n in varied.values()), *(_ending(group, name) for name in names))
        for varied, group in shown
    )
    has_spread = any(len(group) > 1 for _, group in shown)
    about = ", as the mean over seeds (and the range, which is a plot's band)" * has_spread
    yield Text(f"At tick {design.ticks}{about}:", "aside")
    yield Table((*shown[0][0], *names), rows)
    if len(by_combination) > MOST_LINES:
        yield Text(
            f"These are the first {MOST_LINES} of {len(by_combination):,} combinations. "
            "Choose others with .only(), or see .rows.",
            "aside",
        )


def _spread_by_tick(runs: list[Run], name: str) -> list[tuple[float, float, float]]:
    ticks = zip(*(run.readings for run in runs), strict=True)
    return [_spread([found.get(name) for found in each]) for each in ticks]


def _spread(found: list[Any]) -> tuple[float, float, float]:
    """Return the mean, lowest and highest of the numbers among some values. True counts as 1."""
    numbers = [float(each) for each in found if isinstance(each, Real) and abs(each) <= LARGEST]
    if not numbers:
        return math.nan, math.nan, math.nan
    return math.fsum(numbers) / len(numbers), min(numbers), max(numbers)


def _ending(runs: list[Run], name: str) -> str:
    last = [run.readings[-1].get(name) for run in runs]
    mean, low, high = _spread(last)
    if math.isnan(mean):
        return one_line(", ".join(dict.fromkeys(map(str, last))), 60)
    return _brief(mean) + (f" ({_brief(low)} to {_brief(high)})" if low < high else "")


def _brief(number: float) -> str:
    return f"{number:.0f}" if 1000 <= abs(number) < 1e15 else f"{number:.3g}"


def _failures(failures: list[Failure], total: int) -> Iterator[Block]:
    if failures:
        more = f" The first {MOST_FAILURES} of .failures:" * (len(failures) > MOST_FAILURES)
        yield Text(shortfall(failures, total) + more, "warning")
        rows = (
            (label(each.parameters), str(each.seed), one_line(each.error, 300))
            for each in failures[:MOST_FAILURES]
        )
        yield Table(("Parameters", "Seed", "Why"), tuple(rows))


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
