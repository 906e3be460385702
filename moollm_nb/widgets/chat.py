"""The live chat: a room's log, with a box to type in."""

from __future__ import annotations

import os
import shlex
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import traitlets

from moollm_nb.chat import ChatError, ChatLog, Record
from moollm_nb.chat.files import usual_folder
from moollm_nb.chat.names import agent_id, agent_or_default
from moollm_nb.chat.records import printable
from moollm_nb.chat.times import moment
from moollm_nb.commands.chat import (
    ACTIVE_SECONDS,
    MOST_MATCHES,
    RECENT,
    SILENCE,
    excerpt,
    transcript,
)
from moollm_nb.commands.reply import Code, Folded, Reply, Title
from moollm_nb.render.html import as_html
from moollm_nb.render.text import one_line
from moollm_nb.widgets.view import View
from moollm_nb.world.errors import CommandError

if TYPE_CHECKING:
    from moollm_nb.commands.session import Session
    from moollm_nb.rules.turn import Turn

PAGE = 200  # How many lines are sent at first, and how many more for each "Show earlier".
KEPT = 2000  # Only a search goes further back than this.
MOST_ACTIVE = 12

Line = dict[str, Any]


def show_chat(session: Session) -> None:
    """Show the log of whichever room the player is in."""
    ChatView(session).show()


def show_named_chat(name: str) -> None:
    """Show a log in the standard folder."""
    with _as_refusal():
        ChatView(log=ChatLog(name)).show()


@dataclass(frozen=True)
class Seat:
    """A log, what to call it, and who we are in it."""

    log: ChatLog
    title: str
    me: str


class Hearing:
    """What has been heard in one log: its latest lines, and when each agent last spoke."""

    def __init__(self, log: ChatLog, on_news: Callable[[], None]) -> None:
        self.log = log
        self.heard = 0
        self.failure: Exception | None = None
        self._on_news = on_news
        self._lines: deque[Line] = deque(maxlen=KEPT)
        self._spoke: dict[str, float] = {}
        self._lock = threading.Lock()
        self._listener = log.listen(self._hear, backfill=KEPT, on_error=self._fail)

    def latest(self, depth: int) -> list[Line]:
        with self._lock:
            return list(self._lines)[-depth:]

    def active(self) -> dict[str, float]:
        """For how many more seconds each agent counts as active, the latest speaker first."""
        since = time.time() - ACTIVE_SECONDS
        with self._lock:
            self._spoke = {agent: at for agent, at in self._spoke.items() if at > since}
            by_time = sorted(self._spoke.items(), key=lambda entry: entry[1])
        return {agent: at - since for agent, at in reversed(by_time)}

    def close(self) -> None:
        self._listener.close()

    def _hear(self, record: Record) -> None:
        line = _line(record, self.heard)
        with self._lock:
            self._lines.append(line)
            self.heard += 1
            if record.agent and line["at"] is not None:
                self._spoke[line["agent"]] = max(line["at"], self._spoke.pop(line["agent"], 0))
        self.failure = None
        self._on_news()

    def _fail(self, error: Exception) -> None:
        self.failure = error
        self._on_news()


