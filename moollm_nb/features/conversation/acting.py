"""What a model wants done becomes ordinary commands, which the rules may refuse."""

from collections.abc import Iterator, Sequence

from moollm_nb.commands.session import Session
from moollm_nb.conversation.proposals import Attempt, Proposal
from moollm_nb.features.conversation.third_person import retold
from moollm_nb.rules import actions, reach, ways
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError
from moollm_nb.world.things import Character, Thing, read_thing

MOST_SUGGESTIONS = 40
SPEECH = ("say", "whisper")  # As commands, these would log a model's words as if a human's.
QUOTING = ("read", "ask", "talk")  # Their replies are somebody's own words, "you" and all.


def carry_out(session: Session, proposals: Sequence[Proposal]) -> list[Attempt]:
    """Try each proposal. Those that the rules accept are one step, which one UNDO takes back."""

    def journalled(deeds: list[Attempt]) -> str:
        return "\n".join(each.line for each in deeds if each.done)

    return session.change(journalled, lambda turn: [_attempt(turn, each) for each in proposals])


def suggestions(turn: Turn) -> list[str]:
    """Return commands that make sense for the actor now, to show a model what is possible."""
    return list(dict.fromkeys(_suggestions(turn)))[:MOST_SUGGESTIONS]


def _attempt(turn: Turn, proposal: Proposal) -> Attempt:
    agent, command = proposal.agent, " ".join(proposal.command.split())
    is_there = agent.has_body and turn.atlas.kind(agent.file)
    body = read_thing(turn.files, agent.file) if is_there else None
    if agent.file == turn.actor_file:  # A new player has no file yet.
        body = turn.actor
    if not isinstance(body, Character):
        return Attempt(agent.name, command, f"{agent.name} has no body to act with.")
    if (verb := command.lower().partition(" ")[0].strip("\"'")) in SPEECH:
        return Attempt(agent.name, command, "Words belong in the reply, and are not an action.")
    own = turn.taken_by(body).but(told=[])

    def reported(text: str) -> str:
        return text if agent.file == turn.actor_file else retold(text, agent.name)

    try:
        with own.attempt():
            own.perform(command)
    except CommandError as refusal:
        return Attempt(agent.name, command, reported(str(refusal)))
    outcome = " ".join(own.told if verb in QUOTING else map(reported, own.told))
    return Attempt(agent.name, command, outcome, True, f"as {_quoted(body.id)}: {command}")


def _suggestions(turn: Turn) -> Iterator[str]:
    around, carried = reach.at_hand(turn, "room"), reach.at_hand(turn, "carried")
    seen = ways.ways_from(turn, turn.here)
    company = [_quoted(name) for name, each in around if reach.is_somebody(each)]
    for name, thing in [*carried, *around]:
        yield from (f"{verb} {_quoted(name)}" for verb in _offered(turn, thing))
    yield from (f"get {_quoted(name)}" for name, each in around if each.portable)
    yield from (f"go {_quoted(name)}" for name, way in turn.here.exits.items() if way in seen)
    for name, _ in carried:
        yield f"drop {_quoted(name)}"
        yield from (f"give {_quoted(name)} to {other}" for other in company)


def _offered(turn: Turn, thing: Thing) -> list[str]:
    return [each.action.verb for each in actions.offers(turn, thing) if not each.barred_by]


def _quoted(name: str) -> str:
    return f'"{name}"' if " " in name else name
