"""Answering, in the background, what other kernels and outside agents add to the log."""

import threading
from collections import deque
from collections.abc import Callable
from typing import Self

from moollm_nb.chat import Record
from moollm_nb.commands.background import THREADS, Background
from moollm_nb.conversation.exchanges import Exchange
from moollm_nb.conversation.lending import LentVoices
from moollm_nb.conversation.transcript import message_of
from moollm_nb.conversation.turns import TurnTaking

MOST_WAITING = 20  # In a flood of messages, only the latest are answered.


class Attendant:
    """Answers new messages until it is closed. It is also a context manager."""

    def __init__(
        self,
        turns: TurnTaking,
        on_exchange: Callable[[Exchange], object],
        background: Background = THREADS,
    ) -> None:
        self._turns, self._venue, self._on_exchange = turns, turns.room.venue, on_exchange
        self._waiting: deque[Record] = deque(maxlen=MOST_WAITING)
        self._lock = threading.Lock()
        self._working = False
        self._lent: LentVoices | None = LentVoices(turns.room)
        self._lending = threading.Lock()
        logs = (self._venue.script.log, self._venue.script.whispers)
        self._listeners = [background.listen(log, self._hear) for log in logs]
        try:
            self.lend_voices()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Stop listening. A turn that is under way is finished."""
        for listener in self._listeners:
            listener.close()
        with self._lock:
            self._waiting.clear()
        with self._lending:
            if self._lent:
                self._lent.close()
            self._lent = None

    def catch_up(self) -> None:
        """Answer what is new, where no watcher tells of it. An exchange under way goes first."""
        for listener in () if self._turns.exchange else self._listeners:
            listener.catch_up()

    def lend_voices(self) -> None:
        """Let other kernels know which agents this one can speak for, as things are now."""
        agents = self._turns.room.agents
        with self._lending:
            if self._lent:
                self._lent.update(agents)

    def _hear(self, record: Record) -> None:
        if record.kind != "msg" or record.id in self._venue.script.own:
            return
        with self._lock:
            self._waiting.append(record)
            was_working, self._working = self._working, True
        if not was_working:
            self._venue.in_background(self._work)

    def _work(self) -> None:
        while record := self._next():
            exchange = Exchange()
            with self._turns.room.subscribers.reporting(exchange.errors, "An agent"):
                self._turns.answer(message_of(record), exchange)
            self._on_exchange(exchange)

    def _next(self) -> Record | None:
        with self._lock:
            self._working = bool(self._waiting)
            return self._waiting.popleft() if self._waiting else None
