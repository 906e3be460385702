"""The chat log of a fork, which is kept among the fork's files in memory."""

from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from moollm_nb.chat import files, writing
from moollm_nb.chat.errors import ChatError
from moollm_nb.chat.log import ChatLog
from moollm_nb.storage import paths
from moollm_nb.storage.memory_store import MemoryStore

ONLY_IN_MEMORY = (
    "A fork's chat is only in memory, so nothing can follow or join it. "
    "Read it with CHAT, or save the fork and open that folder."
)


class MemoryLog(ChatLog):
    """A fork's chat log, which holds in memory the same bytes as a log on disk."""

    def __init__(self, room: str, folder: str, store: MemoryStore) -> None:
        self.room, self._folder, self._store = room, folder, store
        self.file = paths.child(folder, f"{room}.log")  # From the world's root.

    def __repr__(self) -> str:
        return f"<ChatLog {self.room}, in memory>"

    @property
    def path(self) -> Path:
        raise ChatError(ONLY_IN_MEMORY)

    def listen(self, *_: object, **__: object) -> NoReturn:
        raise ChatError(ONLY_IN_MEMORY)

    def _append(self, fields: dict[str, str | int]) -> bytes:
        line, version = writing.line_of(fields), paths.child(self._folder, ".version")
        with self._store.mutex:
            if self._store.files.kind(self.file) == "folder":
                raise ChatError(f"{self.file} is not a regular file, so it cannot be a chat log")
            if not self._store.files.kind(version):
                self._store.files.put(version, files.VERSION)
            earlier = self._content()
            is_torn = earlier[-1:] not in (b"", b"\n")
            self._store.files.put(self.file, earlier + b"\n" * is_torn + line)
        return line

    def _size(self) -> int:
        return len(self._content())

    _stamp = _size

    def _blocks(self) -> Iterator[bytes]:
        if content := self._content():
            yield content

    _blocks_backwards = _blocks

    def _content(self) -> bytes:
        with self._store.mutex:
            return self._store.files.read(self.file) or b""
