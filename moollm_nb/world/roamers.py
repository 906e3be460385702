"""Who may be where. Roamers are the characters, and the things that have a `home`."""

from collections import defaultdict
from collections.abc import Iterator

from moollm_nb.storage import paths
from moollm_nb.storage.files import Files
from moollm_nb.world import labels, values
from moollm_nb.world.things import Character, read_thing

_PEOPLE = ("cat-", "staff-", "character-", "npc-", "character.", "player.")  # By their names alone.


class Roamers:
    """Most files are never wanted, so each is only skimmed until somebody asks about its place."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self._labels: dict[str, frozenset[str]] = {}
        self._near: defaultdict[str, set[str]] = defaultdict(set)
        self._skimmed: set[str] = set()  # These may turn out not to be roamers at all.

    def __iter__(self) -> Iterator[str]:
        return iter(self._labels)

    def near(self, folder: str) -> set[str]:
        """The files of all who might be in a folder, and of some who are not."""
        near = self._near.get(labels.of_folder(folder), set())
        for file in near & self._skimmed:
            self._examine(file)
        return set(near)

    def count(self, file: str, text: str) -> None:
        """Take in a file that is new, or has changed."""
        if file in self._labels and file not in self._skimmed:  # It has been wanted before.
            self._examine(file)
            return
        self.forget(file)
        if not (paths.name(file).lower().startswith(_PEOPLE) or labels.may_be_a_roamer(text)):
            return
        if found := labels.skimmed(file, text):
            self._label(file, found)
            self._skimmed.add(file)
        else:
            self._examine(file)

    def forget(self, file: str) -> None:
        for label in self._labels.pop(file, ()):
            self._near[label].discard(file)
        self._skimmed.discard(file)

    def _examine(self, file: str) -> None:
        self.forget(file)
        thing = read_thing(self._files, file)
        if isinstance(thing, Character) or thing.has_home:
            home = values.text(thing.fields.get("home"))
            self._label(file, labels.of_roamer(file, thing.location, home))

    def _label(self, file: str, found: frozenset[str]) -> None:
        self._labels[file] = found
        for label in found:
            self._near[label].add(file)
