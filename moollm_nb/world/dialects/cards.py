"""What a played card's file says."""

from collections.abc import Mapping
from typing import Any

from moollm_nb.world.dialects import values
from moollm_nb.world.things import Thing

_NOT_CLONED = {"id", "type", "home", "location", "position", "portable"}
_NOT_CLONED |= {"parameters", "state", "goal", "goals"}


def activation_of(card: Thing, id: str, parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Return the fields of a new activation: its own, then those that it takes from its card."""
    activation = {
        "card": card.name,
        "instance_id": id,
        "parameters": {**values.mapping(card.fields.get("parameters")), **parameters},
        "state": card.fields.get("state") or {},
        "goals": values.several(values.first(card.fields, "goals", "goal")),
        "return_value": None,
    }
    cloned = {key: value for key, value in card.fields.items() if key not in _NOT_CLONED}
    return {**activation, "name": card.name, **cloned, **activation}
