"""Who is in a conversation, and who works for it without a turn."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from moollm_nb.conversation.agents import Agent, named
from moollm_nb.world.errors import CommandError


class Roster:
    """The part of a conversation that knows its members."""

    def __init__(self) -> None:
        self._members: list[Agent] = []
        self._workers: list[Agent] = []

    @property
    def agents(self) -> list[Agent]:
        """In order of arrival. Assign to it to replace them all."""
        return [*self._residents(), *self._members]

    @agents.setter
    def agents(self, agents: Iterable[Agent]) -> None:
        checked, agents = Roster(), list(map(_an_agent, agents))
        for each in [*self._residents(), *(each for each in agents if not each.file)]:
            checked._admit(each)
        for each in list(self._members):
            self.remove(each.id)
        for each in checked._members:
            self.add(each)

    @property
    def workers(self) -> list[Agent]:
        return list(self._workers)

    @property
    def humans(self) -> list[Agent]:
        return [each for each in self.agents if each.human]

    def human(self, name: str | None = None) -> Agent | None:
        """The human who answers to a name; with no name, whichever arrived first."""
        if name is None:
            return next(iter(self.humans), None)
        found = named(self.agents, name)
        return found if found and found.human else None

    def add(self: Any, agent: Agent) -> bool:
        """Add an agent. False if it is here already."""
        if not self._admit(_an_agent(agent)):
            return False
        agent.rooms.add(self)
        self.notify()
        return True

    def remove(self: Any, name: str) -> bool:
        """False if no agent that was added has that name."""
        if not (agent := named(self._members, name)):
            return False
        self._members.remove(agent)
        agent.rooms.discard(self)
        self.notify()
        return True

    def add_worker(self, agent: Agent) -> Agent:
        """Register one who takes no turns, but whose spending is this room's. Once is enough."""
        if known := next((each for each in self._workers if each.id == agent.id), None):
            return known
        self._workers.append(agent)
        return agent

    def rival(self, agent: Agent, name: str) -> Agent | None:
        """Whoever else already answers to a name that the agent would take."""
        others = (each for each in self.agents if each.id != agent.id)
        return next((each for each in others if each.answers_to(name)), None)

    def _residents(self) -> list[Agent]:
        """Those who are here without being added: a world room's characters."""
        return []

    def _admit(self, agent: Agent) -> bool:
        present = self.agents
        characters = {(each.file, each.id) for each in present if each.file}
        if agent in present or (agent.file, agent.id) in characters:
            return False
        if other := next((each for each in present if each.answers_to(agent.name)), None):
            raise CommandError(f"Somebody here is called {other.name} already.")
        self._members.append(agent)
        return True


def _an_agent(given: object) -> Agent:
    if not isinstance(given, Agent):
        raise CommandError(f"{given!r} is not an Agent. Make one, as in: Agent('Ann', human=True)")
    return given
