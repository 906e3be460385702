"""How a view's Stop button reaches the command that is running."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from moollm_nb.commands import background

_numbers = count()
_threads: dict[int, int] = {}  # The thread of each piece of work that `stop` may be asked to end.
_guard = threading.Lock()


@contextmanager
def stoppable() -> Iterator[dict[str, str] | None]:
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
        yield {"code": f"__import__('sys').modules[{__name__!r}].stop({number})"}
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
