"""The patterns of a .gitignore, matched as git matches them.

Git asks about one entry at a time, and never looks inside a folder that it ignores. pathspec also
matches all that is under a match, so `!*/` would bring back every file. To stop that, each pattern
and each path here ends in one more part, which no real name can be.
"""

import os
import re
from codecs import BOM_UTF8
from contextlib import suppress
from typing import NamedTuple

_FILE, _FOLDER, _EITHER = "\0f", "\0d", "\0?"
_UP_TO_TRAILING_SPACES = re.compile(r"(?: *+(?:\\.?|[^ ]))*+")
_CLASSES = {  # pathspec does not know these.
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "blank": " \t",
    "digit": "0-9",
    "lower": "a-z",
    "space": " \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}


class Rule(NamedTuple):
    """One line of a .gitignore. One that begins with `!` does not ignore, but brings back."""

    pattern: re.Pattern[str]
    ignores: bool


def rules_in(raw: bytes) -> list[Rule]:
    """The rules of one file, strongest first. Git compares bytes, so each is one character here."""
    from pathspec import GitIgnoreSpec

    rules = []
    for line in reversed(re.split(r"\r?\n", raw.removeprefix(BOM_UTF8).decode("latin-1") + "\n")):
        written = _UP_TO_TRAILING_SPACES.findall(line)[0]
        if written.strip("!/") and not written.startswith("#"):
            with suppress(ValueError, re.error):  # Git passes over a pattern that it cannot read.
                spec = GitIgnoreSpec.from_lines([_for_one_entry(written.removeprefix("!"))])
                rules += [Rule(e.regex, written[0] != "!") for e in spec.patterns if e.regex]
    return rules


def verdict(rules: list[Rule], path: str, is_folder: bool) -> bool | None:
    """Whether the rules ignore a path. None if they say nothing about it."""
    entry = f"{os.fsencode(path).decode('latin-1')}/{_FOLDER if is_folder else _FILE}"
    return next((rule.ignores for rule in rules if rule.pattern.match(entry)), None)


def _for_one_entry(pattern: str) -> str:
    """Rewrite a pattern so that it matches a whole path, and nothing under that."""
    glob = pattern.removesuffix("/")
    glob = "/" + glob.removeprefix("/") if "/" in glob else f"/**/{glob}"
    glob = re.sub(r"(?<=/)\*{3,}(?=/|$)", "**", glob)
    glob = re.sub(r"\[:(\w+):\]", lambda name: _CLASSES.get(name[1], name[0]), glob)
    glob += "/*" if glob.endswith("/**") else ""
    return f"{glob}/{_FOLDER if pattern.endswith('/') else _EITHER}"
