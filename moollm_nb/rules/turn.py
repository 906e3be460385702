"""A turn: one character, acting on the world, inside one transaction."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count, islice
from string import capwords
from typing import Any, Protocol, TypeVar

from msgspec import Struct, field, structs

from moollm_nb.chat import ChatLog
from moollm_nb.chat.memory_log import MemoryLog
from moollm_nb.chat.names import log_name
from moollm_nb.rules.state import States
from moollm_nb.storage import paths, records
from moollm_nb.storage.cache import remembered
from moollm_nb.storage.errors import StorageError
from moollm_nb.storage.memory_store import MemoryStore
from moollm_nb.storage.steps import Gift
from moollm_nb.storage.transaction import Transaction
from moollm_nb.storage.yaml import drafts, splice
from moollm_nb.storage.yaml.documents import Document, Keys
from moollm_nb.storage.yaml.emit import to_yaml
from moollm_nb.world import contents, opening
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.character_state import CharacterState
from moollm_nb.world.dialects import prototypes, values
from moollm_nb.world.dialects.actions import Action
from moollm_nb.world.dialects.sheets import Sheet, blank_sheet
from moollm_nb.world.errors import CommandError
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing, read_thing
from moollm_nb.world.world import World

S = TypeVar("S")


class Interpreter(Protocol):
    """What the rules need of the commands, which are a layer above them."""

    def perform(self, turn: Turn, line: str) -> None: ...

    def perform_action(
        self, turn: Turn, here: Room, owner: Thing | Room, action: Action
    ) -> None: ...


class Turn(Struct, frozen=True, eq=False):
    """What every rule is given. Turns made by `but` and `taken_by` share all that they keep."""

    world: World
    atlas: Atlas
    files: Transaction
    player_file: str  # That of the character that the world was opened with.
    seed: int
    states: States
    listeners: Mapping[object, tuple[Callable[..., Any], ...]]  # By hook.
    interpreter: Interpreter
    actor_file: str
    game: bool = False  # Whether the session is in game mode.
    is_nested: bool = False  # Whether a rule or a function gave this command, and not the player.
    place: str = ""  # Where a room's own hook is running, when the actor is not there.
    hook_room: str = ""  # The room whose hook is running. It reaches nothing outside that room.
    verb: str = ""  # The first word of the command, as it was typed.
    action_arguments: Mapping[str, str] = {}  # What was typed for the action under way, by name.
    depth: int = 0  # How many `do:` lists are under way.
    steps_taken: Iterator[int] = field(default_factory=count)
    told: list[str] = field(default_factory=list)
    marks: dict[str, Any] = field(default_factory=dict)  # What the journal is to say of this step.
    afterwards: list[Callable[[], object]] = field(default_factory=list)  # Run once committed.
    is_trial: bool = False  # Whether a command is run only to see if it is accepted.
    gifts: list[Gift] = field(default_factory=list)

    @property
    def actor(self) -> Character:
        return self.files.cache.get(Turn._read_actor, self, self.actor_file)

    @property
    def here(self) -> Room:
        if self.place and (room := self.atlas.room(self.place)):
            return room
        return self.files.cache.get(Turn._find_here, self, self.actor_file)

    @property
    def _own_room(self) -> Room:
        return self.files.cache.get(Turn._find_here, self, self.actor_file)

    @property
    def is_actor_in_reach(self) -> bool:
        """Whether the actor is in the room, or a region of the room, whose hook is running."""
        if not self.hook_room:
            return True
        room = self._own_room
        while room.path != self.hook_room and room.is_region and room.parent:
            room = room.parent
        return room.path == self.hook_room

    @property
    def is_players_move(self) -> bool:
        """Whether this is a game, and the player's own command. A rule's has no such limits."""
        return self.game and not self.is_nested

    @property
    def carried(self) -> list[Thing]:
        """What the actor carries, if the actor is within reach."""
        return self._carried_by(self.actor_file).copy() if self.is_actor_in_reach else []

    @property
    def viewpoint(self) -> Hashable:
        """All that decides what this turn perceives, besides the files. It keys what is cached."""
        return self.actor_file, self.place, self.hook_room

    @property
    def mind(self) -> CharacterState:
        return records.load(self.files, "players", self.actor_file, CharacterState)

    @property
    def chat_log(self) -> ChatLog:
        return self.chat_log_of(self.here)

    def chat_log_of(self, room: Room) -> ChatLog:
        if isinstance(store := self.world.store, MemoryStore):
            return MemoryLog(log_name(room.path), f"{paths.HOME}/chat", store)
        return ChatLog(log_name(room.path), self.world.root / paths.HOME / "chat")

    def state(self, kind: type[S]) -> S:
        """Return this session's own object of a class. That is how a feature keeps its state."""
        return self.states.get(kind, self.is_players_move)

    def perform(self, line: str) -> None:
        """Run a command that a character could give, as part of this step, and narrate it."""
        self.interpreter.perform(self.but(is_nested=True), line)

    def but(self, **changes: Any) -> Turn:
        return structs.replace(self, **changes)

    def taken_by(self, character: Character) -> Turn:
        return self.but(actor_file=character.path)

    def as_played(self) -> Turn:
        """The turn of whichever character the player is playing."""
        file = self._played_by(self.player_file)
        return self if file == self.actor_file else self.but(actor_file=file)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Do part of a turn. If it fails, the turn is as it was before, and can go on."""
        told, afterwards, gifts = len(self.told), len(self.afterwards), len(self.gifts)
        try:
            with self.files.savepoint():
                yield
        except BaseException:
            del self.told[told:], self.afterwards[afterwards:], self.gifts[gifts:]
            raise

    def tell(self, text: str) -> None:
        """Narrate something, ahead of the command's own reply."""
        if text:
            self.told.append(text)

    def spend(self, steps: int) -> int:
        """Count some steps of `do:` lists, and say how many this command has taken."""
        return next(islice(self.steps_taken, steps - 1, None)) + 1 if steps else 0

    def remember(self, **changes: Any) -> None:
        records.save(self.files, "players", self.actor_file, structs.replace(self.mind, **changes))

    def set(self, sheet: Sheet, keys: Keys, value: Any) -> None:
        """Change one field, and no other byte of its file."""
        self._copy_inherited(sheet, keys)
        self._edit(sheet, lambda was: drafts.with_value(was, sheet.keys_to(*keys), value))

    def append(self, sheet: Sheet, keys: Keys, value: Any) -> None:
        self._copy_inherited(sheet, keys)
        self._edit(sheet, lambda was: splice.append_value(was.raw, sheet.keys_to(*keys), value))

    def unset(self, sheet: Sheet, keys: Keys) -> None:
        inherited = sheet.prototype.get(str(keys[0])) if sheet.prototype and keys else None
        if len(keys) == 1 and inherited:  # With no such field, the prototype's would come back.
            self.set(sheet, keys, {} if isinstance(inherited, dict) else [])
            return
        self._copy_inherited(sheet, keys)
        self._edit(sheet, lambda was: splice.remove_value(was.raw, sheet.keys_to(*keys)))

    def locate(self, thing: Thing, place: str) -> None:
        """Change a `location`, keeping to its author's way with the final slash."""
        if not values.is_unicode(place):
            raise CommandError(f"The name of the folder {place!a} is not in UTF-8. Rename it.")
        slash = "" if thing.location and not thing.location.endswith("/") else "/"
        self.set(thing.sheet, thing.location_keys, place + slash)

    def write_yaml(self, file: str, data: Any, comment: str = "") -> None:
        self.files.write(file, to_yaml(data, comment).encode())

    def give_actor_a_file(self) -> None:
        """Write a new player's file, if there is none. That waits for their first change."""
        if self.files.kind(self.actor_file):
            return
        shelf = paths.parent(paths.parent(self.actor_file))
        about = {"name": self.actor.name, "location": f"{self._own_room.path}/"}
        if not self.files.kind(shelf):
            meta = {"type": "system", "purpose": "Players' characters", "requires_room_yml": False}
            self.write_yaml(f"{shelf}/.meta.yml", {"meta": meta})
        self.write_yaml(self.actor_file, {"character": about})

    def _copy_inherited(self, sheet: Sheet, keys: Keys) -> None:
        """Give an instance its own copy of a prototype's list that is about to be edited."""
        may_inherit = sheet.prototype or len(sheet.at) > 1
        if may_inherit and (copy := prototypes.first_copy(self.files, sheet, sheet.keys_to(*keys))):
            self._edit(sheet, lambda was: splice.set_value(was.raw, *copy))

    def _edit(self, sheet: Sheet, edit: Callable[[Document], bytes | drafts.Draft]) -> None:
        if not paths.is_yaml(sheet.file) and not sheet.file.endswith(".card"):
            raise CommandError(f"{sheet.file} is not YAML, so it has no fields to change.")
        try:
            self.files.write(sheet.file, edit(drafts.as_document(self.files.content(sheet.file))))
        except StorageError as error:
            raise CommandError(f"Cannot edit {sheet.file}: {error}") from error

    @remembered
    def _played_by(self, player_file: str) -> str:
        other = records.load(self.files, "players", player_file, CharacterState).playing_as
        return other if other and self.files.kind(other) else player_file

    @remembered
    def _carried_by(self, _: str) -> list[Thing]:
        return contents.of_character(self.atlas, self.actor)

    def _read_actor(self, file: str) -> Character:
        found = read_thing(self.files, file)
        if not self.files.kind(file):
            sheet = blank_sheet(file, name=capwords(values.title(found.id)))
            return Character(found.id, found.path, "file", sheet)
        if isinstance(found, Character):
            return found
        return Character(found.id, found.path, "file", found.sheet)

    def _find_here(self, actor_file: str) -> Room:
        room = self.atlas.room_named_by(self.actor.location)
        if room is None and actor_file != self.player_file:
            room = self.atlas.room_of(self.actor)
        return room or opening.start_room(self.atlas)
