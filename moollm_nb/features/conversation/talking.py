"""Talking: the characters who are present may answer what is said, or whispered."""

from __future__ import annotations

from functools import partial

from moollm_nb.chat.names import agent_id
from moollm_nb.commands import hooks
from moollm_nb.commands.reply import Later
from moollm_nb.commands.session import Session
from moollm_nb.conversation import Conversation
from moollm_nb.conversation.agents import Agent, find, named
from moollm_nb.conversation.exchanges import Exchange
from moollm_nb.conversation.messages import Message
from moollm_nb.extend import CommandError, NoMatch, Reply, Slot, Turn, command
from moollm_nb.features.conversation.dialogue import reply_to
from moollm_nb.features.conversation.voices import Conversations, venue_of
from moollm_nb.rules import speech


def conversation_of(turn: Turn) -> Conversation:
    return turn.state(Conversations).at(turn.state(Session), turn.here.path)


def _agents(turn: Turn, text: str) -> list[Agent]:
    """Read names with commas between them. `ada, hello` is no such list."""
    present = conversation_of(turn).agents
    if whole := named(present, text.removesuffix(":")):
        return [whole]
    names = [each.strip() for each in text.removesuffix(":").strip(",").split(",")]
    if len(names) > 1 and ", " in text:
        raise NoMatch("Join the names with commas and no spaces, as in: ada,bob")
    return [find(present, each) for each in names]


def _ids(turn: Turn) -> list[str]:
    return [each.id for each in conversation_of(turn).agents]


AGENT = Slot(
    "AGENT", lambda turn, text: find(conversation_of(turn).agents, text), _ids, 5, label="NAME"
)
AGENTS = Slot("AGENTS", _agents, _ids, most_words=5, label="NAMES")


@hooks.after_say
def answer(turn: Turn, words: str, id: str) -> Reply:
    return _answers(turn, Message(agent_id(turn.actor.id), words, id=id))


@command("whisper [to] AGENTS TEXT", character=True)
def whisper(turn: Turn, targets: list[Agent], words: str) -> Reply:
    """Say something to one person only, or to a few: `whisper ada,bob the key is under the mat`."""
    me = agent_id(turn.actor.id)
    if all(each.id == me for each in targets):
        raise CommandError("Whisper to somebody else.")
    said = Message(me, words, tuple(each.id for each in targets), id=speech.new_id())
    turn.afterwards.append(partial(conversation_of(turn).script.post, said))
    to = ", ".join(each.name for each in targets)
    return Reply(f"{turn.actor.name} (whispers to {to}): {words}", *_answers(turn, said).blocks)


def _answers(turn: Turn, said: Message) -> Later:
    """Wait for the agents' answers after the step. Inside another command, nobody answers."""
    path, is_player = turn.here.path, turn.actor_file == turn.player_file
    if is_player:
        _ = conversation_of(turn).settings  # Bad ones are refused now, before anything is logged.

    def wait() -> Reply:
        room = turn.state(Conversations).at(turn.state(Session), path)
        if is_player:
            venue_of(room).count_as_human(said.sender)
        return reply_to(room.turns.answer(said, Exchange()), room.agents, said.sender)

    return Later(wait, otherwise=Reply())
