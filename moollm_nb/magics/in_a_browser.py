"""What a browser's Python cannot do, said in one line each instead of a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NoReturn

from IPython.core.interactiveshell import InteractiveShell


@contextmanager
def plain_refusals(ipython: InteractiveShell) -> Iterator[None]:
    shell: Any = ipython
    usual = shell.system, shell.getoutput, shell.custom_exceptions
    shell.system = shell.getoutput = _refuse_shell_line
    shell.set_custom_exc((ModuleNotFoundError, OSError, RuntimeError), _show_error)
    yield
    shell.system, shell.getoutput, shell.custom_exceptions = usual


def _refuse_shell_line(*_: object, **__: object) -> NoReturn:
    raise _refusal("run shell commands. For files, there is Python's pathlib")


def _show_error(shell: Any, kind: type, error: Exception, traceback: object, **_: object) -> None:
    if isinstance(error, ModuleNotFoundError) and error.name:
        error = _refusal(f"import {error.name}, as this site does not carry it")
    elif str(error).endswith(("can't start new thread", "does not support processes.")):
        error = _refusal("start threads or programs")
    shell.showtraceback((type(error), error, traceback))


def _refusal(what: str) -> Exception:
    from moollm_nb.world.errors import CommandError

    return CommandError(f"A browser cannot {what}.")
