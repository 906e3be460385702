"""Talking: greet somebody, and ask about the topics that their author has written."""

import re
from collections.abc import Iterator, Sequence

from moollm_nb.commands import hooks
from moollm_nb.commands.acting import quoted
from moollm_nb.commands.describe.choices import doing, opening
from moollm_nb.commands.possible import Possible, Seen, possible_commands
from moollm_nb.commands.reply import Choice, Item, Listing
from moollm_nb.extend import CommandError, NoMatch, Reply, Slot, Turn, command
from moollm_nb.features.dialogue import dialect, topics
from moollm_nb.rules import actions, answers, certainty, owners, reach
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

_PLAIN_TOPIC = re.compile(r"(?!.*\b(?:and|then|about)\b)\w+(?: \w+){0,9}")


def _can_talk(thing: Thing) -> bool:
    return reach.is_somebody(thing) or bool(dialect.topics_of(thing) or dialect.greetings_of(thing))


def _speakers(turn: Turn) -> list[reach.Addressed]:
    return [(address, each) for address, each in reach.at_hand(turn) if _can_talk(each)]


def _speaker(turn: Turn, text: str) -> Thing:
    speaker = reach.find(turn, text, only=_can_talk)
    if speaker == turn.actor:
        raise CommandError("Talk to somebody else.")
    return speaker


def _topics_at_hand(turn: Turn) -> list[str]:
    return [name for _, each in _speakers(turn) for name in topics.open_topics(turn, each)]


def _topic(turn: Turn, text: str) -> str:
    """Refuse a bare pronoun, so that the line is read again with a name in its place."""
    if text.lower() in reach.PRONOUNS and text.lower() not in _topics_at_hand(turn):
        raise NoMatch(f'It is not clear what "{text}" means. Use a name.')
    return text


SPEAKER = Slot("SPEAKER", _speaker, lambda turn: dict(_speakers(turn)), label="CHARACTER")
TOPIC = Slot("TOPIC", _topic, _topics_at_hand, most_words=40)


@command(
    "talk|speak to|with SPEAKER [about TOPIC]",
    "talk SPEAKER [about TOPIC]",
    character=True,
    handling=True,
    gives_way=True,
)
def talk(turn: Turn, speaker: Thing, question: str | None) -> Reply:
    """Greet somebody, and list what you can ask them about. With a topic, it is ASK."""
    if question:
        return ask(turn, speaker, question)
    if heading := _heading_of_its_action(turn, speaker):
        return Reply(heading)
    greeting = answers.first_that_applies(turn, dialect.greetings_of(speaker), speaker)
    said = answers.give(turn, greeting, speaker) if greeting else []
    now = owners.as_it_is_now(turn, speaker)
    names = topics.open_topics(turn, now) if isinstance(now, Thing) else []
    if not (said or names):
        return Reply(f"{speaker.name} has nothing to say just now.", value=[])
    return Reply(*said, _listing(turn, speaker, names), value=names)


@command("ask SPEAKER about TOPIC", character=True, handling=True, gives_way=True)
def ask(turn: Turn, speaker: Thing, question: str) -> Reply:
    """Ask somebody about something: `ask butler about the will`."""
    if heading := _heading_of_its_action(turn, speaker):
        return Reply(heading)
    if answer := topics.answer_about(turn, speaker, question):
        return Reply(*answers.give(turn, answer, speaker) or [f"{speaker.name} says nothing."])
    return Reply(
        f"{speaker.name} has nothing to say about that.",
        _listing(turn, speaker, topics.open_topics(turn, speaker)),
    )


def _heading_of_its_action(turn: Turn, speaker: Thing) -> str:
    """Announce the speaker's own action for this verb, if that is all the dialogue it has."""
    action = actions.action_for(turn, speaker, turn.verb)
    if not action or dialect.topics_of(speaker) or dialect.greetings_of(speaker):
        return ""
    heading = f"{action.verb.upper()} {speaker.name}"
    return f"{heading}: {action.description}" if action.description else f"{heading}."


def _listing(turn: Turn, speaker: Thing, names: list[str]) -> Listing | str:
    who = quoted(reach.address_of(turn, speaker))
    items = tuple(Item(each, command=_question(who, each)) for each in names)
    return Listing(f"Ask {speaker.name} about", items) if items else ""


def _question(who: str, topic: str) -> str:
    """Write the line that asks about a topic, in quotes if it could be read as several commands."""
    about = topic if _PLAIN_TOPIC.fullmatch(topic) else '"' + topic.replace('"', "") + '"'
    return f"ask {who} about {about}"


@hooks.pie_choices
def offer_to_talk(turn: Turn, speaker: Thing | Room, typed: str) -> Iterator[Choice]:
    """Yield a greeting, and the topics that TALK would list."""
    if isinstance(speaker, Thing) and _can_talk(speaker) and speaker != turn.actor:
        has_words = dialect.topics_of(speaker) or dialect.greetings_of(speaker)
        yield doing("talk", f"to {typed}", 50 if has_words else 30)
        names = topics.open_topics(turn, speaker)
        asked = (Choice(each, _question(typed, each), icon="💬") for each in names)
        yield from opening("ASK ABOUT", "❓", asked, stays_open=True)


@possible_commands
def questions(turn: Turn, seen: Sequence[Seen]) -> Iterator[Possible]:
    """Yield a greeting for each speaker, and a question on each topic that TALK would list."""
    for each in seen:
        if each.holder or not _can_talk(speaker := each.thing):
            continue
        greeting = answers.first_that_applies(turn, dialect.greetings_of(speaker), speaker)
        is_sure = not greeting or certainty.cannot_be_refused(greeting.steps, speaker)
        yield Possible(f"talk to {each.typed}", (each,), is_sure)
        is_sure = all(
            certainty.cannot_be_refused(answer.steps, speaker)
            for topic in dialect.topics_of(speaker)
            for answer in topic.answers
            if answer.steps and answers.applies(turn, answer, speaker)
        )
        for name in topics.open_topics(turn, speaker):
            is_plain = _PLAIN_TOPIC.fullmatch(name) is not None
            yield Possible(f"ask {each.typed} about {name}", (each,), is_sure and is_plain)
