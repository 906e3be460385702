"""Running every trial of an experiment, here or on an executor, until done or interrupted."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

from moollm_nb.commands import background
from moollm_nb.experiments import summary
from moollm_nb.experiments.design import Design, Trial, checked
from moollm_nb.experiments.readings import Reading
from moollm_nb.experiments.results import Experiment
from moollm_nb.experiments.runs import Failure, Run, run_trial
from moollm_nb.player import Player, fork_of, session_of
from moollm_nb.world.errors import CommandError

INTERRUPTED = "It was interrupted."
SECONDS_A_FRAME = 0.2  # Of the progress bar.


def experiment(
    world: str | Path | Player,
    ticks: int = 500,
    seeds: Iterable[int] = range(3),
    vary: Mapping[str, Iterable[float] | float] | None = None,
    record: Mapping[str, Reading] | Iterable[Reading] | None = None,
    executor: Executor | None = None,
    details: bool = True,
) -> Experiment:
    """Run a fork of a world for every seed and every combination of the values in `vary`.

    `world` is what `play` takes, or a Player, and is only read. Each value in `record` is an
    expression, read where the player stands, or a function of the Player. With `details`, every
    character's needs and place are kept too, and the events. A run that fails, or that an
    interrupt cuts off, is listed in the result's `failures`.
    """
    if executor is not None and background.IN_A_BROWSER:
        raise CommandError("A browser cannot start threads or processes. Give no executor.")
    if executor is not None and (isinstance(executor, type) or not isinstance(executor, Executor)):
        raise CommandError(
            "executor must be a concurrent.futures.Executor, such as ProcessPoolExecutor() or a "
            "Dask client's get_executor()."
        )
    with fork_of(world) as start:
        design, trials = session_of(start).read(
            lambda turn: checked(turn, ticks, seeds, vary, record, details)
        )
        outcomes = _Sweep(start, design, trials).run(executor)
        result = Experiment(start.world.name, design, outcomes)
    if result.failures:  # The result may never be shown, and its rows would look whole.
        warning = summary.shortfall(result.failures, len(trials))
        print(f"{warning} The result's .failures say why.", file=sys.stderr)
    return result


class _Sweep:
    """The trials of one experiment, and what has come of each so far."""

    def __init__(self, start: Player, design: Design, trials: list[Trial]) -> None:
        self._start, self._design, self._trials = start, design, trials
        self._outcomes: dict[int, Run | Failure] = {}
        self._is_over = threading.Event()
        self._bar, self._next_frame = _progress_bar(), 0.0

    def run(self, executor: Executor | None) -> list[Run | Failure]:
        with suppress(KeyboardInterrupt):
            self._run_here() if executor is None else self._run_on(executor)
        self._bar(len(self._outcomes), len(self._trials))
        return [
            self._outcomes.get(index) or Failure(*trial, INTERRUPTED)
            for index, trial in enumerate(self._trials)
        ]

    def _run_here(self) -> None:
        for index, trial in enumerate(self._trials):
            self._outcomes[index] = run_trial(self._start, self._design, trial, self._show)

    def _run_on(self, executor: Executor) -> None:
        work = self._work_for(executor)
        waiting: dict[Future[Run | Failure], int] = {}
        finished: SimpleQueue[Future[Run | Failure]] = SimpleQueue()
        try:
            self._show()
            for index, trial in enumerate(self._trials):
                try:
                    future = executor.submit(work, trial)
                except Exception as error:  # It has been shut down, or a worker has died.
                    self._outcomes[index] = Failure.of(trial, error)
                else:
                    waiting[future] = index
                    future.add_done_callback(finished.put)
            while waiting:
                with suppress(Empty):  # Windows cannot interrupt a wait that has no end.
                    future = finished.get(timeout=SECONDS_A_FRAME)
                    self._collect(future, waiting[future])
                    del waiting[future]
                self._show()
        finally:
            for future, index in reversed(waiting.items()):
                if not future.cancel() and future.done() and not future.exception():
                    self._collect(future, index)
            self._is_over.set()

    def _work_for(self, executor: Executor) -> Callable[[Trial], Run | Failure]:
        if isinstance(executor, ThreadPoolExecutor):
            return partial(run_trial, self._start, self._design, progress=self._stop_if_over)
        from moollm_nb.experiments import packing

        return partial(packing.run_packed, packing.pack(self._start, self._design))

    def _collect(self, future: Future[Run | Failure], index: int) -> None:
        try:
            self._outcomes[index] = future.result()
        except Exception as error:
            self._outcomes[index] = Failure.of(self._trials[index], error)

    def _stop_if_over(self, _: float) -> None:
        if self._is_over.is_set():
            raise CancelledError

    def _show(self, share_of_a_run: float = 0) -> None:
        if (now := time.monotonic()) >= self._next_frame:
            self._next_frame = now + SECONDS_A_FRAME
            self._bar(len(self._outcomes) + share_of_a_run, len(self._trials))


def _progress_bar() -> Callable[[float, int], None]:
    """Return a bar in a notebook, a line in a terminal, and nothing for a log file."""
    ipython = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        from moollm_nb.progress import ProgressBar

        return ProgressBar("runs")

    def line(done: float, total: int) -> None:
        if sys.stderr and sys.stderr.isatty():
            end = "\n" if done == total else "\r"
            print(f"{int(done):,} of {total:,} runs", end=end, file=sys.stderr, flush=True)

    return line
