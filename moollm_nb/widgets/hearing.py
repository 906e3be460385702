"""What a chat view has heard: a log's latest lines, and the whispers that are meant for us."""

import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from moollm_nb.chat import ChatLog, Record
from moollm_nb.chat.records import printable
from moollm_nb.chat.times import moment
from moollm_nb.commands.verbs.chat import ACTIVE_SECONDS, excerpt
from moollm_nb.conversation import Conversation, Message, addressing
from moollm_nb.conversation.transcript import id_of, message_of, said_after
from moollm_nb.features.conversation.dialogue import credit

KEPT = 2000  # Only a search goes further back than this.

Line = dict[str, Any]


class Hearing:
    """What has been heard in one log: its latest lines, and when each agent last spoke."""

    def __init__(
        self, log: ChatLog, me: str, room: Conversation | None, on_news: Callable[[], None]
    ) -> None:
        self.log, self.me = log, me
        self._room = room
        self.heard = 0
        self.failure: Exception | None = None
        self._on_news = on_news
        self._lines: deque[Line] = deque(maxlen=KEPT)
        self._spoke: dict[str, float] = {}
        self._lock = threading.Lock()
        self._earlier: dict[str, list[Record]] | None = defaultdict(list)  # By what they follow.
        self._listeners = (
            [room.script.whispers.listen(self._overhear, backfill=KEPT)] if room else []
        )
        try:
            self._release("")
            self._listeners.append(log.listen(self._hear, backfill=KEPT, on_error=self._fail))
        except BaseException:
            self.close()
            raise
        self._earlier = None

    def latest(self, depth: int) -> list[Line]:
        with self._lock:
            return list(self._lines)[-depth:]

    def active(self) -> dict[str, float]:
        """Return how many more seconds each agent counts as active, the latest speaker first."""
        since = time.time() - ACTIVE_SECONDS
        with self._lock:
            self._spoke = {agent: at for agent, at in self._spoke.items() if at > since}
            by_time = sorted(self._spoke.items(), key=lambda entry: entry[1])
        return {agent: at - since for agent, at in reversed(by_time)}

    def close(self) -> None:
        for listener in self._listeners:
            listener.close()

    def _hear(self, record: Record) -> None:
        self._add(record)
        self._release(id_of(record))

    def _overhear(self, whisper: Record) -> None:
        message = message_of(whisper)
        if message.reaches(self.me) or self._is_table_talk(message):
            if self._earlier is None:
                self._add(whisper)
            else:
                self._earlier[said_after(whisper)].append(whisper)

    def _is_table_talk(self, message: Message) -> bool:
        return bool(self._room and addressing.is_table_talk(message, self._room.agents))

    def _release(self, id: str) -> None:
        """Add the whispers, from before the view opened, that follow a line."""
        for whisper in self._earlier.pop(id, []) if self._earlier else []:
            self._add(whisper)

    def _add(self, record: Record) -> None:
        with self._lock:
            line = line_of(record, self.heard)
            self._lines.append(line)
            self.heard += 1
            if record.agent and line["at"] is not None:
                self._spoke[line["agent"]] = max(line["at"], self._spoke.pop(line["agent"], 0))
        self.failure = None
        self._on_news()

    def _fail(self, error: Exception) -> None:
        self.failure = error
        self._on_news()


def line_of(record: Record, number: int) -> Line:
    when, message = moment(record.ts), message_of(record)
    return {
        "number": number,
        "at": when.timestamp() if when else None,
        "agent": printable(record.agent[:80]) or "?",
        "kind": printable(record.kind[:20]),
        "text": excerpt(message.text),
        "to": printable(", ".join(message.to)[:200]),
        "source": printable(credit(message.via[:80], message.replayed)),
    }
