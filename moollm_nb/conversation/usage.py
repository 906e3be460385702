"""What asking a model uses up, and how much may be."""

from __future__ import annotations

import math
from dataclasses import dataclass

from msgspec import Struct, structs

from moollm_nb.world.errors import CommandError

CHARACTERS_A_TOKEN = 4  # It decides how much history a prompt has, so recordings depend on it.


class ModelError(CommandError):
    """A model could not be asked, or gave nothing usable."""


class Usage(Struct, frozen=True):
    """The calls, tokens and money used. `cached` is the part of `input` not read again."""

    calls: int = 0
    input: int = 0
    cached: int = 0
    output: int = 0
    cost: float = 0.0
    seconds: float = 0.0
    replayed: int = 0  # How many of the calls came from a recording.

    def __add__(self, other: Usage) -> Usage:
        pairs = zip(structs.astuple(self), structs.astuple(other), strict=True)
        return Usage(*(mine + theirs for mine, theirs in pairs))

    @property
    def tokens(self) -> int:
        return self.input + self.output


@dataclass(frozen=True)
class Prices:
    """Dollars for a million tokens."""

    input: float = 0
    output: float = 0
    cached: float | None = None

    def __post_init__(self) -> None:
        for each in (self.input, self.output, self.cached):
            check_amount("A price", each)

    def charged(self, usage: Usage) -> Usage:
        again = self.input if self.cached is None else self.cached
        read = (usage.input - usage.cached) * self.input + usage.cached * again
        return structs.replace(usage, cost=(read + usage.output * self.output) / 1e6)


@dataclass(frozen=True)
class Budget:
    dollars: float | None = None
    tokens: int | None = None

    def __post_init__(self) -> None:
        for each in (self.dollars, self.tokens):
            check_amount("A budget", each)

    def check(self, spent: Usage, at_most: Usage, preface: str = "") -> None:
        """Refuse a call that could go over, and not merely the one after it."""
        after = spent + at_most
        if self.dollars is not None and after.cost > self.dollars:
            state = f"{dollars(spent.cost)} of {dollars(self.dollars)} is spent"
            need = dollars(at_most.cost)
        elif self.tokens is not None and after.tokens > self.tokens:
            state = f"{spent.tokens:,} of {self.tokens:,} tokens are spent"
            need = f"{at_most.tokens:,}"
        else:
            return
        raise ModelError(
            f"{preface}The budget stops this call: {state}, and it could take {need}. "
            "Set the model again, with a new budget, to go on."
        )


def check_amount(what: str, amount: float | None) -> None:
    if amount is not None and not (isinstance(amount, int | float) and 0 <= amount < math.inf):
        raise CommandError(f"{what} must be a number, 0 or more, and not {amount!r}.")


def tokens_in(text: str) -> int:
    """Estimate a text's tokens, for when no service has counted them."""
    return -(-len(text.encode(errors="replace")) // CHARACTERS_A_TOKEN)


def dollars(amount: float) -> str:
    return f"${amount:,.{2 if amount >= 1 or not amount else 4 if amount >= 0.001 else 6}f}"
