"""The threads and the file watcher that a session is given. A browser's Python has neither."""

import contextvars
import sys
import threading
from collections.abc import Callable
from dataclasses import dataclass

from moollm_nb.chat import ChatLog, Record
from moollm_nb.chat.listener import Listener, MakeWatcher
from moollm_nb.storage.watching.watcher import Watcher

IN_A_BROWSER = sys.platform == "emscripten"

Work = Callable[[], object]


def start_thread(name: str, work: Work) -> Work:
    """Start some work on a thread of its own, and return a function that waits for its end."""
    # The context tells a kernel which cell the thread's output belongs under.
    context = contextvars.copy_context()
    thread = threading.Thread(target=context.run, args=(work,), name=name, daemon=True)
    thread.start()
    return thread.join


@dataclass(frozen=True)
class Background:
    """How to work between commands. Either part is None where it cannot be had."""

    start: Callable[[str, Work], Work] | None = start_thread
    watcher: MakeWatcher | None = Watcher

    def listen(
        self,
        log: ChatLog,
        on_record: Callable[[Record], object],
        backfill: int = 0,
        on_error: Callable[[Exception], object] | None = None,
    ) -> Listener:
        """Listen to a chat log. With no watcher, the caller has to ask it to `catch_up`."""
        return Listener(str(log.path), on_record, backfill, on_error, self.watcher)


THREADS = Background()
NO_THREADS = Background(start=None, watcher=None)


def usual() -> Background:
    """Return what this Python has to offer, which is what a session begins with."""
    return NO_THREADS if IN_A_BROWSER else THREADS
