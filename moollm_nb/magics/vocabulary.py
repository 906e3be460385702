"""The magics. Each docstring is the help that `%name?` shows."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, wraps
from typing import TYPE_CHECKING

from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import no_var_expand

from moollm_nb.commands.comments import uncommented
from moollm_nb.magics import playing, worlds
from moollm_nb.magics.arguments import subject_and_options, unquoted
from moollm_nb.world.errors import CommandError, interruption

if TYPE_CHECKING:
    from moollm_nb.player import Result


def world(line: str) -> Result:
    """Open a world. With nothing after it, say which world is open.

        %world play SOURCE [--into DIR] [--seed N] [--player NAME] [--game]
        %world open PATH [--player NAME] [--seed N] [--game]

    `play` makes a fresh copy of a folder or a bundled world. `open` changes the folder itself.
    """
    return worlds.run(line)


def room(line: str, cell: str | None = None) -> object:
    """Run a command, as in `%room get lamp`. Alone, look around. `%room help` lists the commands.

    `%room console`, `floor`, `goals` and `timeline` are live views. A feature may add more.
    `%room console --side` docks the console beside the notebook, in JupyterLab.
    `%room lab [NAME=EXPRESSION ...]` runs a fork of the world, with sliders and plots.
    `%%room` runs one command a line, and stops at a mistake. Lines that begin with # are skipped.
    `%%room --from NAME` restores a checkpoint first, so the cell can be run again and again.
    """
    from moollm_nb.widgets.notebook_lines import live_view

    if cell is not None:
        return playing.run_script(line, cell)
    word = uncommented(line).lower()
    if re.match(r"console\s+--", word):
        from moollm_nb.widgets.dock import DockView

        subject_and_options(word, ["--side"], switches=["--side"])
        DockView(playing.session()).show()
        return None
    if view := live_view(line, playing.player):
        view.show()
        return None
    return playing.given_back(word, playing.run(line.strip() if word else "look"))


def world_file(line: str, cell: str | None = None) -> Result:
    """Write the cell as a file of the open world, and lint it: `%%world_file hall/butler.yml`.

    The path is from the world's root. It is one step, which UNDO takes back.
    """
    from moollm_nb.commands.verbs.files import line_that_writes

    file = unquoted(line)
    if cell is None or not file:
        raise CommandError("Begin a cell with %%world_file PATH, and put the file's text below it.")
    return playing.run(line_that_writes(file, cell.removesuffix("\n") + "\n"))


def look(line: str) -> Result:
    """Look at the room, or at something in it: `%look`, `%look lamp`."""
    return playing.run(f"look {line}")


def say(line: str) -> Result:
    """Say something in this room, just as you type it: `%say isn't that $5 lamp mine?`"""
    return playing.run(f"say {line}")


def throw(line: str) -> Result:
    """Throw something through an exit, into the next room's inbox: `%throw lamp east`."""
    return playing.run(f"throw {line}")


def zoom_in(line: str) -> Result:
    """Jump to a room, past any locked doors: `%zoom_in kitchen`."""
    return playing.run(f"zoom in {line}")


def zoom_out(line: str) -> None:
    """Show a live map of the rooms. Click one to jump there."""
    from moollm_nb.widgets.map import show_map

    show_map(playing.session(), line.strip())


def pie(line: str) -> None:
    """Show a live pie menu of the room's exits and things, or of a thing's actions: `%pie lamp`."""
    from moollm_nb.widgets.pie import show_pie

    show_pie(playing.session(), line.strip())


def inventory(line: str) -> None:
    """Show a live list of what you carry."""
    from moollm_nb.widgets.inventory import show_inventory

    if line.strip():
        raise CommandError("%inventory takes nothing after it.")
    show_inventory(playing.session())


def chat(line: str) -> None:
    """Show this room's live chat log. `%chat NAME` shows a named log, and needs no world."""
    from moollm_nb.widgets.chat import show_chat, show_named_chat

    if name := line.strip():
        show_named_chat(name)
    else:
        show_chat(playing.session())


def _ignoring_a_comment(magic: Callable[..., object]) -> Callable[..., object]:
    """Wrap a magic so that it never sees a comment. Those that take free text are left alone."""

    @wraps(magic)
    def call(line: str, *cell: str) -> object:
        return magic(uncommented(line), *cell)

    return magic if magic in (room, say) else call


def _interrupted_in_one_line(magic: Callable[..., object]) -> Callable[..., object]:
    """Wrap a magic so that an interrupt still stops the cell, but shows no traceback."""

    @wraps(magic)
    def call(*text: str) -> object:
        try:
            return magic(*text)
        except KeyboardInterrupt as interrupt:
            vars(interrupt)["_render_traceback_"] = partial(list, [interruption(interrupt)])
            raise

    return call


MAGICS = {
    magic.__name__: _interrupted_in_one_line(_ignoring_a_comment(magic))
    for magic in (
        world,
        room,
        look,
        say,
        throw,
        zoom_in,
        zoom_out,
        pie,
        inventory,
        chat,
        world_file,
    )
}


@contextmanager
def registered_magics(shell: InteractiveShell) -> Iterator[None]:
    for name, magic in MAGICS.items():
        # Or `$gold` would be replaced by a variable, and `{code}` would be run.
        verbatim = no_var_expand(magic)
        shell.register_magic_function(
            verbatim, "line_cell" if name in ("room", "world_file") else "line", name
        )
    yield
    for table in shell.magics_manager.magics.values():
        for name, magic in MAGICS.items():
            if table.get(name) is magic:
                del table[name]
