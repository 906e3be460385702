"""A slider through the past. It only looks: the world stays as it is."""

from contextlib import suppress
from typing import Any, cast

import traitlets

from moollm_nb.commands.reply import Block, Reply, Title
from moollm_nb.commands.session import Session
from moollm_nb.features.floor.blocks import FloorPlan
from moollm_nb.features.map.blocks import RoomMap
from moollm_nb.features.map.layout import NoLayout
from moollm_nb.features.map.svg import map_svg
from moollm_nb.render.html import block_html
from moollm_nb.render.text import block_text, one_line
from moollm_nb.widgets.floor import floor_sent
from moollm_nb.widgets.view import CommandView


class TimelineView(CommandView):
    """The timeline's view. At the far right it follows the present, and elsewhere stays put."""

    moment = traitlets.Dict().tag(sync=True)
    latest = traitlets.Int().tag(sync=True)

    def __init__(self, session: Session) -> None:
        super().__init__("timeline", session, "timeline")

    def refresh(self) -> None:
        super().refresh()
        self.latest = self.session.read(lambda turn: turn.atlas.store.last_number())

    def draw(self, reply: Reply) -> None:
        title, *pictures = reply.blocks
        self.moment = {
            "step": reply.value,
            "caption": one_line(cast(Title, title).subtitle, 120),
            "pictures": list(map(_picture_sent, pictures)),
        }

    def receive(self, message: dict[str, Any]) -> None:
        step = int(message["step"])
        self.command = "timeline" if step >= self.latest else f"timeline {step}"
        self.refresh_soon()


def _picture_sent(block: Block) -> dict[str, Any]:
    """Send a floor or a map to be drawn in the theme and zoomed, and anything else as HTML."""
    about = one_line(block_text(block), 2000)
    if isinstance(block, FloorPlan):
        return {"floor": floor_sent(block.plan), "about": about}
    if isinstance(block, RoomMap):
        with suppress(NoLayout):
            return {"map": map_svg(block), "about": about}
    return {"markup": block_html(block)}
