"""The page that plays one world as a game. Its own files are in widgets/page/."""

import html
import io
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path
from string import Template

from moollm_nb.player.opening import fork_of
from moollm_nb.publishing import runtime
from moollm_nb.publishing.runtime import Runtime, checksum

_PACKAGE = Path(__file__).resolve().parents[1]
# IPython and ipywidgets ask for these, but only a shell or a notebook imports them.
_ONLY_FOR_TYPING_CODE = ("jedi", "jupyterlab-widgets", "prompt-toolkit")


def write(site: Path, world: Path, paths: Iterable[str], pyodide: Path | None) -> Runtime:
    """Write the page in an empty folder, with these files and folders of the world."""
    with fork_of(world) as player:  # A world that cannot be played is refused here.
        title = player.world.name
    paths = sorted(paths)
    # Unlike the archive's own bytes, this is the same whichever machine compresses them.
    edition = checksum(_archive(world, paths, zipfile.ZIP_STORED))
    archive, archive_name = _archive(world, paths, zipfile.ZIP_DEFLATED), f"world-{edition}.zip"
    (site / archive_name).write_bytes(archive)
    python = runtime.write(site, ["moollm-nb", "anywidget"], pyodide, without=_ONLY_FOR_TYPING_CODE)
    game = {"name": world.name, "edition": edition, "world": archive_name, "size": len(archive)}
    page = Template((_page_folder() / "index.html").read_text("utf-8")).substitute(
        title=html.escape(title),
        game=html.escape(json.dumps(game | {"loader": python.loader})),
        scripts=_copy_scripts(site),
    )
    (site / "index.html").write_text(page, "utf-8")
    return python


def _archive(world: Path, paths: Iterable[str], compression: int) -> bytes:
    """Pack a world with no dates, so that only a change in its contents makes a new edition."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for path in paths:
            is_folder = (world / path).is_dir()
            member = zipfile.ZipInfo(f"{path}/" if is_folder else path)
            member.create_system = 3  # Otherwise Windows writes other bytes.
            archive.writestr(member, b"" if is_folder else (world / path).read_bytes(), compression)
    return packed.getvalue()


def _copy_scripts(site: Path) -> str:
    """Copy the scripts and styles, and return their folder's name, which changes when they do."""
    files = sorted(each for each in _page_folder().iterdir() if each.suffix in (".js", ".css"))
    folder = site / f"page-{checksum(b''.join(each.read_bytes() for each in files))}"
    folder.mkdir()
    for file in files:
        (folder / file.name).write_bytes(file.read_bytes())
    return folder.name


def _page_folder() -> Path:
    shipped = _PACKAGE / "static"
    return (shipped if shipped.is_dir() else _PACKAGE.parent / "widgets") / "page"
