"""The JSON Lines chat log that notebooks, shells and outside agents share.

Names load on first use, so that `simple-room-send` starts quickly.
"""

TYPE_CHECKING = False  # Importing `typing` for this would slow every send.
if TYPE_CHECKING:
    from moollm_nb.chat.errors import ChatError
    from moollm_nb.chat.listener import Listener
    from moollm_nb.chat.log import ChatLog
    from moollm_nb.chat.records import Record

__all__ = ["ChatError", "ChatLog", "Listener", "Record"]

_MODULES = {"ChatError": "errors", "ChatLog": "log", "Listener": "listener", "Record": "records"}


def __getattr__(name: str) -> object:
    from importlib import import_module

    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
