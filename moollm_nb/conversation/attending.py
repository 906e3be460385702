"""Answering, in the background, what other kernels and outside agents add to the log."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from moollm_nb.chat import Record
from moollm_nb.conversation.exchanges import Exchange
from moollm_nb.conversation.transcript import message_of

if TYPE_CHECKING:
    from moollm_nb.conversation.conversation import Conversation

MOST_WAITING = 20  # In a flood of messages, only the latest are answered.


class Attendant:
    """Listens until it is closed. It is also a context manager."""

    def __init__(
        self, room: Conversation, on_exchange: Callable[[Exchange], object] = lambda exchange: None
    ) -> None:
        self._room, self._on_exchange = room, on_exchange
        self._waiting: deque[Record] = deque(maxlen=MOST_WAITING)
        self._lock = threading.Lock()
        self._working = False
        logs = (room.script.log, room.script.whispers)
        self._listeners = [log.listen(self._hear) for log in logs]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """A turn that is under way is finished, but no other message is taken up."""
        for listener in self._listeners:
            listener.close()
        with self._lock:
            self._waiting.clear()

    def _hear(self, record: Record) -> None:
        if record.kind != "msg" or record.id in self._room.script.own:
            return
        with self._lock:
            self._waiting.append(record)
            if not self._working:
                self._working = True
                threading.Thread(target=self._work, name="moollm-answers", daemon=True).start()

    def _work(self) -> None:
        while record := self._next():
            exchange = Exchange()
            with self._room.turns.reporting(exchange, "An agent"):
                self._room.turns.answer(message_of(record), exchange)
            self._on_exchange(exchange)

    def _next(self) -> Record | None:
        with self._lock:
            self._working = bool(self._waiting)
            return self._waiting.popleft() if self._waiting else None
