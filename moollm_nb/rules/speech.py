"""Saying things. Chat is not part of the world's history: it is never undone."""

import uuid
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial

from moollm_nb.chat import ChatLog
from moollm_nb.chat.later_log import LaterLog
from moollm_nb.chat.names import agent_id
from moollm_nb.rules.turn import Turn
from moollm_nb.world.rooms import Room


class Spoken:
    """The ids of the latest messages that this session has sent."""

    def __init__(self) -> None:
        self.ids: deque[str] = deque(maxlen=500)

    def __deepcopy__(self, _: object) -> "Spoken":
        return Spoken()


class Arrivals(dict[str, int]):
    """How long each room's log was, in bytes, when the player of a game last came in."""


def note_arrival(turn: Turn) -> None:
    if not turn.is_trial:
        turn.state(Arrivals)[turn.here.path] = turn.chat_log._size()


def heard_here(turn: Turn) -> ChatLog:
    """Return this room's log to read. In a game, it begins when the player came in."""
    start = turn.state(Arrivals).get(turn.here.path) if turn.game else 0
    return LaterLog(turn.chat_log, start) if start else turn.chat_log


def names_by_id(turn: Turn) -> dict[str, str]:
    """Return the name of every character who may have spoken here, by their id in the log."""
    everyone = (*turn.atlas.characters(), *turn.here.characters, turn.actor)
    return {agent_id(each.id): each.name for each in everyone}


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
