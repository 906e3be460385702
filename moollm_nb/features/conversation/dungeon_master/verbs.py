"""The dungeon master: say what you do in a sentence, and a model finds the commands."""

from __future__ import annotations

from dataclasses import dataclass

from moollm_nb.commands import acting, hooks, interpreter
from moollm_nb.commands.parsing import Words
from moollm_nb.commands.reply import Later
from moollm_nb.commands.session import Session
from moollm_nb.conversation.models import HOW_TO_SET
from moollm_nb.extend import CommandError, NoMatch, Reply, Slot, Text, Turn, command
from moollm_nb.features.conversation.dungeon_master import playing, sentences
from moollm_nb.features.conversation.dungeon_master.refereeing import END_OF_COMMAND
from moollm_nb.features.conversation.talking import conversation_of
from moollm_nb.features.conversation.voices import Conversations
from moollm_nb.rules import ways
from moollm_nb.rules.hooks import parts_of
from moollm_nb.storage.steps import Step

LONGEST_SENTENCE = 1000


@dataclass
class Settings:
    """What the player has asked of the dungeon master. No world and no model can change it."""

    is_on: bool = False  # Whether it is sent every line that is not a command.
    may_build: bool = False


def configure(session: Session, on: bool, build: bool) -> Reply:
    """Change a session's settings, and say what they now are."""
    if not (isinstance(on, bool) and isinstance(build, bool)):
        raise CommandError("Give the dungeon master True or False, as in: me.dungeon_master(False)")
    if build and session.game:
        raise CommandError("The dungeon master cannot build in a game. Leave out --build.")
    settings = session.states.get(Settings)
    settings.is_on, settings.may_build = on, build
    lacks_a_model = (on or build) and not session.states.get(Conversations).model
    return Reply(
        "Every line that is not a command now goes to the dungeon master."
        if on
        else "Only a line that begins with dm goes to the dungeon master.",
        "It may also create and describe things, and dig rooms." * build,
        Text(f"It needs a model. {HOW_TO_SET}", "warning") if lacks_a_model else "",
    )


def _sentence(turn: Turn, text: str) -> str:
    """Take any text, unless the line is an action that the world calls DM."""
    if acting.any_action(turn, Words(f"dm {text}"), loosely=True):
        raise NoMatch("DM is an action here.")
    return text


INTENT = Slot("INTENT", _sentence, most_words=None, label="TEXT")


@command("dm INTENT", gives_way=True)
def dm(turn: Turn, sentence: str) -> Reply:
    """Have a model turn a sentence into commands, and narrate them: `dm grab the lamp and flee`.

    The rules check each command, and one UNDO takes them all back.
    """
    if way := ways.way_named(turn, f"dm {sentence}"):
        return interpreter.interpret(turn, f'go "{way.name}"')
    turn.state(Conversations).model.require("The dungeon master")
    return _later(turn, sentence)


@hooks.on_refusal
def take_a_sentence(turn: Turn, line: str, refused: str, mistake: CommandError) -> Reply | None:
    """With the dungeon master on, give it a line that was refused because it is no command."""
    if not (turn.state(Settings).is_on and sentences.is_a_sentence(turn, refused, mistake)):
        return None
    if not turn.state(Conversations).model:
        raise CommandError(f"{mistake} The dungeon master needs a model. {HOW_TO_SET}")
    hooks.before_verb.run(turn, parts_of(dm)[0], [line])  # What would refuse DM refuses this.
    return _later(turn, line)


@hooks.transcript_line
def a_command_a_line(_: Turn, step: Step) -> str | None:
    """Write the commands of a dungeon master's step apart, since free text would swallow a stop."""
    *commands, rest = step.command.split(END_OF_COMMAND)
    return "\n".join(commands) if commands and not rest else None


def _later(turn: Turn, sentence: str) -> Later:
    if len(sentence) > LONGEST_SENTENCE:
        raise CommandError(f"The dungeon master reads at most {LONGEST_SENTENCE:,} characters.")
    session, room = turn.state(Session), conversation_of(turn).meeting
    may_build = turn.state(Settings).may_build and not turn.game
    return Later(lambda: playing.play(session, room, " ".join(sentence.split()), may_build))
