"""A reply as JSON data."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

from moollm_nb.commands import reply as blocks
from moollm_nb.extend import Block, CommandError, Reply, block_text
from moollm_nb.render.text import printable
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

DEEPEST = 50


def as_dict(reply: Reply, text: str) -> dict[str, Any]:
    """Return a reply's parts. It is not `ok` if its line stopped part of the way."""
    return {
        "ok": not isinstance(reply.value, CommandError),
        "text": text,
        "blocks": _as_json(reply.blocks),
        "value": _as_json(reply.value),
    }


def _as_json(value: Any, depth: int = 0) -> Any:
    """Return a value as JSON data. Things and rooms give their names, and never their fields."""
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if depth > DEEPEST:
        return "…"
    if isinstance(value, Thing):
        return {"id": value.id, "name": value.name}
    if isinstance(value, Room | Exit):
        return {"name": value.name}
    kind = {"type": type(value).__name__.lower()} if isinstance(value, Block) else {}
    if kind and type(value).__module__ != blocks.__name__:  # Such as a picture or a map.
        return {**kind, "text": printable(block_text(value))}
    if is_dataclass(value):
        value = kind | {each.name: getattr(value, each.name) for each in fields(value) if each.repr}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): _as_json(each, depth + 1) for key, each in value.items()}
    if isinstance(value, list | tuple | set | frozenset):
        ordered = value if isinstance(value, list | tuple) else sorted(value, key=str)
        return [_as_json(each, depth + 1) for each in ordered]
    return printable(str(value))
