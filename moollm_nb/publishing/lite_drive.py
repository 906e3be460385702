"""Run in a published site's kernel: giving it a drive that worlds can live on.

`drive_in_kernel.js` does the work. Here it is started, and tied to the shell and the views.
"""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Any


def take_over(shell: Any) -> None:
    """Put the drive in memory, and save it at the end of each cell."""
    pyodide = import_module("pyodide_js")
    if not pyodide.FS.analyzePath("/drive").exists:  # The browser allows no service worker.
        return
    start = import_module("js").eval(Path(__file__).with_name("drive_in_kernel.js").read_text())
    drive = start(pyodide.FS, import_module("pyodide.ffi").create_proxy(_draw_the_views))

    def name_the_notebook(_cell: object) -> None:
        """Do as a Jupyter server does, so that each notebook has play copies of its own."""
        client = shell.kernel.get_parent()["header"]["session"]
        os.environ["JPY_SESSION_NAME"] = drive.notebookOf(client)

    shell.events.register("pre_run_cell", name_the_notebook)
    shell.events.register("post_run_cell", lambda _result: drive.save())


def _draw_the_views() -> None:
    if views := sys.modules.get("moollm_nb.widgets.unthreaded"):
        views.painter.catch_up()
