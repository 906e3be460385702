"""What goes to a model and what comes back, whether it is a service or a recording."""

from collections.abc import Callable
from typing import Any, Protocol

from msgspec import Struct

from moollm_nb.conversation.usage import Usage

OnText = Callable[[str], object]  # Given the whole reply so far.


class Request(Struct, frozen=True, omit_defaults=True):
    system: str  # The part that is the same from turn to turn, so that a service can cache it.
    user: str
    schema: dict[str, Any] | None = None
    lines: int = 1  # How many lines of dialogue the reply needs room for.
    # Whose call it is, by which a recording can serve it when the prompt has changed. A meeting
    # fills in None. It is blank where the user wrote the whole prompt, which then has to match.
    speaker: str | None = None


class Answer(Struct, frozen=True, omit_defaults=True):
    model: str
    text: str
    usage: Usage
    fault: str = ""  # Why the text cannot be used, though it has to be paid for.
    cut_off: bool = False

    @property
    def replayed(self) -> bool:
        return bool(self.usage.replayed)


class Interrupted(KeyboardInterrupt):
    """The user stopped a call, which had used this much."""

    def __init__(self, usage: Usage) -> None:
        self.usage = usage

    def _render_traceback_(self) -> list[str]:
        """IPython shows this instead of a traceback."""
        return ["Interrupted. The model's unfinished reply was dropped, and the room can go on."]


class Source(Protocol):
    @property
    def name(self) -> str: ...

    def at_most(self, request: Request) -> Usage: ...

    def answer(self, request: Request, on_text: OnText) -> Answer: ...
