"""What an experiment found, as data."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from moollm_nb.commands import background
from moollm_nb.experiments import summary
from moollm_nb.experiments.design import Design, Trial
from moollm_nb.experiments.runs import EVENT_COLUMNS, STATUS_COLUMNS, Failure, Run
from moollm_nb.player import Result
from moollm_nb.storage.cached_property import cached
from moollm_nb.world.errors import CommandError, offer

if TYPE_CHECKING:
    import pandas

MOST_LISTED = 2_000_000  # Statuses or events, as dicts at once.
_COLUMNS = {"statuses": STATUS_COLUMNS, "events": EVENT_COLUMNS}

Row = dict[str, Any]


class Experiment:
    """The result of `experiment`. In a notebook it shows itself as a plot."""

    def __init__(self, world: str, design: Design, outcomes: list[Run | Failure]) -> None:
        self._world, self._design, self._outcomes = world, design, outcomes
        self._runs = [each for each in outcomes if isinstance(each, Run)]

    @cached
    def rows(self) -> list[Row]:
        """A dict for each combination, seed and tick from 0, with the recorded values."""
        record = self._design.record
        return [
            {"seed": run.trial.seed, "tick": tick, **run.trial.parameters}
            | {name: found[name] for name in record}
            for run in self._runs
            for tick, found in enumerate(run.readings)
        ]

    @cached
    def statuses(self) -> list[Row]:
        """A dict for each character at each tick: its `character` id, `name`, `room`, `needs`."""
        return list(self._details("statuses"))

    @cached
    def events(self) -> list[Row]:
        """A dict for each thing that happened on a tick: `who`, `what` and the `room`."""
        return list(self._details("events"))

    @property
    def failures(self) -> list[Failure]:
        """The runs that did not finish, each with its `parameters`, `seed` and `error`."""
        return [each for each in self._outcomes if isinstance(each, Failure)]

    def only(self, /, **wanted: float) -> "Experiment":
        """Return the runs that have some values, as in `result.only(rain=2, seed=0)`."""
        keys = [{"seed": seed, **varied} for varied, seed in map(_trial_of, self._outcomes)]
        for name, value in wanted.items():
            if name not in keys[0]:
                raise CommandError(f'"{name}" was not varied.{offer("Varied", keys[0])}')
            if value not in (tried := [each[name] for each in keys]):
                raise CommandError(f"No run has {name}={value}.{offer('Values', map(str, tried))}")
        paired = zip(self._outcomes, keys, strict=True)
        kept = [each for each, key in paired if wanted.items() <= key.items()]
        return Experiment(self._world, self._design, kept)

    def to_frame(self, table: str = "rows") -> "pandas.DataFrame":
        """Return the "rows", "statuses" or "events" as a DataFrame. Each need is a column."""
        if table not in ("rows", *_COLUMNS):
            raise CommandError(f'to_frame takes "rows", "statuses" or "events", not {table!r}.')
        try:
            import pandas
        except ImportError:
            remedy = "pip install pandas"
            if background.IN_A_BROWSER:
                remedy = "a browser has it only after `import pandas`, if the site carries it"
            raise CommandError(
                f"to_frame needs pandas: {remedy}. The same data is in .{table}."
            ) from None
        found = self.rows if table == "rows" else list(self._details(table))
        if not found:
            own = _COLUMNS.get(table, self._design.record)
            varied = _trial_of(self._outcomes[0]).parameters
            return pandas.DataFrame(columns=["seed", "tick", *varied, *own])
        return pandas.json_normalize(found) if table == "statuses" else pandas.DataFrame(found)

    def __repr__(self) -> str:
        return self._shown.text

    def _repr_html_(self) -> str:
        return self._shown._repr_html_()

    @cached
    def _shown(self) -> Result:
        return Result(summary.as_reply(self._world, self._design, self._runs, self.failures))

    def _details(self, kind: str) -> Iterator[Row]:
        if not self._design.details:
            raise CommandError(f"No {kind} were kept, as the experiment had details=False.")
        if (total := sum(run.counts[kind] for run in self._runs)) > MOST_LISTED:
            raise CommandError(
                f"There are {total:,} {kind}, and at most {MOST_LISTED:,} are listed at once. "
                f"Choose some runs first, as in: result.only(seed=0).{kind}"
            )
        columns = _COLUMNS[kind]
        for run in self._runs:
            parameters, seed = run.trial
            varied = {"params." * (name in columns) + name: n for name, n in parameters.items()}
            for tick, found in run.details(kind):
                yield {
                    "seed": seed,
                    "tick": tick,
                    **varied,
                    **dict(zip(columns, found, strict=True)),
                }


def _trial_of(outcome: Run | Failure) -> Trial:
    return outcome.trial if isinstance(outcome, Run) else Trial(outcome.parameters, outcome.seed)
