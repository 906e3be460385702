"""One run of an experiment: a fork, its parameters and seed, and what was read at each tick."""

import gzip
import io
import pickle
import traceback
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from statistics import fmean
from typing import Any

from moollm_nb.commands import hooks
from moollm_nb.experiments import readings
from moollm_nb.experiments.design import Design, Trial, parameter_named
from moollm_nb.features.simulation import parameters
from moollm_nb.player import Player, session_of
from moollm_nb.rules import clock
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError, harmless

STATUS_COLUMNS = ("character", "name", "room", "needs")
EVENT_COLUMNS = ("who", "what", "room")


@dataclass(frozen=True)
class Failure:
    """A run that did not finish, and why."""

    parameters: dict[str, float]
    seed: int
    error: str
    traceback: str = field(default="", repr=False, compare=False)

    @classmethod
    def of(cls, trial: Trial, error: BaseException, when: str = "") -> "Failure":
        cause = (
            str(error) if isinstance(error, CommandError) else f"{type(error).__name__}: {error}"
        )
        return cls(*trial, harmless(when + cause), "".join(traceback.format_exception(error)))


@dataclass
class Run:
    """A finished run. Its details are compressed, as there may be millions of them."""

    trial: Trial
    readings: list[dict[str, Any]] = field(default_factory=list)  # One for each tick from 0.
    counts: dict[str, int] = field(default_factory=lambda: {"statuses": 0, "events": 0})
    compressed: bytes = b""

    def details(self, kind: str) -> Iterator[tuple[int, tuple[Any, ...]]]:
        """Yield each of its "statuses" or "events", after its tick."""
        with gzip.open(io.BytesIO(self.compressed)) as file:
            for tick in range(len(self.readings)):
                yield from ((tick, each) for each in pickle.load(file)[kind])


def run_trial(
    start: Player,
    design: Design,
    trial: Trial,
    progress: Callable[[float], None] = lambda share: None,
) -> Run | Failure:
    """Do in a fork what PARAM and TICK would, and read the world before and after each tick."""
    run, kept, under_way = Run(trial), io.BytesIO(), ""

    def note(turn: Turn, moment: clock.Moment) -> None:
        nonlocal under_way
        statuses = moment.statuses() if design.details or not design.record else []
        if design.details:
            events = [(each.who, each.what, each.room) for each in moment.events]
            pickle.dump({"statuses": list(map(tuple, statuses)), "events": events}, file)
            run.counts["statuses"] += len(statuses)
            run.counts["events"] += len(events)
        found = {} if design.record else _mean_needs(statuses)
        with readings.taken_back(turn) as scratch:
            if design.record:
                _end_command(scratch)
            for name, reading in design.record.items():
                under_way = f', recording "{name}"'
                found[name] = readings.read(scratch, me, reading)
        under_way = ""
        run.readings.append(found)

    def let_time_pass(turn: Turn) -> None:
        first = clock.Moment(clock.now(turn), [], lambda: clock.statuses(turn))
        for moment in chain([first], clock.moments(turn, design.ticks)):
            note(turn, moment)
            progress(len(run.readings) / (design.ticks + 2))

    try:
        with start.fork() as me, gzip.GzipFile("", "wb", 1, kept, mtime=0) as file:
            me.world.show_uncommitted()
            session_of(me).seed = trial.seed
            for column, value in trial.parameters.items():
                session_of(me).change(f"param {column} {value}", partial(_assign, column, value))
            session_of(me).read(let_time_pass)  # Nobody needs its files, so it is not committed.
    except (Exception, SystemExit) as error:
        return Failure.of(trial, error, f"At tick {len(run.readings)}{under_way}: ")
    run.compressed = kept.getvalue()
    return run


def _assign(column: str, value: float, turn: Turn) -> None:
    parameters.assign(turn, parameter_named(turn, column), value)
    _end_command(turn)


def _end_command(turn: Turn) -> None:
    """Do what follows a command that has changed something, such as counting the goals it met."""
    if turn.files.touched():
        list(hooks.after_command.answers(turn))
        turn.give_actor_a_file()


def _mean_needs(statuses: list[clock.Status]) -> dict[str, Any]:
    levels = defaultdict(list)
    for status in statuses:
        for need, level in status.needs.items():
            levels[f"mean {need}"].append(level)
    return {name: fmean(each) for name, each in levels.items()}
