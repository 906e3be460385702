"""What is loaded: each frame's `context` and `working_set`, within a budget of tokens."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from moollm_nb.rules import movement
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.encodings import text_of
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.actions import score_of
from moollm_nb.world.errors import CommandError
from moollm_nb.world.rooms import Room

USUAL_BUDGET = 4000
LARGEST_BUDGET = 1_000_000
CHARACTERS_A_TOKEN = 4  # A fair guess for English. No model's own tokenizer is used.
WORTH_CUTTING = 50  # With fewer tokens than this left, a file is left out rather than cut.
PRIORITIES = {"critical": 100, "high": 75, "normal": 50, "medium": 50, "low": 25}


@dataclass(frozen=True)
class Loaded:
    """One line of a room's context, or one file of its working set."""

    room: str
    source: str  # A file's path, or "context".
    text: str
    in_scope: bool  # False for a caller's, which waits on the stack.
    status: str = "loaded"

    @property
    def tokens(self) -> int:
        return -(-len(self.text) // CHARACTERS_A_TOKEN)


def load(turn: Turn, budget: int | None = None) -> list[Loaded]:
    """The current frame is served first, and in each frame the highest priority."""
    if budget and budget > LARGEST_BUDGET:
        raise CommandError(f"A context may have at most {LARGEST_BUDGET:,} tokens.")
    left, loaded = budget or budget_of(turn.here), []
    scope = list(_scope(turn.here))
    callers = [room for room in reversed(movement.stack(turn)) if room not in scope]
    for room in scope + callers:
        for entry in _entries(turn, room, in_scope=room in scope):
            loaded.append(_fitted(entry, left))
            left -= loaded[-1].tokens
    return loaded


def budget_of(room: Room) -> int:
    wanted = room.context_budget
    return USUAL_BUDGET if wanted is None else min(max(0, int(wanted)), LARGEST_BUDGET)


def _scope(room: Room) -> Iterator[Room]:
    """A region shares the context of the room that it is part of. A sub-room does not."""
    yield room
    if room.is_region and room.parent:
        yield from _scope(room.parent)


def _entries(turn: Turn, room: Room, in_scope: bool) -> Iterator[Loaded]:
    for line in room.context:
        yield Loaded(room.path, "context", line, in_scope)
    wanted = sorted(room.working_set, key=_priority, reverse=True)
    for written in filter(None, dict.fromkeys(map(values.file_named, wanted))):
        path = turn.atlas.follow(room.path, written)
        if path and paths.is_hidden(path):  # Such as .env, which a prompt would give away.
            yield Loaded(room.path, written, "", in_scope, "left out: hidden")
            continue
        raw = turn.atlas.read(path) if path else None
        text = _text_in(raw or b"")
        if path is None or raw is None or text is None:
            is_there = path and turn.atlas.kind(path)
            why = "not text" if is_there else "missing" if path else "outside the world"
            yield Loaded(room.path, written, "", in_scope, why)
        else:
            yield Loaded(room.path, path, text, in_scope)


@lru_cache(maxsize=1)
def _text_in(raw: bytes) -> str | None:
    return None if "\0" in (text := text_of(raw)) else text


def _priority(entry: Any) -> float:
    written = values.mapping(entry).get("priority")
    return PRIORITIES.get(values.text(written).lower()) or score_of(written)


def _fitted(entry: Loaded, left: int) -> Loaded:
    if entry.tokens <= left:
        return entry
    if left < WORTH_CUTTING:
        return replace(entry, text="", status=f"left out: needs {entry.tokens}")
    return replace(
        entry, text=entry.text[: left * CHARACTERS_A_TOKEN], status=f"cut from {entry.tokens}"
    )
