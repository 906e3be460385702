"""Talking: what is said goes in the room's chat log."""

from moollm_nb.commands import hooks
from moollm_nb.commands.reply import Reply
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules import answers, reach, speech
from moollm_nb.rules.turn import Turn


@command("say TEXT", character=True, handling=True)
def say(turn: Turn, words: str) -> Reply:
    """Say something in this room, just as you type it. Write `@name` to address somebody."""
    id = speech.say(turn, words)
    speaker, retort = answers.to_speech(turn, words)
    is_answered = speaker and reach.is_somebody(speaker)
    replies = () if is_answered else hooks.after_say.answers(turn, words, id)
    more = (block for each in replies for block in each.blocks)
    return Reply(f"{turn.actor.name}: {words}", *retort, *more)
