"""Telling a conversation's subscribers, such as a chat view, what is going on."""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from moollm_nb.world.errors import CommandError


class Subscribers:
    """Holds one function a key, so that subscribers do not displace each other."""

    def __init__(self) -> None:
        self.on_change: dict[str, Callable[[], object]] = {}
        self.on_error: dict[str, Callable[[CommandError], object]] = {}
        self.on_situation: dict[str, Callable[[str], object]] = {}
        self.typing: dict[str, str] = {}  # Who is speaking, and their words so far.

    def notify(self) -> None:
        tell(self.on_change)

    def show_typing(self, name: str, words: str) -> None:
        self.typing = {name: words}
        self.notify()

    @contextmanager
    def speaking(self, name: str) -> Iterator[None]:
        """Show somebody as typing until the block ends."""
        self.show_typing(name, "")
        try:
            yield
        finally:
            self.typing = {}
            self.notify()

    @contextmanager
    def reporting(self, errors: list[CommandError], who: str) -> Iterator[None]:
        """Catch and report an agent's failure, so that the others still get their turns."""
        try:
            yield
        except Exception as error:
            errors.append(error if isinstance(error, CommandError) else _failure_of(who, error))
            tell(self.on_error, errors[-1])


def tell(listeners: Mapping[str, Callable[..., object]], *news: object) -> None:
    """Call each listener, and log any that fails."""
    for key, listener in list(listeners.items()):
        try:
            listener(*news)
        except Exception:
            logging.getLogger(__name__).exception("The listener %r failed", key)


def _failure_of(who: str, error: Exception) -> CommandError:
    failure = CommandError(f"{who}'s turn failed with {type(error).__name__}: {error}")
    failure.__cause__ = error
    return failure
