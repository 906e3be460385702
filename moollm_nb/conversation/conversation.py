"""The public face of a conversation: its agents, and what they say. It needs no world."""

import logging
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

from msgspec import structs

from moollm_nb.chat import ChatError, ChatLog
from moollm_nb.conversation import pictures, prompts, renaming
from moollm_nb.conversation.agents import Agent, find, named
from moollm_nb.conversation.attending import Attendant
from moollm_nb.conversation.exchanges import Exchange
from moollm_nb.conversation.folders import ConversationFolder
from moollm_nb.conversation.meeting import Meeting
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.models import Model, text_in
from moollm_nb.conversation.requests import Request
from moollm_nb.conversation.state import Artifact, Settings, State, settings_from
from moollm_nb.conversation.transcript import Transcript
from moollm_nb.conversation.turns import TurnTaking
from moollm_nb.conversation.usage import Usage
from moollm_nb.conversation.venue import Venue
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, refusing_on


def _forwarded(part: str, name: str) -> Any:
    """Make a property that reads and writes the attribute of one of a conversation's parts."""
    return property(
        lambda self: getattr(getattr(self, part), name),
        lambda self, value: setattr(getattr(self, part), name, value),
    )


class Conversation:
    """Agents around the chat log `name`, in the standard folder of logs unless one is given."""

    model: Model = _forwarded("meeting", "model")
    on_change: dict[str, Callable[[], object]] = _forwarded("_subscribers", "on_change")
    on_error: dict[str, Callable[[CommandError], object]] = _forwarded("_subscribers", "on_error")
    on_situation: dict[str, Callable[[str], object]] = _forwarded("_subscribers", "on_situation")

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
        venue = Venue(name, storage, Transcript(log, storage))
        self._open(venue, Model() if model is None else model)
        self.agents = list(agents)

    @classmethod
    def held_at(cls, venue: Venue, model: Model) -> Self:
        """Make the conversation of another kind of venue, such as a world's room."""
        conversation = cls.__new__(cls)
        conversation._open(venue, model)
        return conversation

    def _open(self, venue: Venue, model: Model) -> None:
        self.meeting = Meeting(venue, model)
        self.turns = TurnTaking(self.meeting)
        self.name, self.storage, self.script = venue.name, venue.storage, venue.script
        self._roster, self._subscribers = self.meeting.roster, self.meeting.subscribers

    def __repr__(self) -> str:
        return f"<Conversation {self.name}: {', '.join(each.name for each in self.agents)}>"

    # The roster

    @property
    def agents(self) -> list[Agent]:
        """The agents, in order of arrival. Assign to it to replace them all."""
        return self._roster.agents

    @agents.setter
    def agents(self, agents: Iterable[Agent]) -> None:
        self._roster.replace(agents)
        self._subscribers.notify()

    def agent(self, name: str) -> Agent | None:
        return named(self.agents, name)

    def add(self, agent: Agent) -> bool:
        """Add an agent. Return False if it is here already."""
        if added := self._roster.add(agent):
            self._subscribers.notify()
        return added

    def remove(self, name: str) -> bool:
        """Remove an agent that was added. Return False if none has that name."""
        if removed := self._roster.remove(name):
            self._subscribers.notify()
        return removed

    @property
    def humans(self) -> list[Agent]:
        return [each for each in self.agents if each.human]

    def human(self, name: str | None = None) -> Agent | None:
        """Return the human who answers to a name or, with no name, whichever arrived first."""
        found = next(iter(self.humans), None) if name is None else self.agent(name)
        return found if found and found.human else None

    @property
    def moderator(self) -> Agent | None:
        """The agent who picks speakers, and whom `begin` prompts."""
        return self.meeting.moderator

    def rename(self, old: str, new: str) -> renaming.Renamed:
        """Rename an agent in every room that it sits in. If any would refuse, nothing changes."""
        return renaming.rename(self.meeting, find(self.agents, old), new)

    def rival(self, agent: Agent, name: str) -> Agent | None:
        return self._roster.rival(agent, name)

    @property
    def workers(self) -> list[Agent]:
        return list(self._roster.workers)

    def add_worker(self, agent: Agent) -> Agent:
        """Register one who takes no turns, but whose spending is this room's. Once is enough."""
        return self._roster.add_worker(agent)

    def ask(self, agent: Agent, prompt: str) -> str:
        """Put a question to the model for an agent or a worker, at this room's expense."""
        if agent not in self.agents and not agent.file:
            self.add_worker(agent)
        return text_in(self.meeting.consult(agent, Request(agent.description, prompt, speaker="")))

    # Talking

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
        self.meeting.venue.check_free()
        said = self.meeting.post(Message(speaker.id, text, self._roster.ids(to), via))
        return self._outcome(self.turns.answer(said, Exchange(said, note, keep_situation)))

    def begin(self) -> list[Message]:
        """Send the `begin` setting to the moderator, who opens the conversation."""
        return self._outcome(self.turns.begin(self.human()))

    def listen(self) -> Attendant:
        """Answer what others add to the log, in the background, until this is closed."""
        with refusing_on(ChatError):
            return Attendant(self.turns, self._log_failures)

    def adjourn(self) -> None:
        """Give nobody another turn until `resume`."""
        self.meeting.set("adjourned", True)

    def resume(self) -> None:
        self.meeting.set("adjourned", False)

    def illustrate(self, subject: str, by: str | None = None) -> pictures.Picture:
        agent = find(self.agents, by) if by else self.human() or self.moderator
        if agent is None:
            raise CommandError("There is nobody here to ask for a picture.")
        return pictures.illustrate(self.meeting, agent, subject)

    # Reading

    @property
    def transcript(self) -> list[Message]:
        """The latest messages, whispers included."""
        return self.meeting.transcript

    def heard_by(self, name: str) -> list[Message]:
        """Return what reached one agent. Humans all read what humans whisper among themselves."""
        return self.meeting.heard_by(find(self.agents, name))

    def prompt(self, name: str) -> Request:
        """Return what an agent's model would be sent now: the cached `.system`, then `.user`."""
        return prompts.prompt_for(self.meeting, find(self.agents, name))

    @property
    def state(self) -> State:
        return self.meeting.state

    @property
    def spending(self) -> dict[str, Usage]:
        """What each has spent, by name. Workers are in it, and so are agents who have left."""
        spent, known = self.state.spent, {a.id: a.name for a in [*self.workers, *self.agents]}
        names = [known.get(id, id) for id in spent]
        return {
            name if names.count(name) == 1 else f"{name} ({id})": spent[id]
            for id, name in zip(spent, names, strict=True)
        }

    @property
    def cost(self) -> Usage:
        return sum(self.state.spent.values(), Usage())

    @property
    def typing(self) -> dict[str, str]:
        """Who is taking a turn in this process, with their words so far."""
        return self._subscribers.typing

    @property
    def waiting_for_human(self) -> bool:
        """Whether an agent has addressed a human, so that nothing happens until one speaks."""
        return not self.turns.exchange and self.turns.awaits_a_human()

    @property
    def processing(self) -> bool:
        """Whether an exchange is under way, though it may be only waiting for a human."""
        return bool(self.turns.exchange) or self.turns.awaits_a_human()

    @property
    def adjourned(self) -> bool:
        return self.meeting.setup.adjourned

    # Settings and artifacts

    @property
    def settings(self) -> Settings:
        """A snapshot, which can be assigned to this or another conversation."""
        return self.meeting.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self.configure(**structs.asdict(settings))

    def configure(self, **changes: Any) -> None:
        """Change some settings. None puts one back to its default, which a ROOM.yml may give."""
        checked = structs.asdict(settings_from(changes))
        self.meeting.venue.configure(
            {name: None if each is None else checked[name] for name, each in changes.items()}
        )
        self._subscribers.notify()

    @property
    def situation(self) -> str:
        return self.meeting.setup.situation

    @situation.setter
    def situation(self, text: str | None) -> None:
        self.meeting.set_situation(text or "")

    @property
    def time(self) -> str:
        """The time in the story, as 24-hour HH:MM, or blank."""
        return self.meeting.setup.time

    @time.setter
    def time(self, text: str | None) -> None:
        text = str(text or "")
        if text and not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]", text):
            raise CommandError(f'"{text[:20]}" is not a time. Write 24-hour HH:MM, as in 21:30.')
        self.meeting.set("time", text and text.zfill(5))

    @property
    def artifacts(self) -> list[Artifact]:
        """All the artifacts, whoever they are for. Assign to it to replace them."""
        return list(self.meeting.setup.artifacts.values())

    @artifacts.setter
    def artifacts(self, artifacts: Iterable[Artifact]) -> None:
        self.meeting.set("artifacts", {values.fold(each.name): each for each in artifacts})

    def artifact(self, name: str) -> Artifact | None:
        return self.meeting.artifact(name)

    def artifacts_for(self, name: str) -> list[Artifact]:
        return self.meeting.artifacts_for(find(self.agents, name).id)

    def publish(
        self,
        name: str,
        body: str,
        *,
        by: str | None = None,
        to: str | Iterable[str] = (),
        transient: bool = False,
    ) -> Artifact | None:
        """Make or replace an artifact, for everybody or for some. An empty body deletes it."""
        if not (isinstance(name, str) and isinstance(body, str)):
            raise CommandError("An artifact's name and body must be text.")
        creator = find(self.agents, by) if by else self.human()
        return self.meeting.publish(
            Artifact(name, body, creator.id if creator else "", self._roster.ids(to), transient)
        )

    def unpublish(self, name: str) -> bool:
        """Delete an artifact. Return False if there was none of that name."""
        if found := self.artifact(name):
            self.meeting.change_setup(lambda setup: setup.artifacts.pop(values.fold(name), None))
        return found is not None

    def _outcome(self, exchange: Exchange) -> list[Message]:
        if exchange.errors and not self.on_error:
            raise exchange.errors[0]
        return exchange.messages

    def _log_failures(self, exchange: Exchange) -> None:
        """Log an exchange's errors, since in the background there is no caller to raise them to."""
        for error in () if self.on_error else exchange.errors:
            logging.getLogger(__name__).error("In %s: %s", self.name, error)
