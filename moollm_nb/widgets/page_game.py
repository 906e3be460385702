"""The Python of a published game's page. It runs in the browser, called by page/worker.js."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from moollm_nb.commands.reply import Code, Reply, Text
from moollm_nb.commands.verbs.transcript import Cell
from moollm_nb.player import open_world, session_of
from moollm_nb.rules.speech import Arrivals
from moollm_nb.widgets import page_bridge, page_files
from moollm_nb.widgets.console import ConsoleView
from moollm_nb.widgets.page_files import Entry, UnsavedFiles

_ADVICE_ON_MAGICS = re.compile(r"(?<=[.:]) [^.:]*(?:: )?`?%(?:room|world)\b.*")
_EMPTY_CELL: dict[str, object] = {
    "cell_type": "code",
    "execution_count": None,
    "metadata": {},
    "outputs": [],
}


class PageConsole(ConsoleView):
    """The console for a player who has no notebook, and so is not told what to do in one."""

    def notes(self) -> str:
        """Return, as JSON, what a reload should keep that is in none of the world's files."""
        arrivals = self.session.states.get(Arrivals)
        return json.dumps({"log": self.transcript, "typed": self.history, "arrivals": arrivals})

    def take_up(self, notes: str) -> None:
        """Go on from the notes of an earlier visit."""
        earlier = json.loads(notes)
        self.history = earlier["typed"]
        self.transcript = [each | {"number": next(self._numbers)} for each in earlier["log"]]
        self.session.states.get(Arrivals).update(earlier["arrivals"])

    def _reply_to(self, command: str) -> Reply:
        reply = super()._reply_to(command)
        if isinstance(reply.value, Cell):
            return Reply(Code(reply.value.partition("\n")[2]))
        if command.lower().split()[:1] != ["help"]:
            return reply
        return Reply(
            *(
                replace(each, text=_without_magics(each.text)) if isinstance(each, Text) else each
                for each in reply.blocks
            )
        )

    def _log(self, command: str, **outcome: str) -> None:
        if "refusal" in outcome:
            outcome["refusal"] = _without_magics(outcome["refusal"])
        super()._log(command, **outcome)


class PageGame:
    """A world in game mode, with a console that the page draws."""

    def __init__(
        self, folder: str, saved: Iterable[Entry], notes: str, post: page_bridge.Post
    ) -> None:
        """Open the saved files in `folder`. If there are none, the world must be there already."""
        self._folder, saved = Path(folder), list(saved)
        page_files.restore(self._folder, saved)
        page_bridge.connect(post)
        self._player = open_world(folder, game=True)
        self.console = PageConsole(session_of(self._player))
        if notes:
            self.console.take_up(notes)
        self.root_id: str = self.console.start().whole().model_id
        self.files = UnsavedFiles(self._folder, is_saved=bool(saved))

    def deliver(self, widget_id: str, message: str) -> None:
        """Hand one of the console's views a message, which is JSON."""
        page_bridge.deliver(widget_id, json.loads(message))

    def as_notebook(self) -> str:
        """Return a notebook that plays the game again, which `moollm-nb grade` takes."""
        opening = f'%load_ext moollm_nb\n%world play "{self._folder.name}" --game'
        sources = opening, self.console.session.glance("transcript").value
        cells = [_EMPTY_CELL | {"source": each} for each in sources]
        return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def _without_magics(text: str) -> str:
    return _ADVICE_ON_MAGICS.sub("", text)
