"""The course's notebooks: finding them, and copying them for a user."""

import os
import shutil
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
_LEFT_BY_PLAY = {".ipynb_checkpoints", "__pycache__", "moollm-play"}


def examples() -> Path:
    """The example notebooks: inside an installed package, or beside it in a checkout."""
    shipped = _PACKAGE / "example_notebooks"
    return shipped if shipped.is_dir() else _PACKAGE.parent / "example_notebooks"


def copy_missing(source: Path, target: Path) -> int:
    """Copy what the target lacks, and count the files. The copies are always writable."""
    originals = [each for each in source.iterdir() if each.name not in _LEFT_BY_PLAY]
    if target.is_file():
        raise NotADirectoryError(None, "it is a file, not a folder")
    target.mkdir(parents=True, exist_ok=True)
    copied = 0
    for original in originals:
        copy = target / original.name
        taken = os.path.lexists(copy)
        if original.is_dir() and (copy.is_dir() or not taken):
            copied += copy_missing(original, copy)
        elif not taken:
            shutil.copyfile(original, copy)
            copied += 1
    return copied
