"""What a lab plots: the expressions that a world or a user names, and their values so far."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from statistics import fmean

from moollm_nb.extend import CommandError, Turn
from moollm_nb.rules import condition_values
from moollm_nb.rules.clock import Status
from moollm_nb.world import conditions
from moollm_nb.world.dialects import values

MOST_PLOTS = 8
MOST_LINES = 8  # In one plot.
MOST_POINTS = 400  # In one line.
NEEDS = "Mean needs"

Plots = Mapping[str, Mapping[str, str]]  # Each line's expression, by plot and by name.
Line = tuple[str, str]  # Its plot's title, and its own name.
Sample = dict[Line, float]

_NAME = re.compile(r"([\w-]+)\s*(?:=(?!=)|:)\s*")
_QUOTED_OR_BRACKETED = re.compile(r""""[^"]*"|'[^']*'|\([^()]*\)|\[[^\[\]]*\]""")


class Trace:
    """Samples from the first tick to the latest. As they mount up, every other one is dropped."""

    def __init__(self, tick: int, sample: Sample) -> None:
        self._first, self._stride = tick, 1
        self._samples = {tick: sample}

    def add(self, tick: int, sample: Sample) -> None:
        latest = next(reversed(self._samples))
        if not self.keeps(latest):
            del self._samples[latest]
        self._samples[tick] = sample
        if len(self._samples) > MOST_POINTS:
            self._stride *= 2
            self._samples = {
                at: each for at, each in self._samples.items() if self.keeps(at) or at == tick
            }

    def keeps(self, tick: int) -> bool:
        """Say whether a tick's sample is still wanted once a later one has been taken."""
        return (tick - self._first) % self._stride == 0

    def plots(self) -> dict[str, dict[str, list[tuple[int, float]]]]:
        """Return each line's points, by plot and by name."""
        plots: dict[str, dict[str, list[tuple[int, float]]]] = {}
        for tick, sample in self._samples.items():
            for (title, name), value in sample.items():
                plots.setdefault(title, {}).setdefault(name, []).append((tick, value))
        return plots


def plots_typed(text: str) -> Plots:
    """Read `food=fridge.food, room.mess`. A name may be left out, or the comma before one."""
    masked, count = text, 1
    while count:  # Blank out quotes and brackets, in which a comma divides nothing.
        masked, count = _QUOTED_OR_BRACKETED.subn(lambda found: "~" * len(found[0]), masked)
    gaps = re.finditer(rf"[,;]|\s(?={_NAME.pattern})", masked)
    ends = [*(gap.end() for gap in gaps), len(text)]
    plots = {}
    for start, end in zip([0, *ends], ends, strict=False):
        if part := text[start:end].strip(" \t,;"):
            named = _NAME.match(part)
            name, expression = (named[1], part[named.end() :]) if named else (part, part)
            if conditions.parse(expression) is None:
                raise CommandError(
                    f'"{part[:80]}" is not an expression to plot. '
                    "Write it as in: %room lab food=fridge.food"
                )
            plots[name] = {name: expression}
    return plots


def within_limits(plots: Plots) -> Plots:
    if len(plots) > MOST_PLOTS or any(len(lines) > MOST_LINES for lines in plots.values()):
        raise CommandError(f"A lab has at most {MOST_PLOTS} plots, each of {MOST_LINES} lines.")
    return plots


def mean_needs(statuses: Iterable[Status]) -> Sample:
    """Average each need over the characters who have it."""
    levels = defaultdict(list)
    for status in statuses:
        for need, level in status.needs.items():
            levels[need].append(level)
    commonest = sorted(levels, key=lambda need: -len(levels[need]))[:MOST_LINES]
    return {(NEEDS, need): fmean(levels[need]) for need in sorted(commonest)}


def number_of(turn: Turn, expression: str) -> float:
    """Evaluate an expression where the player stands. True counts as 1, and false as 0."""
    if (tree := conditions.parse(expression)) is None:
        raise CommandError(f'"{expression[:80]}" is not an expression.')
    try:
        names, functions = condition_values.names(turn), condition_values.functions(turn)
        value = conditions.value_of(tree, names, functions)
    except conditions.Unknown:
        raise CommandError(
            f'"{expression[:80]}" has no value in {turn.here.name}, where you stand.'
        ) from None
    if (number := float(value) if isinstance(value, bool) else values.number(value)) is None:
        raise CommandError(f'"{expression[:80]}" is not a number.')
    return number
