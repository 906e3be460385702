"""Folders from outside the world, which the user has mounted to be read and never written."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from moollm_nb.storage import paths
from moollm_nb.storage.disk_files import DiskFiles
from moollm_nb.storage.files import Kind
from moollm_nb.world.errors import CommandError
from moollm_nb.world.mounts import gitignore

_ALWAYS_IGNORED = {".git", "__pycache__"}


Rules = list[tuple[Path, list[gitignore.Rule]]]  # Each file's, with the folder they start from.


class Mount(DiskFiles):
    """A folder's files, less those that git would ignore. Git itself is never run."""

    def __init__(self, name: str, folder: Path) -> None:
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise CommandError(f'"{name}" cannot name a mount: use letters, digits, - and _.')
        super().__init__(str(folder))
        self.name = name.lower()
        self._read_rules: dict[Path, tuple[int, list[gitignore.Rule]]] = {}
        root = Path(self.root)
        above = [root, *root.parents]
        self._top = next((each for each in above if (each / ".git").exists()), root)
        between = above[: above.index(self._top)]
        if any(_is_ignored(each, "folder", self._rules_in(each.parent)) for each in between):
            self._top = root  # It is no part of the repository around it.

    def kind(self, path: str) -> Kind | None:
        kind, place = super().kind(path), Path(self.root, path)
        if kind and path != paths.ROOT and _is_ignored(place, kind, self._rules_in(place.parent)):
            return None
        return kind

    def listing(self, folder: str) -> Mapping[str, Kind]:
        place = Path(self.root, folder)
        rules = self._rules_in(place)
        entries = super().listing(folder).items()
        return {name: kind for name, kind in entries if not _is_ignored(place / name, kind, rules)}

    def _rules_in(self, folder: Path) -> Rules:
        """The rules for what is in a folder, strongest first, up to the top of its repository."""
        files = []
        for base in (folder, *folder.parents):
            files.append((base, base / ".gitignore"))
            if base == self._top or os.path.exists(base / ".git"):
                files.append((base, base / ".git/info/exclude"))
                break
        return [(base, rules) for base, file in files if (rules := self._rules_of(file))]

    def _rules_of(self, file: Path) -> list[gitignore.Rule]:
        try:
            if file.is_symlink() or not file.is_file():
                return []
            changed = file.stat().st_mtime_ns
            if file not in self._read_rules or self._read_rules[file][0] != changed:
                self._read_rules[file] = changed, gitignore.rules_in(file.read_bytes())
        except OSError:
            return []
        return self._read_rules[file][1]


def _is_ignored(place: Path, kind: Kind, rules: Rules) -> bool:
    if place.name in _ALWAYS_IGNORED:
        return True
    is_folder = kind == "folder" and not os.path.islink(place)
    for base, own in rules:
        path = "/".join(place.parts[len(base.parts) :])
        if (verdict := gitignore.verdict(own, path, is_folder)) is not None:
            return verdict
    return False
