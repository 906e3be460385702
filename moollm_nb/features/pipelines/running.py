"""A run takes what waits through the stages, a batch at a time, without the world's lock."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable

from moollm_nb.commands.session import Session
from moollm_nb.extend import Block, CommandError, Reply, Table, Text, Turn
from moollm_nb.features.pipelines import batches, stages
from moollm_nb.features.pipelines.batches import Tally
from moollm_nb.features.pipelines.queue_verbs import (
    upload_note,
    value_in,
    writing_note,
)
from moollm_nb.features.pipelines.stages import Outcome, Payload, Stage
from moollm_nb.rules import parcels
from moollm_nb.rules.history import undoing
from moollm_nb.rules.model_access import ModelAccess
from moollm_nb.storage.watching import finished
from moollm_nb.world.rooms import Room

BATCH_SECONDS = 0.5  # A batch is committed this often, so an interrupt loses little work.
FIRST_BATCH, LARGEST_BATCH = 64, 4096
RUNS_AN_ITEM, RUNS_ANYWAY = 200, 10_000  # Past both, RUN stops: a cycle may be multiplying items.
FAILURES_SHOWN = 5


class Run:
    """One NEXT, RUN or live run, and what it has done. UNDO takes back its batches together."""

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
        """Process batches until nothing waits, or until this drain has reached its limit."""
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
        notes += map(writing_note, list(batches.being_written(turn))[:FAILURES_SHOWN])
        stuck = map(stages.no_scripts_here, batches.held_up_by_a_browser(turn)[:FAILURES_SHOWN])
        return [*(Text(each, "warning") for each in stuck), *(Text(at, "aside") for at in notes)]

    def _batch(self, path: str, most: int, allow_short: bool) -> Tally:
        """Read, process and deliver a batch, under a lock that makes kernels take turns at it."""
        session = self._session

        def read(turn: Turn) -> tuple[Stage | None, list[list[Payload]]]:
            stage = stages.stage_of(turn, room := _room(turn, path))
            groups = batches.read(turn, room, batches.group_size(stage), most, allow_short)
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
        """Say whether the player has given a command since the last batch."""
        if self._session.world.store.last_number() == self._last_step:
            return False  # Nobody has, so the journal need not be read.
        latest = next(undoing.own_steps(turn), None)
        return latest is None or latest.command != self._line

    def _work(
        self, stage: Stage | None, groups: list[list[Payload]]
    ) -> list[tuple[list[Payload], Outcome]]:
        if stage is None:
            return [(group, group) for group in groups]
        done, deadline = [], time.monotonic() + BATCH_SECONDS
        results = stages.work(stage, groups, self._session.states, self._session.world.store.files)
        for each in zip(groups, results, strict=True):
            done.append(each)
            if not stage.executor and time.monotonic() > deadline:
                break
        return done


def _room(turn: Turn, path: str) -> Room:
    if room := turn.atlas.room(path):
        return room
    raise CommandError(f"The room {path} has gone.")
