"""Checking that a notebook will open, and finding what it imports."""

import re
from pathlib import Path
from typing import Literal

import msgspec

from moollm_nb.world.errors import CommandError

_IMPORT = re.compile(
    r"^[ \t]*(?:from (\w+)[\w.]* import\b|import ([\w., ]+)[ \t]*(?:[#;].*)?$)", re.M
)


class Cell(msgspec.Struct):
    cell_type: Literal["code", "markdown", "raw"]
    source: str | list[str]


class Notebook(msgspec.Struct):
    nbformat: Literal[4]
    cells: list[Cell]


def imports_of(root: Path, path: str) -> set[str]:
    """Return the top-level modules that a notebook's cells import. Refuse one that is broken."""
    try:
        text = (root / path).read_text("utf-8-sig")
        cells = msgspec.json.decode(text, type=Notebook).cells
    except (UnicodeError, msgspec.DecodeError, RecursionError) as error:
        cause = "it is not in UTF-8" if isinstance(error, UnicodeError) else error
        raise CommandError(
            f"{path} is not a notebook that Jupyter can open: {cause}. "
            "Mend it, or move it out of the folder."
        ) from None
    code = "\n".join("".join(each.source) for each in cells if each.cell_type == "code")
    named = (one or several for one, several in _IMPORT.findall(code.replace("\r", "")))
    return {name for each in named for name in re.findall(r"(?:^|,) *(\w+)", each)}
