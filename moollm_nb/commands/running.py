"""Flow: processing what waits. No stage holds the world's lock while it works."""

from __future__ import annotations

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from moollm_nb.commands.flow import first_waiting, value_of
from moollm_nb.commands.registry import command
from moollm_nb.commands.reply import Block, Later, Reply, Table, Text
from moollm_nb.rules import inventory, thresholds
from moollm_nb.rules.pipeline import batches, payloads, stages
from moollm_nb.rules.pipeline.batches import Tally
from moollm_nb.rules.pipeline.stages import Item, Result, Stage
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError
from moollm_nb.world.rooms import Room

if TYPE_CHECKING:
    from moollm_nb.commands.session import Session

BATCH_SECONDS = 0.5  # A batch is committed this often, so an interrupt loses little work.
FIRST_BATCH, LARGEST_BATCH = 64, 4096
RUNS_AN_ITEM, RUNS_ANYWAY = 200, 10_000  # Past both, RUN stops: a cycle may be multiplying items.
FAILURES_SHOWN = 5


@command("next", character=True)
def next_(turn: Turn) -> Reply:
    """Process the first item in the inbox. In a room with no processor, put it in the room."""
    thing, room = first_waiting(turn), turn.here
    if (stage := stages.stage_of(turn, room)) and batches.waiting_in(turn, room):
        stages.check_ready(stage, turn.host, turn.files)
        return Later(lambda session: Run(session, "next").once(room.path))
    value, placed = value_of(turn, thing), inventory.transport(turn, thing, room.path)
    thresholds.item_added(turn)
    return Reply(f"{thing.name} is in the room now.", value=placed if value is thing else value)


@command("run")
def run(turn: Turn) -> Reply:
    """Drain every pipeline in the world. An item that fails is set aside, and the rest go on."""
    _check_ready(turn)
    return Later(lambda session: Run(session, "run").drain())


@command("run live")
def run_live(turn: Turn) -> Reply:
    """Process files as they land, in the background, until RUN STOP."""
    _check_ready(turn)
    return Later(LiveRun.start)


@command("run stop")
def run_stop(turn: Turn) -> Reply:
    """End a live run, and say what it did."""
    return Later(LiveRun.stop)


def _check_ready(turn: Turn) -> None:
    turn.atlas.world.census.refresh_queues()
    for stage in batches.downstream(turn):
        stages.check_ready(stage, turn.host, turn.files)


