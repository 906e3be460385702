"""Flow: processing what waits. No stage holds the world's lock while it works."""

from __future__ import annotations

import contextvars
import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable

from moollm_nb.chat.records import printable
from moollm_nb.commands.reply import Later
from moollm_nb.commands.session import Session
from moollm_nb.extend import Block, CommandError, Reply, Table, Text, Turn, command
from moollm_nb.features.pipelines import batches, stages
from moollm_nb.features.pipelines.batches import Tally
from moollm_nb.features.pipelines.queue_verbs import (
    Stalls,
    first_waiting,
    upload_note,
    value_in,
    value_of,
)
from moollm_nb.features.pipelines.stages import Item, Result, Stage
from moollm_nb.rules import hooks, inventory, parcels
from moollm_nb.rules.history import undoing
from moollm_nb.rules.model_access import ModelAccess
from moollm_nb.rules.parcels import Parcel
from moollm_nb.storage import paths
from moollm_nb.storage.watching import finished
from moollm_nb.world.rooms import Room

BATCH_SECONDS = 0.5  # A batch is committed this often, so an interrupt loses little work.
FIRST_BATCH, LARGEST_BATCH = 64, 4096
RUNS_AN_ITEM, RUNS_ANYWAY = 200, 10_000  # Past both, RUN stops: a cycle may be multiplying items.
FAILURES_SHOWN = 5
PAUSE_WORTH_TELLING = 10  # Seconds with no new piece of an upload, in a live run.

_log = logging.getLogger(__name__)


def _has_items_waiting(turn: Turn) -> bool:
    """A stage's exit is often called `next`. While items wait, the word is the command."""
    return bool(parcels.in_order(turn, turn.here.inbox))


@command("next", character=True, beats_exit=_has_items_waiting)
def next_(turn: Turn) -> Reply:
    """Process the first item in the inbox. In a room with no processor, put it in the room."""
    thing, room = first_waiting(turn), turn.here
    stage = stages.stage_of(turn, room)
    if stage and thing.path in (f"{room.inbox}/{e.name}" for e in batches.waiting_in(turn, room)):
        stages.check_ready(stage, turn.states, turn.files)
        return Later(lambda: Run(turn.state(Session), "next").once(room.path))
    value, placed = value_of(turn, thing), inventory.transport(turn, thing, room.path)
    hooks.after_thing_added.run(turn)
    return Reply(f"{thing.name} is in the room now.", value=placed if value is thing else value)


@command("run")
def run(turn: Turn) -> Reply:
    """Drain every pipeline in the world. An item that fails is set aside, and the rest go on."""
    _check_ready(turn)
    return Later(lambda: Run(turn.state(Session), "run").drain())


@command("run now")
def run_now(turn: Turn) -> Reply:
    """RUN, and take the files that were held back in case they were still uploading."""
    turn.atlas.index.refresh_queues()
    held = batches.uploading(turn)
    for path in held:
        parcels.replace(turn, path, Parcel(paths.name(path)))
    _check_ready(turn)

    def drain() -> Reply:
        session, live = turn.state(Session), turn.state(Liveness).run
        if held and live and live.is_under_way:
            return Reply(f"The live run now takes {', '.join(list(held)[:FAILURES_SHOWN])}.")
        return Run(session, "run").drain()

    return Later(drain)


@command("run live")
def run_live(turn: Turn) -> Reply:
    """Process files as they land, in the background, until RUN STOP."""
    _check_ready(turn)
    every = stages.every_stage(turn)
    problems = [problem for stage in every if (problem := _why_not_ready(turn, stage))]
    if problems and len(problems) == len(every):
        raise CommandError(problems[0])
    return Later(lambda: LiveRun.start(turn.state(Session), problems[:FAILURES_SHOWN]))


@command("run stop")
def run_stop(turn: Turn) -> Reply:
    """End a live run, and say what it did."""
    return Later(lambda: LiveRun.stop(turn.state(Session)))


def _check_ready(turn: Turn) -> None:
    turn.atlas.index.refresh_queues()
    for stage in batches.downstream(turn):
        stages.check_ready(stage, turn.states, turn.files)


def _why_not_ready(turn: Turn, stage: Stage) -> str:
    try:
        stages.check_ready(stage, turn.states, turn.files)
    except CommandError as problem:
        return str(problem)
    return ""


