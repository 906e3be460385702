"""Who is offered a turn when something has been said."""

from collections.abc import Sequence

from msgspec import structs

from moollm_nb.conversation import prompts, schemas
from moollm_nb.conversation.agents import Agent, named
from moollm_nb.conversation.meeting import Meeting
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.models import malformed, object_in, one_of, shape
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, offer

SHARED_MODERATE_PROMPT = "You are the moderator. Choose who is best placed to answer."


def rotation(agents: Sequence[Agent], history: Sequence[Message]) -> list[Agent]:
    """Return the agents, starting after whichever of them spoke aloud last."""
    ids = [each.id for each in agents]
    spoken = (each.sender for each in reversed(history) if each.via and not each.to)
    start = next((ids.index(each) + 1 for each in spoken if each in ids), 0)
    return [*agents[start:], *agents[:start]]


def moderate(room: Meeting, message: Message, note: str = "") -> Agent | None:
    """Return the moderator's pick. The note is for this decision alone, and is never cached."""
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
    room: Meeting, moderator: Agent, message: Message, choices: list[Agent], note: str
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
    if pick := named(choices, schemas.meant(values.text(object_in(answer).get("next")), names)):
        return pick
    raise malformed(answer, "it names nobody who could answer")
