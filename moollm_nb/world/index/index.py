"""The index of which rooms there are and who is where, so that no command walks the tree.

Each file and folder has labels, and the index finds paths by label. It only says where to look:
an answer is always confirmed by reading the file.
"""

from collections.abc import Collection, Hashable, Iterable, Mapping
from functools import lru_cache
from itertools import filterfalse
from typing import Self

from moollm_nb.storage import paths
from moollm_nb.storage.encodings import text_of
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.files import Stamp
from moollm_nb.storage.forkable import ForkableDict
from moollm_nb.storage.transaction import Transaction
from moollm_nb.storage.yaml.documents import Document
from moollm_nb.storage.yaml.drafts import Draft
from moollm_nb.world import folders
from moollm_nb.world.compass import Point, position_in
from moollm_nb.world.dialects import prototypes, values
from moollm_nb.world.index import skimming
from moollm_nb.world.things import Character, Thing, is_character_file, is_thing_name, read_thing

Label = tuple[str, Hashable]
Words = tuple[str, ...]

CROWD = 50
_ROOM: Label = ("room", None)
_PLACE: Label = ("place", None)  # A file that may declare a room, or a container of rooms.
_ROAMER: Label = ("roamer", None)  # A character or a thing with a home, or what may be one.
_ADVENTURE: Label = ("adventure", None)
_UNSEARCHED: Label = ("unsearched", None)  # A file that has yet to be skimmed for rare keys.
_UNSETTLED: Label = ("unsettled", None)
_NONE: frozenset[Label] = frozenset()
_POSITION: Words = ("world_position",)


