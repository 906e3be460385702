"""Conversations: who is in this room's, how it is run, and what it has cost."""

from __future__ import annotations

import re
from collections.abc import Callable

from msgspec import structs

from moollm_nb.chat.names import agent_id
from moollm_nb.commands import slots
from moollm_nb.commands.reply import Later
from moollm_nb.conversation import Conversation, prompts
from moollm_nb.conversation.agents import Agent, address, find
from moollm_nb.conversation.lending import is_lent_a_voice
from moollm_nb.conversation.state import Artifact, Settings
from moollm_nb.conversation.usage import Usage, dollars, tokens_in
from moollm_nb.extend import (
    Code,
    CommandError,
    Item,
    Listing,
    Reply,
    Slot,
    Table,
    Text,
    Title,
    Turn,
    command,
)
from moollm_nb.features.conversation.dialogue import Illustration, reply_to
from moollm_nb.features.conversation.talking import conversation_of
from moollm_nb.rules import speech
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import offer

STORY = ("situation", "time")
USAGE_HEADINGS = ("Calls", "Tokens in", "Of those, cached", "Tokens out", "Cost")

_FLAG = r"(?:--transient|--to\s+(?P<names>[^\s,]+(?:,\s*[^\s,]+)*))"
_FIRST_FLAG, _LAST_FLAG = re.compile(rf"{_FLAG}(?!\S)"), re.compile(rf"(?<=\s){_FLAG}\Z")


def _setting(_: Turn, text: str) -> str:
    return values.fold(text).replace("-", "_")


SETTING = Slot("SETTING", _setting, lambda _: (*Settings.__struct_fields__, *STORY), 1)
TITLE = Slot("TITLE", slots.WORD.read, lambda turn: map(_name, _readable(turn)), 1)


def afterwards(turn: Turn, work: Callable[[Conversation], Reply]) -> Later:
    """Work on this room's conversation once the world's lock is free again."""
    room = conversation_of(turn)
    return Later(lambda: work(room))


@command("conversation", reads=True)
def conversation(turn: Turn) -> Reply:
    """Show who is in this room's conversation, what speaks for each, and its settings."""
    room = conversation_of(turn)
    present = room.agents
    moderator = room.moderator.id if room.moderator and not room.moderator.human else ""
    roster = tuple(
        (e.name, f"@{address(present, e)}", _voice(room, e), "moderator" * (e.id == moderator))
        for e in present
    )
    facts = {**structs.asdict(room.settings), "situation": room.situation, "time": room.time}
    facts["moderator"] = _typed_as(room, facts["moderator"])
    shown = tuple(Item(name, str(each)) for name, each in facts.items() if each != "")
    state = "adjourned" if room.adjourned else "waiting for a human" * room.waiting_for_human
    return Reply(
        Title(turn.here.name, state or "conversation"),
        Table(("Who", "Address", "Voice", ""), roster),
        Listing("Settings", shown),
        value=room,
    )


@command("conversation SETTING [TEXT]")
def configure(turn: Turn, name: str, text: str | None) -> Reply:
    """Change a setting, or clear it: `conversation turn_mode directed`.

    The story's `situation` and `time` are set in the same way.
    """

    def change(room: Conversation) -> Reply:
        if name in STORY:
            setattr(room, name, text or "")
        else:
            is_agent = name == "moderator" and text
            room.configure(**{name: find(room.agents, text or "").id if is_agent else text})
        now = getattr(room if name in STORY else room.settings, name)
        shown = _typed_as(room, now) if name == "moderator" else now
        return Reply(f"{name} is {'not set' if now == '' else f'now: {shown}'}", value=now)

    return afterwards(turn, change)


@command("begin")
def begin(turn: Turn) -> Reply:
    """Have the room's moderator speak first, following the conversation's `begin` setting."""
    me = agent_id(turn.actor.id)

    def opening(room: Conversation) -> Reply:
        reply = reply_to(room.turns.begin(room.human()), room.agents, me)
        return reply if reply.blocks else Reply("The moderator had nothing to say.", value=[])

    return afterwards(turn, opening)


@command("adjourn")
def adjourn(turn: Turn) -> Reply:
    """Stop the agents in this room from taking turns. People can still talk."""

    def stop(room: Conversation) -> Reply:
        room.adjourn()
        return Reply("Adjourned. No agent here takes a turn until you type: resume")

    return afterwards(turn, stop)


@command("resume")
def resume(turn: Turn) -> Reply:
    """Let the agents of an adjourned room take turns again."""

    def go_on(room: Conversation) -> Reply:
        if not room.adjourned:
            raise CommandError("The conversation here is not adjourned.")
        room.resume()
        return Reply("The conversation is open again.")

    return afterwards(turn, go_on)


@command("publish TITLE [TEXT]")
def publish(turn: Turn, title: str, text: str | None) -> Reply:
    """Put a note in the agents' prompts: `publish plan --to ada,bob --transient Meet at nine`.

    Without `--to` it is for everybody. Use `--transient` for a note that will change, to keep it
    out of the part of the prompt that is cached. With no text, the note is deleted.
    """
    me, (to, transient, body) = agent_id(turn.actor.id), _without_flags(text or "")
    if text and not body:
        raise CommandError(f"The text is missing. To delete the note, type only: publish {title}")

    name = _namer(turn)

    def put(room: Conversation) -> Reply:
        if not body and not room.artifact(title):
            known = offer("Published", map(_name, room.artifacts_for(me)))
            raise CommandError(f'Nothing called "{title}" is published here.{known}')
        kept = room.publish(title, body, by=me, to=to, transient=transient)
        done = f'Published "{title}" for {_audience(kept, name)}.' if kept else ""
        return Reply(done or f'Deleted "{title}".', value=kept)

    return afterwards(turn, put)


