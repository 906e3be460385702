"""Who is offered a turn when something has been said."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from msgspec import structs

from moollm_nb.conversation import prompts
from moollm_nb.conversation.agents import Agent, mentioned, named
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.models import malformed, object_in, one_of, shape
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, offer

if TYPE_CHECKING:
    from moollm_nb.conversation.conversation import Conversation

SHARED_MODERATE_PROMPT = "You are the moderator. Choose who is best placed to answer."


def moderator_of(agents: Sequence[Agent], configured: str) -> Agent | None:
    """The one named; else the first whose own folder has a moderate.prompt; else the first."""
    in_order = sorted(agents, key=lambda each: each.human)
    purpose_built = (each for each in in_order if each.moderate_prompt)
    chosen = named(agents, configured) if configured else None
    return chosen or next(purpose_built, None) or next(iter(in_order), None)


def addressed_by(message: Message, agents: Sequence[Agent]) -> list[Agent]:
    targets = [each for each in agents if each.id in message.to]
    found = targets if message.to else mentioned(agents, message.text)
    return [each for each in found if each.id != message.sender]


def is_table_talk(message: Message, agents: Sequence[Agent]) -> bool:
    """A whisper among humans alone. It reaches no model, and may come out of turn."""
    humans = {each.id for each in agents if each.human}
    return bool(message.to) and not message.via and humans.issuperset(message.to)


def rotation(agents: Sequence[Agent], history: Sequence[Message]) -> list[Agent]:
    """The agents, starting after whichever of them spoke aloud last."""
    ids = [each.id for each in agents]
    spoken = (each.sender for each in reversed(history) if each.via and not each.to)
    start = next((ids.index(each) + 1 for each in spoken if each in ids), 0)
    return [*agents[start:], *agents[:start]]


def moderate(room: Conversation, message: Message, note: str = "") -> Agent | None:
    """The moderator's pick. The note is for this decision alone, and is never cached."""
    moderator = room.moderator
    choices = [each for each in room.agents if not each.human and each.id != message.sender]
    if not moderator or not choices:
        return None
    if moderator.router:
        names = [each.name for each in choices]
        if not (pick := moderator.router(message, names, note)):
            return None
        if chosen := named(choices, pick):
            return chosen
        allowed = offer("It may choose", names)
        raise CommandError(f"{moderator.name}'s router chose {pick!r}.{allowed}")
    if len(choices) == 1:
        return choices[0]
    if room.model and moderator.improvises and not moderator.human:
        return _model_picks(room, moderator, message, choices, note)
    prompted = (each for each in choices if each.retort_to(message.text))
    return next(prompted, None) or named(choices, moderator.id)


def _model_picks(
    room: Conversation, moderator: Agent, message: Message, choices: list[Agent], note: str
) -> Agent:
    names = [each.name for each in choices]
    request = prompts.prompt_for(
        room, moderator, note, manners=moderator.moderate_prompt or SHARED_MODERATE_PROMPT
    )
    question = (
        f"Who should answer this?\n{prompts.script(room.agents, [message])}\n"
        f'Reply in JSON, as {{"next": NAME}}, with one of: {", ".join(names)}.'
    )
    user = prompts.sections(request.user, question)
    answer = room.consult(
        moderator, structs.replace(request, user=user, schema=shape(next=one_of(names)))
    )
    if pick := named(choices, values.text(object_in(answer).get("next"))):
        return pick
    raise malformed(answer, "it names nobody who could answer")
