"""What a chat view has heard: a log's latest lines, and the whispers that are meant for us."""

import heapq
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any

from moollm_nb.chat import ChatLog, Record
from moollm_nb.chat.later_log import LaterLog
from moollm_nb.chat.records import printable
from moollm_nb.chat.times import moment
from moollm_nb.commands.background import THREADS, Background
from moollm_nb.commands.verbs.chat import ACTIVE_SECONDS, MOST_MATCHES, excerpt
from moollm_nb.conversation import Conversation, Message, addressing
from moollm_nb.conversation.transcript import id_of, message_of, said_after
from moollm_nb.features.conversation.dialogue import credit

KEPT = 2000  # Only a search goes further back than this.

Line = dict[str, Any]


class Hearing:
    """What has been heard in one log: its latest lines, and when each agent last spoke."""

    def __init__(
        self,
        log: ChatLog,
        me: str,
        room: Conversation | None,
        on_news: Callable[[], None],
        readable: ChatLog,
        background: Background = THREADS,
    ) -> None:
        """`readable` is the part of the log that we may read, which in a game is not all of it."""
        self.log, self.me, self._readable = log, me, readable
        self._missed = _ids(log) - _ids(readable) if isinstance(readable, LaterLog) else set()
        self._room = room
        if room and self._missed:
            earlier = {"", *self._missed}
            whispers = room.script.whispers.tail(KEPT)
            self._missed |= {id_of(each) for each in whispers if said_after(each) in earlier}
        self.heard = 0
        self.failure: Exception | None = None
        self._on_news = on_news if background.watcher else lambda: None
        self._last_aloud = ""
        self._lines: deque[Line] = deque(maxlen=KEPT)
        self._spoke: dict[str, float] = {}
        self._lock = threading.Lock()
        self._earlier: dict[str, list[Record]] | None = defaultdict(list)  # By what they follow.
        self._listeners = (
            [background.listen(room.script.whispers, self._overhear, KEPT)] if room else []
        )
        try:
            self._release("")
            self._listeners.append(background.listen(log, self._hear, KEPT, self._fail))
        except BaseException:
            self.close()
            raise
        self._earlier = None

    def catch_up(self) -> None:
        """Hear what is new, where no watcher tells of it, with each whisper in its place."""
        waiting: dict[str, list[Record]] = defaultdict(list)
        self._earlier = waiting
        for listener in self._listeners:
            listener.catch_up()
            self._release(self._last_aloud)
        for line in list(waiting):  # They follow a line that the log has lost.
            self._release(line)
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

    def search(self, phrase: str) -> list[Line]:
        """Return the last lines that hold a phrase, from the whole log and our whispers."""
        with self._lock:
            order = {line["id"]: line["number"] for line in self._lines}

        def place(record: Record) -> tuple[int, str]:
            return order.get(_key(record), -1), record.ts

        whispers = self._room.script.whispers.grep(phrase) if self._room else ()
        found = heapq.merge(
            self._readable.grep(phrase), filter(self._may_read, whispers), key=place
        )
        last = deque(enumerate(found), maxlen=MOST_MATCHES)
        return [self._line_of(record, number) for number, record in last]

    def tell(self, agent: str, kind: str, text: str) -> None:
        """Add a line that is in no log."""
        with self._lock:
            line = self._line_of(Record("", "", agent, kind, text, None, ""), self.heard)
            self._lines.append(line | {"at": time.time()})
            self.heard += 1

    def close(self) -> None:
        for listener in self._listeners:
            listener.close()

    def _hear(self, record: Record) -> None:
        if id_of(record) not in self._missed:
            self._add(record)
        self._last_aloud = id_of(record)
        self._release(self._last_aloud)

    def _overhear(self, whisper: Record) -> None:
        if self._may_read(whisper):
            if self._earlier is None:
                self._add(whisper)
            else:
                self._earlier[said_after(whisper)].append(whisper)

    def _may_read(self, whisper: Record) -> bool:
        message = message_of(whisper)
        is_before_us = id_of(whisper) in self._missed
        return message.reaches(self.me) or (self._is_table_talk(message) and not is_before_us)

    def _is_table_talk(self, message: Message) -> bool:
        return bool(self._room and addressing.is_table_talk(message, self._room.agents))

    def _release(self, id: str) -> None:
        """Add the whispers that have been kept back until a line was heard."""
        for whisper in self._earlier.pop(id, []) if self._earlier else []:
            self._add(whisper)

    def _add(self, record: Record) -> None:
        line = self._line_of(record, 0)  # It may lock the world, so it comes before our own lock.
        with self._lock:
            self._lines.append(line := line | {"number": self.heard})
            self.heard += 1
            if record.agent and line["at"] is not None:
                self._spoke[line["agent"]] = max(line["at"], self._spoke.pop(line["agent"], 0))
        self.failure = None
        self._on_news()

    def _fail(self, error: Exception) -> None:
        self.failure = error
        self._on_news()

    def _line_of(self, record: Record, number: int) -> Line:
        message = message_of(record)
        is_open = bool(message.to) and self._is_table_talk(message)
        return line_of(record, message, number) | {"open": is_open}


def _ids(log: ChatLog) -> set[str]:
    return set(map(id_of, log.tail(KEPT)))


def _key(record: Record) -> str:
    return printable(id_of(record)[:40])


def line_of(record: Record, message: Message, number: int) -> Line:
    when = moment(record.ts)
    return {
        "id": _key(record),
        "number": number,
        "at": when.timestamp() if when else None,
        "agent": printable(record.agent[:80]) or "?",
        "kind": printable(record.kind[:20]),
        "text": excerpt(message.text),
        "to": printable(", ".join(message.to)[:1000]),
        "source": printable(credit(message.via[:80], message.replayed)),
    }
