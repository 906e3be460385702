"""Saying things. Chat is not part of the world's history: it is never undone."""

from functools import partial

from moollm_nb.chat.names import agent_id
from moollm_nb.rules.turn import Turn


def say(turn: Turn, words: str, speaker: str = "") -> None:
    """Add a line to the room's log, and any that overhears it, once the turn has succeeded."""
    log, agent = turn.chat_log, agent_id(speaker or turn.actor.id)
    turn.afterwards.append(lambda: log.send(words, agent=agent))
    room = turn.here
    while room.lets_out("eavesdropping") and room.parent:
        room = room.parent
        overheard = f"(from {turn.here.name}) {words}"
        send = turn.chat_log_of(room).send
        turn.afterwards.append(partial(send, overheard, agent=agent, kind="system"))
