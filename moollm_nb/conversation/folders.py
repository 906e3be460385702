"""The folder that holds a conversation's state, whispers and pictures, on disk or in memory."""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from moollm_nb.chat import ChatLog
from moollm_nb.chat.memory_log import MemoryLog
from moollm_nb.conversation.state import State, encoded
from moollm_nb.storage.busy_files import patiently
from moollm_nb.storage.lock import SystemLock
from moollm_nb.storage.memory_store import MemoryStore
from moollm_nb.storage.permissions import make_folder, open_shared
from moollm_nb.world.errors import CommandError


class ConversationFolder:
    """A conversation's folder, which any number of processes share. Reading makes nothing."""

    def __init__(self, folder: Path, prepare: Callable[[], object] = lambda: None) -> None:
        self.folder = folder
        self.key: Hashable = folder  # Equal for two objects that stand for the same folder.
        self._prepare = prepare

    def path(self, name: str) -> Path:
        """Return a file's path. A stranger's world may come with it, so a link is refused."""
        file = self.folder / name
        for step in (file, self.folder, self.folder.parent):
            if step.is_symlink():
                raise CommandError(f"{step} is a symbolic link, and a conversation follows none.")
        return file

    def log(self, name: str) -> ChatLog:
        return ChatLog(name, self.path(f"{name}.log").parent)

    def names(self) -> list[str]:
        with self._plainly():
            return os.listdir(self.folder)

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
            return patiently(file.read_bytes) if file.is_file() else b""

    def write(self, name: str, content: bytes) -> None:
        with self._plainly():
            draft = self.path(f"{name}.new")
            draft.unlink(missing_ok=True)
            with open(open_shared(str(draft), os.O_WRONLY), "wb") as file:
                file.write(content)
            patiently(lambda: draft.replace(self.path(name)))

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
            self.write("state.json", encoded(state))

    @contextmanager
    def locked(self, name: str) -> Iterator[None]:
        with self._plainly():
            file = self.path(name)
            self.make()
            lock = SystemLock(str(file))
        try:
            with self._plainly():
                lock.acquire()
            yield
        finally:
            lock.close()

    @contextmanager
    def _plainly(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise CommandError(f"Cannot use {self.folder}: {error.strerror}.") from None


class MemoryFolder(ConversationFolder):
    """A conversation's folder among the files of a fork."""

    def __init__(self, folder: str, store: MemoryStore, prepare: Callable[[], object]) -> None:
        super().__init__(Path(folder), prepare)
        self.key, self._store, self._inside = (store, folder), store, folder

    def path(self, name: str) -> Path:
        return self.folder / name

    def log(self, name: str) -> ChatLog:
        return MemoryLog(name, self._inside, self._store)

    def names(self) -> list[str]:
        with self._store.mutex:
            return list(self._store.files.listing(self._inside))

    def make(self) -> None:
        with self._store.mutex:
            if not self._store.files.kind(self._inside):
                self._prepare()
                self._store.files.put(self._inside, None)

    def read(self, name: str) -> bytes:
        with self._store.mutex:
            return self._store.files.read(f"{self._inside}/{name}") or b""

    def write(self, name: str, content: bytes) -> None:
        with self._store.mutex:
            self._store.files.put(f"{self._inside}/{name}", content)

    @contextmanager
    def locked(self, name: str) -> Iterator[None]:
        self.make()
        self.write(name, b"")  # A lock on disk leaves its file behind, too.
        with self._store.lock_for(f"{self._inside}/{name}"):
            yield
