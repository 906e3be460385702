"""The live pie menu."""

from typing import Any

import traitlets

from moollm_nb.commands.reply import Menu, Reply
from moollm_nb.commands.session import Session
from moollm_nb.render.slices import MenuArranger, Ring, Slice
from moollm_nb.render.text import one_line, printable
from moollm_nb.rules import icons
from moollm_nb.widgets.view import CommandView


def show_pie(session: Session, args: str = "") -> None:
    """Show a thing's actions or, with no thing named, the room's compass."""
    PieView(session, args).show()


class PieView(CommandView):
    menu = traitlets.Dict().tag(sync=True)

    def __init__(self, session: Session, thing: str = "") -> None:
        super().__init__("pie", session, f"pie {thing}".strip())
        self._arranger = MenuArranger()

    def draw(self, reply: Reply) -> None:
        menu = next((each for each in reply.blocks if isinstance(each, Menu)), Menu("", ()))
        self.menu = menu_sent(menu.title, self._arranger.arrange(menu)) | {"icon": menu.icon}


def menu_sent(title: str, ring: Ring) -> dict[str, Any]:
    """Return a menu as the JSON data that the front end draws."""
    return {"label": one_line(title), "submenu": list(map(_sent, ring))}


def _sent(held: Slice) -> dict[str, Any]:
    choice = held.choice
    return {
        "direction": held.direction,
        "label": one_line(choice.label),
        "command": choice.command,
        "icon": choice.icon or icons.of_verb(choice.command),
        "picture": choice.picture,
        "stays": choice.stays_open,
        "hint": printable(choice.hint).strip(),
        "score": None if choice.score is None else f"{choice.score:.4g}",
        "best": choice.default,
        "enabled": choice.enabled,
        "compass": choice.bearing is not None and round(choice.bearing / 45) % 8 == held.direction,
        "submenu": list(map(_sent, held.submenu)),
    }
