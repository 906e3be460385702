"""Giving an agent another name, in every room that it sits in, or else in none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec import structs

from moollm_nb.chat.names import agent_id
from moollm_nb.conversation.agents import Agent
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.state import State
from moollm_nb.world.errors import CommandError

if TYPE_CHECKING:
    from moollm_nb.conversation.conversation import Conversation

NOT_YET_HERE = "(nobody)"  # No id has brackets in it.


@dataclass(frozen=True)
class Renamed:
    old: str
    new: str
    artifacts: int  # How many were repointed.


def rename(agent: Agent, name: str) -> Renamed:
    rooms = sorted(agent.rooms, key=lambda room: room.name)
    for room in rooms:
        if rival := room.rival(agent, name):
            raise CommandError(f"In {room.name}, somebody is called {rival.name} already.")
    # A cell that is rerun opens its room again, and still that room is to be told only once.
    rooms = list({room.storage.key: room for room in rooms}.values())
    led = [room for room in rooms if leads(room, agent)]
    old, old_id = agent.name, agent.id
    agent.name, agent.id = name, agent_id(name)
    return Renamed(old, name, sum(repoint(room, agent, old, old_id, room in led) for room in rooms))


def leads(room: Conversation, agent: Agent) -> bool:
    """Whether it is the moderator by name, and not by a fallback."""
    moderator, written = room.moderator, room.settings.moderator
    is_named = written and room.agent(written)
    return bool(moderator and is_named and moderator.id == agent.id)


def repoint(room: Conversation, agent: Agent, old: str, old_id: str, leader: bool) -> int:
    """History stays as it was said. Instead the room is told, once."""
    with room.changing() as state:
        if leader:
            state.settings["moderator"] = agent.id if agent.file else agent.name
        if state.settings.get("template") and not agent.file:
            _note_new_name(state.renamed, old, agent.name)
        changed = _repoint(state, old_id, agent.id) if old_id != agent.id else 0
    was = old_id if old_id != agent.id else ""
    room.post(Message(agent.id, f"{old} is now called {agent.name}.", kind="system", was=was))
    return changed


def ids_at_the_time(history: Sequence[Message], id: str) -> list[tuple[Message, str]]:
    """Each message, with what somebody was called then. Whispers do not pass on with a name."""
    paired = []
    for message in reversed(history):
        paired.append((message, id))
        if message.was and id in (message.sender, message.was):
            id = message.was if id == message.sender else NOT_YET_HERE
    return paired[::-1]


def _note_new_name(renamed: dict[str, str], old: str, new: str) -> None:
    if first := next((first for first, now in renamed.items() if now == old), None):
        renamed[first] = new
    else:
        renamed.setdefault(old, new)


def _repoint(state: State, old: str, new: str) -> int:
    def today(id: str) -> str:
        return new if id == old else id

    before = state.artifacts
    state.artifacts = {
        key: structs.replace(
            each, creator=today(each.creator), audience=tuple(map(today, each.audience))
        )
        for key, each in before.items()
    }
    state.summaries = {today(id): each for id, each in state.summaries.items() if id != new}
    state.pictures = {today(id): each for id, each in state.pictures.items()}
    if spent := state.spent.pop(old, None):
        state.spent[new] = spent + state.spent[new] if new in state.spent else spent
    return sum(each != before[key] for key, each in state.artifacts.items())
