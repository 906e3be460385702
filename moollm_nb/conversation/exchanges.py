"""All that comes of one thing being said."""

from collections import deque
from dataclasses import dataclass, field

from moollm_nb.conversation.messages import Message
from moollm_nb.conversation.pictures import Picture
from moollm_nb.conversation.proposals import Attempt
from moollm_nb.conversation.usage import ModelError
from moollm_nb.world.errors import CommandError


@dataclass
class Exchange:
    """The answers to one message and their effects, filled in as agents take their turns."""

    opener: Message | None = None  # What the user's own code said, in whoever's name.
    note: str = ""  # For the moderator's first decision.
    keep_situation: bool = False
    messages: list[Message] = field(default_factory=list)
    deeds: list[Attempt] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    errors: list[CommandError] = field(default_factory=list)
    unanswered: deque[Message] = field(default_factory=deque)

    @property
    def model_failed(self) -> bool:
        return any(isinstance(each, ModelError) for each in self.errors)

    def remark(self, text: str) -> None:
        self.remarks += [text] * (text not in self.remarks)
