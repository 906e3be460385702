"""The console: every view of the room in one layout, round a command line."""

from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, Self

import traitlets
from ipywidgets import Box

from moollm_nb.commands.reply import Block, Frames, Item, Listing, Menu, Reply, Text, Title
from moollm_nb.commands.session import Session
from moollm_nb.features.floor.blocks import FloorPlan
from moollm_nb.render.html import as_html
from moollm_nb.render.text import one_line
from moollm_nb.widgets.chat import ChatView
from moollm_nb.widgets.floor import FloorView
from moollm_nb.widgets.inventory import InventoryView
from moollm_nb.widgets.map import MapView
from moollm_nb.widgets.view import View
from moollm_nb.world.errors import CommandError

MOST_ENTRIES = 40
MOST_HISTORY = 200
MOST_COMPLETIONS = 200

_ON_THE_FLOOR = ("Things", "In play", "Characters", "Exits")


class ConsoleView(View):
    """This view is the description, the stack and the command line. It owns the other four."""

    session: Session

    description = traitlets.Unicode().tag(sync=True)
    stack = traitlets.List[dict[str, str]]().tag(sync=True)
    transcript = traitlets.List[dict[str, Any]]().tag(sync=True)
    history = traitlets.List[str]().tag(sync=True)  # What was typed, as opposed to clicked.

    def __init__(self, session: Session) -> None:
        super().__init__("console", session)
        self.floor, self.map = FloorView(session), MapView(session, small=True)
        self.inventory, self.chat = InventoryView(session), ChatView(session)
        self._panes: list[View] = [self.floor, self.map, self.inventory, self.chat]
        self._numbers = count()
        self._unfinished = ""
        self._frame = _Frame([self, *self._panes])
        self._frame.add_class("moollm-desk")
        self.framed = False
        for pane in self._panes:
            pane.framed, pane.relay = False, self.run

    def start(self) -> Self:
        try:
            for pane in self._panes:
                pane.start()
        except BaseException:
            self.close()
            raise
        return super().start()

    def whole(self) -> object:
        return self._frame

    def refresh(self) -> None:
        look, stack = self.session.glance("look"), self.session.glance("stack")
        told = (each for each in look.blocks if not _is_on_the_floor(each))
        frames = next(each for each in stack.blocks if isinstance(each, Frames)).frames
        with self.hold_sync():
            self.description = as_html(Reply(*told))
            self.stack = [
                {"name": one_line(each.name), "locals": one_line(", ".join(each.locals), 400)}
                for each in frames
            ]

    def picture(self) -> Reply:
        return self.session.glance("console")

    def receive(self, message: dict[str, Any]) -> None:
        match message:
            case {"complete": str(line)}:
                fragment, words = self.session.complete(line)
                self.send({"line": line, "fragment": fragment, "words": words[:MOST_COMPLETIONS]})
            case {"typed": str(line)}:
                earlier = [each for each in self.history if each != line]
                self.history = [*earlier, line][-MOST_HISTORY:]
                self._enter(line)

    def run(self, command: str) -> None:
        """Run a command from any pane, and add it to the transcript with its reply."""
        try:
            reply = self.session.run(command)
        except CommandError as refusal:
            self._log(command, refusal=one_line(str(refusal)))
        else:
            news = _news(reply.blocks, self.session.glance("look"))
            self._log(command, reply=as_html(Reply(*news)))

    def close(self) -> None:
        if hasattr(self, "_frame") and not self._stopped:
            for pane in self._panes:
                pane.close()
            self._frame.close()
            self._frame.layout.close()
        super().close()

    def _enter(self, line: str) -> None:
        """Run a typed line, unless it is Logo that the next line will go on with."""
        text = f"{self._unfinished}\n{line}".strip()
        self._unfinished = text if self.session.is_unfinished(text) else ""
        if self._unfinished:
            self._log(line, reply=as_html(Reply(Text("Go on. END or ] finishes it.", "aside"))))
        else:
            self.run(text)

    def _log(self, command: str, **outcome: str) -> None:
        with self._drawing:
            entry = {"number": next(self._numbers), "command": one_line(command, 300), **outcome}
            self.transcript = [*self.transcript, entry][-MOST_ENTRIES:]


class _Frame(Box):  # type: ignore[misc]
    def __repr__(self) -> str:
        return "(Run this cell for the live console.)"


def _is_on_the_floor(block: Block) -> bool:
    return isinstance(block, Listing) and block.label in _ON_THE_FLOOR


def _news(blocks: Iterable[Block], look: Reply) -> Iterator[Block]:
    """Yield a reply's blocks, less what the other panes already show."""
    for block in blocks:
        if isinstance(block, Title) and block in look.blocks:
            yield Text(f"You are in {block.text}.")
        elif isinstance(block, Menu):
            offered = (each.command or each.label for each in block.choices if each.enabled)
            yield Listing("", tuple(map(Item, offered)))
        elif block not in look.blocks and not isinstance(block, FloorPlan):
            yield block
