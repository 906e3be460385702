import json
import os
import re
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from importlib.util import find_spec
from urllib.error import URLError

import pytest

from moollm_nb import cli


@pytest.fixture
def examples(tmp_path, monkeypatch):
    """Read-only examples, as a system-wide install has, with what playing them leaves behind."""
    folder = tmp_path / "examples"
    for name in (cli.TOUR, "more/02.ipynb", ".ipynb_checkpoints/old", "moollm-play/tour/ROOM.yml"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("ours")
        (folder / name).chmod(0o444)
    monkeypatch.setattr(cli, "examples", lambda: folder)
    return folder


@pytest.fixture
def started(need, monkeypatch):
    """The folders in which JupyterLab would have been started."""
    need(find_spec("jupyterlab"), "jupyterlab is not installed")
    folders = []
    monkeypatch.setattr(cli, "_start_jupyterlab", lambda folder, _: folders.append(folder))
    return folders


def files_in(folder):
    files = (file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_text() for file in files}


@pytest.mark.needs("modes")
def test_lab_makes_writable_copies_of_the_examples(examples, started, tmp_path, capsys):
    assert cli.main(["lab"]) == 0
    folder = tmp_path / "moollm-notebooks"
    assert files_in(folder) == {cli.TOUR: "ours", "more/02.ipynb": "ours"}
    assert (folder / cli.TOUR).stat().st_mode & 0o200
    assert [each.resolve() for each in started] == [folder]
    assert capsys.readouterr().out == "Copied 2 example files to moollm-notebooks.\n"


def test_lab_overwrites_nothing_and_adds_what_is_missing(examples, started, tmp_path):
    folder = tmp_path / "my notes"
    (folder / "more").mkdir(parents=True)
    (folder / cli.TOUR).write_text("mine")
    assert cli.main(["lab", "my notes"]) == 0
    assert files_in(folder) == {cli.TOUR: "mine", "more/02.ipynb": "ours"}


@pytest.mark.needs("symlinks")
def test_lab_leaves_a_link_or_a_file_that_is_in_the_way(examples, started, tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    (folder / cli.TOUR).symlink_to(tmp_path / "gone")
    (folder / "more").write_text("mine")
    assert cli.main(["lab", "notes"]) == 0
    assert files_in(folder) == {"more": "mine"}
    assert not (tmp_path / "gone").exists()


def test_lab_in_the_examples_themselves_copies_nothing(examples, started, capsys):
    before = files_in(examples)
    assert cli.main(["lab", str(examples)]) == 0
    assert (files_in(examples), capsys.readouterr().out) == (before, "")


def test_lab_refuses_a_file_for_a_folder(examples, started, tmp_path, capsys):
    (tmp_path / "notes").write_text("mine")
    assert cli.main(["lab", "notes"]) == 1
    assert capsys.readouterr().err == (
        "moollm-nb: Cannot copy the examples to notes: it is a file, not a folder.\n"
    )
    assert not started


def test_lab_says_how_to_get_jupyterlab(examples, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "jupyterlab", None)
    assert cli.main(["lab", "notes"]) == 1
    assert capsys.readouterr().err.endswith(" -m pip install jupyterlab\n")
    assert not (tmp_path / "notes").exists()


@pytest.mark.parametrize("arguments", [[], ["lob"], ["lab", "--port", "x"]])
def test_a_bad_command_line_gets_the_usage(arguments, capsys):
    with pytest.raises(SystemExit, match="2"):
        cli.main(arguments)
    assert "usage: moollm-nb" in capsys.readouterr().err


def fetch(address):
    """The server prints its address a moment before it listens there."""
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    for _ in range(150):
        with suppress(URLError), direct.open(address, timeout=60) as reply:
            return json.load(reply)
        time.sleep(0.2)
    pytest.fail(f"Nothing is served at {address}")


def test_lab_really_serves_the_tour(need, tmp_path):
    need(find_spec("jupyterlab"), "jupyterlab is not installed")
    private = {
        f"JUPYTER_{kind}_DIR": str(tmp_path / kind) for kind in ("CONFIG", "DATA", "RUNTIME")
    }
    program = [sys.executable, "-c", "from moollm_nb.cli import main; main()"]
    with subprocess.Popen(
        [*program, "lab", "my notes", "--no-browser", "--port", "0"],
        env=os.environ | private | {"IPYTHONDIR": str(tmp_path / "ipython")},
        stdin=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            address = re.compile(rf"(http://127.0.0.1:\d+)/lab/tree/{cli.TOUR}(\?token=\w+)")
            site, token = next(filter(None, map(address.search, server.stderr))).groups()
            assert fetch(f"{site}/api/contents/{cli.TOUR}{token}")["content"]["cells"]
        finally:
            server.terminate()
    assert (tmp_path / "my notes" / cli.TOUR).is_file()
