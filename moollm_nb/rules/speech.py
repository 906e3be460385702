"""Saying things. Chat is not part of the world's history: it is never undone."""

import uuid
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from moollm_nb.chat.names import agent_id
from moollm_nb.rules.turn import Turn
from moollm_nb.world.rooms import Room


class Spoken:
    """The ids of the latest messages that this session has sent."""

    def __init__(self) -> None:
        self.ids: deque[str] = deque(maxlen=500)

    def __deepcopy__(self, _: object) -> "Spoken":
        return Spoken()


def say(turn: Turn, words: str, speaker: str = "") -> str:
    """Add a line to the room's log, and any that overhears it, once the turn has succeeded.

    Returns the id that its record will have.
    """
    agent, id = agent_id(speaker or turn.actor.id), new_id()
    turn.afterwards.append(partial(turn.state(Spoken).ids.append, id))
    turn.afterwards.append(partial(turn.chat_log.send, words, agent=agent, id=id))
    turn.afterwards.extend(overhearings(turn, turn.here, words, agent))
    return id


def overhearings(turn: Turn, room: Room, words: str, agent: str) -> Iterator[Callable[[], object]]:
    """Yield a function to pass a line on, for each room that eavesdrops on this one."""
    overheard = f"(from {room.name}) {words}"
    while room.lets_out("eavesdropping") and room.parent:
        room = room.parent
        yield partial(turn.chat_log_of(room).send, overheard, agent=agent, kind="system")


def new_id() -> str:
    return uuid.uuid4().hex
