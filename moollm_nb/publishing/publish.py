"""Publishing a folder: as a JupyterLite site if it has notebooks, or else as its world's game."""

import sys
from dataclasses import dataclass
from pathlib import Path

from moollm_nb.publishing import game_page, lite_site, notebooks, runtime
from moollm_nb.publishing.choosing import Chosen, choose
from moollm_nb.publishing.replacing import replacing
from moollm_nb.world.errors import CommandError
from moollm_nb.world.opening import find_root


@dataclass(frozen=True)
class Published:
    """What was published, for the report."""

    chosen: Chosen
    kept: list[str]  # What others had added to the site.
    lacking: dict[str, list[str]]  # Modules that the site does not carry, with their importers.
    is_self_contained: bool
    download: int  # About the bytes that a first visit fetches, before any compression.
    size: int


def publish(folder: Path, site: Path, pyodide: Path | None) -> Published:
    """Make a static site of a folder. A refusal or a failure leaves an earlier site as it was."""
    try:
        return _publish(folder.resolve(), site.resolve(), pyodide)
    except OSError as error:
        where = f" {error.filename}:" if error.filename else ""
        raise CommandError(f"Nothing was published.{where} {error.strerror or error}.") from None


def _publish(folder: Path, site: Path, pyodide: Path | None) -> Published:
    _check_places(folder, site)
    avoided = {site: "the site itself"}
    if pyodide:
        runtime.check_pyodide(pyodide)
        avoided[pyodide.resolve()] = "the runtime's folder"
    chosen = choose(folder, avoided)
    imports = {path: notebooks.imports_of(folder, path) for path in chosen.notebooks}
    wanted = {name for each in imports.values() for name in each} - _provided(chosen)
    if chosen.notebooks:
        lite_site.check_installed()
    else:
        _check_one_world(chosen)
    with replacing(site) as (fresh, kept):
        if chosen.notebooks:
            python = lite_site.write(fresh, chosen, pyodide, wanted)
            besides = lite_site.LITE_DOWNLOAD + chosen.files[chosen.notebooks[0]]
        else:
            python = game_page.write(fresh, folder, [*chosen.folders, *chosen.files], pyodide)
            besides = _size(fresh) - _size(fresh / "python")
        (fresh / ".nojekyll").touch()  # GitHub Pages would drop names that begin with _.
        size = _size(fresh)
    lacking = {
        name: [path for path in imports if name in imports[path]]
        for name in sorted(wanted - python.modules)
    }
    return Published(chosen, kept, lacking, bool(pyodide), python.download + besides, size)


def _check_places(folder: Path, site: Path) -> None:
    if folder.is_relative_to(site):
        raise CommandError(
            f"A site at {site} would replace the folder that it is made from. Give another --out."
        )
    if Path.cwd().is_relative_to(site):
        raise CommandError(f"The site would replace the working folder. Run this outside {site}.")


def _check_one_world(chosen: Chosen) -> None:
    """Refuse a folder without notebooks, unless it is one whole world."""
    folder = chosen.root
    if not chosen.worlds:
        raise CommandError(
            f"There is nothing to publish in {folder}: it has no notebook, and no ROOM.yml."
        )
    if (root := find_root(folder)) != folder:
        raise CommandError(f"{folder} is only a part of a world. Publish {root}.")
    inner = [each for each in chosen.worlds if each != "." and _has_adventure(folder / each)]
    if inner:
        raise CommandError(
            f"{folder} has no notebook, and is not itself a world. "
            f"Add a notebook, or publish one world, such as {folder / inner[0]}."
        )


def _has_adventure(folder: Path) -> bool:
    return any(each.stem.upper() == "ADVENTURE" for each in folder.iterdir())


def _provided(chosen: Chosen) -> set[str]:
    """Return the modules that need no wheel: Python's, Pyodide's, and the folder's own."""
    own = (Path(path) for path in chosen.files if path.endswith(".py"))
    names = {name for each in own for name in (each.stem, *each.parent.parts)}
    return {*sys.stdlib_module_names, "js", "pyodide", *names}


def _size(folder: Path) -> int:
    return sum(each.stat().st_size for each in folder.rglob("*") if each.is_file())
