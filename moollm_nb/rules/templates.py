"""Values in an author's text, such as `{player.gold}`."""

import ast
import math
import re
from typing import Any

from moollm_nb.rules import condition_values
from moollm_nb.rules.condition_values import Subject
from moollm_nb.rules.turn import Turn
from moollm_nb.world import conditions
from moollm_nb.world.conditions import BRACES, Unknown
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.steps import READ_LATER

MOST_VALUES = 200  # In one text. Any more braces stay as they are written.
LONGEST_VALUE = 2000  # Characters, as it is shown.


def filled(turn: Turn, text: str, subject: Subject = None) -> str:
    """Return a text with its values put in. Braces that name nothing stay as they are written."""

    def shown(found: re.Match[str]) -> str:
        try:
            value = _as_text(_value_named(turn, found[1], subject))
        except Unknown:
            return found[0]
        return value if len(value) <= LONGEST_VALUE else f"{value[:LONGEST_VALUE]}…"

    return BRACES.sub(shown, text, MOST_VALUES) if "{" in text else text


def whole_value(turn: Turn, written: Any, subject: Subject = None) -> Any:
    """Return the value that `{player.gold}` stands for, or else what was written."""
    try:
        source = conditions.in_braces(written)
        return _value_named(turn, source, subject) if source else written
    except Unknown:
        return written


def with_numbers(turn: Turn, written: Any, subject: Subject = None) -> Any:
    """Return some fields with the numbers that braces stand for, at any depth.

    Rules and prose are left as they are, to be read when they are used.
    """
    if conditions.in_braces(written):
        value = whole_value(turn, written, subject)
        return value if isinstance(value, int | float) else written
    if isinstance(written, dict):
        return {
            key: each if key in READ_LATER else with_numbers(turn, each, subject)
            for key, each in written.items()
        }
    is_list = isinstance(written, list)
    return [with_numbers(turn, each, subject) for each in written] if is_list else written


def _value_named(turn: Turn, source: str, subject: Subject) -> Any:
    """Evaluate what is between two braces, as plain data. Raise Unknown if it names nothing."""
    tree = conditions.parse(source)
    if tree is None or isinstance(tree, ast.Tuple) or conditions.is_constant(tree):
        raise Unknown(source)
    value = condition_values.value(turn, tree, subject)
    if isinstance(value, float) and math.isfinite(value):
        return values.tidy(value)
    return str(value) if isinstance(value, conditions.Described) else value


def _as_text(value: Any) -> str:
    if isinstance(value, dict):
        raise Unknown("a map has no one way to be shown")
    return ", ".join(values.words(value)) if isinstance(value, list) else values.text(value)
