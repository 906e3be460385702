"""Flow: processing what waits. No stage holds the world's lock while it works."""

from __future__ import annotations

import threading
import time
from collections import defaultdict
from collections.abc import Callable
from typing import TYPE_CHECKING

from moollm_nb.commands.flow import first_waiting, value_in, value_of
from moollm_nb.commands.registry import command
from moollm_nb.commands.reply import Block, Later, Reply, Table, Text
from moollm_nb.rules import history, inventory, thresholds
from moollm_nb.rules.pipeline import batches, stages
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
    stage = stages.stage_of(turn, room)
    if stage and thing.path in (f"{room.inbox}/{e.name}" for e in batches.waiting_in(turn, room)):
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
        self.warning = ""  # Why it stopped with items still waiting, if it did.
        self._session, self._line, self._stopped = session, line, stopped
        self._sizes: defaultdict[str, int] = defaultdict(lambda: FIRST_BATCH)
        self._changed: dict[str, list[str]] = {}
        self._taken = self._returning = self._last_step = 0
        self._replayed_before = session.troupe.model.spent.replayed

    def once(self, room: str) -> Reply:
        last = self._batch(room, most=1, allow_short=True).last
        value, note = value_in(last.name, last.content) if last else (None, "")
        return Reply(*self.summary(), note, value=value)

    def drain(self, is_live: bool = False) -> Reply:
        """Each drain is a new command, with a limit of its own."""
        self._taken = self._returning = limit = 0
        while not self._stopped() and (busy := self._session.read(self._busy)):
            waiting, before = sum(busy.values()), self._taken
            limit = limit or max(RUNS_ANYWAY, RUNS_AN_ITEM * waiting)
            # Any number of files may land in a live run, so it counts only those that come back.
            if (self._returning if is_live else self._taken) > limit:
                self.warning = (
                    f"Stopped after {self._taken:,} items, as a cycle may be multiplying them."
                )
                return Reply(*self.summary(), value=self._counts())
            for room in busy:
                if not is_live:
                    self._session.host.progress(self._taken, before + waiting)
                self._batch(room, self._sizes[room], allow_short=False)
        if self._taken and not is_live:
            self._session.host.progress(self._taken, self._taken)
        return Reply(*self.summary(), *self._session.read(self._left_over), value=self._counts())

    def summary(self) -> list[Block]:
        done = {room: tally for room, tally in self.tallies.items() if tally.taken}
        rows = tuple(
            (room, f"{t.taken:,}", f"{t.made:,}", f"{len(t.failures):,}")
            for room, t in done.items()
        )
        notes = [each for tally in done.values() for each in tally.failures[:FAILURES_SHOWN]]
        notes += [
            f"{path} was taken or removed while it was worked on, so its output is dropped."
            for tally in self.tallies.values()
            for path in tally.gone[:FAILURES_SHOWN]
        ]
        notes += [
            f"{name} changed while it was worked on, so it still waits in {room}."
            for room, names in self._changed.items()
            for name in names[:FAILURES_SHOWN]
        ]
        blocks: list[Block] = [Table(("Room", "In", "Out", "Failed"), rows)] if rows else []
        blocks += [Text(each, "warning") for each in (*notes, self.warning) if each]
        model = self._session.troupe.model
        if rows and model.spent.replayed > self._replayed_before:
            label = f"The answers to prompts were replayed from a recording of {model.name}."
            blocks.append(Text(label))
        return blocks or [Text("Nothing was waiting for any stage.")]

    def _counts(self) -> dict[str, int]:
        return {room: tally.taken for room, tally in self.tallies.items()}

    def _busy(self, turn: Turn) -> dict[str, int]:
        turn.atlas.world.census.refresh_queues()
        return batches.backlog(turn)

    def _left_over(self, turn: Turn) -> list[Block]:
        notes = [
            f"{count} in {room} wait for a full batch. NEXT there takes them as they are."
            for room, count in batches.short_batches(turn)
        ]
        notes += [
            f"{path} holds other things, and RUN takes only single files. NEXT there takes it."
            for path in batches.passed_over(turn)[:FAILURES_SHOWN]
        ]
        return [Text(each, "aside") for each in notes]

    def _batch(self, path: str, most: int, allow_short: bool) -> Tally:
        """The room's own lock keeps two kernels from doing the same work, or reordering it."""
        session = self._session

        def read(turn: Turn) -> tuple[Stage | None, list[list[Item]]]:
            stage = stages.stage_of(turn, room := _room(turn, path))
            size = max(stage.batch_size if stage else 1, 1)
            return stage, batches.read(turn, room, size, most, allow_short)

        def deliver(turn: Turn) -> Tally:
            if self._taken and self._was_cut_into(turn):
                turn.marks["continues"] = False
            label, changed = stage.label if stage else "", set(self._changed.get(path, ()))
            tally = batches.deliver(turn, _room(turn, path), label, done, changed)
            if tally.taken:
                self._last_step = session.world.store.last_number() + 1
            return tally

        with session.world.store.lock_for(path):
            stage, groups = session.read(read)
            done = self._work(stage, groups)
            tally = session.change(self._line, deliver, continues=self._taken > 0)
        self._changed[path] = tally.changed
        self._returning += tally.returning
        self._sizes[path] = min(max(4 * len(done), 1), LARGEST_BATCH)
        self._taken += tally.taken
        self.tallies[path].add(tally)
        return tally

    def _was_cut_into(self, turn: Turn) -> bool:
        """Whether the player has given a command since the last batch. UNDO keeps them apart."""
        if self._session.world.store.last_number() == self._last_step:
            return False  # Nobody has, so the journal need not be read.
        latest = next(history.own_steps(turn), None)
        return latest is None or latest.command != self._line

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
        running = session.live_run
        if running and not running._run.warning:
            return Reply("It is already running.", *running.report())
        session.live_run = cls(session)
        earlier = running.report() if running else []
        return Reply(*earlier, "Files are now processed as they land. To end it: run stop")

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
        """Nobody is there to see it go wrong, so RUN LIVE and RUN STOP say what did."""
        while not (self._ending or self._session.closed or self._run.warning):
            self._wake.clear()
            try:
                self._run.drain(is_live=True)
                self._problem = ""
            except Exception as error:
                self._problem = str(error)
            self._wake.wait(1)
        self._unfollow()


def _room(turn: Turn, path: str) -> Room:
    if room := turn.atlas.room(path):
        return room
    raise CommandError(f"The room {path} has gone.")
