"""The live inventory."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

import traitlets

from moollm_nb.commands.reply import Block, Choice, Item, Listing, Reply
from moollm_nb.render.html import block_html
from moollm_nb.render.text import one_line
from moollm_nb.widgets.view import Glimpse

if TYPE_CHECKING:
    from moollm_nb.commands.session import Session


def show_inventory(session: Session) -> None:
    """Show what is carried, with buttons."""
    InventoryView(session).show()


class InventoryView(Glimpse):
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
    buttons = list(_buttons(item.choices))
    return {"label": one_line(item.label), "note": one_line(item.note), "buttons": buttons}


def _buttons(choices: Iterable[Choice], prefix: str = "") -> Iterator[dict[str, Any]]:
    for choice in choices:
        label = one_line(f"{prefix} {choice.label}")
        if choice.submenu:
            yield from _buttons(choice.submenu, label)
        else:
            hint = one_line(choice.hint)
            yield {"label": label, "command": choice.command, "hint": hint, "on": choice.enabled}
