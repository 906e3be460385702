"""The live chat: a room's log, with a box to type in."""

from __future__ import annotations

import os
import threading
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Any

import traitlets

from moollm_nb.chat import ChatError, ChatLog
from moollm_nb.chat.names import agent_id, agent_or_default, login, shell_id
from moollm_nb.chat.speakers import Speakers
from moollm_nb.commands.reply import Block, Reply, Text, Title
from moollm_nb.commands.session import Session
from moollm_nb.commands.verbs.chat import RECENT, SILENCE, excerpt, transcript
from moollm_nb.conversation import Conversation
from moollm_nb.conversation.attending import Attendant
from moollm_nb.conversation.exchanges import Exchange
from moollm_nb.features.conversation.dialogue import Dialogue, aftermath
from moollm_nb.features.conversation.talking import TABLE_TALK, conversation_of
from moollm_nb.render.html import as_html
from moollm_nb.render.text import one_line
from moollm_nb.rules import speech
from moollm_nb.rules.history.gifts import GiftNews
from moollm_nb.rules.turn import Turn
from moollm_nb.widgets import shell_lines
from moollm_nb.widgets.hearing import KEPT, Hearing
from moollm_nb.widgets.view import View
from moollm_nb.world.errors import CommandError, refusing_on

PAGE = 200  # How many lines are sent at first, and how many more for each "Show earlier".
MOST_ACTIVE = 12


def show_chat(session: Session) -> None:
    """Show the log of whichever room the player is in."""
    ChatView(session).show()


def show_named_chat(name: str) -> None:
    """Show a log in the standard folder."""
    with refusing_on(ChatError):
        ChatView(log=ChatLog(name)).show()


@dataclass(frozen=True)
class ShownLog:
    """A log, what to call it, and who we are in it."""

    log: ChatLog
    title: str
    me: str
    in_a_shell: str  # Our id there.
    readable: ChatLog
    conversation: Conversation | None = None
    names: dict[str, str] = field(default_factory=dict)


