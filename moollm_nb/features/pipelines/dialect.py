"""How a room's file describes its processor and its routing rules."""

from dataclasses import dataclass
from typing import Any

from moollm_nb.features.pipelines.scripts import LONGEST_SECONDS, USUAL_SECONDS, Script
from moollm_nb.world.dialects import values
from moollm_nb.world.rooms import Room


@dataclass(frozen=True)
class RoutingRule:
    """One entry of `routing_rules`."""

    condition: str
    exits: tuple[str, ...]  # Where an item goes if the condition is true.
    default: tuple[str, ...] | None  # Where it goes if no rule's is, when this rule says.


def names_a_processor(room: Room) -> bool:
    return bool(room.fields.get("processor"))


def batch_size(room: Room) -> int:
    return int(max(values.number(_settings(room).get("batch_size")) or 0, 0))


def steps(room: Room) -> tuple[Script | str, ...]:
    """Return a room's scripts and its prompt, in the order in which they run."""
    fields = _settings(room)
    seconds = min(values.number(fields.get("timeout")) or USUAL_SECONDS, LONGEST_SECONDS)
    command = fields.get("script") or values.dig(room.fields, "processor", "command")
    before, main, after = (
        Script(room.path, text, seconds) if (text := values.text(each)) else None
        for each in (fields.get("pre_process"), command, fields.get("post_process"))
    )
    prompt = values.prose(values.first(fields, "prompt", "llm_prompt"))
    return tuple(each for each in (before, main, prompt, after) if each)


def output_suffix(room: Room) -> str:
    suffix = values.slug(values.text(_settings(room).get("output_format")))
    return suffix and f".{suffix}"


def routing_rules(room: Room) -> list[RoutingRule]:
    key = "routing_rules"
    written = room.fields.get(key) or values.dig(room.fields, "processor", key)
    return [
        RoutingRule(values.text(rule.get("if")), values.words(rule.get("throw_to")), _default(rule))
        for rule in values.several(written)
        if isinstance(rule, dict)
    ]


def _settings(room: Room) -> dict[str, Any]:
    """Return the processor's settings, which may be under `processor` or beside it."""
    return {**room.fields, **values.mapping(room.fields.get("processor"))}


def _default(rule: dict[str, Any]) -> tuple[str, ...] | None:
    """Read `default: x`, `default: {throw_to: x}` or `{default: true, throw_to: x}`."""
    if "default" not in rule:
        return None
    written = rule.get("throw_to") if rule["default"] is True else rule["default"]
    return values.words(values.mapping(written).get("throw_to", written))
