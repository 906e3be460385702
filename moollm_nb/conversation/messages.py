"""What was said, by whom, and for whose ears."""

from dataclasses import dataclass, field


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
    was: str = ""  # In the notice of a rename, the sender's id until then.
    name: str = field(default="", compare=False, repr=False)  # The sender's, if no file has it.

    def reaches(self, id: str) -> bool:
        return not self.to or id == self.sender or id in self.to

    def __str__(self) -> str:
        whisper = f" (to {', '.join(self.to)})" if self.to else ""
        return f"{'[replayed] ' * self.replayed}{self.sender}{whisper}: {self.text}"