@command("artifacts", reads=True)
def artifacts(turn: Turn) -> Reply:
    """List the notes that PUBLISH has made in this room, and that you may read."""
    readable, name = _readable(turn), _namer(turn)
    rows = tuple(
        (e.name, name(e.creator), _audience(e, name) + " (transient)" * e.transient, e.body)
        for e in readable
    )
    table = Table(("Title", "By", "For", "Text"), rows)
    return Reply(table if rows else "Nothing has been published for you here.", value=readable)


@command("rename AGENT [to|as] NAME")
def rename(turn: Turn, agent: Agent, name: str) -> Reply:
    """Give somebody here a new name. What was said before stays as it was, and the room is told."""
    if name.lower() in ("to", "as"):
        who = _typed_as(conversation_of(turn), agent.id)
        raise CommandError(f"The new name is missing. Try: rename {who} to NAME")

    def do(room: Conversation) -> Reply:
        renamed = room.rename(agent.id, name)
        return Reply(f"{renamed.old} is now called {renamed.new}.", value=renamed)

    return afterwards(turn, do)


@command("illustrate [TEXT]")
def illustrate(turn: Turn, subject: str | None) -> Reply:
    """Add a picture to the conversation: the floor plan, unless an image model is set."""
    me, place = agent_id(turn.actor.id), turn.here.name

    def draw(room: Conversation) -> Reply:
        picture = room.illustrate(subject or place, by=me)
        return Reply(Illustration(picture), value=picture)

    return afterwards(turn, draw)


@command("prompt AGENT", reads=True)
def prompt(turn: Turn, agent: Agent) -> Reply:
    """Show exactly what a model would be sent for somebody's turn, and which part is cached."""
    if agent.human:
        raise CommandError(f"{agent.name} is a human, and is sent no prompt.")
    room = conversation_of(turn)
    request, (_, due, _) = room.prompt(agent.id), prompts.history_of(room.meeting, agent)
    return Reply(
        Title("Cached", f"the same each turn, about {tokens_in(request.system):,} tokens"),
        Code(request.system),
        Title("Not cached", f"for this turn, about {tokens_in(request.user):,} tokens"),
        Code(request.user),
        Text(f"First, {len(due)} older lines will go into its summary.", "aside") if due else "",
        value=request,
    )


@command("cost", reads=True)
def cost(turn: Turn) -> Reply:
    """Show the calls, tokens and money that this room's conversation has used."""
    room = conversation_of(turn)
    total, overall = room.cost, room.model.spent
    rows = [(name, *usage_cells(each)) for name, each in room.spending.items()]
    rows += [("This room, in all", *usage_cells(total))] * bool(rows)
    rows += [("All of yours, since opening", *usage_cells(overall))] * bool(overall.calls)
    if not rows:
        return Reply("No model has been asked anything here, so it has cost nothing.", value=total)
    replayed = "Replayed calls show their recorded tokens, and cost nothing."
    unpriced = "No prices were given, so no cost is counted. See --prices in: %world"
    note = (
        replayed if total.replayed or overall.replayed else unpriced * (not (total + overall).cost)
    )
    table = Table(("Who", *USAGE_HEADINGS), tuple(rows))
    return Reply(table, Text(note, "aside") if note else "", value=total)


def usage_cells(usage: Usage) -> tuple[str, ...]:
    counts = (usage.calls, usage.input, usage.cached, usage.output)
    return (*(f"{each:,}" for each in counts), dollars(usage.cost))


def _voice(room: Conversation, agent: Agent) -> str:
    if agent.human or agent.function:
        return "human" if agent.human else "Python"
    voices = ["script"] * bool(agent.retorts) + [room.model.name] * agent.improvises
    if not (room.model and agent.improvises) and is_lent_a_voice(room.meeting, agent):
        voices.append("another player's kernel")
    return ", then ".join(filter(None, voices)) or "silent, with no model"


def _readable(turn: Turn) -> list[Artifact]:
    me = agent_id(turn.actor.id)
    return conversation_of(turn).meeting.artifacts_for(me)


def _name(artifact: Artifact) -> str:
    return artifact.name


def _namer(turn: Turn) -> Callable[[str], str]:
    """Return a function from an id to the name that is shown for it."""
    names = speech.names_by_id(turn) | {each.id: each.name for each in conversation_of(turn).agents}
    return lambda id: names.get(id, id)


def _typed_as(room: Conversation, id: str) -> str:
    present = room.agents
    return next((address(present, each) for each in present if each.id == id), id)


def _audience(artifact: Artifact, name: Callable[[str], str]) -> str:
    return ", ".join(map(name, artifact.audience)) or "everybody"


def _without_flags(text: str) -> tuple[list[str], bool, str]:
    """Return the audience, whether it is transient, and the note. Flags may be at either end."""
    to: list[str] = []
    transient = False
    while flag := _FIRST_FLAG.match(text) or _LAST_FLAG.search(text):
        to += filter(None, map(str.strip, (flag["names"] or "").split(",")))
        transient = transient or not flag["names"]
        text = (text[: flag.start()] + text[flag.end() :]).strip()
    if text.startswith("--"):
        unknown = text.split()[0][:30]
        raise CommandError(f"{unknown} will not do. PUBLISH takes --to NAMES and --transient.")
    return to, transient, text
