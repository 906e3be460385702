"""Giving an agent another name, in every room that it sits in, or else in none."""

from dataclasses import dataclass
from functools import partial

from msgspec import structs

from moollm_nb.chat.names import agent_id
from moollm_nb.conversation.agents import Agent, checked_name, named
from moollm_nb.conversation.meeting import Meeting, meetings_of
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.state import Setup, State
from moollm_nb.conversation.usage import Usage
from moollm_nb.world.errors import CommandError


@dataclass(frozen=True)
class Renamed:
    old: str
    new: str
    artifacts: int  # How many were repointed.


def rename(here: Meeting, agent: Agent, name: str) -> Renamed:
    """Rename an agent. What was said stays as it was, and each room is told once."""
    name, old, old_id = checked_name(name), agent.name, agent.id
    if name == old:
        raise CommandError(f"{name} is called that already.")
    rooms = [here] if agent.file else meetings_of(agent)
    for room in rooms:
        if rival := room.roster.rival(agent, name):
            where = "Somebody in this world" if agent.file else f"In {room.venue.name}, somebody"
            raise CommandError(f"{where} is called {rival.name} already.")
    # A cell that is rerun opens its room again, and still that room is to be told only once.
    rooms = list({room.venue.storage.key: room for room in rooms}.values())
    led = [room for room in rooms if _is_named_as_moderator(room, agent)]
    new_id = old_id if agent.file else agent_id(name)
    repointed = sum(
        old_id != new_id and old_id in (each.creator, *each.audience)
        for room in rooms
        for each in room.setup.artifacts.values()
    )

    def update_setups() -> None:
        for room in rooms:
            moderator = (new_id if agent.file else name) if room in led else ""
            room.change_setup(partial(_repoint_setup, old_id, new_id, moderator))

    if agent.file:
        here.venue.rename_resident(agent, name, also=update_setups)
    else:
        update_setups()
    agent.name, agent.id = name, new_id
    was = old_id if old_id != new_id else ""
    for room in rooms:
        has_template = room.setup.settings.get("template")
        with room.changing_state() as state:
            if has_template and not agent.file:
                _note_new_name(state.renamed, old, name)
            if was:
                _repoint_state(old_id, new_id, state)
        room.post(Message(new_id, f"{old} is now called {name}.", kind="system", was=was))
    return Renamed(old, name, repointed)


def _is_named_as_moderator(room: Meeting, agent: Agent) -> bool:
    written = room.settings.moderator
    return bool(written and (found := named(room.agents, written)) and found.id == agent.id)


def _note_new_name(renamed: dict[str, str], old: str, new: str) -> None:
    if first := next((first for first, now in renamed.items() if now == old), None):
        renamed[first] = new
    else:
        renamed.setdefault(old, new)


def _repoint_setup(old: str, new: str, moderator: str, setup: Setup) -> None:
    def today(id: str) -> str:
        return new if id == old else id

    if moderator:
        setup.settings["moderator"] = moderator
    for key, each in setup.artifacts.items():
        audience = tuple(map(today, each.audience))
        setup.artifacts[key] = structs.replace(each, creator=today(each.creator), audience=audience)


def _repoint_state(old: str, new: str, state: State) -> None:
    state.summaries.pop(new, None)
    if summary := state.summaries.pop(old, None):
        state.summaries[new] = summary
    if picture := state.pictures.pop(old, None):
        state.pictures[new] = picture
    if spent := state.spent.pop(old, None):
        state.spent[new] = spent + state.spent.get(new, Usage())
