"""Who is in a conversation, and who works for it without a turn."""

from collections.abc import Callable, Iterable

from moollm_nb.conversation.agents import Agent, find, named
from moollm_nb.world.errors import CommandError


class Roster:
    """A conversation's residents, who are a world room's characters, and those added to it."""

    def __init__(self, residents: Callable[[], list[Agent]]) -> None:
        self._residents = residents
        self.added: list[Agent] = []
        self.workers: list[Agent] = []

    @property
    def agents(self) -> list[Agent]:
        return [*self._residents(), *self.added]

    def add(self, agent: Agent) -> bool:
        """Add an agent, and return False if it is here already."""
        agent, present = _an_agent(agent), self.agents
        characters = {(each.file, each.id) for each in present if each.file}
        if agent in present or (agent.file, agent.id) in characters:
            return False
        if other := next((each for each in present if each.answers_to(agent.name)), None):
            raise CommandError(f"Somebody here is called {other.name} already.")
        self.added.append(agent)
        return True

    def remove(self, name: str) -> bool:
        if agent := named(self.added, name):
            self.added.remove(agent)
        return agent is not None

    def replace(self, agents: Iterable[Agent]) -> None:
        """Replace those who were added: all of them, or none if one is refused."""
        checked = Roster(self._residents)
        for each in map(_an_agent, agents):
            if not each.file:
                checked.add(each)
        self.added = checked.added

    def add_worker(self, agent: Agent) -> Agent:
        if known := next((each for each in self.workers if each.id == agent.id), None):
            return known
        self.workers.append(agent)
        return agent

    def rival(self, agent: Agent, name: str) -> Agent | None:
        """Return whoever else already answers to a name that the agent would take."""
        others = (each for each in self.agents if each.id != agent.id)
        return next((each for each in others if each.answers_to(name)), None)

    def ids(self, names: str | Iterable[str]) -> tuple[str, ...]:
        """Return the ids for one name, or for several."""
        agents = self.agents
        if isinstance(names, str) or not isinstance(names, Iterable):
            names = [names]
        return tuple(dict.fromkeys(find(agents, each).id for each in names))


def _an_agent(given: object) -> Agent:
    if not isinstance(given, Agent):
        raise CommandError(f"{given!r} is not an Agent. Make one, as in: Agent('Ann', human=True)")
    return given
