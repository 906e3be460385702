"""A Gymnasium space that holds any text, and how it passes between processes."""

import string
from typing import Any

import numpy as np
from gymnasium.spaces import Text
from gymnasium.vector.utils import read_from_shared_memory, write_to_shared_memory

LONGEST_SAMPLE = 40


class AnyText(Text):
    """Text in any script, up to a length. Its `character_set` is only for sampling and flattening.

    A plain Text space lists its characters, and Unicode has over a million.
    """

    def __init__(self, max_length: int) -> None:
        super().__init__(max_length, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        if mask is None and probability is None:
            mask = int(self.np_random.integers(LONGEST_SAMPLE + 1)), None
        return super().sample(mask) if probability is None else super().sample(mask, probability)

    def character_index(self, char: str) -> np.int32:
        return super().character_index(char if char in self.character_set else "?")

    def __repr__(self) -> str:
        return f"AnyText({self.max_length})"


@read_from_shared_memory.register(AnyText)
def _view_shared_texts(space: AnyText, shared_memory: Any, n: int = 1) -> Any:
    """View the texts in place. AsyncVectorEnv asks once, so a copy would never change."""
    return np.frombuffer(shared_memory.get_obj(), dtype=f"U{space.max_length}")


@write_to_shared_memory.register(AnyText)
def _write_shared_text(space: AnyText, index: int, text: str, shared_memory: Any) -> None:
    _view_shared_texts(space, shared_memory)[index] = text
