"""What an agent's model is sent. What lasts comes first, so that a service can cache it."""

from collections.abc import Iterable, Sequence

from moollm_nb.conversation import pictures
from moollm_nb.conversation.agents import Agent
from moollm_nb.conversation.meeting import Meeting
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.models import malformed
from moollm_nb.conversation.recordings import SUMMARISER
from moollm_nb.conversation.requests import Request
from moollm_nb.conversation.state import Artifact, Summary
from moollm_nb.conversation.usage import tokens_in

LONGEST_LINE = 2000
MOST_SUMMARIES = 3  # Calls spent on catching up with a long log, before the oldest is let go.

MANNERS = """\
Reply with only your own next words, in a sentence or two, or with PASS to stay silent.
Write @name to address somebody. You may add any of these, each on a line of its own:
WHISPER name: words for them alone
PUBLISH title: a note for everyone to keep"""
MAY_DRAW = "PICTURE: what it shows"
MAY_ACT = "DO: a command"
SUMMARISE = "Summarise this conversation in a few sentences. Keep names, facts and promises."


def prompt_for(room: Meeting, agent: Agent, note: str = "", manners: str = "") -> Request:
    """Build an agent's prompt. `manners` replaces the usual instructions, for another task."""
    artifacts = room.artifacts_for(agent.id)
    lasting = sections(
        f"You are {agent.name}, in a conversation.",
        agent.description,
        room.venue.scenery(),
        company(room.agents),
        *documents(each for each in artifacts if not each.transient),
        manners or _manners(room, agent),
    )
    summary, _, recent = history_of(room, agent)
    passing = sections(
        "" if manners else _commands(room, agent),  # Put last, it distracts a small model.
        summary.text and f"Earlier, in summary: {summary.text}",
        script(room.agents, recent),
        *circumstances(room),
        *documents(each for each in artifacts if each.transient),
        note and f"For this turn only: {note}",
        "" if manners else f"Answer as {agent.name}, in a sentence or two.",
    )
    return Request(lasting, passing)


def history_of(room: Meeting, agent: Agent) -> tuple[Summary, list[Message], list[Message]]:
    """Return an agent's summary, the messages that are due to be added to it, and the rest."""
    summary, heard = room.state.summaries.get(agent.id, Summary()), room.heard_by(agent)
    ids = [each.id for each in heard]
    if summary.through and summary.through in ids:
        heard = heard[ids.index(summary.through) + 1 :]
    limit = room.settings.history_tokens
    if len(fitting(heard, limit)) == len(heard):
        return summary, [], heard
    kept = fitting(heard, limit // 2)  # Leave room to grow, or every turn would need a summary.
    return summary, heard[: -len(kept)], kept


def compact(room: Meeting, agent: Agent) -> None:
    """Have the model summarise what no longer fits. The log keeps every word."""
    summary, due, _ = history_of(room, agent)
    batches: list[list[Message]] = []
    while due and len(batches) < MOST_SUMMARIES:
        batches.insert(0, fitting(due, room.settings.history_tokens))
        due = due[: -len(batches[0])]
    for batch in batches:
        story = sections(summary.text, script(room.agents, batch))
        answer = room.consult(agent, Request(SUMMARISE, story, speaker=SUMMARISER))
        if not answer.text.strip():
            raise malformed(answer, "the summary is empty")
        summary = Summary(answer.text.strip(), batch[-1].id)
        with room.changing_state() as state:
            state.summaries[agent.id] = summary


def fitting(messages: Sequence[Message], tokens: int) -> list[Message]:
    """Return the latest messages that fit, and at least one."""
    for count, message in enumerate(reversed(messages)):
        tokens -= tokens_in(f"{message.sender}: {message.text[:LONGEST_LINE]}\n")
        if tokens < 0:
            return list(messages[-max(count, 1) :])
    return list(messages)


def script(agents: Sequence[Agent], messages: Iterable[Message]) -> str:
    """Write messages as a script. Later lines are indented, so none passes for another's."""
    names = {each.id: each.name for each in agents}

    def line(message: Message) -> str:
        text = "\n  ".join(message.text[:LONGEST_LINE].splitlines())
        to = ", ".join(names.get(each, each) for each in message.to)
        speaker = names.get(message.sender, message.sender) + (f" (whispering to {to})" * bool(to))
        return (
            f"[Notice from {speaker}] {text}" if message.kind == "system" else f"{speaker}: {text}"
        )

    return "\n".join(map(line, messages))


def company(agents: Iterable[Agent]) -> str:
    """List who is present, sorted so that every kernel hits the same cache."""
    return f"Present: {', '.join(sorted(each.name for each in agents))}."


def circumstances(room: Meeting) -> list[str]:
    setup = room.setup
    situation = setup.situation and f"The situation: {setup.situation}"
    return [situation, setup.time and f"The time is {setup.time}."]


def documents(artifacts: Iterable[Artifact]) -> list[str]:
    return [f"## {each.name}\n{each.body}" for each in artifacts]


def sections(*parts: str) -> str:
    return "\n\n".join(part.strip() for part in parts if part.strip())


def _manners(room: Meeting, agent: Agent) -> str:
    may_draw = room.settings.illustrate == "on_request" and pictures.can_draw(room)
    return "\n".join([MANNERS, *[MAY_DRAW] * may_draw, *[MAY_ACT] * agent.has_body])


def _commands(room: Meeting, agent: Agent) -> str:
    open_to_it = room.venue.commands_for(agent)
    return f"Commands that you could DO: {'; '.join(open_to_it)}" if open_to_it else ""
