"""Run in a published site's kernel: keeping `None` and `null` the same thing in widgets' messages.

JupyterLite converts messages with Pyodide, not JSON. There `None` becomes `undefined`, and `null`
becomes an object of its own.
"""

from importlib import import_module
from typing import Any


def keep_nulls() -> None:
    """Have every comm that is made from now on translate them, as JSON would."""
    comm, null = import_module("comm"), import_module("pyodide.ffi").jsnull
    usual: Any = comm.create_comm

    class Comm(usual):  # type: ignore[misc]
        def publish_msg(self, msg_type: str, data: object = None, **rest: object) -> None:
            super().publish_msg(msg_type, data=_swapped(data or {}, None, null), **rest)

        def handle_msg(self, msg: object) -> None:
            super().handle_msg(_swapped(msg, null, None))

    vars(comm)["create_comm"] = Comm


def _swapped(value: object, old: object, new: object) -> object:
    if isinstance(value, dict):
        return {key: _swapped(each, old, new) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_swapped(each, old, new) for each in value]
    return new if value is old else value
