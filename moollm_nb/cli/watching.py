"""Keeping what a character hears until whoever plays it from outside is ready to be told."""

import threading
from collections import deque
from typing import Any

from moollm_nb.cli.acting import Answer, attempt
from moollm_nb.player import Player

MOST_KEPT = 100
POLL_SECONDS = 0.1


class Watch:
    """A Player's latest observation, with all that was heard since one was last taken.

    `me.observe()` tells each thing once, and only of the present room. So it is called before
    every command, and what it heard is kept. Any thread may use this.
    """

    def __init__(self, me: Player) -> None:
        self._me, self._lock = me, threading.Lock()
        self._polling = threading.Lock()  # Apart, so that `take` never waits for the world's lock.
        self._heard: deque[dict[str, str]] = deque(maxlen=MOST_KEPT)
        self._count = 0  # Of what has been heard, kept or not.
        self._observe()
        self._old = self._count  # What was said before we came is told, but wakes nobody.

    def attempt(self, line: str) -> Answer:
        self._observe()
        return attempt(self._me, line)

    def has_news(self) -> bool:
        """Observe, and say whether somebody else has spoken or acted since the last `take`."""
        self._observe()
        return self._count > self._old

    def take(self) -> dict[str, Any]:
        """Return the latest observation, and begin a new list of what is heard."""
        with self._lock:
            taken: dict[str, Any] = self._latest | {"heard": list(self._heard)}
            if (dropped := self._count - len(self._heard)) > 0:
                taken["left_out"] = self._latest.get("left_out", {}) | {"heard": dropped}
            self._heard.clear()
            self._count = self._old = 0
            return taken

    def _observe(self) -> None:
        with self._polling:
            latest = self._me.observe()
            with self._lock:
                self._latest = latest
                self._heard.extend(latest["heard"])
                self._count += len(latest["heard"]) + latest.get("left_out", {}).get("heard", 0)
