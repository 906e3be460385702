"""Choosing which files of a folder are published, and saying why the others are not."""

import os
import re
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from moollm_nb.publishing.replacing import MARKER
from moollm_nb.world import folders
from moollm_nb.world.copies.claims import MANIFEST
from moollm_nb.world.errors import CommandError

MOST_FILES = 10_000
LARGEST_FILE = 50 * 2**20
LARGEST_FOLDER = 500 * 2**20

_NOT_IN_AN_ADDRESS = re.compile(r"[\x00-\x1f\\\ud800-\udfff]")


@dataclass
class Chosen:
    """The parts of a folder, by their paths from its top."""

    root: Path
    files: dict[str, int] = field(default_factory=dict)  # With their sizes.
    folders: list[str] = field(default_factory=list)
    left_out: dict[str, str] = field(default_factory=dict)  # With the reasons.

    @property
    def notebooks(self) -> list[str]:
        """The notebooks, those nearest the top first."""
        return [path for path in self.files if path.lower().endswith(".ipynb")]

    @property
    def worlds(self) -> list[str]:
        """The folders that declare a world or a room, and are not inside another that does."""
        declaring = re.compile(r"(adventure|room)\.ya?ml", re.IGNORECASE)
        found = {path.parent for path in map(Path, self.files) if declaring.fullmatch(path.name)}
        return sorted(each.as_posix() for each in found if found.isdisjoint(each.parents))


def choose(root: Path, avoided: Mapping[Path, str]) -> Chosen:
    """Go through a folder, less the `avoided` places. Refuse it as soon as it passes a limit."""
    chosen, total = Chosen(root), 0
    waiting = deque([root])
    while waiting:
        for entry in sorted(waiting.popleft().iterdir(), key=_in_reading_order):
            path = entry.relative_to(root).as_posix()
            if reason := _why_left_out(entry, root, avoided):
                chosen.left_out[path] = reason
                continue
            if _NOT_IN_AN_ADDRESS.search(entry.name):
                raise CommandError(f"A website cannot have a file called {path!r}. Rename it.")
            if entry.is_dir():
                chosen.folders.append(path)
                waiting.append(entry)
            else:
                chosen.files[path] = entry.stat().st_size
                total += chosen.files[path]
            _check_limits(chosen, path, total)
    return chosen


def _in_reading_order(entry: Path) -> list[str]:
    """Sort `lesson2` before `Lesson10`."""
    return [re.sub(r"\d+", lambda number: number[0].zfill(20), entry.name.lower()), entry.name]


def _why_left_out(entry: Path, root: Path, avoided: Mapping[Path, str]) -> str | None:
    if entry in avoided:
        return avoided[entry]
    if entry.name == ".ipynb_checkpoints":
        return "checkpoints"
    if entry.name.startswith("."):
        return "hidden"
    if entry.name == "moollm-play":
        return "play copies"
    if folders.is_litter(entry.name) or folders.is_ignored(entry.name):
        return "left by other programs"
    if (target := Path(os.path.realpath(entry))) != entry:
        return _why_not_followed(target, root, avoided)
    if entry.is_dir():
        signs = {MANIFEST: "play copies", MARKER: "other sites", "pyvenv.cfg": "environments"}
        return next((kind for sign, kind in signs.items() if (entry / sign).is_file()), None)
    return None if entry.is_file() else "not ordinary files"


def _why_not_followed(target: Path, root: Path, avoided: Mapping[Path, str]) -> str | None:
    """A link is published only as a copy of a file that is published anyway."""
    if not target.is_relative_to(root):
        return "links that lead outside"
    if not target.is_file():
        return "links to no file"
    on_the_way = (each for each in (target, *target.parents) if root in each.parents)
    if any(_why_left_out(each, root, avoided) for each in on_the_way):
        return "links to what is left out"
    return None


def _check_limits(chosen: Chosen, path: str, total: int) -> None:
    advice = "Publish a folder that holds only what readers need."
    if chosen.files.get(path, 0) > LARGEST_FILE:
        raise CommandError(f"{path} is larger than {LARGEST_FILE >> 20} MiB. {advice}")
    if total > LARGEST_FOLDER:
        raise CommandError(f"{chosen.root} holds more than {LARGEST_FOLDER >> 20} MiB. {advice}")
    if len(chosen.files) + len(chosen.folders) > MOST_FILES:
        raise CommandError(f"{chosen.root} holds more than {MOST_FILES:,} files. {advice}")
