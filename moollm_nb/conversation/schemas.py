"""Keeping a reply's JSON schema within what a service takes in strict mode."""

import json
import re
from collections.abc import Iterable
from typing import Any

MOST_CHOICES = 1000  # In all of a schema's enums together.
MOST_CHOICE_CHARACTERS = 15_000
_NEEDS_AN_ESCAPE = re.compile(r'["\\\x00-\x1f]')


def spelling(choice: str) -> str:
    """Return a choice as an enum may have it, with `'` for each character that JSON escapes."""
    return _NEEDS_AN_ESCAPE.sub("'", choice)


def meant(written: str, choices: Iterable[str]) -> str:
    """Return the choice that a model has picked by its spelling, or else what it wrote."""
    spelt = [each for each in choices if spelling(each) == written]
    return written if written in spelt or not spelt else spelt[0]


def fitted(schema: dict[str, Any]) -> dict[str, Any]:
    """Return a schema with its enums respelt or, if they are too many, left as free text."""
    enums: list[dict[str, Any]] = []

    def respelt(part: dict[str, Any]) -> dict[str, Any]:
        if isinstance(part.get("enum"), list):
            part["enum"] = list(dict.fromkeys(map(spelling, part["enum"])))
            enums.append(part)
        return part

    copy: dict[str, Any] = json.loads(json.dumps(schema), object_hook=respelt)
    choices = [each for part in enums for each in part["enum"]]
    if len(choices) > MOST_CHOICES or sum(map(len, choices)) > MOST_CHOICE_CHARACTERS:
        for part in enums:
            del part["enum"]
    return copy
