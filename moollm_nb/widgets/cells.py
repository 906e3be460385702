"""Which cell each view belongs to, so that running or deleting the cell closes the view."""

from __future__ import annotations

from typing import Any, Protocol

from IPython.core.getipython import get_ipython

MOST_VIEWS = 50  # Some front ends never say that a cell is gone.


class Closable(Protocol):
    def close(self) -> None: ...


_cell_of: dict[Closable, str | None] = {}


def adopt(view: Closable) -> None:
    """Give a view to the cell that is running."""
    _cell_of[view] = _running_cell()
    if (events := _events()) and _before_cell not in events.callbacks["pre_run_cell"]:
        events.register("pre_run_cell", _before_cell)
    for oldest in list(_cell_of)[:-MOST_VIEWS]:
        oldest.close()


def release(view: Closable) -> None:
    _cell_of.pop(view, None)


def close_all() -> None:
    """Close every live view, and leave nothing hooked into the shell."""
    for view in list(_cell_of):
        view.close()
    if (events := _events()) and _before_cell in events.callbacks["pre_run_cell"]:
        events.unregister("pre_run_cell", _before_cell)


def count() -> int:
    """Return a number that changes whenever a cell is run."""
    return int(getattr(_shell(), "execution_count", 0))


def _before_cell(_info: object) -> None:
    gone = {_running_cell(), *_request().get("metadata", {}).get("deletedCells", ())} - {None}
    for view, cell in list(_cell_of.items()):
        if cell in gone:
            view.close()


def _running_cell() -> str | None:
    """Return the running cell's id, or its source where the front end sends no id."""
    about, content = _request().get("metadata", {}), _request().get("content", {})
    cell = about.get("cellId") or about.get("colab", {}).get("cell_id") or content.get("code")
    return str(cell) if cell else None


def _request() -> dict[str, Any]:
    """Return the message that the kernel is answering. A shell without a kernel has none."""
    kernel = getattr(_shell(), "kernel", None)  # JupyterLite's keeps it, and its shell does not.
    return getattr(_shell(), "parent_header", None) or getattr(kernel, "_parent_header", None) or {}


def _events() -> Any:
    return getattr(_shell(), "events", None)


def _shell() -> Any:
    return get_ipython()
