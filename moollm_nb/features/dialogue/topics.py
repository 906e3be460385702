"""Which topic a question means, and which topics can be asked about now."""

import re

from moollm_nb.extend import Turn
from moollm_nb.features.dialogue.dialect import Topic, topics_of
from moollm_nb.rules import answers
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.answers import Answer
from moollm_nb.world.things import Thing

_FILLERS = {"the", "a", "an", "my", "your", "his", "her", "their", "s"}
_SELF = dict.fromkeys(("himself", "herself", "itself", "themself", "themselves"), "yourself")


def open_topics(turn: Turn, speaker: Thing) -> list[str]:
    """Name the topics that have an answer now, and are not hidden."""
    return [
        topic.name
        for topic in topics_of(speaker)
        if (answer := answers.first_that_applies(turn, topic.answers, speaker))
        and not (answer.hidden or topic.is_default)
    ]


def answer_about(turn: Turn, speaker: Thing, question: str) -> Answer | None:
    """Find the answer of the topic that fits best, or else the default.

    A topic with no answer now is passed over, so that nothing gives away that it exists.
    """
    asked, every = _words(question), topics_of(speaker)
    named = [each for each in every if not each.is_default and _fit(each, asked)]
    named.sort(key=lambda each: _fit(each, asked), reverse=True)
    listed = open_topics(turn, speaker)
    in_part = [each for each in every if each.name in listed and asked < _words(each.name)]
    choices = [*named, *(in_part if len(in_part) == 1 else ()), *(e for e in every if e.is_default)]
    return answers.first_that_applies(turn, (a for e in choices for a in e.answers), speaker)


def _fit(topic: Topic, asked: set[str]) -> int:
    """Count the words of the longest of a topic's names that the question has all of."""
    return max((len(words) for name in topic.names if (words := _words(name)) <= asked), default=0)


def _words(text: str) -> set[str]:
    words = {_SELF.get(each, each) for each in re.findall(r"[^\W_]+", values.fold(text))}
    return words - _FILLERS or words or {text}
