"""Running what is typed as the current player, and opening a world for it if none is open."""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

from IPython.core.interactiveshell import InteractiveShell

import moollm_nb
from moollm_nb.commands.comments import uncommented
from moollm_nb.magics.arguments import subject_and_options, unquoted
from moollm_nb.magics.showing import show
from moollm_nb.progress import ProgressBar
from moollm_nb.world.errors import CommandError, NoMatch

if TYPE_CHECKING:
    from moollm_nb.commands.session import Session
    from moollm_nb.player import Player, Result


def run(command: str) -> Result:
    from moollm_nb.player import current_or_none
    from moollm_nb.widgets.notebook_lines import throw_variable

    if current_or_none() is None and (folder := _room_folder_entered_by(command)):
        return _enter_in_place(folder)
    session().progress = ProgressBar()
    try:
        return _offering_cells(show(player().do(command)))
    except NoMatch:
        if thrown := throw_variable(command, player()):
            return show(thrown)
        raise
    finally:
        session().progress = lambda done, total: None


def given_back(command: str, result: Result) -> object:
    """Return what `x = %room ...` assigns: the thrown value for NEXT, and otherwise the Result."""
    from moollm_nb.world.things import Thing

    is_data = command.lower() == "next" and not isinstance(result.value, Thing | None)
    return result.value if is_data else result


def _offering_cells(result: Result) -> Result:
    from moollm_nb.commands.verbs.transcript import Cell

    if isinstance(result.value, Cell):
        InteractiveShell.instance().set_next_input(str(result.value))
    return result


def run_script(first_line: str, rest: str) -> Result | None:
    """Run one command a line, each shown above its reply. Lines are numbered as in the cell."""
    from moollm_nb.commands.reply import Code, Reply
    from moollm_nb.commands.scripts import commands_in

    result = None
    if first_line.strip().startswith("--"):
        extra, options = subject_and_options(uncommented(first_line), ["--from"])
        player().do(f"restore {options['from']} {extra}")
        first_line = ""
    for number, command in commands_in([first_line, *rest.split("\n")], session()):
        show(moollm_nb.Result(Reply(Code(f"> {command}"))))
        try:
            result = run(command)
            if isinstance(result.value, CommandError):  # A line of several commands stopped.
                raise result.value
        except CommandError as mistake:
            raise CommandError(f"Line {number} ({command[:60]}): {mistake}") from None
    return result


def session() -> Session:
    from moollm_nb.player import session_of

    return session_of(player())


def player() -> Player:
    from moollm_nb.player import current_or_none

    return current_or_none() or _announced(moollm_nb.current())


def _announced(player: Player) -> Player:
    """Say which world was opened unasked. The room is left for the command itself to show."""
    from moollm_nb.commands.reply import Reply, Text
    from moollm_nb.player import opening_of

    which_world = opening_of(player).text.partition("\n\n")[0]
    show(moollm_nb.Result(Reply(Text(f"No world was open. {which_world}", "aside"))))
    return player


def _room_folder_entered_by(command: str) -> Path | None:
    from moollm_nb.storage.disk_files import DiskFiles
    from moollm_nb.world.folders import declaration

    verb, *place = (uncommented(command) or command).split(maxsplit=1)
    if verb.lower() != "enter" or not place:
        return None
    folder = os.path.expanduser(unquoted(place[0]))
    is_room = os.path.isdir(folder) and declaration(
        DiskFiles(os.path.realpath(folder)), ".", "ROOM"
    )
    return Path(folder).resolve() if is_room else None


def _enter_in_place(folder: Path) -> Result:
    from moollm_nb.player import make_current
    from moollm_nb.world.opening import find_root

    root = find_root(folder)
    me = _announced(make_current(moollm_nb.open_world(root)))
    path = folder.relative_to(root).as_posix()
    return show(me.do("enter" if me.here.path == path else f'enter "{path}"'))
