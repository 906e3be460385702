"""What was said, by whom, and for whose ears."""

from collections.abc import Collection
from dataclasses import dataclass


@dataclass(frozen=True)
class Message:
    """One line of a conversation. `sender` and `to` are ids, as the log has them."""

    sender: str
    text: str
    to: tuple[str, ...] = ()  # A whisper's targets. Empty for what is said aloud.
    via: str = ""  # What made an agent's line: "script", "Python" or a model's name.
    replayed: bool = False
    kind: str = "msg"  # Or "system", for a notice; or "scene", for a simulated line.
    id: str = ""

    def reaches(self, ids: Collection[str]) -> bool:
        """Whether someone who has gone by these ids may hear it."""
        return not self.to or self.sender in ids or any(each in ids for each in self.to)

    def __str__(self) -> str:
        whisper = f" (to {', '.join(self.to)})" if self.to else ""
        return f"{'[replayed] ' * self.replayed}{self.sender}{whisper}: {self.text}"
