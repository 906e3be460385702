"""All that a conversation keeps besides its messages, and the folder that it is kept in."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from moollm_nb.conversation.usage import Usage
from moollm_nb.storage.lock import SystemLock
from moollm_nb.storage.permissions import make_folder, open_shared
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, did_you_mean, offer

TURN_MODES = ("broadcast", "directed", "round_robin")


class Settings(Struct, frozen=True):
    """Blank and absent are the same, so that settings survive a round trip."""

    turn_mode: str = "broadcast"
    moderator: str = ""
    begin: str = ""
    max_turns: Annotated[int, Meta(ge=0, le=100)] = 6
    history_tokens: Annotated[int, Meta(ge=50)] = 1500
    illustrate: Literal["never", "on_request", "always"] = "on_request"
    image_model: str = ""
    pack: str = ""
    template: str = ""


def settings_from(written: Mapping[str, Any]) -> Settings:
    names = Settings.__struct_fields__
    for name in written:
        if name not in names:
            hint = did_you_mean(str(name), names) + offer("Settings", names)
            raise CommandError(f'A conversation has no setting "{name}".{hint}')
    tidy = {name: each.strip() if isinstance(each, str) else each for name, each in written.items()}
    given = {name: each for name, each in tidy.items() if each not in (None, "")}
    mode = values.fold(values.text(given.get("turn_mode"))).replace("-", "_")
    given["turn_mode"] = mode if mode in TURN_MODES else "broadcast"
    if given.get("illustrate", "never") not in ("never", "on_request", "always"):
        raise CommandError("The setting illustrate is never, on_request or always.")
    try:
        return msgspec.convert(given, Settings, strict=False)
    except msgspec.ValidationError as error:
        raise CommandError(f"That setting will not do. {_plain(error)}.") from None


class Artifact(Struct, frozen=True):
    """A named text. With no audience it is everybody's."""

    name: str
    body: str
    creator: str = ""
    audience: tuple[str, ...] = ()
    transient: bool = False

    def is_for(self, id: str) -> bool:
        return not self.audience or id == self.creator or id in self.audience


class Summary(Struct, frozen=True):
    text: str = ""
    through: str = ""  # The id of the last message that it covers.


class State(Struct, omit_defaults=True):
    settings: dict[str, Any] = {}  # Only those that have been set.
    situation: str = ""
    time: str = ""
    adjourned: bool = False
    artifacts: dict[str, Artifact] = {}  # By folded name.
    summaries: dict[str, Summary] = {}  # By agent, since each has heard different whispers.
    spent: dict[str, Usage] = {}
    people: list[str] = []  # The characters that somebody has spoken as, from any kernel.
    taken: list[str] = []  # The latest turns, as "message agent", so that none is taken twice.
    pictures: dict[str, tuple[str, str]] = {}  # By agent: the turn of its last, and the file.
    renamed: dict[str, str] = {}  # From an agent's name in the template to its name now.


def _encoded(state: State) -> bytes:
    """Only what can be read back is saved, or one slip would leave the room unusable."""
    try:
        content = msgspec.json.encode(state)
        msgspec.json.decode(content, type=State)
    except UnicodeError:
        raise CommandError("That text is not valid Unicode.") from None
    except (msgspec.ValidationError, TypeError) as error:
        raise CommandError(f"That cannot be saved. {_plain(error)}.") from None
    return content


def _plain(error: Exception) -> str:
    return str(error).replace("`", "").replace("- at $.", "for ")


class Shelf:
    """A conversation's folder, which any number of processes share. Reading makes nothing."""

    def __init__(self, folder: Path, prepare: Callable[[], object] = lambda: None) -> None:
        self.folder = folder
        self._prepare = prepare

    def path(self, name: str) -> Path:
        """A world may come with these files, so none of them may be a link."""
        file = self.folder / name
        for step in (file, self.folder, self.folder.parent):
            if step.is_symlink():
                raise CommandError(f"{step} is a symbolic link, and a conversation follows none.")
        return file

    def make(self) -> None:
        if not self.path("state.json").parent.is_dir():
            self._prepare()
            with self._plainly():
                for each in reversed([self.folder, *self.folder.parents]):
                    if not each.exists():
                        make_folder(str(each))

    def read(self, name: str) -> bytes:
        with self._plainly():
            file = self.path(name)
            return file.read_bytes() if file.is_file() else b""

    def write(self, name: str, content: bytes) -> None:
        with self._plainly():
            draft = self.path(f"{name}.new")
            draft.unlink(missing_ok=True)
            with open(open_shared(str(draft), os.O_WRONLY), "wb") as file:
                file.write(content)
            draft.replace(self.path(name))

    def load(self) -> State:
        try:
            return msgspec.json.decode(self.read("state.json") or b"{}", type=State)
        except (ValueError, RecursionError) as error:
            file = self.path("state.json")
            raise CommandError(f"{file} is damaged ({error}). Mend it or remove it.") from None

    @contextmanager
    def changing(self) -> Iterator[State]:
        with self.locked("state.lock"):
            state = self.load()
            yield state
            self.write("state.json", _encoded(state))

    @contextmanager
    def locked(self, name: str) -> Iterator[None]:
        with self._plainly():
            file = self.path(name)
            self.make()
            lock = SystemLock(str(file))
        lock.acquire()
        try:
            yield
        finally:
            lock.release()

    @contextmanager
    def _plainly(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CommandError(f"Cannot use {self.folder}: {error.strerror}.") from None
