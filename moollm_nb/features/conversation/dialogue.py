"""Showing what agents said and did."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from moollm_nb.conversation.agents import Agent
from moollm_nb.conversation.exchanges import Exchange
from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.pictures import Picture
from moollm_nb.conversation.proposals import Attempt
from moollm_nb.extend import Block, Reply, Table, Text


@dataclass(frozen=True)
class Speech:
    who: str
    says: str
    aside: str = ""  # Such as whom it answers.
    source: str = ""  # What wrote it, if that was not a human.


@dataclass(frozen=True)
class Dialogue(Block):
    speeches: tuple[Speech, ...]
    heading: str = ""


@dataclass(frozen=True)
class Illustration(Block):
    picture: Picture


def reply_to(exchange: Exchange, agents: Sequence[Agent], listener: str) -> Reply:
    """Show what one listener heard of an exchange, or raise its failure if that is all."""
    heard = [each for each in exchange.messages if each.reaches(listener)]
    if exchange.errors and not (heard or exchange.deeds):
        raise exchange.errors[0]
    speeches = tuple(speech(each, agents) for each in heard)
    return Reply(Dialogue(speeches) if speeches else "", *aftermath(exchange), value=heard)


def aftermath(exchange: Exchange) -> list[Block]:
    """Return blocks for all that came of an exchange but the words."""
    return [
        *attempts_table(exchange.deeds),
        *map(Illustration, exchange.pictures),
        *(Text(each, "aside") for each in exchange.remarks),
        *(Text(each, "warning") for each in dict.fromkeys(map(str, exchange.errors))),
    ]


def speech(message: Message, agents: Iterable[Agent]) -> Speech:
    names = {each.id: each.name for each in agents}
    to = ", ".join(names.get(each, each) for each in message.to)
    who, source = names.get(message.sender, message.sender), credit(message.via, message.replayed)
    return Speech(who, message.text, to and f"whispers to {to}", source)


def credit(source: str, replayed: bool) -> str:
    return f"replayed from {source}" if replayed else source


def attempts_table(deeds: Sequence[Attempt]) -> list[Block]:
    rows = tuple(
        (each.who, each.command, f"{'Done' if each.done else 'Refused'}. {each.outcome}".strip())
        for each in deeds
    )
    return [Table(("Who", "Proposed", "Outcome"), rows)] if rows else []
