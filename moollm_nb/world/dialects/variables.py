"""The names that conditions and `do:` lists use for fields, and the fields that they mean."""

from collections.abc import Mapping
from typing import Any

from moollm_nb.world.conditions import Described, field_of
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.fields import Fields, ThingFields
from moollm_nb.world.dialects.sheets import Sheet

ABSENT = object()


def own(subject: Fields, name: str) -> Any:
    """Return a field, which may also be under `state`. Return ABSENT if there is none."""
    fields = subject.fields
    if name in fields:
        return fields[name]
    if (dashed := name.replace("_", "-")) in fields:
        return fields[dashed]
    state = _state(subject)
    return state.get(name, state.get(dashed, ABSENT))


def described(name: str, subject: Fields, **more: Any) -> Described:
    """Return a value that is equal to a name, and has a subject's fields as its attributes."""
    return Described(name, {**_state(subject), **subject.fields, **more})


def _state(subject: Fields) -> Mapping[str, Any]:
    """Return the fields under `state`. A thing that has never been put on is not `worn`."""
    written = values.mapping(subject.fields.get("state"))
    return {"worn": False, **written} if isinstance(subject, ThingFields) else written


def of_surroundings(room: Fields, adventure: Sheet, name: str) -> Any:
    """Return a field of a room, or else one of the world's flags."""
    flags = adventure.fields.get("flags") or values.dig(adventure.fields, "simulation", "flags")
    return field_of({**values.mapping(flags), **room.fields}, name)


def is_activation_random(adventure: Sheet) -> bool:
    return values.fold(values.text(adventure.fields.get("activation"))) == "random"


def has(subject: Fields, key: str) -> bool:
    return key in subject.fields


def value_at(subject: Fields, keys: tuple[str, ...]) -> Any:
    return values.dig(dict(subject.fields), *keys)


def keys_to(subject: Fields, keys: list[str]) -> tuple[str, ...]:
    """Return the field that `own` would read: with `-` for `_`, or under `state`."""
    first, *rest = keys
    for above in ((), ("state",)):
        fields: Mapping[str, Any] = values.mapping(value_at(subject, above))
        for spelling in (first, first.replace("_", "-")):
            if spelling in fields:
                return (*above, spelling, *rest)
    return tuple(keys)
