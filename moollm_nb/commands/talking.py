"""Talking: what is said goes in the room's chat log, where anyone in the room can read it."""

from moollm_nb.commands.registry import command
from moollm_nb.commands.reply import Reply
from moollm_nb.rules import speech
from moollm_nb.rules.turn import Turn


@command("say TEXT", character=True, handling=True)
def say(turn: Turn, words: str) -> Reply:
    """Say something in this room. The words are taken just as you type them."""
    speech.say(turn, words)
    return Reply(f"{turn.actor.name}: {words}")
