"""What one file adds to a world's state, whatever its layout and however it came to say it.

Each fact is a hash, and a state is their sum, so a change to one file costs only that file.
"""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from hashlib import blake2b
from typing import Any

from moollm_nb.storage import paths
from moollm_nb.world.dialects import inline, values
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.things import Thing

Fact = tuple[str, int]  # The name of a sum, and what is added to it.

ALWAYS = "always"
# Each of these names a sum that counts only if some rule can tell, which `read:` and it count.
DEPTH, VISITS, DRAWS = "depth", "visits", "draws"

_MAY_TELL = re.compile(rb"depth|visits|relationships|chance|move|\0")
_READ_IN = {
    DEPTH: re.compile(r"(?<![\w.])depth\b"),
    VISITS: re.compile(r"\b(visits|relationships)\b"),
}
_CONDITIONS = {
    "if",
    "when",
    "guard",
    "condition",
    "requires",
    "score_if",
    "who_allowed",
    "who_denied",
}


def digest(*parts: Any) -> int:
    text = json.dumps(parts, sort_keys=True, default=str)
    text = json.dumps(json.loads(text, parse_float=_tidy)) if ".0" in text else text
    return int.from_bytes(blake2b(text.encode(), digest_size=16).digest())


def of_bytes(path: str, raw: bytes) -> Fact:
    return ALWAYS, digest(path, blake2b(raw).hexdigest())


@lru_cache(maxsize=4096)
def of_sheet(sheet: Sheet, thing: Thing) -> tuple[Fact, ...]:
    """Return the facts of a YAML file, which is a thing's, a character's or a room's."""
    data, raw = sheet.document.data, sheet.document.raw
    if not isinstance(data, dict) or sheet.document.broken:
        return (of_bytes(sheet.file, raw) if data is None else (ALWAYS, digest(sheet.file, data)),)
    place = sheet.file.removesuffix(paths.suffix(sheet.file))
    told = rules_in(data) if _MAY_TELL.search(raw) else ()
    return (*of_thing(place, thing, beside(sheet)), *((f"read:{each}", 1) for each in told))


def beside(sheet: Sheet) -> Any:
    """Return what a file says outside its wrapper, such as an ADVENTURE.yml's goals."""
    return _without(sheet.document.data, str(sheet.at[0])) if sheet.at else None


def of_thing(place: str, thing: Thing, more: Any = None, left_out: str = "") -> Iterator[Fact]:
    """Yield the facts of a thing, which are the same whether or not it has a file of its own."""
    fields = {**_without(thing.own_data, left_out), "name": thing.name}
    place = place.replace(".contents/", "/")
    inner = place.removesuffix("/OBJECT")
    for entry in (each for each in inline.contents_of(thing.sheet) if not each.file):
        yield from of_thing(f"{inner}/{entry.thing.id}", entry.thing)
        key = str(inline.entry_keys(entry.thing)[len(thing.sheet.at)])
        fields[key] = [each.file for each in inline.contents_of(thing.sheet) if each.file]
    if isinstance(known := fields.get("relationships"), dict):
        visits = {who: e["visits"] for who, e in known.items() if values.dig(e, "visits")}
        yield from [(VISITS, digest(place, visits))] if visits else ()
        fields["relationships"] = _filled(
            {who: _without(each, "visits") for who, each in known.items()}
        )
    if thing.is_light_source and not thing.is_lit:
        *outer, last = thing.switch
        fields |= {outer[0]: _without(fields[outer[0]], last)} if outer else {last: None}
    if isinstance(fields.get("location"), str):
        fields["location"] = fields["location"].rstrip("/")
    if not thing.is_worn:
        fields.pop("worn", None)
    yield ALWAYS, digest(place, fields if "prototype" in fields else _filled(fields), more or None)


def rules_in(data: Any, is_condition: bool = False) -> set[str]:
    """Return which of the stack's depth, visits and random draws some rules can tell."""
    if isinstance(data, str):
        read = data if is_condition else " ".join(re.findall(r"\{[^{}]*\}", data))
        return {name for name, pattern in _READ_IN.items() if pattern.search(read)}
    if isinstance(data, list):
        return set().union(*(rules_in(each, is_condition) for each in data))
    if not isinstance(data, dict):
        return set()
    found = set().union(*(rules_in(each, key in _CONDITIONS) for key, each in data.items()))
    steps = [step for key in ("do", "then", "else") for step in values.several(data.get(key))]
    return found | ({DRAWS} if any(map(_leaves_to_chance, steps)) else set())


def _leaves_to_chance(step: Any) -> bool:
    step = values.mapping(step)
    return "move" in step or ("chance" in step and not _only_tells(step))


def _only_tells(steps: Any) -> bool:
    return all(
        isinstance(step, dict)
        and step.keys() <= {"chance", "if", "then", "else", "tell", "say"}
        and _only_tells(step.get("then"))
        and _only_tells(step.get("else"))
        for step in values.several(steps)
    )


def _without(entry: Any, key: str) -> Any:
    return {k: e for k, e in entry.items() if k != key} if isinstance(entry, dict) else entry


def _filled(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: each for key, each in fields.items() if each not in (None, [], {})}


def _tidy(written: str) -> float:
    return int(number) if (number := float(written)).is_integer() else number
