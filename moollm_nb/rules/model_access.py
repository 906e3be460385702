"""The model that a session has been given, for any rule that has a prompt to put to one."""

from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass
class ModelAccess:
    ask: Callable[[str], str] | None = None  # From a prompt to its reply, once a model is set.
    replayed: Callable[[], tuple[int, str]] = lambda: (0, "")  # Answers from a recording of which.

    def __deepcopy__(self, _: object) -> "ModelAccess":
        """A fork asks the same model, under the same budget."""
        return replace(self)
