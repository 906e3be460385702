"""Values in an author's text, such as `{player.gold}`."""

import re

from moollm_nb.rules import condition_values
from moollm_nb.rules.condition_values import Subject
from moollm_nb.rules.turn import Turn
from moollm_nb.world import conditions
from moollm_nb.world.dialects import values

_BRACES = re.compile(r"(?<!\{)\{([A-Za-z_][^{}\n]{0,200})\}(?!\})")


def filled(turn: Turn, text: str, subject: Subject = None) -> str:
    """Return a text with its values put in. Braces that name nothing stay as they are written."""

    def shown(found: re.Match[str]) -> str:
        tree = conditions.parse(found[1])
        names = condition_values.names(turn, subject)
        try:
            value = (
                conditions.value_of(tree, names, condition_values.functions(turn)) if tree else None
            )
        except conditions.Unknown:
            return found[0]
        return values.text(value) or found[0]

    return _BRACES.sub(shown, text) if "{" in text else text
