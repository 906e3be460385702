"""The live checklist of a world's goals."""

import traitlets

from moollm_nb.commands.reply import Reply
from moollm_nb.commands.session import Session
from moollm_nb.render.html import as_html
from moollm_nb.widgets.view import CommandView


class GoalsView(CommandView):
    markup = traitlets.Unicode().tag(sync=True)

    def __init__(self, session: Session) -> None:
        super().__init__("goals", session, "goals")

    def draw(self, reply: Reply) -> None:
        self.markup = as_html(reply)
