"""What one player brings to a world's conversations: a model, and functions for characters."""

from collections.abc import Callable

from moollm_nb.conversation.agents import Agent, Function, named
from moollm_nb.conversation.models import Model
from moollm_nb.conversation.proposals import Seat
from moollm_nb.conversation.requests import Request
from moollm_nb.conversation.rooms import RoomConversation, as_agent
from moollm_nb.conversation.usage import ModelError
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError
from moollm_nb.world.rooms import Room


class Troupe:
    """It lives in the kernel's memory, where no world's file can change it."""

    def __init__(self, seat: Seat) -> None:
        self.model = Model()
        self.painter: Callable[[Turn, Room], str] | None = None  # Draws a floor plan as SVG.
        self._seat = seat
        self._functions: dict[tuple[str, str], Function] = {}  # By a character's file and id.
        self._rooms: dict[str, RoomConversation] = {}
        seat.host.troupe = self

    def here(self) -> RoomConversation:
        return self.at(self._seat.read(lambda turn: turn.here.path))

    def at(self, path: str) -> RoomConversation:
        if path not in self._rooms:
            room = RoomConversation(self._seat, path, self.model, self._functions)
            if self.painter:
                room.paint_with(self.painter)
            self._rooms.setdefault(path, room)
        return self._rooms[path]

    def offer_model(self) -> None:
        """Let rules ask the model too, under the same budget and on the same recording."""
        self._seat.host.ask_model = self._ask

    def cast(self, name: str, function: Function) -> None:
        """Have a function speak for a character, or else as a new voice in this room."""
        everyone = self._seat.read(
            lambda turn: [as_agent(turn, c) for c in turn.atlas.characters()]
        )
        room = self.here()
        here = [each for each in room.agents if each.answers_to(name)]
        agent = named(here or everyone, name)
        if agent is None:
            room.add(Agent(name, function.__doc__ or "", function=function))
        elif agent.file == self._seat.host.player:
            raise CommandError(f"You are playing {agent.name}. Give the function another name.")
        elif agent.file:
            self._functions[agent.file, agent.id] = function
        else:
            agent.function = function

    def _ask(self, prompt: str) -> str:
        answer = self.model.ask(Request("", prompt))
        if not answer.text.strip():  # A stage would take that as an order to drop the item.
            raise ModelError(f"{answer.model} gave an empty reply.")
        return answer.text


def troupe_of(turn: Turn) -> Troupe:
    troupe = turn.host.troupe
    assert isinstance(troupe, Troupe), "Every session has one."
    return troupe
