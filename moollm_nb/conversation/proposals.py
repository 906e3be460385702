"""A command that an agent proposes, and what came of it."""

from dataclasses import dataclass

from moollm_nb.conversation.agents import Agent


@dataclass(frozen=True)
class Proposal:
    agent: Agent
    command: str


@dataclass(frozen=True)
class Attempt:
    """A proposal, and what came of it or why it was refused."""

    who: str
    command: str
    outcome: str
    done: bool = False
    line: str = ""  # As it could be typed, with no model.
