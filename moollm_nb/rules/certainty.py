"""What is sure to be accepted, as far as that can be told without doing it. If in doubt, no."""

from typing import Any

from moollm_nb.rules.owners import Owner
from moollm_nb.storage import paths
from moollm_nb.world.dialects import values
from moollm_nb.world.things import Thing


def cannot_be_refused(steps: Any, owner: Owner) -> bool:
    """Say whether a `do:` list is sure to be accepted, on whichever branch."""
    return not steps or all(_cannot_be_refused(each, owner) for each in values.several(steps))


def can_be_edited(owner: Owner) -> bool:
    """Say whether a thing or a room is the whole of a sound YAML file."""
    sheet = owner.sheet
    is_own = owner.has_file if isinstance(owner, Thing) else not owner.is_apart
    is_sound = len(sheet.at) < 2 and not (sheet.is_blank or sheet.document.broken)
    return is_own and is_sound and paths.is_yaml(sheet.file)


def _cannot_be_refused(step: Any, owner: Owner) -> bool:
    match step:
        case {"if": str(), "then": then, **rest} if then and rest.keys() <= {"else"}:
            return cannot_be_refused(then, owner) and cannot_be_refused(rest.get("else"), owner)
        case dict() if len(step) > 1:
            return False
        case {"tell": str()} | {"end": "win" | "lose"} | {"score": int()}:
            return True
        case {"flag": str(name)} | {"unflag": str(name)}:
            return name.isidentifier()
        case {"end": dict(ending)}:
            return list(ending) in (["win"], ["lose"])
        case {"set": dict(fields)}:
            return can_be_edited(owner) and all(map(_is_plain_setting, fields.items()))
    return False


def _is_plain_setting(setting: tuple[str, Any]) -> bool:
    name, value = setting
    is_literal = isinstance(value, str | int) and "{" not in str(value)
    return is_literal and name.isidentifier() and name.lower() not in ("location", "home")
