"""Taking turns. Only one exchange runs at a time, across every kernel in the room."""

import threading
import time
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager

from moollm_nb.conversation import addressing, routing
from moollm_nb.conversation.agents import Agent, names_somebody
from moollm_nb.conversation.exchanges import Exchange
from moollm_nb.conversation.lending import is_lent_a_voice
from moollm_nb.conversation.meeting import Meeting
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.models import HOW_TO_SET
from moollm_nb.conversation.speaking import Cue
from moollm_nb.world.errors import CommandError

ROUTED = "*"  # Stands for whoever is chosen, so that two kernels do not both choose.
PATIENCE_SECONDS = 3.0  # For another kernel to begin its answer. It may poll every 2 seconds.

# The thread that runs each exchange, by the room's folder. A rerun cell makes a second Conversation
# for the same room, and a thread that began an exchange through both would wait for ever.
_holders: dict[Hashable, int] = {}


class TurnTaking:
    """Gives out the turns of one conversation."""

    def __init__(self, room: Meeting) -> None:
        self.room = room
        self.exchange: Exchange | None = None

    def answer(self, message: Message, exchange: Exchange, by: Agent | None = None) -> Exchange:
        """Let the agents answer a message, and then each other. `by` names the first to."""
        room, agents = self.room, self.room.agents
        if message.kind != "msg" or addressing.is_table_talk(message, agents):
            return exchange
        if self._is_ours():  # Said by a function, in its own turn.
            return exchange
        if room.setup.adjourned:
            exchange.remark("The conversation is adjourned, so nobody answers. Try: resume")
            return exchange
        addressed = (each for each in addressing.addressed_by(message, agents) if not each.human)
        mute = [e for e in addressed if not Cue(room, e, message, exchange).can_be_taken()]
        is_answered_elsewhere = self._leave_to_others(mute, message, exchange)
        if by or is_answered_elsewhere or self._is_answerable(message, agents, exchange):
            with self.held(exchange):
                self._offer(message, exchange, by)
                while exchange.unanswered:
                    self._offer(exchange.unanswered.popleft(), exchange)
                self._add_what_others_ran(message, exchange)
        return exchange

    def begin(self, human: Agent | None) -> Exchange:
        """Have the moderator answer the `begin` setting, as if a human had said it."""
        room = self.room
        instruction, leader = room.settings.begin, room.moderator
        if not instruction:
            raise CommandError("This room has no opening. Give it one: conversation begin TEXT")
        if not leader or leader.human:
            raise CommandError("There is no agent here to lead the conversation.")
        if not (leader.function or leader.retort_to(instruction)):
            if not leader.improvises:
                raise CommandError(f"{leader.name} is scripted, and has no line for the opening.")
            room.model.require(f"{leader.name} has no line for the opening, and so")
        room.check_in_session()
        opener = (human or leader).id
        room.post(Message(opener, "began the conversation.", kind="system"))
        cue = Message(opener, instruction)
        return self.answer(cue, Exchange(cue), by=leader)

    @contextmanager
    def held(self, exchange: Exchange) -> Iterator[None]:
        """Keep every other thread and kernel from running an exchange until the block ends."""
        if self._is_ours():
            raise CommandError("That cannot be done in the middle of an agent's turn.")
        storage = self.room.venue.storage
        with storage.locked("floor.lock"):
            self.exchange, _holders[storage.key] = exchange, threading.get_ident()
            try:
                yield
            finally:
                self.exchange = None
                _holders.pop(storage.key, None)
                self.room.subscribers.notify()

    def awaits_a_human(self) -> bool:
        agents = self.room.agents
        asked = (addressing.addressed_by(each, agents) for each in self.room.since_a_human())
        return any(each.human for some in asked for each in some)

    def _leave_to_others(self, mute: list[Agent], message: Message, exchange: Exchange) -> bool:
        """Say whether another kernel has begun to answer for those whom we have no voice for."""
        room, has_begun = self.room, False
        is_own = not message.id or message.id in room.venue.script.own
        if mute and not is_own and any(each.id == message.sender for each in room.agents):
            return False  # Whoever said it is told by their own kernel.
        deadline = time.monotonic() + PATIENCE_SECONDS
        for agent in mute:
            if not (message.id and is_lent_a_voice(room, agent)):
                if agent.improvises:
                    lack = f"{agent.name} has no line for that without a model."
                    exchange.remark(f"{lack} {HOW_TO_SET}")
            elif is_own and self._is_taken(f"{message.id} {agent.id}", deadline):
                has_begun = True
            elif is_own:
                later = "Any answer will be in the chat."
                exchange.remark(f"{agent.name} speaks through another player's kernel. {later}")
        return has_begun

    def _is_taken(self, turn: str, deadline: float) -> bool:
        while turn not in self.room.state.taken:
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
        return True

    def _is_ours(self) -> bool:
        return _holders.get(self.room.venue.storage.key) == threading.get_ident()

    def _is_answerable(self, message: Message, agents: list[Agent], exchange: Exchange) -> bool:
        return any(Cue(self.room, each, message, exchange).can_be_taken() for each in agents)

    def _offer(self, message: Message, exchange: Exchange, by: Agent | None = None) -> None:
        room, subscribers = self.room, self.room.subscribers
        if not (by or self._is_answerable(message, room.agents, exchange)):
            return
        if self._must_stop(message, exchange):
            return
        room.note_any_line_after(message)
        candidates: Sequence[Agent] = []
        with subscribers.reporting(exchange.errors, "The moderator"):
            candidates = [by] if by else self._candidates(message, exchange)
        one_is_enough = room.settings.turn_mode == "round_robin" and not message.to
        for agent in candidates:
            if not (cue := Cue(room, agent, message, exchange)).can_be_taken():
                continue
            if self._must_stop(message, exchange):
                return
            if room.claim([message], agent.id):
                said = len(exchange.messages)
                with (
                    subscribers.reporting(exchange.errors, agent.name),
                    subscribers.speaking(agent.name),
                ):
                    cue.take()
                if one_is_enough and len(exchange.messages) > said:
                    return

    def _must_stop(self, message: Message, exchange: Exchange) -> bool:
        room = self.room
        if room.setup.adjourned:
            return True
        humans = (each.id for each in room.agents if each.human)
        if message is exchange.opener or message.sender in humans:
            return False
        if message.via and self.awaits_a_human():
            return True
        turns = len(exchange.messages if exchange.opener else self.room.since_a_human())
        if turns < (limit := room.settings.max_turns):
            return False
        exchange.remark(f"The agents have had their turns (max_turns is {limit}), and now wait.")
        return True

    def _candidates(self, message: Message, exchange: Exchange) -> Sequence[Agent]:
        room, mode = self.room, self.room.settings.turn_mode
        agents, opens = room.agents, message is exchange.opener
        addressed = addressing.addressed_by(message, agents)
        # An agent's answer that names nobody is for whoever asked, so it ends the matter.
        is_an_answer = message.via and not opens and not names_somebody(message.text)
        if message.to or (mode == "directed" and (addressed or is_an_answer)):
            return addressed
        if mode == "broadcast":
            return [*addressed, *(each for each in agents if each not in addressed)]
        if not room.claim([message], ROUTED):
            return []
        if mode == "round_robin":
            return routing.rotation(agents, room.transcript)
        if not (pick := routing.moderate(room, message, exchange.note if opens else "")):
            return []
        return [pick]

    def _add_what_others_ran(self, message: Message, exchange: Exchange) -> None:
        """Add to the exchange any answers that another kernel gave first."""
        history = self.room.transcript
        ids = [each.id for each in history]
        if message.id in ids:
            later = history[ids.index(message.id) + 1 :]
            exchange.messages = [each for each in later if each.via and each.kind == "msg"]
