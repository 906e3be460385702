"""Talking: the characters who are present may answer what is said, or whispered."""

from __future__ import annotations

from functools import partial

from moollm_nb.chat.names import agent_id
from moollm_nb.commands import hooks
from moollm_nb.commands.reply import Later
from moollm_nb.commands.session import Session
from moollm_nb.conversation import Conversation
from moollm_nb.conversation.addressing import is_table_talk
from moollm_nb.conversation.agents import Agent, address, find, named
from moollm_nb.conversation.exchanges import Exchange
from moollm_nb.conversation.messages import Message
from moollm_nb.extend import CommandError, NoMatch, Reply, Slot, Text, Turn, command
from moollm_nb.features.conversation.dialogue import reply_to
from moollm_nb.features.conversation.voices import Conversations, venue_of
from moollm_nb.rules import speech

TABLE_TALK = "Every human in the room can read a whisper between humans."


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


def _addresses(turn: Turn) -> list[str]:
    present = conversation_of(turn).agents
    return [address(present, each) for each in present]


AGENT = Slot(
    "AGENT",
    lambda turn, text: find(conversation_of(turn).agents, text),
    _addresses,
    5,
    label="NAME",
)
AGENTS = Slot("AGENTS", _agents, _addresses, most_words=5, label="NAMES")


@hooks.after_say
def answer(turn: Turn, words: str, id: str) -> Reply:
    return _answers(turn, Message(agent_id(turn.actor.id), words, id=id))


@command("whisper [to] AGENTS TEXT", character=True)
def whisper(turn: Turn, targets: list[Agent], words: str) -> Reply:
    """Speak to only some of those here: `whisper ada,bob hush`.

    A whisper between humans reaches no model, but every human here can read it. A whisper to or
    from an agent is shown only to its targets.
    """
    me = agent_id(turn.actor.id)
    if all(each.id == me for each in targets):
        raise CommandError("Whisper to somebody else.")
    said = Message(me, words, tuple(each.id for each in targets), id=speech.new_id())
    turn.afterwards.append(partial(conversation_of(turn).script.post, said))
    to = ", ".join(each.name for each in targets)
    note = Text(TABLE_TALK, "aside") if is_table_talk(said, conversation_of(turn).agents) else ""
    echo = f"{turn.actor.name} (whispers to {to}): {words}"
    return Reply(echo, note, *_answers(turn, said).blocks)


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
