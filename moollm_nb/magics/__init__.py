"""The IPython extension. Worlds and widgets are imported when a magic first needs them."""

import sys
from contextlib import ExitStack

from IPython.core.interactiveshell import InteractiveShell

from moollm_nb.magics.completion import tab_completion
from moollm_nb.magics.free_text import free_text
from moollm_nb.magics.in_a_browser import plain_refusals
from moollm_nb.magics.showing import shown_once
from moollm_nb.magics.vocabulary import registered_magics

_loaded = ExitStack()


def load_ipython_extension(shell: InteractiveShell) -> None:
    _loaded.close()
    for feature in (registered_magics, free_text, shown_once, tab_completion):
        _loaded.enter_context(feature(shell))
    if sys.platform == "emscripten":
        _loaded.enter_context(plain_refusals(shell))


def unload_ipython_extension(shell: InteractiveShell) -> None:
    """Leave the shell as it was found, and close the live views. The world stays open."""
    _loaded.close()
    if views := sys.modules.get("moollm_nb.widgets.view"):
        views.close_all()
