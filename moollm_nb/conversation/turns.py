"""Taking turns. One exchange at a time has the floor, across every kernel in the room."""

from __future__ import annotations

import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from moollm_nb.conversation import pictures, prompts, routing, utterances
from moollm_nb.conversation.agents import Agent, Function, find
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.models import HOW_TO_SET
from moollm_nb.conversation.pictures import Picture
from moollm_nb.conversation.proposals import Deed, Proposal
from moollm_nb.conversation.usage import ModelError
from moollm_nb.world.errors import CommandError

if TYPE_CHECKING:
    from moollm_nb.conversation.conversation import Conversation

TURNS_REMEMBERED = 400
ROUTED = "*"  # Stands for whoever is chosen, so that two kernels do not both choose.


@dataclass
class Exchange:
    """All that came of one thing being said."""

    note: str = ""
    keep_situation: bool = False
    messages: list[Message] = field(default_factory=list)
    deeds: list[Deed] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    errors: list[CommandError] = field(default_factory=list)
    unanswered: deque[Message] = field(default_factory=deque)

    @property
    def model_failed(self) -> bool:
        return any(isinstance(each, ModelError) for each in self.errors)

    def remark(self, text: str) -> None:
        self.remarks += [text] * (text not in self.remarks)


class Floor:
    """Gives out the turns of one conversation."""

    def __init__(self, room: Conversation) -> None:
        self.room = room
        self.typing: dict[str, str] = {}  # Who is speaking, and their words so far.
        self.exchange: Exchange | None = None
        self._holder: int | None = None

    def answer(self, message: Message, exchange: Exchange, by: Agent | None = None) -> Exchange:
        """Let the agents answer a message, and then each other. `by` names the first to."""
        agents = self.room.agents
        if message.kind != "msg" or routing.is_table_talk(message, agents):
            return exchange
        if self._holder == threading.get_ident():  # Said by a function, in its own turn.
            return exchange
        for each in routing.addressed_by(message, agents):
            if not each.human and each.improvises and not self._can_answer(each, message):
                exchange.remark(f"{each.name} has no line for that without a model. {HOW_TO_SET}")
        if self.room.adjourned:
            exchange.remark("The conversation is adjourned, so nobody answers. Try: resume")
        elif by or any(each.router or self._can_answer(each, message) for each in agents):
            with self.held(exchange):
                self._offer(message, exchange, by)
                while exchange.unanswered:
                    self._offer(exchange.unanswered.popleft(), exchange)
                self._add_what_others_ran(message, exchange)
        return exchange

    @contextmanager
    def held(self, exchange: Exchange) -> Iterator[None]:
        if self._holder == threading.get_ident():
            raise CommandError("That cannot be done in the middle of an agent's turn.")
        with self.room.shelf.locked("floor.lock"):
            self.exchange, self._holder = exchange, threading.get_ident()
            try:
                yield
            finally:
                self.exchange = self._holder = None
                self.room.notify()

    @contextmanager
    def speaking(self, name: str) -> Iterator[None]:
        self.show(name, "")
        try:
            yield
        finally:
            self.typing = {}
            self.room.notify()

    def show(self, name: str, words: str) -> None:
        self.typing = {name: words}
        self.room.notify()

    def since_a_human(self) -> list[Message]:
        """The agents' lines since a human last had the floor."""
        agents, lines = self.room.agents, []
        humans = {each.id for each in agents if each.human}
        for each in reversed(self.room.transcript):
            if each.via and each.kind == "msg":
                lines.append(each)
            elif each.sender in humans and not routing.is_table_talk(each, agents):
                break
        return lines

    def awaits_a_human(self) -> bool:
        agents = self.room.agents
        asked = (routing.addressed_by(each, agents) for each in self.since_a_human())
        return any(each.human for some in asked for each in some)

    def _offer(self, message: Message, exchange: Exchange, by: Agent | None = None) -> None:
        if self._must_stop(message, exchange):
            return
        candidates: Sequence[Agent] = []
        with self._reporting(exchange, "The moderator"):
            candidates = [by] if by else self._candidates(message, exchange)
        one_is_enough = self.room.settings.turn_mode == "round_robin" and not message.to
        for agent in candidates:
            if self._must_stop(message, exchange):
                return
            if exchange.model_failed and not (agent.function or agent.retort_to(message.text)):
                continue
            if self._can_answer(agent, message) and self._claim([message], agent.id):
                said = len(exchange.messages)
                with self._reporting(exchange, agent.name), self.speaking(agent.name):
                    self._take_turn(agent, message, exchange)
                if one_is_enough and len(exchange.messages) > said:
                    return

    def _must_stop(self, message: Message, exchange: Exchange) -> bool:
        room = self.room
        if room.adjourned:
            return True
        if any(each.id == message.sender for each in room.humans):
            return False
        if message.via and self.awaits_a_human():
            return True
        limit = room.settings.max_turns
        return len(self.since_a_human()) >= limit

    def _candidates(self, message: Message, exchange: Exchange) -> Sequence[Agent]:
        room, mode = self.room, self.room.settings.turn_mode
        agents = room.agents
        addressed = routing.addressed_by(message, agents)
        if message.to or (mode == "directed" and (addressed or message.via)):
            return addressed
        if mode == "broadcast":
            return [*addressed, *(each for each in agents if each not in addressed)]
        if not self._claim([message], ROUTED):
            return []
        if mode == "round_robin":
            return routing.rotation(agents, room.transcript)
        return list(filter(None, [routing.moderate(room, message, exchange.note)]))

    def _can_answer(self, agent: Agent, message: Message) -> bool:
        if agent.human or (message.id and agent.id == message.sender):
            return False
        improvises = agent.improvises and self.room.model
        return bool(agent.function or improvises or self._retort(agent, message))

    def _retort(self, agent: Agent, message: Message) -> str:
        """A scripted character does not butt in on what is said to somebody else."""
        line = agent.retort_to(message.text)
        addressed = routing.addressed_by(message, self.room.agents) if line else []
        return line if not addressed or any(each.id == agent.id for each in addressed) else ""

    def _claim(self, messages: Sequence[Message], taker: str) -> bool:
        keys = [f"{each.id} {taker}" for each in messages if each.id]
        with self.room.shelf.changing() as state:
            new = [key for key in keys if key not in state.taken]
            state.taken = [*state.taken, *new][-TURNS_REMEMBERED:]
        return new == keys

    def _take_turn(self, agent: Agent, message: Message, exchange: Exchange) -> None:
        reply = self._reply(agent, message, exchange)
        utterance = utterances.read(reply.text, agent.name)
        room, reply = self.room, replace(reply, to=(message.sender,) if message.to else ())
        room.check_open()
        if utterance.preamble and not (reply.to or exchange.keep_situation):
            room.situation = utterance.preamble
        if utterance.words:
            self._post(replace(reply, text=utterance.words), exchange)
        for order in utterance.orders:
            if order.verb == "WHISPER" and order.text:
                target = find(room.agents, order.subject)
                self._post(replace(reply, text=order.text, to=(target.id,)), exchange)
            elif order.verb == "PUBLISH":
                self._publish(agent, order, reply, exchange)
        wishes = [Proposal(agent, each.text) for each in utterance.orders if each.verb == "DO"]
        exchange.deeds += room.carry_out(wishes) if wishes else []
        if not reply.to and (subject := pictures.wanted(room.settings, utterance)):
            exchange.pictures.append(pictures.illustrate(room, agent, subject))

    def _reply(self, agent: Agent, message: Message, exchange: Exchange) -> Message:
        if agent.function:
            return Message(agent.id, self._call(agent, agent.function, message), via="Python")
        if line := self._retort(agent, message):
            return Message(agent.id, line, via="script")
        room = self.room
        prompts.compact(room, agent)
        self._claim(exchange.unanswered, agent.id)  # They are in its prompt: this answers them too.
        note = exchange.note if message.id else message.text
        request = prompts.prompt_for(room, agent, note)

        def stream(text: str) -> None:
            self.show(agent.name, "" if message.to else utterances.read(text, agent.name).words)

        answer = room.consult(agent, request, stream)
        return Message(agent.id, answer.text, via=answer.model, replayed=answer.replayed)

    def _call(self, agent: Agent, function: Function, message: Message) -> str:
        returned, text = function(message), ""
        if not isinstance(returned, Iterator):
            return "" if returned is None else str(returned)
        for piece in returned:
            text += str(piece)
            self.show(agent.name, "" if message.to else text)
        return text

    def _post(self, message: Message, exchange: Exchange) -> None:
        posted = self.room.post(message)
        exchange.messages.append(posted)
        exchange.unanswered.append(posted)

    def _publish(
        self, agent: Agent, order: utterances.Order, reply: Message, exchange: Exchange
    ) -> None:
        """What is published in answer to a whisper is as private as the whisper."""
        room = self.room
        earlier = room.artifact(order.subject)
        if earlier and not earlier.is_for(agent.id):
            raise CommandError(f'{agent.name} may not change "{earlier.name}".')
        audience = reply.to or (earlier.audience if earlier else ())
        transient = bool(earlier and earlier.transient)
        kept = room.publish(
            order.subject, order.text, by=agent.name, to=audience, transient=transient
        )
        if not audience:
            exchange.remark(f'{agent.name} {"published" if kept else "deleted"} "{order.subject}".')

    def _add_what_others_ran(self, message: Message, exchange: Exchange) -> None:
        """Another kernel may have had the floor first, and its turns belong in this output."""
        history = self.room.transcript
        ids = [each.id for each in history]
        if message.id in ids:
            exchange.messages = [each for each in history[ids.index(message.id) + 1 :] if each.via]

    @contextmanager
    def _reporting(self, exchange: Exchange, who: str) -> Iterator[None]:
        """One agent's failure costs nobody else their turn."""
        try:
            yield
        except Exception as error:
            failure = error if isinstance(error, CommandError) else _failure_of(who, error)
            exchange.errors.append(failure)
            self.room.report(failure)


def _failure_of(who: str, error: Exception) -> CommandError:
    failure = CommandError(f"{who}'s turn failed with {type(error).__name__}: {error}")
    failure.__cause__ = error
    return failure
