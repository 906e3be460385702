"""Flow: processing what waits. No stage holds the world's lock while it works."""

from __future__ import annotations

from moollm_nb.commands.reply import Later
from moollm_nb.commands.session import Session
from moollm_nb.extend import CommandError, Reply, Turn, command
from moollm_nb.features.pipelines import batches, stages
from moollm_nb.features.pipelines.live import Liveness, LiveRun, thread_starter
from moollm_nb.features.pipelines.queue_verbs import (
    first_waiting,
    value_of,
)
from moollm_nb.features.pipelines.running import FAILURES_SHOWN, Run
from moollm_nb.features.pipelines.stages import Stage
from moollm_nb.rules import hooks, inventory, parcels
from moollm_nb.rules.parcels import Parcel
from moollm_nb.storage import paths
from moollm_nb.storage.watching import finished


def _has_items_waiting(turn: Turn) -> bool:
    """Say whether items wait here. While they do, `next` is the command and not an exit."""
    return bool(parcels.first(turn, turn.here.inbox))


@command("next", character=True, beats_exit=_has_items_waiting)
def next_(turn: Turn) -> Reply:
    """Process the first item in the inbox. In a room with no processor, put it in the room."""
    thing, room = first_waiting(turn), turn.here
    stage = stages.stage_of(turn, room)
    if stage and paths.parent(thing.path) == room.inbox and batches.is_one_file(turn, thing.path):
        stages.check_ready(stage, turn.states, turn.files)
        return Later(lambda: Run(turn.state(Session), "next").once(room.path))
    value, placed = value_of(turn, thing), inventory.transport(turn, thing, room.path)
    hooks.after_thing_added.run(turn)
    return Reply(f"{thing.name} is in the room now.", value=placed if value is thing else value)


@command("run")
def run(turn: Turn) -> Reply:
    """Process all that waits in the world's pipelines. An item that fails is set aside."""
    _check_ready(turn)
    unsettled = batches.being_written(turn)
    return Later(lambda: _drain(turn.state(Session), unsettled))


@command("run now")
def run_now(turn: Turn) -> Reply:
    """RUN, and take the files that were held back in case they were still uploading."""
    turn.atlas.index.refresh_queues()
    held = batches.uploading(turn)
    for path in held:
        parcels.replace(turn, path, Parcel(paths.name(path)))
    _check_ready(turn)
    unsettled = batches.being_written(turn)

    def drain() -> Reply:
        session, live = turn.state(Session), turn.state(Liveness).run
        if held and live and live.is_under_way:
            return Reply(f"The live run now takes {', '.join(list(held)[:FAILURES_SHOWN])}.")
        return _drain(session, unsettled)

    return Later(drain)


@command("run live")
def run_live(turn: Turn) -> Reply:
    """Process files as they land, in the background, until RUN STOP."""
    thread_starter(turn.state(Session))  # With no threads, no other remedy is worth offering.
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


def _drain(session: Session, unsettled: dict[str, str]) -> Reply:
    """Run, after a moment's wait for files that are too new to be known whole."""
    if unsettled:
        finished.let_settle(unsettled.values())
        session.read(_check_ready)
    return Run(session, "run").drain()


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
