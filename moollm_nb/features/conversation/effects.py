"""A model's reading of an action whose `effect` is prose: which commands would bring it about?"""

from collections.abc import Sequence

from moollm_nb.conversation.agents import Agent
from moollm_nb.conversation.meeting import Meeting
from moollm_nb.conversation.models import malformed, object_in, shape
from moollm_nb.conversation.prompts import sections
from moollm_nb.conversation.proposals import Attempt, Proposal
from moollm_nb.conversation.requests import Answer, Request

MOST_COMMANDS = 8
SCHEMA = shape(commands={"type": "array", "items": {"type": "string"}, "maxItems": MOST_COMMANDS})
TASK = (
    "You turn an author's note into commands of a text adventure. Reply in JSON, as "
    '{"commands": [...]}, with the fewest commands that make the note come true, or with none. '
    'For the note "The door swings open", you would reply {"commands": ["open door"]}.'
)


def read_effect(
    room: Meeting, actor: Agent, attempt: str, effect: str, verbs: Sequence[str]
) -> tuple[Answer, list[Attempt]]:
    """Ask the model for an effect's commands, and try them as the actor's own."""
    lasting = sections(TASK, f"The commands: {'; '.join(verbs)}", room.venue.scenery())
    verb = attempt.split()[0]  # Or the model is apt to do the attempt again.
    examples = "; ".join(each for each in room.venue.commands_for(actor) if each.split()[0] != verb)
    passing = sections(
        examples and f"Some that fit here: {examples}",
        f"{actor.name} has just done this: {attempt}",
        f"The author's note: {effect}",
        "Which commands make the note come true? One is usually enough.",
    )
    answer = room.consult(
        room.roster.add_worker(Agent("Narrator")), Request(lasting, passing, SCHEMA)
    )
    commands = object_in(answer).get("commands")
    if not (isinstance(commands, list) and all(isinstance(each, str) for each in commands)):
        raise malformed(answer, "it has no list of commands")
    return answer, room.venue.carry_out(
        [Proposal(actor, each) for each in commands[:MOST_COMMANDS]]
    )
