"""How a view's Stop button reaches the command that is running."""

import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import cache
from itertools import count
from typing import Any

from moollm_nb.commands import background
from moollm_nb.widgets.colab import in_colab
from moollm_nb.world.copies.copying import serves_a_visitor

Means = dict[str, str | int]

_numbers = count()
_threads: dict[int, int] = {}  # The thread of each piece of work that `stop` may be asked to end.
_guard = threading.Lock()


def deliver(message: dict[str, Any], act: Callable[[dict[str, Any]], None]) -> None:
    """Act on a view's message, in such a way that Stop can still be heard.

    Voilà passes on neither an interrupt nor code. So there Stop is a message too, and the others
    take their turns on a thread, which leaves the main one free to hear it.
    """
    if "stop_work" in message:
        stop(message["stop_work"])
    elif serves_a_visitor():
        _worker().submit(act, message)
    else:
        act(message)


@cache
def _worker() -> Executor:
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(1, "moollm-messages")


@contextmanager
def stoppable() -> Iterator[Means | None]:
    """Give the front end its means of stopping the work inside, or None if there is none.

    The kernel's own interrupt serves on the main thread. It reaches no subshell, where some
    versions of JupyterLab have clicks handled, so there the means is a line of code to run.
    """
    if background.IN_A_BROWSER:  # Its one thread hears nothing until the work is done.
        yield None
        return
    if threading.current_thread() is threading.main_thread():
        # While a cell awaits something, the interrupt is that cell's.
        yield {} if signal.getsignal(signal.SIGINT) is signal.default_int_handler else None
        return
    number = next(_numbers)
    try:
        _threads[number] = threading.get_ident()
        code = f"__import__('sys').modules[{__name__!r}].stop({number})"
        can_only_send = serves_a_visitor() or in_colab()  # Neither page may run code.
        yield {"stop_work": number} if can_only_send else {"code": code}
    finally:
        with _guard:
            _threads.pop(number, None)


def stop(number: int) -> None:
    """Raise KeyboardInterrupt in a piece of work, unless it has ended."""
    import ctypes

    with _guard:
        if thread := _threads.pop(number, None):
            interrupt = ctypes.py_object(KeyboardInterrupt)
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), interrupt)
