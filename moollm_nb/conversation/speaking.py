"""One agent's turn: getting its reply, and doing what the reply says."""

from __future__ import annotations

from collections.abc import AsyncIterable, Coroutine, Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from moollm_nb.conversation import pictures, prompts, routing, utterances
from moollm_nb.conversation.agents import Agent, Function
from moollm_nb.conversation.exchanges import Exchange
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.proposals import Proposal
from moollm_nb.conversation.state import Artifact
from moollm_nb.conversation.utterances import Order
from moollm_nb.world.errors import CommandError

if TYPE_CHECKING:
    from moollm_nb.conversation.conversation import Conversation


@dataclass(frozen=True)
class Cue:
    """An agent's chance to answer a message."""

    room: Conversation
    agent: Agent
    message: Message
    exchange: Exchange

    def can_be_taken(self) -> bool:
        agent = self.agent
        if agent.human or (self.message.id and agent.id == self.message.sender):
            return False
        has_model = agent.improvises and self.room.model and not self.exchange.model_failed
        return bool(agent.function or has_model or self._retort())

    def take(self) -> None:
        room, agent, exchange = self.room, self.agent, self.exchange
        reply = replace(self._reply(), to=(self.message.sender,) if self.message.to else ())
        utterance = utterances.read(reply.text, agent.name)
        room.check_open()
        if utterance.preamble and not (reply.to or exchange.keep_situation):
            room.situation = utterance.preamble
        if utterance.words:
            self._post(replace(reply, text=utterance.words))
        if wishes := [Proposal(agent, each.text) for each in utterance.orders if each.verb == "DO"]:
            exchange.deeds += room.carry_out(wishes)
        for order in utterance.orders:
            with room.turns.reporting(exchange, agent.name):
                self._obey(order, reply)
        if not reply.to and (subject := pictures.wanted(room.settings, utterance)):
            exchange.pictures.append(pictures.illustrate(room, agent, subject))

    def _reply(self) -> Message:
        room, agent, message = self.room, self.agent, self.message
        if agent.function:
            return Message(agent.id, self._call(agent.function), via="Python")
        if line := self._retort():
            return Message(agent.id, line, via="script")
        prompts.compact(room, agent)
        room.turns.claim(self._answered_too(), agent.id)
        instruction = "" if message.id else message.text  # An opening is not in the log.
        answer = room.consult(agent, prompts.prompt_for(room, agent, instruction), self._show)
        return Message(agent.id, answer.text, via=answer.model, replayed=answer.replayed)

    def _answered_too(self) -> list[Message]:
        """All that was said aloud is in a model's prompt, so one reply aloud does for it all."""
        waiting = () if self.message.to else self.exchange.unanswered
        return [each for each in waiting if not (each.to or replace(self, message=each)._retort())]

    def _retort(self) -> str:
        """A script does not butt in on what is said to somebody else, or repeat itself."""
        agent, message = self.agent, self.message
        if not (line := agent.retort_to(message.text)):
            return ""
        addressed = routing.addressed_by(message, self.room.agents)
        if addressed and all(each.id != agent.id for each in addressed):
            return ""
        words = utterances.read(line, agent.name).words
        lately = self.room.turns.since_a_human() if message.via else []
        return "" if any((each.sender, each.text) == (agent.id, words) for each in lately) else line

    def _call(self, function: Function) -> str:
        returned, text = function(self.message), ""
        if isinstance(returned, Coroutine):
            returned.close()  # Or Python would warn that it was never awaited.
        if isinstance(returned, Coroutine | AsyncIterable):
            raise CommandError(f"{self.agent.name}'s function is async. Write it with a plain def.")
        if isinstance(returned, str) or not isinstance(returned, Iterable):
            return "" if returned is None else str(returned)
        for piece in returned:
            text += str(piece)
            self._show(text)
        return text

    def _show(self, text: str) -> None:
        name = self.agent.name
        self.room.turns.show(name, "" if self.message.to else utterances.words_so_far(text, name))

    def _post(self, message: Message) -> None:
        posted = self.room.post(message)
        self.exchange.messages.append(posted)
        self.exchange.unanswered.append(posted)

    def _obey(self, order: Order, reply: Message) -> None:
        if order.verb == "PUBLISH":
            self._publish(order, reply)
        elif order.verb == "WHISPER" and order.text:
            if not (target := self.room.agent(order.subject)):
                who = order.subject[:60]
                raise CommandError(f'{self.agent.name} whispered to "{who}", who is not here.')
            self._post(replace(reply, text=order.text, to=(target.id,)))

    def _publish(self, order: Order, reply: Message) -> None:
        """What is published in answer to a whisper is as private as the whisper."""
        room, agent = self.room, self.agent
        earlier = room.artifact(order.subject)
        if earlier and not earlier.is_for(agent.id):
            raise CommandError(f'{agent.name} may not change "{earlier.name}".')
        if earlier and reply.to and not earlier.audience:
            raise CommandError(f'"{earlier.name}" is everybody\'s, so a whisper cannot change it.')
        audience = reply.to or (earlier.audience if earlier else ())
        if earlier and earlier.audience and earlier.creator and not reply.to:
            # Or it would be lost to whoever made it.
            audience = tuple(dict.fromkeys([*audience, earlier.creator]))
        transient = bool(earlier and earlier.transient)
        kept = room.keep(Artifact(order.subject, order.text, agent.id, audience, transient))
        if not audience:
            did = "published" if kept else "deleted"
            self.exchange.remark(f'{agent.name} {did} "{order.subject}".')
