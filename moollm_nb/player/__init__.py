"""The Python face: open a world, and get a Player to do things in it."""

from moollm_nb.player.opening import (
    current,
    current_or_none,
    fork_of,
    make_current,
    new_world,
    open_world,
    opening_of,
    play,
    play_instead_of,
)
from moollm_nb.player.player import Player, Result, reply_of, session_of

__all__ = [
    "Player",
    "Result",
    "current",
    "current_or_none",
    "fork_of",
    "make_current",
    "new_world",
    "open_world",
    "opening_of",
    "play",
    "play_instead_of",
    "reply_of",
    "session_of",
]
