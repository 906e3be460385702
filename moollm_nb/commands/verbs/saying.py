"""Talking: what is said goes in the room's chat log."""

from moollm_nb.commands import hooks
from moollm_nb.commands.reply import Reply
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules import speech
from moollm_nb.rules.turn import Turn


@command("say TEXT", character=True, handling=True)
def say(turn: Turn, words: str) -> Reply:
    """Say something in this room, just as you type it. Write `@name` to address somebody."""
    id, retort = speech.say(turn, words), speech.answer_of_a_thing(turn, words)
    answers = (block for each in hooks.after_say.answers(turn, words, id) for block in each.blocks)
    return Reply(f"{turn.actor.name}: {words}", retort, *answers)
