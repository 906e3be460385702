"""Showing a result exactly once, wherever its magic stands in a cell.

IPython shows a returned value only if it ends the cell. So a magic displays its result as well as
returning it, and IPython is told to pass over the result that was just displayed.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display

if TYPE_CHECKING:
    from moollm_nb.player import Result

_just_shown: Result | None = None


def show(result: Result) -> Result:
    global _just_shown
    display(result)  # type: ignore[no-untyped-call]
    _just_shown = result
    return result


@contextmanager
def shown_once(shell: InteractiveShell) -> Iterator[None]:
    hook: Any = shell.displayhook
    format_as_usual = hook.compute_format_data

    def format_unless_shown(value: object) -> object:
        return ({}, {}) if value is _just_shown else format_as_usual(value)

    hook.compute_format_data = format_unless_shown
    shell.events.register("post_execute", _forget)
    yield
    shell.events.unregister("post_execute", _forget)
    hook.compute_format_data = format_as_usual


def _forget() -> None:
    global _just_shown
    _just_shown = None
