"""The end of a chat log, for somebody who came in late."""

from collections.abc import Iterator

from moollm_nb.chat.log import ChatLog


class LaterLog(ChatLog):
    """Reads only what was added to a log after it had some length."""

    def __init__(self, whole: ChatLog, start: int) -> None:
        self.room, self._whole, self._start = whole.room, whole, start

    def _blocks(self) -> Iterator[bytes]:
        to_skip = self._start if self._start <= self._whole._size() else 0  # It has been cut.
        for block in self._whole._blocks():
            if rest := block[to_skip:]:
                yield rest
            to_skip = max(to_skip - len(block), 0)

    def _blocks_backwards(self) -> Iterator[bytes]:
        return reversed(list(self._blocks()))
