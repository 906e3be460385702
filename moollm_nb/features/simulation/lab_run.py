"""One run in a lab: a fork in which time passes, and what has been seen of it so far."""

import re
import time
from collections import deque
from collections.abc import Callable

from moollm_nb.commands.session import Session
from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.simulation import lab_plots, parameters
from moollm_nb.features.simulation.dialect import plots_in
from moollm_nb.features.simulation.lab_plots import Plots, Sample, Trace
from moollm_nb.rules import clock
from moollm_nb.rules.clock import Event, Status
from moollm_nb.storage import paths
from moollm_nb.storage.memory_store import MemoryStore

EVENTS_KEPT = 30
MARKS_KEPT = 12
MOST_TICKS_A_STEP = 200
STEP_SECONDS = 0.1  # A cell that is run meanwhile may have to wait for about this long.
CHAT_KEPT = 2**16  # Bytes of each log.


class LabRun:
    """A fork that can be run for ever. It takes the fork over, and forgets its history."""

    def __init__(self, fork: Session, typed: Plots) -> None:
        self.fork = fork
        self.plots = lab_plots.within_limits({**plots_in(fork.world.adventure), **typed})
        self.events: deque[Event] = deque(maxlen=EVENTS_KEPT)
        self.followed = ""  # The name of the character whose events alone are kept.
        self.marks: deque[tuple[int, str, float]] = deque(maxlen=MARKS_KEPT)  # Changes of value.
        self.unplotted: dict[str, str] = {}  # Why a line had no value at the latest sample.
        self.first = self.tick = fork.read(clock.now)
        self.statuses = fork.read(clock.statuses)
        self.trace = Trace(self.tick, fork.read(lambda turn: self._sample(turn, self.statuses)))
        self._affordable, self._quickest = 1, float("inf")

    def assign(self, name: str, value: float) -> None:
        """Change a parameter, and mark the tick at which that was done."""
        self.fork.change(
            f"param {name} {value}",
            lambda turn: parameters.assign(turn, parameters.named(turn, name), value),
        )
        self._forget_the_past()
        if self.tick == self.first:
            sample = self.fork.read(lambda turn: self._sample(turn, self.statuses))
            self.trace = Trace(self.tick, sample)
            return
        if self.marks and self.marks[-1][1] == name and self._is_recent(self.marks[-1][0]):
            self.marks.pop()  # One drag of a slider leaves one mark.
        self.marks.append((self.tick, name, value))

    def follow(self, name: str) -> None:
        """Keep only one character's events from now on or, with no name, everybody's."""
        self.followed = name
        self.events = deque(filter(self._is_followed, self.events), EVENTS_KEPT)

    def advance(self, wanted: int) -> None:
        """Let up to this many ticks pass: as many as have lately fitted in a brief step."""
        ticks, began = max(1, min(wanted, self._affordable)), time.perf_counter()
        try:
            self._step(ticks)
        except CommandError:
            self._affordable = 1  # So that the run gets as far as the very tick that is refused.
            if ticks == 1:
                raise
            self._step(1)
            return
        took = time.perf_counter() - began
        # In a crowded world, even a step of one tick is slow, and a few more add little to it.
        self._quickest = min(self._quickest, took)
        allowed = max(STEP_SECONDS, min(1.5 * self._quickest, 1))
        fitting = int(ticks * allowed / max(took, 1e-6))
        self._affordable = max(1, min(fitting, 4 * ticks, MOST_TICKS_A_STEP))

    def _step(self, ticks: int) -> None:
        def run(turn: Turn) -> tuple[dict[int, Sample], list[Event]]:
            samples, events = {}, []
            for moment in clock.moments(turn, ticks):
                events += list(filter(self._is_followed, moment.events))[-EVENTS_KEPT:]
                if self.trace.keeps(moment.tick) or moment.tick == self.tick + ticks:
                    samples[moment.tick] = self._sample(turn, moment.statuses())
            return samples, events

        samples, events = self.fork.change(f"tick {ticks}", run)
        self.tick, self.statuses = self.fork.read(clock.now), self.fork.read(clock.statuses)
        self.events += events
        for tick, sample in samples.items():
            self.trace.add(tick, sample)
        self._forget_the_past()

    def _sample(self, turn: Turn, statuses: list[Status]) -> Sample:
        sample, self.unplotted = lab_plots.mean_needs(statuses), {}
        for title, lines in self.plots.items():
            for name, expression in lines.items():
                try:
                    sample[title, name] = lab_plots.number_of(turn, expression)
                except CommandError as why:
                    self.unplotted[name] = str(why)
        return sample

    def _is_followed(self, event: Event) -> bool:
        if event.who or not self.followed:
            return self.followed in ("", event.who)
        return bool(re.search(rf"(?<!\w){re.escape(self.followed)}(?!\w)", event.what))

    def _is_recent(self, tick: int) -> bool:
        return self.tick - tick <= (self.tick - self.first) // 20

    def _forget_the_past(self) -> None:
        """Drop all that grows with time alone: the journal, past needs and old chat."""
        store = self.fork.world.store
        assert isinstance(store, MemoryStore)
        with store.mutex:
            store.forget_steps()
            for folder, trimmed in _TRIMMED.items():
                for name in store.files.listing(folder):
                    file = paths.child(folder, name)
                    if content := trimmed(store.files.read(file) or b""):
                        store.files.put(file, content)
                    elif store.files.kind(file) == "file":
                        store.files.remove(file)


def _latest_lines(log: bytes) -> bytes:
    return log if len(log) <= CHAT_KEPT else log[-CHAT_KEPT:].partition(b"\n")[2]


_TRIMMED: dict[str, Callable[[bytes], bytes]] = {
    paths.CONTENTS: lambda _: b"",
    f"{paths.HOME}/needs": lambda _: b"",
    f"{paths.HOME}/chat": _latest_lines,
}
