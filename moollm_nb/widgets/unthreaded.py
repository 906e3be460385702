"""Keeping views current where there is no thread to draw them and no watcher, as in a browser.

A view is drawn as soon as its world changes. During a cell or a click it is drawn only now and
then, so that a loop of commands stays quick. When that ends every view is drawn, since a file may
have been written that nobody was told of.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from IPython.core.getipython import get_ipython

from moollm_nb.commands.session import Session

LEAST_REST = 0.25  # Seconds between two drawings while something is running.
_ROUNDS = 3  # Drawing a chat may have an agent answer, which is then to be drawn too.

Draw = Callable[[], None]


class Painter:
    """Draws the views that have no thread, one at a time and never in the middle of a step."""

    def __init__(self) -> None:
        self._views: dict[Draw, Session | None] = {}
        self._stale: set[Draw] = set()
        self._is_drawing = False
        self._running = 0  # Cells and clicks. A click may come while a cell awaits something.
        self._rests_until = 0.0

    def add(self, draw: Draw, session: Session | None) -> None:
        self._views[draw] = session
        shell: Any = get_ipython()
        if shell and self._begin not in shell.events.callbacks["pre_run_cell"]:
            shell.events.register("pre_run_cell", self._begin)
            shell.events.register("post_run_cell", self._end)

    def remove(self, draw: Draw) -> None:
        self._stale.discard(draw)
        self._views.pop(draw, None)

    def leave_the_shell(self) -> None:
        shell: Any = get_ipython()
        if shell and self._begin in shell.events.callbacks["pre_run_cell"]:
            shell.events.unregister("pre_run_cell", self._begin)
            shell.events.unregister("post_run_cell", self._end)
            self._running = 0

    def draw_soon(self, draw: Draw) -> None:
        self._stale.add(draw)
        if not self._running or time.monotonic() > self._rests_until:
            self._draw_stale()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Treat the work inside as one click."""
        self._begin()
        try:
            yield
        finally:
            self._end()

    def catch_up(self) -> None:
        """Look over the files, and draw every view. A published site calls this after a save."""
        for session in set(filter(None, self._views.values())):
            session.look_for_edits()
        self._stale.update(self._views)
        self._draw_stale()

    def _begin(self, _cell: object = None) -> None:
        self._running += 1
        self._rests_until = time.monotonic() + LEAST_REST

    def _end(self, _result: object = None) -> None:
        self._running = max(self._running - 1, 0)  # The first view comes in the middle of a cell.
        self.catch_up()

    def _draw_stale(self) -> None:
        if self._is_drawing:
            return
        self._is_drawing, began = True, time.monotonic()
        try:
            for draw, session in list(self._views.items()) * _ROUNDS:
                if draw in self._stale and not (session and session.is_in_a_step()):
                    self._stale.remove(draw)
                    draw()
        finally:
            self._is_drawing, now = False, time.monotonic()
            self._rests_until = now + max(LEAST_REST, 4 * (now - began))


painter = Painter()
