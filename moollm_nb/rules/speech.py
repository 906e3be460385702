"""Saying things. Chat is not part of the world's history: it is never undone."""

from moollm_nb.chat.names import agent_id
from moollm_nb.rules.turn import Turn


def say(turn: Turn, words: str, speaker: str = "") -> None:
    """Add a line to the room's log, once the rest of the turn has succeeded."""
    log, agent = turn.chat_log, agent_id(speaker or turn.actor.id)
    turn.afterwards.append(lambda: log.send(words, agent=agent))
