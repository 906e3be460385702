"""A live run processes files in the background, as they land."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable

from moollm_nb.chat.records import printable
from moollm_nb.commands.background import Work
from moollm_nb.commands.session import Session
from moollm_nb.extend import Block, CommandError, Reply, Text
from moollm_nb.features.pipelines import batches
from moollm_nb.features.pipelines.queue_verbs import (
    Stalls,
    upload_note,
)
from moollm_nb.features.pipelines.running import FAILURES_SHOWN, Run

PAUSE_WORTH_TELLING = 10  # Seconds with no new piece of an upload, in a live run.

_log = logging.getLogger(__name__)


def thread_starter(session: Session) -> Callable[[str, Work], Work]:
    if start := session.background.start:
        return start
    raise CommandError("RUN LIVE needs threads, which a browser does not have. Instead: run")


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
        start = thread_starter(session)
        self._session, self._wake, self._ending = session, threading.Event(), False
        self._warnings: list[str] = []  # Those that still hold. Each was logged when it began to.
        self._run = Run(session, "run", lambda: self._ending or session.closed, self._note_stalls)
        self._unfollow = session.follow(self._wake.set)
        self._wait_for_end = start("moollm-run", self._serve)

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
        running._wait_for_end()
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