class ChatView(View):
    """Follows a session's player from room to room, or stays with the one log that it is given."""

    room = traitlets.Dict().tag(sync=True)  # title, me, and the shell lines.
    page = traitlets.Dict().tag(sync=True)  # The lines, and what they are a page of.
    names = traitlets.Dict().tag(sync=True)  # By id, of those who are not shown by their id.
    active: traitlets.List[str] = traitlets.List().tag(sync=True)
    # Who is speaking, and the words so far.
    typing: traitlets.List[list[str]] = traitlets.List().tag(sync=True)
    mood = traitlets.Unicode().tag(sync=True)  # Why nobody is.

    def __init__(self, session: Session | None = None, log: ChatLog | None = None) -> None:
        self._fixed = _shown_alone(log) if log else None
        self._speakers: Speakers | None = None
        self._attendant: Attendant | None = None
        self._gift_news = GiftNews()
        self._hearing: Hearing | None = None
        self._attending = ExitStack()
        self._awaiting_expiry, self._closing = False, threading.Event()
        self._editions = count()
        self._edition, self._depth, self._query = 0, PAGE, ""
        self._drawn: object = None
        super().__init__("chat", session)

    def refresh(self) -> None:
        if self._stopped:
            return
        with refusing_on(ChatError), self.hold_sync():
            shown_log = self._shown_log()
            hearing = self._listen_to(shown_log)
            if not self._background.watcher:
                if self._attendant:
                    self._attendant.catch_up()
                hearing.catch_up()
            self._add_gifts(hearing)
            self.room = {
                "title": shown_log.title,
                "me": shown_log.me,
                "whispering": TABLE_TALK if shown_log.conversation else "",
                **shell_lines.for_any_shell(shown_log.log, shown_log.in_a_shell),
            }
            self._draw_page(hearing)
            self._draw_active(hearing)
            self._draw_typing(shown_log.conversation)
            self._draw_names(shown_log)
            if self._attendant:
                self._attendant.lend_voices()
            if hearing.failure:
                raise hearing.failure

    def picture(self) -> Reply:
        shown_log = self._shown_log()
        with refusing_on(ChatError):
            said, speakers = (
                shown_log.readable.tail(RECENT),
                Speakers(shown_log.log, shown_log.names),
            )
            return Reply(
                Title(shown_log.title, "chat"),
                transcript(said, speakers) if said else SILENCE,
                shell_lines.for_a_saved_notebook(shown_log.log, shown_log.in_a_shell),
            )

    def receive(self, message: dict[str, Any]) -> None:
        match message:
            case {"say": str(words)}:
                self._query = ""  # Or the search would hide the line.
                self._say(words)
            case {"search": str(query)}:
                self._query = query
            case {"before": int(number)} if hearing := self._hearing:
                self._depth = min(max(hearing.heard - number, 0) + PAGE, KEPT)
        self.refresh_soon()

    def close(self) -> None:
        super().close()
        if hasattr(self, "_drawing"):  # Not if making the view failed.
            self._closing.set()
            self._stop_listening()

    @traitlets.observe("ended")
    def _stop_listening(self, _change: object = None) -> None:
        with self._drawing:
            self._attending.close()
            self._hearing = self._speakers = self._attendant = None

    def _shown_log(self) -> ShownLog:
        if self.session:
            return self.session.read(_shown_log_of_player)
        assert self._fixed, "A chat view needs a session or a log."
        return self._fixed

    def _say(self, words: str) -> None:
        typed = words.lstrip()
        is_command = typed.startswith("/") and not typed.startswith("//")
        if self.session:
            line = typed[1:].lstrip() if is_command else f"say {typed.removeprefix('/')}"
            self.answer, reply = "", self.session.start(line)
            is_speech = line.lower().split()[:1] in (["say"], ["whisper"])
            me = self.session.read(lambda turn: turn.actor.name)
            rest = Reply(*_after_the_words(reply, me)) if is_speech else reply
            finish = partial(self._finish, self.session, rest)
            self.finish_aside("moollm-answers", finish)
            return
        if typed.lower().split()[:1] == ["/whisper"]:
            raise CommandError("Nothing was sent. Only the chat of a world's room has whispers.")
        with refusing_on(ChatError):
            shown_log = self._shown_log()
            shown_log.log.send(words, agent=shown_log.me)

    def _finish(self, session: Session, reply: Reply) -> None:
        """Wait for the agents, and show what came of it besides their words."""
        try:
            blocks = session.finish(reply).blocks
        except CommandError as refusal:
            blocks = (Text(str(refusal), "warning"),)
        except Exception as fault:  # Left alone, it would land in some other cell.
            blocks = (Text(f"{type(fault).__name__}: {fault}", "warning"),)
        self._report([each for each in blocks if not isinstance(each, Dialogue)])

    def _answered(self, exchange: Exchange) -> None:
        if exchange.messages:  # An earlier failure is no longer news.
            self.answer = ""
        self._report(aftermath(exchange))

    def _report(self, blocks: list[Block]) -> None:
        if blocks and not self._stopped:
            self.answer = as_html(Reply(*blocks))

    def _listen_to(self, shown_log: ShownLog) -> Hearing:
        heard, room = self._hearing, shown_log.conversation
        if not heard or (heard.log.path, heard.me) != (shown_log.log.path, shown_log.me):
            self._stop_listening()
            self._edition, self._depth = next(self._editions), PAGE
            self.page, self.active, self.answer = {}, [], ""
            self._hearing = heard = Hearing(
                shown_log.log,
                shown_log.me,
                room,
                self.refresh_soon,
                shown_log.readable,
                self._background,
            )
            self._attending.callback(heard.close)
            if room:
                attendant = Attendant(room.turns, self._answered, self._background)
                self._attendant = self._attending.enter_context(attendant)
                room.on_change[key := f"view {id(self)}"] = self.refresh_soon
                self._attending.callback(room.on_change.pop, key, None)
        return heard

    def _add_gifts(self, hearing: Hearing) -> None:
        if self.session:
            for giver, deed in self.session.read(self._gift_news.take, keeping_up=False):
                hearing.tell(agent_id(giver), "gift", deed)

    def _draw_names(self, shown_log: ShownLog) -> None:
        if not self._speakers or self._speakers.known != shown_log.names:
            self._speakers = Speakers(shown_log.log, shown_log.names)
        ids = {shown_log.me, *self.active, *(id for id, _ in self.typing)}
        for line in self.page["lines"]:
            ids.update([line["agent"], *filter(None, line["to"].split(", "))])
        self.names = {id: name for id in ids if (name := self._speakers.name(id)) != id}

    def _draw_typing(self, room: Conversation | None) -> None:
        if room is None:
            return
        self.typing = [[_id_of(room, who), excerpt(words)] for who, words in room.typing.items()]
        if room.adjourned:
            self.mood = "Adjourned. Type /resume to let the agents speak."
        else:
            is_waiting = not self.typing and room.waiting_for_human
            self.mood = "Waiting for a human to answer." if is_waiting else ""

    def _draw_page(self, hearing: Hearing) -> None:
        query, depth, heard = self._query, self._depth, hearing.heard
        state = (self._edition, query, depth, heard)
        if state == self._drawn:
            return
        lines = hearing.search(query) if query else hearing.latest(depth)
        oldest = max(heard - KEPT, 0)
        self.page = {"edition": self._edition, "query": query, "lines": lines, "oldest": oldest}
        self._drawn = state

    def _draw_active(self, hearing: Hearing) -> None:
        active = hearing.active()
        names, others = list(active)[:MOST_ACTIVE], len(active) - MOST_ACTIVE
        self.active = [*names, f"+{others}"] if others > 0 else names
        if active and self._start_thread and not self._awaiting_expiry:
            self._awaiting_expiry = True
            wait = partial(self._refresh_after, min(*active.values(), 10))
            self._start_thread("moollm-chat-expiry", wait)

    def _refresh_after(self, seconds: float) -> None:
        if not self._closing.wait(seconds):
            self._awaiting_expiry = False
            self.refresh_soon()


def _shown_log_of_player(turn: Turn) -> ShownLog:
    me, room, log = agent_id(turn.actor.id), conversation_of(turn), turn.chat_log
    names = speech.names_by_id(turn) | {each.id: each.name for each in room.meeting.roster.added}
    readable = speech.heard_here(turn)
    return ShownLog(log, one_line(turn.here.name), me, shell_id(me), readable, room, names)


def _shown_alone(log: ChatLog) -> ShownLog:
    me = agent_or_default(None)
    steady = me if os.environ.get("SIMPLE_AGENT_ID") else login()  # The default has a PID in it.
    return ShownLog(log, log.room, me, shell_id(steady), log)


def _after_the_words(reply: Reply, speaker: str) -> list[Block]:
    """Return what SAY or WHISPER replied, less the words and the note that the log shows too."""
    echoes = (f"{speaker}: ", f"{speaker} (whispers to ", TABLE_TALK)
    return [e for e in reply.blocks if not (isinstance(e, Text) and e.text.startswith(echoes))]


def _id_of(room: Conversation, name: str) -> str:
    """Return an agent's id, which heads and colours its lines."""
    agent = room.agent(name)
    return agent.id if agent else one_line(name)
