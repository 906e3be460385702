"""The live view that a feature declares, drawn by the feature's own script and styles."""

import json

import traitlets

from moollm_nb.commands import vocabulary
from moollm_nb.commands.reply import Reply
from moollm_nb.commands.session import Session
from moollm_nb.render.text import one_line
from moollm_nb.widgets.view import CommandView

LONGEST_JSON = 1_000_000  # Characters. All of it is sent again at each change.


class FeatureView(CommandView):
    script = traitlets.Unicode().tag(sync=True)
    styles = traitlets.Unicode().tag(sync=True)  # Not `_css`: anywidget keeps one for each class.
    content = traitlets.Dict().tag(sync=True)  # The value as "json", or else a "fault".

    def __init__(self, session: Session, declared: vocabulary.View) -> None:
        super().__init__("feature", session, declared.command)
        self.script, self.styles = declared.script, declared.styles

    def refresh(self) -> None:
        """Draw every reply, since its value may change while its blocks do not."""
        self._seen = None
        super().refresh()

    def draw(self, reply: Reply) -> None:
        try:
            text = json.dumps(reply.value, allow_nan=False)
            if len(text) > LONGEST_JSON:
                raise ValueError(f"it has more than {LONGEST_JSON:,} characters")
            self.content = {"json": text}
        except (TypeError, ValueError, RecursionError) as error:
            fault = f"The value of {self.command.upper()} cannot be sent as JSON: {error}"
            self.content = {"fault": one_line(fault)}