class Index:
    """Finds paths by label, as a transaction has them. Use it only under the store's mutex."""

    def __init__(self, transaction: Transaction) -> None:
        self._files, self._cache = transaction.latest, transaction.kept
        self._cache.on_written = self.note
        self._folders: ForkableDict[str, dict[str, Stamp | None]] = ForkableDict()
        self._labels: ForkableDict[str, frozenset[Label]] = ForkableDict()
        self._labelled: ForkableDict[Label, set[str]] = ForkableDict()
        self._sought: frozenset[Words] = frozenset()

    def fork(self, transaction: Transaction) -> Self:
        """Return an index of its own for a transaction whose files begin as these are."""
        self._catch_up()
        fork = type(self)(transaction)
        fork._folders, fork._labels = self._folders.fork(), self._labels.fork()
        fork._labelled, fork._sought = self._labelled.fork(), self._sought
        return fork

    def read_ahead(self) -> None:
        """Parse now what would be parsed when first wanted, so that no fork has to."""
        self.characters_near(paths.ROOT)
        self._read_places(_POSITION)
        self.files_with_key("on_tick")

    def rooms(self) -> list[str]:
        """Return the folders that have a ROOM.yml."""
        return sorted(self._with(_ROOM))

    def room_count(self) -> int:
        return len(self._with(_ROOM))

    def rooms_named(self, name: str) -> list[str]:
        return sorted(self._with(("room", values.fold(name))))

    def room_names(self) -> list[str]:
        return list({skimming.label_of(folder) for folder in self._with(_ROOM)})

    def has_adventure(self) -> bool:
        """Say whether there is an ADVENTURE.yml, without listing a root of thousands of rooms."""
        return bool(self._with(_ADVENTURE))

    def is_crowded_and_no_room(self, folder: str) -> bool:
        if len(self._folders.get(folder) or ()) <= CROWD:
            return False
        return folder not in self._with(("room", skimming.label_of(folder)))

    def characters_near(self, folder: str) -> list[str]:
        """Return the files of all who might be within a folder, and of some who are not."""
        return self._near("character", folder)

    def is_character(self, file: str) -> bool:
        """Say whether a file has been parsed already, and was a character's."""
        return bool(self._with(("somebody", file)))

    def homed_things_near(self, folder: str) -> list[str]:
        """Return the same for things that have a `home`, whose files stay put as they move."""
        return self._near("homed", folder)

    def instances_of(self, file: str) -> list[str]:
        """Return the files of the things whose `prototype` has this file's name."""
        return sorted(self._with(("prototype", paths.name(file))))

    def roamers(self) -> Collection[str]:
        return self._with(_ROAMER)

    def placed_at(self, point: Point) -> list[str]:
        """Return the files of the rooms at a point in world space."""
        self._read_places(_POSITION)
        return sorted(self._with(("at", point)))

    def places_with(self, *words: str) -> list[str]:
        """Return the files of rooms and containers with such a word as a key, a type or an id."""
        self._read_places(words)
        return sorted(self._with(("has", words)))

    def files_with_key(self, key: str) -> list[str]:
        """Return the files of places, things and characters whose text has one of the rare keys."""
        self._catch_up()
        for file in list(self._labelled.get(_UNSEARCHED) or ()):
            others = (self._labels.get(file) or _NONE) - {_UNSEARCHED}
            self._label(file, others | _key_labels(self._content_of(file)))
        self._cache.depend_on(_UNSEARCHED)
        return sorted(self._with(("key", key)))

    def system_folders(self, name: str) -> list[str]:
        """Return every folder of a name that is reserved, such as `inbox`."""
        return sorted(self._with(("folder", name)))

    def folders(self) -> Collection[str]:
        self._catch_up()
        return self._folders

    def entries(self, folder: str) -> Mapping[str, Stamp | None]:
        """Return the stamp of each YAML file in a folder, and None for each folder in it."""
        return self._folders.get(folder) or {}

    def subfolders(self, folder: str) -> list[str]:
        self._catch_up()
        return [name for name, stamp in (self._folders.get(folder) or {}).items() if stamp is None]

    def yaml_files(self) -> list[str]:
        entries = ((at, *entry) for at in self.folders() for entry in self.entries(at).items())
        return sorted(paths.child(at, name) for at, name, stamp in entries if stamp is not None)

    def note(self, changed: Iterable[str]) -> None:
        """Take in paths that have changed."""
        for path in sorted(filterfalse(folders.is_in_ignored, changed)):
            folder, kind = paths.parent(path), self._files.kind(path)
            if self._folders.get(path) is not None:
                if not kind:
                    self._folders.editable(folder, dict).pop(paths.name(path), None)
                    self._forget(path)
            elif kind == "folder" or self._folders.get(folder) is None:
                self._scan_the_way_to(path)
            elif paths.is_yaml(path):
                self.recheck(path)

    def refresh(self, changed: Iterable[str]) -> None:
        """Take in folders in which something may have changed."""
        self._catch_up()
        for folder in changed:
            if folder in self._folders:
                self.scan(folder)

    def refresh_all(self) -> None:
        self.refresh(list(self.folders()))

    def refresh_queues(self) -> None:
        """Notice an inbox that another program has made."""
        inboxes = (paths.child(room, "inbox") for room in self.rooms())
        self.note(
            [e for e in inboxes if e not in self._folders and self._files.stamp(e) is not None]
        )

    def scan(self, folder: str) -> None:
        """Take in what a folder holds now, and all that is in any folder that is new."""
        old, stamps = (self._folders.get(folder) or {}), self._files.yaml_stamps(folder)
        new = {name: stamp for name, stamp in stamps.items() if not folders.is_ignored(name)}
        self._folders[folder] = new
        for name in old.keys() - new.keys():
            self._forget(paths.child(folder, name))
        for name, stamp in new.items():
            path = paths.child(folder, name)
            if stamp is None and path not in self._folders:
                self.scan(path)
            elif stamp is not None and stamp != old.get(name):
                self._label_file(path)
        self._label_folder(folder)

    def recheck(self, file: str) -> None:
        """Take in a YAML file, if it has changed."""
        folder, name, stamp = paths.parent(file), paths.name(file), self._files.stamp(file)
        if (known := self._folders.get(folder)) is None or stamp == known.get(name):
            return
        if stamp is None:
            self._forget(file)
            del self._folders.editable(folder, dict)[name]
        else:
            self._label_file(file)
            self._folders.editable(folder, dict)[name] = stamp
        if name.lower().startswith("room."):
            self._label_folder(folder)

    def _catch_up(self) -> None:
        if self._cache.written:
            self._cache.catch_up()

    def _with(self, label: Label) -> Collection[str]:
        """Return the paths with a label. A reading that asks is dropped when they change."""
        if self._cache.written:
            self._cache.catch_up()
        self._cache.depend_on(label)
        found: Collection[str] = self._labelled.get(label) or ()
        return found

    def _label(self, path: str, labels: frozenset[Label]) -> None:
        before = self._labels.get(path) or _NONE
        if labels == before:
            return
        self._labels[path] = before | labels | {_UNSETTLED}  # In case of an interrupt.
        for label in labels if _UNSETTLED in before else labels - before:
            self._labelled.editable(label, set).add(path)
            self._cache.drop(label)
        for label in before - labels:
            (found := self._labelled.editable(label, set)).discard(path)
            if not found:
                self._labelled.discard(label)
            self._cache.drop(label)
        if labels:
            self._labels[path] = labels
        else:
            self._labels.discard(path)

    def _near(self, kind: str, folder: str) -> list[str]:
        """Return the roamers that may be in a folder, first parsing those only skimmed so far."""
        place = skimming.label_of(folder)
        self._catch_up()
        for file in list(self._labelled.get(("skimmed", place)) or ()):
            others = {e for e in self._labels.get(file) or () if e[0] not in ("skimmed", "roamer")}
            self._label(file, frozenset(others | _roamer_labels(read_thing(self._files, file))))
        self._cache.depend_on(("skimmed", place))
        return sorted(self._with((kind, place)))

    def _read_places(self, words: Words) -> None:
        """Parse the places that are new or changed, if their text has one of the words."""
        self._catch_up()
        unread = ("unread", words)
        for file in list(self._labelled.get(unread if words in self._sought else _PLACE) or ()):
            self._label(
                file, (self._labels.get(file) or _NONE) - {unread} | self._read_place(file, words)
            )
        self._sought |= {words}
        self._cache.depend_on(unread)

    def _read_place(self, file: str, words: Words) -> set[Label]:
        content = self._content_of(file)
        if isinstance(content, bytes) and not any(map(text_of(content).__contains__, words)):
            return set()
        thing = read_thing(self._files, file)
        if not (thing.is_room or _declares_a_place(file)):
            return set()
        fields = thing.fields
        if words == _POSITION:
            return {("at", point)} if (point := position_in(fields)) else set()
        said = {*fields, *values.mapping(fields.get("inherits")), *values.words(fields.get("type"))}
        said.add(values.line(fields.get("id")))
        return set() if said.isdisjoint(words) else {("has", words)}

    def _label_file(self, file: str) -> None:
        labels: set[Label] = {_ADVENTURE} if file.lower().startswith("adventure.") else set()
        is_place = _declares_a_place(file)
        if is_thing_name(paths.name(file)) or is_character_file(file):
            before = self._labels.get(file) or _NONE
            was_wanted = _ROAMER in before and ("skimmed", paths.ROOT) not in before
            content = None if was_wanted else self._content_of(file)
            signs = skimming.skim(file, content) if isinstance(content, bytes) else None
            labels |= {_UNSEARCHED} if content is None else _key_labels(content)
            if signs is None or signs.places is None:
                thing = read_thing(self._files, file)
                labels |= _roamer_labels(thing)
                is_place |= thing.is_room
                if prototype := prototypes.reference_in(thing.sheet)[0]:
                    labels.add(("prototype", paths.name(prototype)))
            else:
                labels |= (
                    {_ROAMER, *(("skimmed", each) for each in signs.places)}
                    if signs.places
                    else set()
                )
                is_place |= signs.may_be_a_room
                labels.update(("prototype", name) for name in signs.prototypes)
        else:  # Even a sidecar may be a prototype, and so hand a rule down.
            labels.add(_UNSEARCHED)
        if is_place:
            labels |= {_PLACE, *(("unread", words) for words in self._sought)}
        self._label(file, frozenset(labels))

    def _label_folder(self, folder: str) -> None:
        name = paths.name(folder)
        labels: set[Label] = {("folder", name)} if name in folders.SYSTEM else set()
        if any(each.lower() in ("room.yml", "room.yaml") for each in self.entries(folder)):
            labels |= {_ROOM, ("room", skimming.label_of(folder))}
        self._label(folder, frozenset(labels))

    def _scan_the_way_to(self, path: str) -> None:
        """Take in the first folder on the way that is not yet known, if it is there."""
        while paths.parent(path) not in self._folders:
            path = paths.parent(path)
        if self._files.kind(path) == "folder" and not self._files.is_link(path):
            self._folders.editable(paths.parent(path), dict)[paths.name(path)] = None
            self.scan(path)

    def _content_of(self, file: str) -> bytes | Document:
        try:
            return self._files.content(file) or b""
        except StorageError:
            return b""

    def _forget(self, path: str) -> None:
        for name in self._folders.get(path) or ():
            self._forget(paths.child(path, name))
        if self._folders.get(path) is not None:
            self._folders.discard(path)
        self._label(path, _NONE)


def _key_labels(content: bytes | Document) -> set[Label]:
    content = content.base if isinstance(content, Draft) else content  # It has the same keys.
    raw = content if isinstance(content, bytes) else content.raw
    return {("key", key) for key in skimming.rare_keys_in(raw)}


def _roamer_labels(thing: Thing) -> frozenset[Label]:
    if not (isinstance(thing, Character) or thing.has_home):
        return _NONE
    kind = "character" if isinstance(thing, Character) else "homed"
    return _near_all(kind, thing.path, thing.location, thing.home)


@lru_cache(maxsize=4096)
def _near_all(kind: str, file: str, location: str, home: str) -> frozenset[Label]:
    places = [(kind, each) for each in skimming.places_of(file, location, home)]
    return frozenset([_ROAMER, *places, *[("somebody", file)] * (kind == "character")])


@lru_cache(maxsize=4096)
def _declares_a_place(file: str) -> bool:
    return paths.stem(file).lower() in ("room", "container")
