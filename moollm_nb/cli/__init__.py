"""The `moollm-nb` program. Each command imports what it needs when it runs, to start quickly."""

import argparse
import gc
import io
import json
import os
import sys
import sysconfig
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, redirect_stdout
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path

from moollm_nb.chat.program import is_closed_pipe
from moollm_nb.cli import publishing
from moollm_nb.cli.course import copy_missing, examples
from moollm_nb.world.errors import CommandError

TOUR = "01-tour.ipynb"


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # Into a pipe or a file, Windows would write an old code page, which lacks most letters.
            is_old = sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ
            stream.reconfigure(encoding="utf-8" if is_old else None, errors="backslashreplace")
    try:
        status: int = options.run(options)
        sys.stdout.flush()
    except CommandError as error:  # The world could not be opened.
        _refuse(str(error))
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        if not is_closed_pipe(error):
            raise
        # Python would complain again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    return status


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="moollm-nb", description="MOOLLM microworlds in Jupyter.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    command = commands.add_parser(
        "lab", help="open the tour in JupyterLab", description=lab.__doc__
    )
    command.add_argument(
        "folder",
        metavar="FOLDER",
        nargs="?",
        type=Path,
        default="moollm-notebooks",
        help="where your notebooks are kept (default: %(default)s)",
    )
    command.add_argument("--port", type=int, help="the port for JupyterLab to listen on")
    command.add_argument("--no-browser", action="store_true", help="only print the address")
    command.set_defaults(run=lab)

    command = commands.add_parser("lint", help="check a world's files", description=lint.__doc__)
    command.add_argument("path", metavar="PATH", help="the world's folder")
    command.add_argument("--json", action="store_true", help="print the findings as a JSON list")
    command.set_defaults(run=lint)

    def add_command(run: Callable[[argparse.Namespace], int], help: str) -> argparse.ArgumentParser:
        command = commands.add_parser(run.__name__, help=help, description=run.__doc__)
        command.add_argument("world", metavar="WORLD", help="the world's folder")
        command.add_argument("--player", metavar="NAME", help="the character to play")
        command.add_argument("--seed", metavar="N", type=int, default=0, help="the seed for chance")
        command.add_argument("--game", action="store_true", help="play in game mode")
        command.set_defaults(run=run)
        return command

    for_authors = "also allow an author's commands, such as DIG, SET and UNDO"
    command = add_command(do, "give one command in a world")
    command.add_argument("command", metavar="COMMAND", nargs="+", help="such as: get lamp")
    command.add_argument("--json", action="store_true", help="print the reply as a JSON object")
    command.add_argument("--author", action="store_true", help=for_authors)

    command = add_command(mcp, "let an agent play, over the Model Context Protocol")
    command.add_argument("--author", action="store_true", help=for_authors)

    place = add_command(play, "play a world in the terminal").add_mutually_exclusive_group()
    place.add_argument("--into", metavar="DIR", help="where to put the copy")
    place.add_argument("--in-place", action="store_true", help="change the world itself")

    command = commands.add_parser("grade", help="grade students' games", description=grade.__doc__)
    command.add_argument("world", metavar="WORLD", help="your own copy of the world")
    submission = "a notebook, or the folder of a played copy"
    command.add_argument("submission", metavar="SUBMISSION", nargs="+", help=submission)
    command.add_argument("--csv", metavar="FILE", type=Path, help="write a row for each one")
    command.add_argument("--seed", metavar="N", type=int, default=0, help="the seed for chance")
    command.set_defaults(run=grade)
    publishing.add_command(commands.add_parser)
    return parser


def do(options: argparse.Namespace) -> int:
    """Give a command in a world, in place. Exits 1 if it is refused, and 2 if there is no world."""
    with _importing_quickly():
        from moollm_nb.cli.acting import attempt, open_from_outside

    opening = options.world, options.player, options.seed, options.game, options.author
    with open_from_outside(*opening) as me:
        answer = attempt(me, " ".join(options.command))
        if shown := json.dumps(answer.to_dict()) if options.json else answer.result.text:
            print(shown, flush=True)
    if answer.refusal and not options.json:
        print(answer.refusal, file=sys.stderr)
    return int(bool(answer.error))


