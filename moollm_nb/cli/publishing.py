"""The `publish` command."""

import argparse
from collections.abc import Callable
from pathlib import Path

from moollm_nb.cli.course import examples


def add_command(add_parser: Callable[..., argparse.ArgumentParser]) -> None:
    command = add_parser("publish", help="make a website that plays", description=publish.__doc__)
    command.add_argument(
        "folder",
        metavar="FOLDER",
        nargs="?",
        help="notebooks and worlds, or one world, which may be bundled (default: the course)",
    )
    command.add_argument(
        "--out", metavar="SITE", type=Path, required=True, help="the folder to write the site in"
    )
    command.add_argument(
        "--pyodide",
        metavar="DIR",
        type=Path,
        help="the folder of the npm package pyodide, so that the site fetches nothing elsewhere",
    )
    command.set_defaults(run=publish)


def publish(options: argparse.Namespace) -> int:
    """Make a static site that runs in the browser: JupyterLite, or for a world alone its game."""
    from moollm_nb.publishing.publish import publish
    from moollm_nb.publishing.report import report

    site, pyodide = options.out.expanduser(), options.pyodide and options.pyodide.expanduser()
    print(report(publish(_folder(options.folder), site, pyodide), site))
    return 0


def _folder(given: str | None) -> Path:
    from moollm_nb.world.errors import CommandError
    from moollm_nb.world.opening import world_folder

    if given is None:
        return examples()
    path = Path(given).expanduser()
    if not given or path.is_file():
        raise CommandError(f'"{given}" is not a folder. `publish` takes all of one folder.')
    has_notebooks = path.is_dir() and any(path.glob("*.ipynb"))
    return world_folder(given, bundled=not has_notebooks)
