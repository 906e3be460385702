"""How a mistake is told: one line, with the cause and what would work."""

import difflib
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

MOST_CHOICES = 12
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]+")


class CommandError(Exception):
    """A command was refused, and nothing was changed."""

    def __init__(self, message: str) -> None:
        super().__init__(harmless(message))

    def _render_traceback_(self) -> list[str]:
        """IPython shows this instead of a traceback."""
        return [str(self)]


class NoMatch(CommandError):
    """The words fit nothing here, so another reading of the line may be tried."""


@contextmanager
def refusing_on(*errors: type[Exception]) -> Iterator[None]:
    """Give the user a lower layer's error as a refusal, in the same words."""
    try:
        yield
    except errors as error:
        raise CommandError(str(error)) from None


def interruption(interrupt: KeyboardInterrupt) -> str:
    """Return the one line that tells of an interrupt: its own, if it has one."""
    own = getattr(interrupt, "_render_traceback_", None)
    return (
        str(own()[0])
        if own
        else "Interrupted. What had finished is kept, and the rest was not done."
    )


def harmless(text: str) -> str:
    """One line, with nothing in it that a terminal would obey."""
    return _CONTROLS.sub(" ", text).strip()


def nearest(word: str, choices: Iterable[str]) -> str | None:
    """The choice that is most like a word without being it, if any is near."""
    others = [each for each in choices if each != word]
    return next(iter(difflib.get_close_matches(word.lower()[:80], others, n=1)), None)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the nearest choice, if any is near."""
    meant = nearest(word, choices)
    return f" Did you mean {meant}?" if meant else ""


def offer(label: str, choices: Iterable[str]) -> str:
    """A sentence that lists the choices, if there are any."""
    words = list(dict.fromkeys(choices))
    more = f" and {len(words) - MOST_CHOICES} more" if len(words) > MOST_CHOICES else ""
    return f" {label}: {', '.join(words[:MOST_CHOICES])}{more}." if words else ""


def either(choices: Iterable[str]) -> str:
    *others, last = choices
    return f"{', '.join(others)} or {last}" if others else last