class ChatView(View):
    """Follows a session's player from room to room, or stays with the one log that it is given."""

    room = traitlets.Dict().tag(sync=True)  # title, me, and the shell lines.
    page = traitlets.Dict().tag(sync=True)  # The lines, and what they are a page of.
    active = traitlets.List[str]().tag(sync=True)

    def __init__(self, session: Session | None = None, log: ChatLog | None = None) -> None:
        self._fixed = Seat(log, log.room, agent_or_default(None)) if log else None
        self._hearing: Hearing | None = None
        self._expiry: threading.Timer | None = None
        self._editions = count()
        self._edition, self._depth, self._query = 0, PAGE, ""
        self._drawn: object = None
        super().__init__("chat", session)

    def refresh(self) -> None:
        if self._stopped:
            return
        with _as_refusal(), self.hold_sync():
            seat = self._seat()
            hearing = self._listen_to(seat.log)
            self.room = {"title": seat.title, "me": seat.me, **_shell_lines(seat.log)}
            self._draw_page(hearing)
            self._draw_active(hearing)
            if hearing.failure:
                raise hearing.failure

    def picture(self) -> Reply:
        seat = self._seat()
        said, joining = seat.log.tail(RECENT), _shell_lines(seat.log, relative=True)
        shell = Folded("Join from a shell", (Code("\n".join(joining.values())),))
        return Reply(Title(seat.title, "chat"), transcript(said) if said else SILENCE, shell)

    def receive(self, message: dict[str, Any]) -> None:
        match message:
            case {"say": str(words)}:
                self._say(words)
            case {"search": str(query)}:
                self._query = query
            case {"before": int(number)} if hearing := self._hearing:
                self._depth = min(max(hearing.heard - number, 0) + PAGE, KEPT)
        self.refresh_soon()

    def close(self) -> None:
        super().close()
        if hasattr(self, "_drawing"):  # Not if making the view failed.
            self._stop_listening()

    @traitlets.observe("ended")
    def _stop_listening(self, _change: object = None) -> None:
        with self._drawing:
            if self._expiry:
                self._expiry.cancel()
            if self._hearing:
                self._hearing.close()
            self._hearing = None

    def _seat(self) -> Seat:
        if self.session:
            return self.session.read(_seat_of_player)
        assert self._fixed, "A chat view needs a session or a log."
        return self._fixed

    def _say(self, words: str) -> None:
        if self.session:
            _echo, *more = self.session.run(f"say {words}").blocks
            self.answer = as_html(Reply(*more)) if more else ""
            return
        with _as_refusal():
            seat = self._seat()
            seat.log.send(words, agent=seat.me)

    def _listen_to(self, log: ChatLog) -> Hearing:
        if not self._hearing or self._hearing.log.path != log.path:
            self._stop_listening()
            self._edition, self._depth = next(self._editions), PAGE
            self.page, self.active, self.answer = {}, [], ""
            self._hearing = Hearing(log, self.refresh_soon)
        return self._hearing

    def _draw_page(self, hearing: Hearing) -> None:
        query, depth, heard = self._query, self._depth, hearing.heard
        state = (self._edition, query, depth, heard)
        if state == self._drawn:
            return
        if query:
            found = deque(enumerate(hearing.log.grep(query)), maxlen=MOST_MATCHES)
            lines = [_line(record, number) for number, record in found]
        else:
            lines = hearing.latest(depth)
        oldest = max(heard - KEPT, 0)
        self.page = {"edition": self._edition, "query": query, "lines": lines, "oldest": oldest}
        self._drawn = state

    def _draw_active(self, hearing: Hearing) -> None:
        active = hearing.active()
        names, others = list(active)[:MOST_ACTIVE], len(active) - MOST_ACTIVE
        self.active = [*names, f"+{others}"] if others > 0 else names
        if active and not (self._expiry and self._expiry.is_alive()):
            self._expiry = threading.Timer(min(*active.values(), 10), self.refresh_soon)
            self._expiry.daemon = True
            self._expiry.start()


def _seat_of_player(turn: Turn) -> Seat:
    return Seat(turn.chat_log, one_line(turn.here.name), agent_id(turn.actor.id))


def _line(record: Record, number: int) -> Line:
    when = moment(record.ts)
    return {
        "number": number,
        "at": when.timestamp() if when else None,
        "agent": printable(record.agent[:80]) or "?",
        "kind": printable(record.kind[:20]),
        "text": excerpt(record.msg),
    }


def _shell_lines(log: ChatLog, relative: bool = False) -> dict[str, str]:
    """How a shell joins. A relative path keeps this machine's folders out of a saved notebook."""
    folder = log.path.parent
    is_usual = folder == Path(usual_folder()) and not os.environ.get("SIMPLE_AGENT_ROOM_DIR")
    if relative and folder.is_relative_to(Path.cwd()):
        folder = folder.relative_to(Path.cwd())
    where = "" if is_usual else f"SIMPLE_AGENT_ROOM_DIR={shlex.quote(printable(str(folder)))} "
    room = f"-- {log.room}" if log.room.startswith("-") else log.room
    return {
        "listen": f"{where}simple-room-monitor -b 20 {room}",
        "speak": f"{where}simple-room-send {room} hello",
    }


@contextmanager
def _as_refusal() -> Iterator[None]:
    try:
        yield
    except ChatError as error:
        raise CommandError(str(error)) from None
