"""Folders from outside the world, which the user has mounted to be read and never written."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from pathspec import GitIgnoreSpec

from moollm_nb.storage import paths
from moollm_nb.storage.files import Files, Kind
from moollm_nb.world.errors import CommandError

_ALWAYS_IGNORED = {".git", "__pycache__"}


class Mount(Files):
    """A folder's files, less those that git would ignore. Git itself is never run."""

    def __init__(self, name: str, folder: Path) -> None:
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise CommandError(f'"{name}" cannot name a mount: use letters, digits, - and _.')
        super().__init__(str(folder))
        self.name = name.lower()
        self._rules: dict[Path, tuple[int, GitIgnoreSpec]] = {}
        above = [folder, *folder.parents]
        self._top = next((each for each in above if (each / ".git").exists()), folder)
        if self._is_wholly_ignored(folder):  # Then it is no part of the repository around it.
            self._top = folder

    def kind(self, path: str) -> Kind | None:
        kind = super().kind(path)
        if (
            kind
            and path != paths.ROOT
            and _is_ignored(path, kind, self._rules_for(paths.parent(path)))
        ):
            return None
        return kind

    def listing(self, folder: str) -> Mapping[str, Kind]:
        rules = self._rules_for(folder)
        return {
            name: kind
            for name, kind in super().listing(folder).items()
            if not _is_ignored(paths.child(folder, name), kind, rules)
        }

    def _is_wholly_ignored(self, folder: Path) -> bool:
        outer = [(cut, added, spec) for cut, added, spec in self._rules_for(paths.ROOT) if added]
        return folder != self._top and _is_ignored("", "file", outer)

    def _rules_for(self, folder: str) -> list[tuple[str, str, GitIgnoreSpec]]:
        """Strongest first. With each go what to cut from a path, and to put before it."""
        root, found = Path(self.root), []
        for base, file in self._ignore_files(root / folder):
            if spec := self._spec(file):
                inside = base.is_relative_to(root)
                between = (base.relative_to(root) if inside else root.relative_to(base)).as_posix()
                prefix = "" if between == "." else between + "/"
                found.append((prefix, "", spec) if inside else ("", prefix, spec))
        return found

    def _ignore_files(self, folder: Path) -> Iterator[tuple[Path, Path]]:
        for base in (folder, *folder.parents):
            if base.is_relative_to(self._top):
                yield base, base / ".gitignore"
        yield self._top, self._top / ".git/info/exclude"

    def _spec(self, file: Path) -> GitIgnoreSpec | None:
        try:
            if file.is_symlink() or not file.is_file():
                return None
            changed = file.stat().st_mtime_ns
            if file not in self._rules or self._rules[file][0] != changed:
                lines = file.read_text("utf-8-sig", errors="replace").splitlines()
                self._rules[file] = changed, GitIgnoreSpec.from_lines(filter(_is_valid, lines))
        except OSError:
            return None
        return self._rules[file][1]


def _is_valid(pattern: str) -> bool:
    """Git passes over a pattern that it cannot read."""
    try:
        GitIgnoreSpec.from_lines([pattern])
    except (ValueError, re.error):
        return False
    return True


def _is_ignored(path: str, kind: Kind, rules: list[tuple[str, str, GitIgnoreSpec]]) -> bool:
    if paths.name(path) in _ALWAYS_IGNORED:
        return True
    for cut, added, spec in rules:
        seen_as = added + path.removeprefix(cut) + ("/" if kind == "folder" else "")
        if (verdict := spec.check_file(seen_as).include) is not None:
            return verdict
    return False
