"""Showing a result exactly once, wherever its magic stands in a cell.

IPython shows a returned value only if it ends the cell. So a magic displays its result as well as
returning it, and IPython is told to pass over the result that was just displayed.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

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
    def pass_over(result: Result) -> None:
        if not (result is _just_shown and shell.displayhook.is_active):
            raise NotImplementedError  # IPython's sign to format it in the usual way.

    assert shell.display_formatter is not None
    formatter = shell.display_formatter.ipython_display_formatter
    formatter.for_type_by_name("moollm_nb.player", "Result", pass_over)
    shell.events.register("post_execute", _forget)
    yield
    shell.events.unregister("post_execute", _forget)
    formatter.pop("moollm_nb.player.Result", None)


def _forget() -> None:
    global _just_shown
    _just_shown = None
