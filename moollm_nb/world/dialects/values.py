"""Loose YAML values, read as what was meant. Nothing here raises."""

import math
import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

_GAPS = re.compile(r"[\s_-]+")
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")
_NUMBERS = (int, float)  # True and false are among them.
_YES = {"yes", "y", "on", "true", "1"}
_NO = {"no", "n", "off", "false", "0", "none"}


@lru_cache(maxsize=8192)
def fold(name: str) -> str:
    """A name as it is compared: `Brass Lamp`, `brass_lamp` and `brass-lamp` are the same."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("’", "'")
    return _GAPS.sub("-", plain).strip("-")


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    """A name as a file name: letters, digits and emoji stay, and what paths mind goes."""
    kept = "".join(
        c if c.isalnum() or (c > "\xff" and c.isprintable()) else " "
        for c in re.sub(r"['’]", "", unicodedata.normalize("NFC", name))
    )
    return fold(kept)[:50].strip("-")


def is_unicode(name: str) -> bool:
    """A name from an old zip file may be in no known encoding, and then has no spelling in YAML."""
    return name.isascii() or not _HALF_A_CHARACTER.search(name)


def title(stem: str) -> str:
    """A name for something that has only its file's."""
    words = _GAPS.sub(" ", stem).strip() or stem
    return words[:1].upper() + words[1:]


def text(value: Any) -> str:
    """A scalar as text. Anything else is no text."""
    if isinstance(value, str):
        return value.strip()
    return str(value).lower() if isinstance(value, _NUMBERS) else ""


def line(value: Any) -> str:
    return " ".join(text(value).split())


def file_named(value: Any) -> str:
    """A path, written alone or as `{path: ...}` or `{file: ...}`."""
    return text(first(mapping(value), "path", "file") or value)


def prose(value: Any) -> str:
    """Text to read, even where it was written as a list or as `{short, long}`."""
    if isinstance(value, dict):
        for key in ("long", "full", "description", "text", "default", "short"):
            if found := prose(value.get(key)):
                return found
        return "\n\n".join(f"{title(key)}: {p}" for key, v in value.items() if (p := prose(v)))
    if isinstance(value, list):
        return "\n".join(f"- {found}" for each in value if (found := prose(each)))
    return text(value)


def yes(value: Any, otherwise: bool = False) -> bool:
    word = None if value is None else text(value).lower()
    return True if word in _YES else False if word in _NO else otherwise


def is_yes_or_no(value: Any) -> bool:
    return yes(value, True) == yes(value, False)


def number(value: Any) -> float | None:
    try:
        found = float(text(value))
    except ValueError:
        return None
    return found if math.isfinite(found) else None


def is_formula(value: Any) -> bool:
    """Say whether a value is in braces, as `"{params.rain}"` is. With no quotes it is a map."""
    return list(value.values()) == [None] if isinstance(value, dict) else text(value)[:1] == "{"


def tidy(number: float) -> float:
    """A whole number is written without a point."""
    return int(number) if number == int(number) else round(number, 6)


def several(value: Any) -> list[Any]:
    """A list, where one value may stand for a list of one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def words(value: Any) -> tuple[str, ...]:
    return () if value is None else tuple(filter(None, map(line, several(value))))


def mapping(value: Any) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def first(fields: Mapping[str, Any], *keys: str) -> Any:
    """The value under the first of the keys that has one."""
    for key in keys:
        if (value := fields.get(key)) is not None:
            return value
    return None


def dig(value: Any, *keys: str | int) -> Any:
    """The value down a path of keys, or None."""
    for key in keys:
        if isinstance(value, dict):
            value = value.get(str(key))
        elif isinstance(value, list) and isinstance(key, int) and 0 <= key < len(value):
            value = value[key]
        else:
            return None
    return value


def merged(near: Any, far: Any) -> Any:
    """Scalars override; maps and lists merge."""
    if isinstance(near, dict) and isinstance(far, dict):
        return {key: merged(near.get(key), far.get(key)) for key in near | far}
    if isinstance(near, list) and isinstance(far, list):
        known = set(map(repr, near))
        return near + [each for each in far if repr(each) not in known]
    return far if near is None else near
