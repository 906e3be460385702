"""The live inventory."""

from typing import Any

import traitlets

from moollm_nb.commands.reply import Block, Choice, Item, Listing, Reply
from moollm_nb.commands.session import Session
from moollm_nb.render.html import block_html
from moollm_nb.render.text import one_line
from moollm_nb.widgets.view import CommandView


def show_inventory(session: Session) -> None:
    """Show what is carried, with buttons."""
    InventoryView(session).show()


class InventoryView(CommandView):
    sections = traitlets.List[dict[str, Any]]().tag(sync=True)

    def __init__(self, session: Session) -> None:
        super().__init__("inventory", session, "inventory")

    def draw(self, reply: Reply) -> None:
        self.sections = [_section(block) for block in reply.blocks]


def _section(block: Block) -> dict[str, Any]:
    if isinstance(block, Listing):
        return {"label": one_line(block.label), "items": list(map(_item, block.items))}
    return {"markup": block_html(block)}


def _item(item: Item) -> dict[str, Any]:
    buttons = list(map(_button, item.choices))
    return {"label": one_line(item.label), "note": one_line(item.note), "buttons": buttons}


def _button(choice: Choice) -> dict[str, Any]:
    return {
        "label": one_line(choice.label),
        "command": choice.command,
        "hint": one_line(choice.hint),
        "enabled": choice.enabled,
        "submenu": list(map(_button, choice.submenu)),
    }
