"""The console docked beside the notebook, or in its cell where nothing can be docked."""

from importlib.util import find_spec
from typing import Any, Self

import traitlets
from ipywidgets import Widget

from moollm_nb.commands.reply import Reply
from moollm_nb.commands.session import Session
from moollm_nb.widgets.colab import in_colab
from moollm_nb.widgets.console import ConsoleView, Frame
from moollm_nb.widgets.view import View
from moollm_nb.world.copies.copying import serves_a_visitor

DOCKED = "The console is docked on the right. If you close it, run this cell again."
NO_SIDECAR = "The console is shown here, as docking it needs a package: pip install sidecar"
NOT_IN_LAB = "The console is shown here, as docking it needs JupyterLab with sidecar installed."


class DockView(View):
    """A line in the cell that says where the console is. Only the browser knows if it can dock."""

    note = traitlets.Unicode().tag(sync=True)
    sidecar_id = traitlets.Unicode().tag(sync=True)

    follows_changes = False
    _latest: "DockView | None" = None

    def __init__(self, session: Session) -> None:
        super().__init__("dock")
        self.framed = False
        self.console = ConsoleView(session)
        self._frame = Frame([], "moollm-dock-and-console")
        self._sidecar: Widget | None = None

    def start(self) -> Self:
        if DockView._latest:
            DockView._latest.close()
        DockView._latest = super().start()
        self._frame.children = [self]
        try:
            self.console.start()
        except BaseException:
            self.close()
            raise
        if in_colab():  # Installing sidecar there would only upgrade Colab's ipywidgets.
            self._stay_in_the_cell(NOT_IN_LAB)
        elif serves_a_visitor() or not find_spec("sidecar"):
            self._stay_in_the_cell(NO_SIDECAR)
        return self

    def refresh(self) -> None:
        """Do nothing: the console follows the world for itself."""

    def picture(self) -> Reply:
        return self.console.picture()

    def whole(self) -> object:
        return self._frame

    def receive(self, message: dict[str, Any]) -> None:
        if self.note:  # The page has been reloaded.
            return
        if message["can_dock"]:
            self._dock()
        else:
            self._stay_in_the_cell(NOT_IN_LAB)

    def close(self) -> None:
        if hasattr(self, "_sidecar") and not self._stopped:
            DockView._latest = None if DockView._latest is self else DockView._latest
            if self._sidecar:
                self._sidecar.close()
                self._sidecar.layout.close()
            self.console.close()
            self._frame.close()
        super().close()

    def _dock(self) -> None:
        from sidecar import Sidecar

        shown = {"output_type": "display_data", "metadata": {}}
        outputs = [shown | {"data": self.console.whole()._repr_mimebundle_()}]
        self._sidecar = Sidecar(title="Console", anchor="right", outputs=outputs)
        self.note, self.sidecar_id = DOCKED, self._sidecar.model_id

    def _stay_in_the_cell(self, why: str) -> None:
        note = [] if serves_a_visitor() else [self]  # A visitor can install nothing.
        self.note, self._frame.children = why, [*note, self.console.whole()]
