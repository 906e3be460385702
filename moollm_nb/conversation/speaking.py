"""One agent's turn: getting its reply, and doing what the reply says."""

from collections.abc import AsyncIterable, Coroutine, Iterable
from dataclasses import dataclass, replace

from moollm_nb.conversation import addressing, pictures, prompts, utterances
from moollm_nb.conversation.agents import Agent, Function, named
from moollm_nb.conversation.exchanges import Exchange
from moollm_nb.conversation.meeting import Meeting
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.proposals import Proposal
from moollm_nb.conversation.state import Artifact
from moollm_nb.conversation.utterances import Order
from moollm_nb.world.errors import CommandError


@dataclass(frozen=True)
class Cue:
    """An agent's chance to answer a message."""

    room: Meeting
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
        room.venue.check_open()
        if utterance.preamble and not (reply.to or exchange.keep_situation):
            room.set_situation(utterance.preamble)
        if utterance.words:
            self._post(replace(reply, text=utterance.words))
        if wishes := [Proposal(agent, each.text) for each in utterance.orders if each.verb == "DO"]:
            exchange.deeds += room.venue.carry_out(wishes)
        for order in utterance.orders:
            with room.subscribers.reporting(exchange.errors, agent.name):
                self._obey(order, reply)
        if not reply.to and (subject := pictures.wanted(room.settings, utterance)):
            exchange.pictures.append(pictures.illustrate(room, agent, subject))

    def _reply(self) -> Message:
        room, agent, message = self.room, self.agent, self.message
        if agent.function:
            return Message(agent.id, self._call(agent.function), via="Python")
        if line := self._retort():
            return Message(agent.id, line, via="script")
        room.note_any_line_after(message)
        prompts.compact(room, agent)
        room.claim(self._answered_too(), agent.id)
        instruction = "" if message.id else message.text  # An opening is not in the log.
        answer = room.consult(agent, prompts.prompt_for(room, agent, instruction), self._show)
        if not answer.text.strip():  # It is no ModelError, as the others may yet get a reply.
            raise CommandError(f"{answer.model} gave an empty reply for {agent.name}.")
        return Message(agent.id, answer.text, via=answer.model, replayed=answer.replayed)

    def _answered_too(self) -> list[Message]:
        """Return the other waiting messages that a model's reply aloud answers as well."""
        waiting = () if self.message.to else self.exchange.unanswered
        return [each for each in waiting if not (each.to or replace(self, message=each)._retort())]

    def _retort(self) -> str:
        """Return the scripted line, unless it would butt in on others or repeat itself."""
        agent, message = self.agent, self.message
        if not (line := agent.retort_to(message.text)):
            return ""
        addressed = addressing.addressed_by(message, self.room.agents)
        if addressed and all(each.id != agent.id for each in addressed):
            return ""
        words = utterances.read(line, agent.name).words
        lately = self.room.since_a_human() if message.via else []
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
        words = "" if self.message.to else utterances.words_so_far(text, name)
        self.room.subscribers.show_typing(name, words)

    def _post(self, message: Message) -> None:
        posted = self.room.post(message)
        self.exchange.messages.append(posted)
        self.exchange.unanswered.append(posted)

    def _obey(self, order: Order, reply: Message) -> None:
        if order.verb == "PUBLISH":
            self._publish(order, reply)
        elif order.verb == "WHISPER" and order.text:
            if not (target := named(self.room.agents, order.subject)):
                who = order.subject[:60]
                raise CommandError(f'{self.agent.name} whispered to "{who}", who is not here.')
            self._post(replace(reply, text=order.text, to=(target.id,)))

    def _publish(self, order: Order, reply: Message) -> None:
        """Carry out a PUBLISH line. In answer to a whisper, it is as private as the whisper."""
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
        kept = room.publish(Artifact(order.subject, order.text, agent.id, audience, transient))
        if not audience:
            did = "published" if kept else "deleted"
            self.exchange.remark(f'{agent.name} {did} "{order.subject}".')
