"""A conversation's parts, joined: what prompts, routing and turns all work on."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import dropwhile, islice
from weakref import WeakSet

from msgspec import structs

from moollm_nb.chat.names import is_hashed
from moollm_nb.conversation import addressing
from moollm_nb.conversation.agents import Agent
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.models import Model
from moollm_nb.conversation.requests import Answer, OnText, Request, Source
from moollm_nb.conversation.roster import Roster
from moollm_nb.conversation.state import Artifact, Settings, Setup, State, settings_from
from moollm_nb.conversation.subscribers import Subscribers, tell
from moollm_nb.conversation.usage import Usage
from moollm_nb.conversation.venue import Venue
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError

TURNS_REMEMBERED = 2000

_meetings: WeakSet[Meeting] = WeakSet()  # So that a rename reaches all that an agent is in.
_meetings_lock = threading.Lock()


class Meeting:
    """The inside of a `Conversation`. It saves each change at once, and tells the subscribers."""

    def __init__(self, venue: Venue, model: Model) -> None:
        self.venue, self.model = venue, model
        self.roster, self.subscribers = Roster(venue.residents), Subscribers()
        with _meetings_lock:
            _meetings.add(self)

    @property
    def agents(self) -> list[Agent]:
        return self.roster.agents

    @property
    def transcript(self) -> list[Message]:
        return self.venue.script.latest()

    @property
    def settings(self) -> Settings:
        return settings_from(self.venue.settings())

    @property
    def moderator(self) -> Agent | None:
        return addressing.moderator_of(self.agents, self.settings.moderator)

    @property
    def setup(self) -> Setup:
        return self.venue.setup()

    @property
    def state(self) -> State:
        return self.venue.storage.load()

    @contextmanager
    def changing_state(self) -> Iterator[State]:
        with self.venue.storage.changing() as state:
            yield state
        self.subscribers.notify()

    def change_setup(self, edit: Callable[[Setup], object]) -> None:
        self.venue.change_setup(edit)
        self.subscribers.notify()

    def set(self, field: str, value: object) -> None:
        """Replace one field of the setup."""
        self.change_setup(lambda setup: setattr(setup, field, value))

    def set_situation(self, text: str) -> None:
        if text != self.setup.situation:
            self.set("situation", text)
            tell(self.subscribers.on_situation, text)

    def artifact(self, name: str) -> Artifact | None:
        return self.setup.artifacts.get(values.fold(name))

    def artifacts_for(self, id: str) -> list[Artifact]:
        return [each for each in self.setup.artifacts.values() if each.is_for(id)]

    def publish(self, artifact: Artifact) -> Artifact | None:
        """Keep an artifact or, if its body is blank, delete it and return None."""
        if not (key := values.fold(artifact.name)):
            raise CommandError("An artifact needs a name.")
        if not artifact.body.strip():
            self.change_setup(lambda setup: setup.artifacts.pop(key, None))
            return None
        self.change_setup(lambda setup: setup.artifacts.update({key: artifact}))
        return artifact

    def post(self, message: Message) -> Message:
        names = {each.id: each.name for each in self.roster.added if is_hashed(each.id)}
        posted = self.venue.post(replace(message, name=names.get(message.sender, "")))
        self.subscribers.notify()
        return posted

    def heard_by(self, agent: Agent) -> list[Message]:
        return addressing.heard_by(agent, self.agents, self.transcript)

    def since_a_human(self) -> list[Message]:
        return addressing.since_a_human(self.agents, self.transcript)

    def consult(
        self,
        agent: Agent,
        request: Request,
        on_text: OnText = lambda text: None,
        through: Callable[[], Source] | None = None,
    ) -> Answer:
        """Ask the model, and add the cost to an agent's spending."""
        if request.speaker is None:
            request = structs.replace(request, speaker=agent.name)
        recorder = self.model.recorder
        before = recorder and self._progress()

        def charge(usage: Usage) -> None:
            self.venue.check_open()
            if recorder and self._progress() != before:
                recorder.overlapped = True
            with self.changing_state() as state:
                state.spent[agent.id] = state.spent.get(agent.id, Usage()) + usage

        return self.model.ask(request, charge, on_text, through)

    def _progress(self) -> object:
        """Return a value that changes when anything is said or done."""
        return self.transcript[-1:], self.venue.steps_taken()

    def note_any_line_after(self, message: Message) -> None:
        """Tell a recording if somebody has typed since a message that is still being answered."""
        if recorder := self.model.recorder:
            later = dropwhile(lambda each: each.id != message.id, self.transcript)
            if any(each.kind == "msg" and not each.via for each in islice(later, 1, None)):
                recorder.overlapped = True

    def claim(self, messages: Sequence[Message], taker: str) -> bool:
        """Take the turn of answering these. Return False if it was taken before, in any kernel."""
        if not (keys := [f"{each.id} {taker}" for each in messages if each.id]):
            return True
        with self.venue.storage.changing() as state:
            new = [key for key in keys if key not in state.taken]
            state.taken = [*state.taken, *new][-TURNS_REMEMBERED:]
        return new == keys

    def check_in_session(self) -> None:
        self.venue.check_free()
        if self.setup.adjourned:
            raise CommandError("The conversation is adjourned. Try: resume")


def meetings_of(agent: Agent) -> list[Meeting]:
    """Return the meetings that an agent has been added to, in order of name."""
    with _meetings_lock:
        joined = [each for each in _meetings if agent in each.roster.added]
    return sorted(joined, key=lambda each: each.venue.name)
