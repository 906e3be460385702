"""What one player brings to a world's conversations: a model, and functions for characters."""

from dataclasses import dataclass

from moollm_nb.commands.session import Session
from moollm_nb.conversation import Conversation
from moollm_nb.conversation.agents import Agent, Function, named
from moollm_nb.conversation.models import Model, text_in
from moollm_nb.conversation.requests import Request
from moollm_nb.extend import CommandError
from moollm_nb.features.conversation.rooms import RoomVenue, as_agent
from moollm_nb.rules.model_access import ModelAccess


@dataclass(frozen=True)
class Additions:
    """What Python has added to a room's conversation. No file holds it, so a fork is handed it."""

    agents: list[Agent]
    workers: list[Agent]
    image_model: str


class Conversations:
    """A session's model, functions and conversations. No world's file can change them."""

    def __init__(self) -> None:
        self.model = Model()
        self._functions: dict[tuple[str, str], Function] = {}  # By a character's file and id.
        self._rooms: dict[str, Conversation] = {}
        self._inherited: dict[str, Additions] = {}  # By room, from before a fork.

    def __deepcopy__(self, _: object) -> "Conversations":
        """Copy it for a fork, which has the same voices, the same model and the same budget."""
        fork = Conversations()
        fork.model, fork._functions = self.model.fork(), self._functions.copy()
        fork._inherited = self._inherited | {
            path: _additions(room) for path, room in self._rooms.items()
        }
        return fork

    def here(self, session: Session) -> Conversation:
        return self.at(session, session.read(lambda turn: turn.here.path))

    def at(self, session: Session, path: str) -> Conversation:
        if path not in self._rooms:
            venue = RoomVenue(session, path, self._functions)
            room = Conversation.held_at(venue, self.model)
            if added := self._inherited.get(path):
                room.meeting.roster.added = _copies(added.agents)
                room.meeting.roster.workers = _copies(added.workers)
                venue.image_model = added.image_model
            self._rooms.setdefault(path, room)
        return self._rooms[path]

    def offer_model(self, access: ModelAccess) -> None:
        """Let rules ask the model too, under the same budget and on the same recording."""
        access.ask, access.replayed = (
            self._ask,
            lambda: (self.model.spent.replayed, self.model.name),
        )

    def cast(self, session: Session, name: str, function: Function) -> None:
        """Have a function speak for a character, or else as a new voice in this room."""
        everyone = session.read(lambda turn: [as_agent(turn, c) for c in turn.atlas.characters()])
        room = self.here(session)
        here = [each for each in room.agents if each.answers_to(name)]
        agent = named(here or everyone, name)
        if agent is None:
            room.add(Agent(name, function.__doc__ or "", function=function))
        elif agent.file == session.player_file:
            raise CommandError(f"You are playing {agent.name}. Give the function another name.")
        elif agent.file:
            self._functions[agent.file, agent.id] = function
        else:
            agent.function = function
        session.notify()

    def _ask(self, prompt: str) -> str:
        # A stage would take an empty reply as an order to drop the item.
        return text_in(self.model.ask(Request("", prompt)))


def venue_of(room: Conversation) -> RoomVenue:
    """Return the venue of a conversation that is in a world."""
    venue = room.meeting.venue
    assert isinstance(venue, RoomVenue)
    return venue


def _additions(room: Conversation) -> Additions:
    roster = room.meeting.roster
    return Additions(_copies(roster.added), _copies(roster.workers), venue_of(room).image_model)


def _copies(agents: list[Agent]) -> list[Agent]:
    return [each.copy() for each in agents]
