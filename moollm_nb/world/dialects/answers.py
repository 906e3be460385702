"""An author's answer to a question, a gift or a trigger: what is said, when, and what is done."""

from dataclasses import dataclass
from typing import Any

from moollm_nb.world.dialects import values

_PARTS = {"response", "if", "do", "aliases", "hidden"}


@dataclass(frozen=True)
class Answer:
    """One answer. It applies while all of its conditions are true."""

    response: str
    conditions: tuple[str, ...] = ()
    steps: Any = None  # Its `do:` list, as written.
    aliases: tuple[str, ...] = ()
    hidden: bool = False


def answer_in(written: Any) -> Answer:
    """Read text, or a map of `response`, `if` and `do`."""
    if _PARTS.isdisjoint(fields := values.mapping(written)):
        return Answer(values.prose(written))
    return Answer(
        values.prose(fields.get("response")),
        values.words(fields.get("if")),
        fields.get("do"),
        values.words(fields.get("aliases")),
        values.yes(fields.get("hidden")),
    )


def answers_in(written: Any) -> tuple[Answer, ...]:
    """Read one answer, or a list of them."""
    return tuple(map(answer_in, values.several(written)))
