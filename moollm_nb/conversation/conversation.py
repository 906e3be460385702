"""A room of agents and what they say. It needs no world."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from moollm_nb.chat import ChatError, ChatLog
from moollm_nb.conversation import pictures, prompts, renaming, routing
from moollm_nb.conversation.agents import Agent, checked_name, find, named
from moollm_nb.conversation.attending import Attendant
from moollm_nb.conversation.exchanges import Exchange
from moollm_nb.conversation.folders import ConversationFolder
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.models import Model
from moollm_nb.conversation.proposals import Attempt, Proposal
from moollm_nb.conversation.requests import Answer, OnText, Request, Source
from moollm_nb.conversation.saved import SavedConversation
from moollm_nb.conversation.transcript import Transcript
from moollm_nb.conversation.turns import TurnTaking
from moollm_nb.conversation.usage import Usage
from moollm_nb.world.errors import CommandError, refusing_on

if TYPE_CHECKING:
    from moollm_nb.conversation.renaming import Renamed


class Conversation(SavedConversation):
    """Agents around the chat log `name`, in the standard folder of logs unless one is given."""

    def __init__(
        self,
        name: str,
        agents: Iterable[Agent] = (),
        *,
        model: Model | None = None,
        folder: str | Path | None = None,
    ) -> None:
        with refusing_on(ChatError):
            log = ChatLog(name, folder)
        storage = ConversationFolder(log.path.parent / "conversations" / f"{name}.d")
        self._open(name, storage, Transcript(log, storage), Model() if model is None else model)
        self.agents = list(agents)

    def _open(
        self, name: str, storage: ConversationFolder, script: Transcript, model: Model
    ) -> None:
        super().__init__(storage)
        self.name, self.script, self.model = name, script, model
        self.draw: Callable[[], str] | None = None  # Makes an SVG of the place.
        self.turns = TurnTaking(self)

    def __repr__(self) -> str:
        return f"<Conversation {self.name}: {', '.join(each.name for each in self.agents)}>"

    def agent(self, name: str) -> Agent | None:
        return named(self.agents, name)

    @property
    def moderator(self) -> Agent | None:
        """Also the leader, whom `begin` prompts."""
        return routing.moderator_of(self.agents, self.settings.moderator)

    @property
    def transcript(self) -> list[Message]:
        """The latest messages, whispers included."""
        return self.script.latest()

    def heard_by(self, name: str) -> list[Message]:
        """What reached one agent. Humans all read what humans whisper among themselves."""
        agents = self.agents
        agent = find(agents, name)
        return [
            each
            for each, id in renaming.ids_at_the_time(self.transcript, agent.id)
            if each.reaches(id) or (agent.human and routing.is_table_talk(each, agents))
        ]

    @property
    def typing(self) -> dict[str, str]:
        """Who is taking a turn in this process, with their words so far."""
        return self.turns.typing

    @property
    def waiting_for_human(self) -> bool:
        """An agent has addressed a human, and nothing more will happen until one speaks."""
        return not self.turns.exchange and self.turns.awaits_a_human()

    @property
    def processing(self) -> bool:
        """An exchange is under way, though it may be only waiting for a human."""
        return bool(self.turns.exchange) or self.turns.awaits_a_human()

    def say(
        self,
        text: str,
        by: str | None = None,
        *,
        to: str | Iterable[str] = (),
        note: str = "",
        keep_situation: bool = False,
    ) -> list[Message]:
        """Speak, or whisper `to` some, and wait for the agents' answers.

        The `note` is for the moderator, in choosing who answers this. A turn that fails
        is told to `on_error`; if nobody listens there, it is raised once the others have spoken.
        """
        if not isinstance(text, str):
            raise CommandError(f"Only text can be said, and that is {type(text).__name__}.")
        speaker = find(self.agents, by) if by else self.human()
        if speaker is None:
            raise CommandError("Nobody here is human, so say who is speaking, with by=NAME.")
        via = "" if speaker.human else "Python"
        self.check_free()
        said = self.post(Message(speaker.id, text, self._ids(to), via))
        return self._outcome(self.turns.answer(said, Exchange(said, note, keep_situation)))

    def begin(self) -> list[Message]:
        """Send the `begin` setting to the leader, who opens the conversation."""
        return self._outcome(self.opening())

    def opening(self) -> Exchange:
        instruction, leader, human = self.settings.begin, self.moderator, self.human()
        if not instruction:
            raise CommandError("This room has no opening. Give it one: conversation begin TEXT")
        if not leader or leader.human:
            raise CommandError("There is no agent here to lead the conversation.")
        if not (leader.function or leader.retort_to(instruction)):
            if not leader.improvises:
                raise CommandError(f"{leader.name} is scripted, and has no line for the opening.")
            self.model.require(f"{leader.name} has no line for the opening, and so")
        self.check_in_session()
        opener = (human or leader).id
        self.post(Message(opener, "began the conversation.", kind="system"))
        cue = Message(opener, instruction)
        return self.turns.answer(cue, Exchange(cue), by=leader)

    def listen(self) -> Attendant:
        """Answer what others add to the log, in the background, until this is closed."""
        with refusing_on(ChatError):
            return Attendant(self, self._log_failures)

    def rename(self, old: str, new: str) -> Renamed:
        """Rename an agent in every room that it sits in. If any would refuse, nothing changes."""
        agent, new = find(self.agents, old), checked_name(new)
        if new == agent.name:
            raise CommandError(f"{new} is called that already.")
        return self._rename(agent, new)

    def prompt(self, name: str) -> Request:
        """What an agent's model would be sent now: `.system` is cached, and `.user` follows it."""
        return prompts.prompt_for(self, find(self.agents, name))

    def ask(self, agent: Agent, prompt: str) -> str:
        """Put a question to the model for an agent or a worker, at this room's expense."""
        if agent not in self.agents and not agent.file:
            self.add_worker(agent)
        return self.consult(agent, Request(agent.description, prompt)).text

    def illustrate(self, subject: str, by: str | None = None) -> pictures.Picture:
        agent = find(self.agents, by) if by else self.human() or self.moderator
        if agent is None:
            raise CommandError("There is nobody here to ask for a picture.")
        return pictures.illustrate(self, agent, subject)

    # What follows is for this package's own use.

    def post(self, message: Message) -> Message:
        posted = self.script.post(message)
        self.notify()
        return posted

    def consult(
        self,
        agent: Agent,
        request: Request,
        on_text: OnText = lambda text: None,
        through: Callable[[], Source] | None = None,
    ) -> Answer:
        def charge(usage: Usage) -> None:
            self.check_open()
            with self.changing() as state:
                state.spent[agent.id] = state.spent.get(agent.id, Usage()) + usage

        return self.model.ask(request, charge, on_text, through)

    def can_draw(self) -> bool:
        return bool(self.draw or pictures.image_model_of(self.settings))

    def check_in_session(self) -> None:
        self.check_free()
        if self.adjourned:
            raise CommandError("The conversation is adjourned. Try: resume")

    def _outcome(self, exchange: Exchange) -> list[Message]:
        if exchange.errors and not self.on_error:
            raise exchange.errors[0]
        return exchange.messages

    def _log_failures(self, exchange: Exchange) -> None:
        """In the background there is no caller to raise them to."""
        for error in () if self.on_error else exchange.errors:
            logging.getLogger(__name__).error("In %s: %s", self.name, error)

    # A world's room does these differently.

    def scenery(self) -> str:
        return ""

    def commands_for(self, agent: Agent) -> list[str]:
        return []

    def carry_out(self, proposals: Sequence[Proposal]) -> list[Attempt]:
        why = "There is no world here to act in."
        return [Attempt(each.agent.name, each.command, why) for each in proposals]

    def check_open(self) -> None:
        """Refuse if nothing more may be written."""

    def check_free(self) -> None:
        """Refuse if waiting for agents would keep others from working."""

    def _rename(self, agent: Agent, name: str) -> Renamed:
        return renaming.rename(agent, name)
