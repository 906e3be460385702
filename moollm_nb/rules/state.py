"""What a session keeps in memory, outside the world: one object of each class that asks."""

from copy import deepcopy
from typing import Any, TypeVar

S = TypeVar("S")


class States:
    """No world's file can change any of it, and UNDO does not reach it."""

    def __init__(self) -> None:
        self._made: dict[type, Any] = {}
        self._provided: dict[type, Any] = {}
        self.for_game: dict[type, Any] = {}  # What the player's own moves get instead, in a game.

    def get(self, kind: type[S], in_game: bool = False) -> S:
        """Return the object of a class. It is made, with no arguments, when first asked for."""
        found: S | None = self.for_game.get(kind) if in_game else None
        found = found or self._provided.get(kind) or self._made.get(kind)
        if found is None:
            found = self._made[kind] = kind()
        return found

    def provide(self, kind: type[S], value: S) -> None:
        """Add an object that cannot be made or copied so, such as the session itself."""
        if self._provided.get(kind) is not value:
            self.for_game.pop(kind, None)
        self._provided[kind] = value

    def made(self) -> list[tuple[type, Any]]:
        """Return the objects that were made, each after its class."""
        return list(self._made.items())

    def adopt(self, made: dict[type, Any]) -> None:
        """Take over objects that another session made."""
        self._made |= made

    def fork(self) -> "States":
        """Return deep copies of the objects that were made. `__deepcopy__` can share a part."""
        fork = States()
        fork._made = {kind: deepcopy(value) for kind, value in self._made.items()}
        fork.for_game = self.for_game.copy()  # They are slow to make, and never change.
        fork._provided = {kind: self._provided[kind] for kind in self.for_game}
        return fork
