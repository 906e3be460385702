"""Skimming a file's text, with no parsing, for what it may be and which folders it may be in."""

import re
from functools import lru_cache
from typing import NamedTuple

from moollm_nb.storage import paths
from moollm_nb.storage.encodings import text_of
from moollm_nb.world.dialects import values

# A pattern for each word, since one that begins with a plain word is found many times faster.
_PLACES = [
    re.compile(word + r"""["']?\s*:[ \t]*(.*)(?=\n?(.*))""")
    for word in ("location", "home", "current")
]
_SIGNS = [
    re.compile(word + r"""["']?[ \t]*(?:[:,\]}#]|$)""", re.MULTILINE)
    for word in ("character", "home", "player", "npc")
]
_SIGNS_OF_A_ROOM = [
    re.compile(word + r"""["']?[ \t]*(?:[:,\]}#]|$)""", re.MULTILINE) for word in ("oom", "OOM")
]
_PROTOTYPE = re.compile(  # A path to a YAML file, or to a folder. It finds the last part.
    r"""prototype["']?\s*:\s*["']?(?![-\[\s])(?:[^\n#,:]*/)?([^\n/#,:]+?(?:\.ya?ml|/))(?![\w.-])"""
)
_PEOPLE = ("cat-", "staff-", "character-", "npc-", "character.", "player.")  # By their names alone.
_SIMPLE = re.compile(r"""(?:"([^"\\]*)"|(\w[^\s,}]*(?: [^\s,}#]+)*))?(?:\s*#.*|\s*)""")
_NEW_ENTRY = re.compile(r"\s*(?:- |[\w-]+:)")
_NOTHING = re.compile(r"\s*(?:#|$)")
_BEFORE_A_SIGN = re.compile(r"""(?:.*(?:[{\[,]|type["']?\s*:|[&!]\S+\s))?[\s"'?-]*(?:player.)?""")
IN_A_MOUNT = "@"
RARE_KEYS = ("on_tick", "after", "flag", "prototype")
_KEYS = {key: re.compile(key + r"""["']?[ \t]*:""") for key in RARE_KEYS}


class Signs(NamedTuple):
    places: frozenset[str] | None  # Where it may be, if it roams. None if only parsing can tell.
    may_be_a_room: bool
    prototypes: list[str]  # The names of the files that it may be an instance of.


@lru_cache(maxsize=64)
def skim(file: str, raw: bytes) -> Signs:
    text = text_of(raw)
    prototypes = _PROTOTYPE.findall(text)  # An instance of a character is one too.
    may_roam = prototypes or _may_be_a_roamer(file, text)
    places = _places_in_text(file, text) if may_roam else frozenset()
    may_be_a_room = any(sign.search(text) for sign in _SIGNS_OF_A_ROOM)
    return Signs(places, may_be_a_room, prototypes)


@lru_cache(maxsize=64)
def rare_keys_in(raw: bytes) -> tuple[str, ...]:
    """Return those of the rare keys that a file may have."""
    text = text_of(raw)
    return tuple(key for key, pattern in _KEYS.items() if pattern.search(text))


@lru_cache(maxsize=4096)
def label_of(folder: str) -> str:
    """Return the name that the index knows a folder by."""
    return IN_A_MOUNT if folder[0] == "@" else values.fold(paths.name(folder))


def places_of(file: str, *places: str) -> frozenset[str]:
    """Return the label of each folder that a roamer could be in: any part of these paths."""
    parts = set(re.split(r"[/#\\]", "/".join((file, *places))))
    names = parts | {part.rpartition(".")[0] for part in parts}
    mounted = [IN_A_MOUNT for each in places if each.startswith(("@", "/", "$"))]
    return frozenset([*map(values.fold, names), *mounted, paths.ROOT])


def _places_in_text(file: str, text: str) -> frozenset[str] | None:
    """Find a roamer's labels, and perhaps more, with no parsing. None if that is not safe."""
    places = []
    for written, next_line in (found for each in _PLACES for found in each.findall(text)):
        simple = _SIMPLE.fullmatch(written)
        if not simple:
            return None
        place = simple[1] or simple[2] or ""
        if not (_NEW_ENTRY.match(next_line) or (place and _NOTHING.match(next_line))):
            return None  # It may begin, or go on, further down.
        places.append(place)
    return places_of(file, *places)


def _may_be_a_roamer(file: str, text: str) -> bool:
    """Say whether it may have a home, or a name, wrapper or type that makes it a character."""
    if paths.name(file).lower().startswith(_PEOPLE):
        return True
    plain = text.encode("ascii", "ignore").lower().decode()
    signs = (found for each in _SIGNS for found in each.finditer(plain))
    return any(_BEFORE_A_SIGN.fullmatch(_line_until(found)) for found in signs)


def _line_until(found: re.Match[str]) -> str:
    return found.string[found.string.rfind("\n", 0, found.start()) + 1 : found.start()]
