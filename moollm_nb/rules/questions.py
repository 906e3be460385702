"""Asking which of several things is meant, so that the next line can answer."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

from moollm_nb.world.errors import MOST_CHOICES, CommandError, either

T = TypeVar("T")


class Which(CommandError):
    """The words `wanted` could mean any of the `choices`. With none wanted, each is a command."""

    def __init__(self, wanted: str, choices: Iterable[str], asking: str = "") -> None:
        self.wanted, self.choices = wanted, tuple(choices)
        usual = f"{f'Which {wanted}'.strip()}: {either(self.choices[:MOST_CHOICES])}?"
        super().__init__(asking or usual)

    def __reduce__(self) -> tuple[object, ...]:
        return Which, (self.wanted, self.choices, str(self))


def the_one(wanted: str, choices: Sequence[tuple[str, T]]) -> T:
    """Return the only choice, or ask which. Of choices that are typed alike, the first will do."""
    distinct = dict.fromkeys(typed for typed, _ in choices)
    if len(distinct) > 1:
        raise Which(wanted, distinct)
    return choices[0][1]
