"""Getting a thread's news to a page in Colab, which is reported to drop what a thread sends.

So there a widget notes what it has sent from a thread. The page asks now and then (see
widgets/colab.js), and all of that is sent again by the kernel's own thread, as its answer.
"""

import sys
import threading
from collections import deque
from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

from anywidget import AnyWidget

MOST_MESSAGES = 100  # Kept for one widget, while no page asks.

_traits: WeakKeyDictionary[AnyWidget, set[str]] = WeakKeyDictionary()
_messages: WeakKeyDictionary[AnyWidget, deque[object]] = WeakKeyDictionary()
_guard = threading.Lock()


class RepeatingWidget(AnyWidget):
    """A widget that can send again whatever Colab may have dropped."""

    def send_state(self, key: str | Iterable[str] | None = None) -> None:
        if _may_be_dropped():
            names = [key] if isinstance(key, str) else self.keys if key is None else key
            with _guard:
                _traits.setdefault(self, set()).update(names)
        super().send_state(key)

    def send(self, content: object, buffers: Any = None) -> None:
        if _may_be_dropped():
            with _guard:
                _messages.setdefault(self, deque(maxlen=MOST_MESSAGES)).append(content)
        super().send(content, buffers)

    def repeat_all(self) -> None:
        """Send again what any widget has noted, and tell this one's page if there was anything."""
        with _guard:
            traits, messages = dict(_traits), dict(_messages)
            _traits.clear()
            _messages.clear()
        for widget, names in traits.items():
            widget.send_state(names)
        for widget, contents in messages.items():
            for content in contents:
                widget.send(content)
        self.send({"repeated": bool(traits or messages)})


def in_colab() -> bool:
    return "google.colab" in sys.modules


def _may_be_dropped() -> bool:
    return in_colab() and threading.current_thread() != threading.main_thread()
