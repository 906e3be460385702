"""The console: every view of the room in one layout, round a command line."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import count
from typing import Any, Self

import traitlets
from ipywidgets import Box, Widget

from moollm_nb.commands.reply import Block, Frames, Item, Listing, Menu, Reply, Text, Title
from moollm_nb.commands.scripts import commands_in
from moollm_nb.commands.session import Session
from moollm_nb.commands.verbs.transcript import Cell
from moollm_nb.player import Player, reply_of
from moollm_nb.render.html import as_html
from moollm_nb.render.text import one_line
from moollm_nb.widgets import notebook_lines
from moollm_nb.widgets.chat import ChatView
from moollm_nb.widgets.floor import FloorView
from moollm_nb.widgets.inventory import InventoryView
from moollm_nb.widgets.map import MapView
from moollm_nb.widgets.view import View
from moollm_nb.world.copies.copying import serves_a_visitor
from moollm_nb.world.errors import CommandError, NoMatch, interruption

MOST_ENTRIES = 40
MOST_HISTORY = 200
MOST_COMPLETIONS = 200
LONGEST_RECALLED = 10_000  # Characters.

_MAGIC = re.compile(r"^[ \t]*%%?room\b[ \t]*(--from[ =])?", re.MULTILINE)


class Frame(Box):  # type: ignore[misc]
    """A box of widgets, laid out by the styles of one class."""

    def __init__(self, children: list[Widget], css_class: str) -> None:
        super().__init__(children, _dom_classes=[css_class])

    def close(self) -> None:
        super().close()
        self.layout.close()

    def __repr__(self) -> str:
        return "(Run this cell for the live console.)"


class ConsoleView(View):
    """This view is the description, the stack and the command line. It owns the other four."""

    session: Session

    description = traitlets.Unicode().tag(sync=True)
    stack: traitlets.List[dict[str, str]] = traitlets.List().tag(sync=True)
    transcript: traitlets.List[dict[str, Any]] = traitlets.List().tag(sync=True)
    # What was typed, as opposed to clicked.
    history: traitlets.List[str] = traitlets.List().tag(sync=True)
    unfinished = traitlets.Unicode().tag(sync=True)  # Logo that the next line will go on with.
    # Of a long command: done, and in all.
    progress: traitlets.List[float] = traitlets.List().tag(sync=True)
    guest_name = traitlets.Unicode().tag(sync=True)  # The view that a typed line has opened.

    def __init__(self, session: Session) -> None:
        super().__init__("console", session)
        self.floor, self.map = FloorView(session), MapView(session, small=True)
        self.inventory, self.chat = InventoryView(session), ChatView(session)
        self._panes: list[View] = [self.floor, self.map, self.inventory, self.chat]
        self._numbers = count()
        self.guest: View | None = None
        self._desk = Frame([], "moollm-desk")
        self._frame = Frame([self._desk], "moollm-desk-space")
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
        self._desk.children = [super().start(), *self._panes]
        return self

    def whole(self) -> Frame:
        return self._frame

    def refresh(self) -> None:
        look, stack = self.session.glance("look"), self.session.glance("stack")
        frames = next(each for each in stack.blocks if isinstance(each, Frames)).frames
        with self.hold_sync():
            self.description = as_html(look)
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
            case {"typed": str(text)}:
                if len(text) <= LONGEST_RECALLED:
                    earlier = [each for each in self.history if each != text]
                    self.history = [*earlier, text][-MOST_HISTORY:]
                self._enter(text)
            case {"cancel": True}:
                self.unfinished = ""
            case {"dismiss": True}:
                self._host(None)
            case _:
                super().receive(message)

    def run(self, command: str) -> None:
        """Run a command from any pane, and add it to the transcript with its reply."""
        self._carry_out(command, is_typed=False)

    def close(self) -> None:
        if hasattr(self, "_frame") and not self._stopped:
            for part in filter(None, [*self._panes, self.guest, self._desk, self._frame]):
                part.close()
        super().close()

    def _enter(self, text: str) -> None:
        """Run typed lines as a `%%room` cell would, but keep back Logo that is still open."""
        text = _MAGIC.sub(lambda magic: "restore " if magic[1] else "", text)
        lines, self.unfinished = [*self.unfinished.splitlines(), *text.splitlines()], ""
        for number, command in commands_in(lines, self.session):
            if self.session.is_unfinished(command):
                self.unfinished = command
                if command.count("\n") == 0:
                    self._log(command, reply=_aside("Go on. END or a closing bracket finishes it."))
            elif not self._carry_out(command, is_typed=True):
                if "".join(lines[number + command.count("\n") :]).strip():
                    stop = f"Stopped at line {number}. The lines after it were not run."
                    self._log("", reply=_aside(stop))
                return

    def _carry_out(self, command: str, is_typed: bool) -> bool:
        """Run a command and log what came of it. Returns whether all of it was done."""
        try:
            reply = (is_typed and self._open_view(command)) or self._reply_to(command)
        except (CommandError, AssertionError) as refusal:  # EXPECT fails as an assertion does.
            self._log(command, refusal=one_line(str(refusal)))
            return False
        except KeyboardInterrupt as interrupt:
            self._log(command, refusal=interruption(interrupt))
            return False
        self._log(command, reply=as_html(reply))
        if isinstance(reply.value, Cell):
            self.send({"cell": str(reply.value)})
        return not isinstance(reply.value, CommandError)

    def _reply_to(self, command: str) -> Reply:
        session, was_in = self.session, self._room()
        usual, session.progress = session.progress, self._show_progress
        try:
            reply = session.run(command)
        except NoMatch:
            if serves_a_visitor():  # The notebook's variables are not theirs to see.
                raise
            if thrown := notebook_lines.throw_variable(command, session.states.get(Player)):
                return reply_of(thrown)
            raise
        finally:
            session.progress, self.progress = usual, []
        described = () if self._room() == was_in else session.glance("look").blocks
        return Reply(*_news(reply.blocks, described), value=reply.value)

    def _room(self) -> str:
        return self.session.read(lambda turn: turn.here.path)

    def _show_progress(self, done: int, total: int) -> None:
        self.progress = [done, total]

    def _open_view(self, line: str) -> Reply | None:
        """Open the live view that a line asks for, and return its picture for the transcript."""
        if not (view := notebook_lines.live_view(line, lambda: self.session.states.get(Player))):
            return None
        if isinstance(view, ConsoleView | FloorView):  # These are here already.
            view.close()
            self.send({"show": "Floor"})
            return None
        view.framed, view.relay = False, self.run
        self._host(view.start(), name=line.split()[0].title())
        return view.picture()

    def _host(self, guest: View | None, name: str = "") -> None:
        earlier, self.guest, self.guest_name = self.guest, guest, name
        self._desk.children = [self, *self._panes, *filter(None, [guest])]
        self.send({"show": name or "Floor"})
        if earlier:
            earlier.close()

    def _log(self, command: str, **outcome: str) -> None:
        with self._drawing:
            echo = "\n".join(one_line(each, 300) for each in command.splitlines()[:MOST_ENTRIES])
            entry = {"number": next(self._numbers), "command": echo, **outcome}
            self.transcript = [*self.transcript, entry][-MOST_ENTRIES:]


def _aside(text: str) -> str:
    return as_html(Reply(Text(text, "aside")))


def _news(blocks: Iterable[Block], described: tuple[Block, ...]) -> Iterator[Block]:
    """Yield a reply's blocks, less the description of a room that has just been entered."""
    for block in blocks:
        if isinstance(block, Title) and block in described:
            yield Text(f"You are in {block.text}.")
        elif isinstance(block, Menu):
            offered = (each.command or each.label for each in block.choices if each.enabled)
            yield Listing("", tuple(map(Item, offered)))
        elif block not in described:
            yield block
