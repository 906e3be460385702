"""Knowing that another kernel is listening, and has a model or a function to answer with.

A listening kernel holds a shared lock on one file for each voice that it lends. So nothing is left
to tidy up when it dies.
"""

import os
from contextlib import suppress

from moollm_nb.conversation.agents import Agent
from moollm_nb.conversation.folders import MemoryFolder
from moollm_nb.conversation.meeting import Meeting
from moollm_nb.storage import systems
from moollm_nb.storage.permissions import open_shared
from moollm_nb.storage.processes import after_fork
from moollm_nb.world.errors import CommandError

MODEL = "model.lock"


class LentVoices:
    """The locks by which this kernel says what it can answer with."""

    def __init__(self, room: Meeting) -> None:
        self._room = room
        self._held: dict[str, int] = {}
        after_fork(self, LentVoices._leave_to_the_parent)

    def update(self, agents: list[Agent]) -> None:
        """Hold a lock for the model, if there is one, and for each agent's function."""
        room, storage = self._room, self._room.venue.storage
        wanted = {_lock_of(each) for each in agents if each.function}
        wanted |= {MODEL} if room.model else set()
        for name in self._held.keys() - wanted:
            systems.current.close(self._held.pop(name))
        for name in wanted - self._held.keys():
            with suppress(OSError, CommandError), storage.locked("state.lock"):
                self._held[name] = open_shared(str(storage.path(name)), os.O_RDWR)
                systems.current.try_lock(self._held[name], shared=True)

    def close(self) -> None:
        while self._held:
            systems.current.close(self._held.popitem()[1])

    def _leave_to_the_parent(self) -> None:
        """Close a forked child's files, which would keep the locks held, and unlock nothing."""
        while self._held:
            os.close(self._held.popitem()[1])


def is_lent_a_voice(room: Meeting, agent: Agent) -> bool:
    """Say whether some listening kernel can speak for an agent."""
    storage, names = room.venue.storage, [_lock_of(agent), *[MODEL] * agent.improvises]
    if isinstance(storage, MemoryFolder):
        return False
    for file in filter(os.path.isfile, map(storage.path, names)):
        # One asks at a time, or each would take the other for a lender.
        with suppress(OSError), storage.locked("state.lock"):
            if systems.current.is_locked(file):
                return True
    return False


def _lock_of(agent: Agent) -> str:
    return f"voice-{agent.id}.lock"