class Run:
    """Its batches are one command, as far as UNDO is concerned."""

    def __init__(self, session: Session, line: str, stopped: Callable[[], bool] = bool) -> None:
        self.tallies: defaultdict[str, Tally] = defaultdict(Tally)
        self._session, self._line, self._stopped = session, line, stopped
        self._sizes: defaultdict[str, int] = defaultdict(lambda: FIRST_BATCH)
        self._taken = 0
        self._replayed_before = session.troupe.model.spent.replayed

    def begin_again(self) -> None:
        """Make the batches from now on a new command."""
        self._taken = 0

    def once(self, room: str) -> Reply:
        tally = self._batch(room, most=1, allow_short=True)
        value = payloads.decode(tally.last.name, tally.last.content) if tally.last else None
        return Reply(*self.summary(), value=value)

    def drain(self, shows_progress: bool = True) -> Reply:
        limit = 0
        while not self._stopped() and (busy := self._session.read(self._busy)):
            waiting, before = sum(busy.values()), self._taken
            limit = limit or before + max(RUNS_ANYWAY, RUNS_AN_ITEM * waiting)
            for room in busy:
                if shows_progress:
                    self._session.host.progress(self._taken, before + waiting)
                self._batch(room, self._sizes[room], allow_short=False)
            if self._taken > limit:
                warning = (
                    f"Stopped after {self._taken:,} items, as a cycle may be multiplying them."
                )
                return Reply(*self.summary(), Text(warning, "warning"), value=self._counts())
        if shows_progress and self._taken:
            self._session.host.progress(self._taken, self._taken)
        return Reply(
            *self.summary(), *self._session.read(self._short_batches), value=self._counts()
        )

    def summary(self) -> list[Block]:
        done = {room: tally for room, tally in self.tallies.items() if tally.taken}
        rows = tuple(
            (room, f"{t.taken:,}", f"{t.made:,}", f"{len(t.failures):,}")
            for room, t in done.items()
        )
        failures = [
            Text(each, "warning")
            for tally in done.values()
            for each in tally.failures[:FAILURES_SHOWN]
        ]
        table = Table(("Room", "In", "Out", "Failed"), rows)
        if not rows:
            return [Text("Nothing was waiting for any stage.")]
        model = self._session.troupe.model
        label = Text(f"The answers to prompts were replayed from a recording of {model.name}.")
        return [table, *failures, *[label] * (model.spent.replayed > self._replayed_before)]

    def _counts(self) -> dict[str, int]:
        return {room: tally.taken for room, tally in self.tallies.items()}

    def _busy(self, turn: Turn) -> dict[str, int]:
        turn.atlas.world.census.refresh_queues()
        return batches.backlog(turn)

    def _short_batches(self, turn: Turn) -> list[Block]:
        note = "wait for a full batch. NEXT there takes them as they are."
        return [Text(f"{n} in {room} {note}", "aside") for room, n in batches.short_batches(turn)]

    def _batch(self, path: str, most: int, allow_short: bool) -> Tally:
        """The room's own lock keeps two kernels from doing the same work, or reordering it."""
        session = self._session

        def read(turn: Turn) -> tuple[Stage | None, list[list[Item]]]:
            stage = stages.stage_of(turn, room := _room(turn, path))
            size = max(stage.batch_size if stage else 1, 1)
            return stage, batches.read(turn, room, size, most, allow_short)

        with session.world.store.lock_for(path):
            stage, groups = session.read(read)
            done = self._work(stage, groups)
            label = stage.label if stage else ""
            tally = session.change(
                self._line,
                lambda turn: batches.deliver(turn, _room(turn, path), label, done),
                continues=self._taken > 0,
            )
        self._sizes[path] = min(max(4 * len(done), 1), LARGEST_BATCH)
        self._taken += tally.taken
        self.tallies[path].add(tally)
        return tally

    def _work(
        self, stage: Stage | None, groups: list[list[Item]]
    ) -> list[tuple[list[Item], Result]]:
        if stage is None:
            return [(group, group) for group in groups]
        done, deadline = [], time.monotonic() + BATCH_SECONDS
        results = stages.work(stage, groups, self._session.host, self._session.world.store.files)
        for each in zip(groups, results, strict=True):
            done.append(each)
            if not stage.executor and time.monotonic() > deadline:
                break
        return done


class LiveRun:
    """Drains whenever the world changes, and each second for files still being written."""

    def __init__(self, session: Session) -> None:
        self._session, self._wake, self._problem = session, threading.Event(), ""
        self._ending = False
        self._run = Run(session, "run", stopped=lambda: self._ending or session.closed)
        self._unfollow = session.follow(self._wake.set)
        self._thread = threading.Thread(target=self._serve, name="moollm-run", daemon=True)
        self._thread.start()

    @classmethod
    def start(cls, session: Session) -> Reply:
        if running := session.live_run:
            return Reply("It is already running.", *running.report())
        session.live_run = cls(session)
        return Reply("Files are now processed as they land. To end it: run stop")

    @classmethod
    def stop(cls, session: Session) -> Reply:
        running, session.live_run = session.live_run, None
        if running is None:
            raise CommandError("No live run is under way.")
        running._ending = True
        running._wake.set()
        running._thread.join()
        return Reply(*running.report())

    def report(self) -> list[Block]:
        return self._run.summary() + ([Text(self._problem, "warning")] if self._problem else [])

    def _serve(self) -> None:
        while not (self._ending or self._session.closed):
            self._wake.clear()
            try:
                self._run.begin_again()
                self._run.drain(shows_progress=False)
                self._problem = ""
            except (
                Exception
            ) as error:  # Nobody is there to catch it. RUN LIVE and RUN STOP show it.
                self._problem = str(error)
            self._wake.wait(1)
        self._unfollow()


def _room(turn: Turn, path: str) -> Room:
    if room := turn.atlas.room(path):
        return room
    raise CommandError(f"The room {path} has gone.")
