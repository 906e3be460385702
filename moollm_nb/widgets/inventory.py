"""The live inventory."""

from __future__ import annotations

from typing import Any

import traitlets

from moollm_nb.commands.describe.choices import Menus
from moollm_nb.commands.reply import Block, Choice, Item, Listing, Reply
from moollm_nb.commands.session import Session
from moollm_nb.commands.verbs import carrying
from moollm_nb.render.html import block_html
from moollm_nb.render.text import one_line
from moollm_nb.rules.turn import Turn
from moollm_nb.widgets.view import View


def show_inventory(session: Session) -> None:
    """Show what is carried, with buttons."""
    InventoryView(session).show()


class InventoryView(View):
    """What INVENTORY lists, with each thing's pie as a row of buttons."""

    session: Session

    sections: traitlets.List[dict[str, Any]] = traitlets.List().tag(sync=True)

    def __init__(self, session: Session) -> None:
        super().__init__("inventory", session)
        self._seen = Reply()

    def refresh(self) -> None:
        self._seen = self.session.glance("inventory")
        reply, menus = self.session.read(_carried, keeping_up=False)  # The glance has kept up.
        self.sections = [_section(block, menus) for block in reply.blocks]

    def picture(self) -> Reply:
        return self._seen


def _carried(turn: Turn) -> tuple[Reply, list[Choice]]:
    menus = Menus(turn) if turn.carried else None
    openers = [menus.opener(*each) for each in menus.carried] if menus else []
    return carrying.show_inventory(turn), openers


def _section(block: Block, menus: list[Choice]) -> dict[str, Any]:
    if isinstance(block, Listing):
        return {"label": one_line(block.label), "items": list(map(_row, block.items, menus))}
    return {"markup": block_html(block)}


def _row(item: Item, menu: Choice) -> dict[str, Any]:
    return {
        "label": one_line(item.label),
        "note": one_line(item.note),
        "icon": menu.icon,
        "picture": menu.picture,
        "buttons": [_button(each) for each in menu.submenu if each.enabled],
    }


def _button(choice: Choice) -> dict[str, Any]:
    is_a_verb = choice.label.isupper()
    return {
        "label": one_line(choice.label.capitalize() if is_a_verb else choice.label),
        "icon": "" if is_a_verb or choice.bearing is not None else choice.icon,
        "command": choice.command,
        "hint": one_line(choice.hint),
        "enabled": choice.enabled,
        "submenu": list(map(_button, choice.submenu)),
    }
