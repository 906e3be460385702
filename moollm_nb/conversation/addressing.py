"""Who a message is for, who has heard it, and who moderates."""

from collections.abc import Sequence

from moollm_nb.conversation.agents import Agent, mentioned, named
from moollm_nb.conversation.messages import Message

NOT_YET_HERE = "(nobody)"  # No id has brackets in it.


def moderator_of(agents: Sequence[Agent], configured: str) -> Agent | None:
    """Return the one named, or else the first with a moderate.prompt, or else the first."""
    in_order = sorted(agents, key=lambda each: each.human)
    purpose_built = (each for each in in_order if each.moderate_prompt)
    chosen = named(agents, configured) if configured else None
    return chosen or next(purpose_built, None) or next(iter(in_order), None)


def addressed_by(message: Message, agents: Sequence[Agent]) -> list[Agent]:
    targets = [each for each in agents if each.id in message.to]
    found = targets if message.to else mentioned(agents, message.text)
    return [each for each in found if each.id != message.sender]


def is_table_talk(message: Message, agents: Sequence[Agent]) -> bool:
    """Say whether it is a whisper among humans alone, which reaches no model."""
    humans = {each.id for each in agents if each.human}
    return bool(message.to) and not message.via and humans.issuperset(message.to)


def heard_by(agent: Agent, agents: Sequence[Agent], history: Sequence[Message]) -> list[Message]:
    """Return the messages that reached an agent, under whatever id it had at the time."""
    heard, id = [], agent.id
    for message in reversed(history):
        if message.reaches(id) or (agent.human and is_table_talk(message, agents)):
            heard.append(message)
        if message.was and id in (message.sender, message.was):
            id = message.was if id == message.sender else NOT_YET_HERE
    return heard[::-1]


def since_a_human(agents: Sequence[Agent], history: Sequence[Message]) -> list[Message]:
    """Return the agents' lines since a human last spoke, latest first."""
    lines, is_human = [], {each.id: each.human for each in agents}
    for each in reversed(history):
        if each.kind == "msg" and (each.via or is_human.get(each.sender) is False):
            lines.append(each)
        elif is_human.get(each.sender) and not is_table_talk(each, agents):
            break
    return lines