class Run:
    """Its batches are one command, as far as UNDO is concerned."""

    def __init__(
        self,
        session: Session,
        line: str,
        stopped: Callable[[], bool] = bool,
        on_stalls: Callable[[dict[str, str]], None] = lambda stalls: None,
    ) -> None:
        self.tallies: defaultdict[str, Tally] = defaultdict(Tally)
        self.warning = ""  # Why it stopped with items still waiting, if it did.
        self._session, self._line, self._stopped = session, line, stopped
        self._on_stalls = on_stalls
        self._doubtful: list[str] = []  # Taken, though they may be uploads that were cut short.
        self._sizes: defaultdict[str, int] = defaultdict(lambda: FIRST_BATCH)
        self._changed: dict[str, list[str]] = {}
        self._taken = self._returning = self._last_step = 0
        self._replayed_before = session.states.get(ModelAccess).replayed()[0]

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
            stalls = {}
            for room in busy:
                if not is_live:
                    self._session.progress(self._taken, before + waiting)
                try:
                    self._batch(room, self._sizes[room], allow_short=False)
                except CommandError as problem:
                    if not is_live:
                        raise
                    stalls[room] = f"The live run is stalled at {room}/inbox/. {problem}"
            self._on_stalls(stalls)
            if len(stalls) == len(busy):
                break
        else:
            self._on_stalls({})
        if self._taken and not is_live:
            self._session.progress(self._taken, self._taken)
        return Reply(*self.summary(), *self._session.read(self._left_over), value=self._counts())

    def summary(self, *warnings: str) -> list[Block]:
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
        notes += [
            f"{path} was a whole number of MiB. If its upload was cut short, upload it again."
            for path in self._doubtful[:FAILURES_SHOWN]
        ]
        blocks: list[Block] = [Table(("Room", "In", "Out", "Failed"), rows)] if rows else []
        blocks += [Text(each, "warning") for each in (*notes, self.warning, *warnings) if each]
        replayed, model = self._session.states.get(ModelAccess).replayed()
        if rows and replayed > self._replayed_before:
            label = f"The answers to prompts were replayed from a recording of {model}."
            blocks.append(Text(label))
        return blocks or [Text("Nothing was waiting for any stage.")]

    def _counts(self) -> dict[str, int]:
        return {room: tally.taken for room, tally in self.tallies.items()}

    def _busy(self, turn: Turn) -> dict[str, int]:
        turn.atlas.index.refresh_queues()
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
        notes += map(upload_note, list(batches.uploading(turn))[:FAILURES_SHOWN])
        return [Text(each, "aside") for each in notes]

    def _batch(self, path: str, most: int, allow_short: bool) -> Tally:
        """The room's own lock keeps two kernels from doing the same work, or reordering it."""
        session = self._session

        def read(turn: Turn) -> tuple[Stage | None, list[list[Item]]]:
            stage = stages.stage_of(turn, room := _room(turn, path))
            size = max(stage.batch_size if stage else 1, 1)
            groups = batches.read(turn, room, size, most, allow_short)
            items = (item for group in groups for item in group)
            for item in (each for each in items if finished.is_whole_pieces(len(each.content))):
                file = f"{room.inbox}/{item.name}"
                if not (parcels.find(turn, file) or file in self._doubtful):
                    self._doubtful.append(file)
            return stage, groups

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
        latest = next(undoing.own_steps(turn), None)
        return latest is None or latest.command != self._line

    def _work(
        self, stage: Stage | None, groups: list[list[Item]]
    ) -> list[tuple[list[Item], Result]]:
        if stage is None:
            return [(group, group) for group in groups]
        done, deadline = [], time.monotonic() + BATCH_SECONDS
        results = stages.work(stage, groups, self._session.states, self._session.world.store.files)
        for each in zip(groups, results, strict=True):
            done.append(each)
            if not stage.executor and time.monotonic() > deadline:
                break
        return done


class Liveness:
    """A session's live run, if it has one. A fork starts with none."""

    run: LiveRun | None = None

    def __deepcopy__(self, _: object) -> Liveness:
        return Liveness()


class LiveRun:
    """Drains whenever the world changes, and each second for files still being written.

    No command is waiting for its reply, so it logs a warning when something holds it up.
    """

    def __init__(self, session: Session) -> None:
        self._session, self._wake, self._ending = session, threading.Event(), False
        self._warnings: list[str] = []  # Those that still hold. Each was logged when it began to.
        self._run = Run(session, "run", lambda: self._ending or session.closed, self._note_stalls)
        self._unfollow = session.follow(self._wake.set)
        # The context tells a kernel which cell the thread's output belongs under.
        self._thread = threading.Thread(
            target=contextvars.copy_context().run,
            args=(self._serve,),
            name="moollm-run",
            daemon=True,
        )
        self._thread.start()

    @property
    def is_under_way(self) -> bool:
        return not (self._ending or self._session.closed or self._run.warning)

    @classmethod
    def start(cls, session: Session, problems: list[str]) -> Reply:
        running, warnings = (
            session.states.get(Liveness).run,
            [Text(each, "warning") for each in problems],
        )
        if running and running.is_under_way:
            return Reply("It is already running.", *running.report(), *warnings)
        earlier = running.report() if running else []
        session.states.get(Liveness).run = cls(session)
        news = (
            "A live run has begun, but files will wait at the stages that are not ready."
            if problems
            else "Files are now processed as they land."
        )
        return Reply(*earlier, f"{news} To end it: run stop", *warnings)

    @classmethod
    def stop(cls, session: Session) -> Reply:
        running, session.states.get(Liveness).run = session.states.get(Liveness).run, None
        if running is None:
            raise CommandError("No live run is under way.")
        running._ending = True
        running._wake.set()
        running._thread.join()
        return Reply(*running.report())

    def report(self) -> list[Block]:
        return self._run.summary(*self._warnings)

    def _serve(self) -> None:
        while self.is_under_way:
            self._wake.clear()
            try:
                self._run.drain(is_live=True)
            except Exception as error:
                self._warn([f"The live run is stalled. {error}"])
            self._wake.wait(0 if self._run.warning else 1)
        if self._run.warning:
            _log.warning("The live run has ended. %s", self._run.warning)
        self._session.states.get(Stalls).by_room = {}
        self._unfollow()

    def _note_stalls(self, stalls: dict[str, str]) -> None:
        if self._ending:
            return
        known = self._session.states.get(Stalls)
        for room in sorted(known.by_room.keys() - stalls.keys()):
            _log.warning("The live run is no longer stalled at %s/inbox/.", printable(room))
        known.by_room = stalls
        pauses = self._session.read(batches.uploading)
        held = [upload_note(path) for path in pauses if pauses[path] > PAUSE_WORTH_TELLING]
        self._warn([*stalls.values(), *held[:FAILURES_SHOWN]])

    def _warn(self, warnings: list[str]) -> None:
        for each in warnings:
            if each not in self._warnings and not self._session.closed:
                _log.warning("%s", printable(each))
        self._warnings = warnings


def _room(turn: Turn, path: str) -> Room:
    if room := turn.atlas.room(path):
        return room
    raise CommandError(f"The room {path} has gone.")
