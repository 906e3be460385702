"""The page that plays one world as a game. Its own files are in widgets/page/."""

import html
import io
import json
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from string import Template

from moollm_nb.features.pictures import scaling
from moollm_nb.features.pictures.blocks import LONGEST_SIDE
from moollm_nb.features.pictures.gallery import MOST_BYTES
from moollm_nb.player.opening import fork_of
from moollm_nb.publishing import runtime
from moollm_nb.publishing.runtime import Runtime, checksum
from moollm_nb.world.pictures import SUFFIXES

_PACKAGE = Path(__file__).resolve().parents[1]
# IPython and ipywidgets ask for these, but only a shell or a notebook imports them.
_ONLY_FOR_TYPING_CODE = ("jedi", "jupyterlab-widgets", "prompt-toolkit")


def write(site: Path, world: Path, paths: Iterable[str], pyodide: Path | None) -> Runtime:
    """Write the page in an empty folder, with these files and folders of the world."""
    with fork_of(world) as player:  # A world that cannot be played is refused here.
        title = player.world.name
    archive, edition = _pack(world, sorted(paths))
    archive_name = f"world-{checksum(archive)}.zip"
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


def _pack(world: Path, paths: Iterable[str]) -> tuple[bytes, str]:
    """Return a world as a zip, and its edition, which only a change to its own files can change."""
    packed, checksums = io.BytesIO(), {}
    with zipfile.ZipFile(packed, "w") as archive:
        for path in paths:
            is_folder = (world / path).is_dir()
            name, raw = (f"{path}/", b"") if is_folder else (path, (world / path).read_bytes())
            checksums[name] = checksum(raw)
            archive.writestr(zipfile.ZipInfo(name), _as_shown(name, raw), zipfile.ZIP_DEFLATED)
    return packed.getvalue(), checksum(json.dumps(checksums).encode())


def _as_shown(name: str, raw: bytes) -> bytes:
    """Scale a picture down to what a game shows of it, which the page's Python could not do."""
    if name.lower().endswith(SUFFIXES):
        with suppress(scaling.CannotShow):
            return scaling.thumbnail(raw, LONGEST_SIDE, MOST_BYTES).content
    return raw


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