def mcp(options: argparse.Namespace) -> int:
    """Serve one character of a world, in place, to an MCP client on standard input and output."""
    from moollm_nb.cli.acting import open_from_outside

    try:
        from moollm_nb.cli.server import server_for
    except ImportError as error:
        return _refuse(
            f"This needs version 2 of the MCP SDK ({error}). "
            f'Run: {sys.executable} -m pip install "mcp>=2,<3"'
        )
    opening = options.world, options.player, options.seed, options.game, options.author
    with ExitStack() as stack:
        with redirect_stdout(sys.stderr):  # A feature may print as it loads.
            server = server_for(stack.enter_context(open_from_outside(*opening)))
        server.run("stdio")
    return 0


def play(options: argparse.Namespace) -> int:
    """Play a fresh copy of a folder or of a bundled world, by typing or from a pipe."""
    from moollm_nb import player
    from moollm_nb.cli import terminal

    how = {"player": options.player, "seed": options.seed, "game": options.game}
    if options.in_place:
        me = player.open_world(options.world, **how)
    else:
        me = player.play(options.world, options.into, **how)
    with me:
        terminal.play(me)
    return 0


def grade(options: argparse.Namespace) -> int:
    """Play each submission's commands in a fork of WORLD, as a game. None of its Python is run."""
    from moollm_nb.grading import reports
    from moollm_nb.grading.grades import Grader

    if options.csv and options.csv.suffix.lower() == ".ipynb":  # As after `--csv *.ipynb`.
        raise CommandError(f"--csv would overwrite the notebook {options.csv}. Name a .csv file.")
    grader = Grader(options.world, options.seed)
    grades = [grader.grade(each) for each in options.submission]
    print(reports.as_table(grades, grader.goals))
    if options.csv:
        try:  # The byte order mark is how Excel knows UTF-8.
            with options.csv.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
                reports.write_csv(file, grades, grader.goals)
        except OSError as error:
            raise CommandError(f"Cannot write {options.csv}: {error.strerror}.") from None
    return 0


def lab(options: argparse.Namespace) -> int:
    """Copy the example notebooks into FOLDER, overwriting nothing, and open JupyterLab there."""
    if find_spec("jupyterlab") is None:
        return _refuse(
            f"JupyterLab is not installed. Run: {sys.executable} -m pip install jupyterlab"
        )
    folder = options.folder.expanduser()
    try:
        copied = copy_missing(examples(), folder)
    except OSError as error:
        return _refuse(f"Cannot copy the examples to {folder}: {error.strerror}.")
    if copied:
        print(f"Copied {copied} example file{'s' * (copied > 1)} to {folder}.", flush=True)
    _start_jupyterlab(folder, options)
    return 0


def lint(options: argparse.Namespace) -> int:
    """List a world's faults. Exits 1 if any is an error, and 2 if the world cannot be read."""
    from moollm_nb.commands.session import Session
    from moollm_nb.features.installed import rulebook
    from moollm_nb.render.text import one_line
    from moollm_nb.storage.errors import StorageError
    from moollm_nb.world.lint import summary_of
    from moollm_nb.world.opening import start_room, world_folder
    from moollm_nb.world.world import World

    try:
        world = World.on_disk(world_folder(options.path))
        start_room(world.atlas)
        Session.open(world, rulebook(), None, 0)  # It tells the world of the features' steps.
        findings = world.lint()
    except (CommandError, StorageError) as error:
        _refuse(str(error))
        return 2
    if options.json:
        print(json.dumps(list(map(asdict, findings)), indent=2))
    else:
        lines = [f"{e.place}: {e.severity} {e.type}: {e.message} {e.suggestion}" for e in findings]
        text = "\n".join([*map(one_line, lines), summary_of(findings)])
        print(text)
    return int(any(each.severity == "ERROR" for each in findings))


def _start_jupyterlab(folder: Path, options: argparse.Namespace) -> None:
    from jupyterlab.labapp import LabApp

    flags = [f"--ServerApp.root_dir={folder.resolve()}", f"--LabApp.default_url=/lab/tree/{TOUR}"]
    if options.port is not None:
        flags.append(f"--port={options.port}")
    if options.no_browser:
        flags.append("--no-browser")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        flags.append("--allow-root")  # In a container there is often no other user.
    # So that cells and terminals find the chat programs, though no environment was activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    LabApp.launch_instance(flags)  # type: ignore[no-untyped-call]


@contextmanager
def _importing_quickly() -> Iterator[None]:
    """Keep the garbage collector from going through the modules, while they load and at exit."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


def _refuse(reason: str) -> int:
    print(f"moollm-nb: {reason}", file=sys.stderr)
    return 1
