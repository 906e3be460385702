"""How a world writes `topics`, `greeting` and `accepts`."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.actions import actions_of
from moollm_nb.world.dialects.answers import Answer, answers_in
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.things import Thing

DEFAULT = "default"


@dataclass(frozen=True)
class Topic:
    """Something that can be asked about. The first of its answers that applies is given."""

    key: str
    answers: tuple[Answer, ...]

    @property
    def name(self) -> str:
        return " ".join(self.key.replace("_", " ").replace("-", " ").split())

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *(alias for each in self.answers for alias in each.aliases)

    @property
    def is_default(self) -> bool:
        return self.key.lower() == DEFAULT


def topics_of(speaker: Thing) -> list[Topic]:
    """Read the topics under its ASK action, and its own, which win."""
    return _topics_in(speaker.sheet)


@lru_cache(maxsize=1024)
def _topics_in(sheet: Sheet) -> list[Topic]:
    asking = (each.fields for each in actions_of(sheet) if each.verb == "ask")
    written: dict[str, Any] = {}
    for fields in (*asking, sheet.fields):
        for entry in values.several(fields.get("topics")):
            written |= values.mapping(entry)
    return [Topic(key, answers_in(each)) for key, each in written.items()]


def greetings_of(speaker: Thing) -> tuple[Answer, ...]:
    sections = (speaker.fields, *map(speaker.fields.get, ("dialogue", "interactions")))
    return answers_in(next(filter(None, (values.dig(e, "greeting") for e in sections)), None))


def accepted_by(character: Thing) -> dict[str, tuple[Answer, ...]]:
    """Read the answers to gifts, by id or `@tag`. A list here is prose, and sets no rule."""
    written = values.mapping(character.fields.get("accepts"))
    return {key: answers_in(each) or (Answer(""),) for key, each in written.items()}
