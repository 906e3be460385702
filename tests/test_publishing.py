"""`moollm-nb publish`: what goes into a site, what stays out, and what is never overwritten."""

import io
import json
import os
import subprocess
import sys
import tomllib
import zipfile
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from moollm_nb import play
from moollm_nb.cli import main
from moollm_nb.publishing import choosing, lite_site, notebooks, runtime, wheels
from moollm_nb.publishing.replacing import replacing
from moollm_nb.world.errors import CommandError
from tests.browser import sites
from tests.platforms import skip_without
from tests.worlds import HOUSE, write_files


def notebook(*cells):
    cells = [{"cell_type": "code", "source": each} for each in cells]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


def contents(folder):
    found = sorted(folder.rglob("*"))
    return {e.relative_to(folder).as_posix(): e.is_file() and e.read_bytes() for e in found}


def refusal(capsys, *arguments):
    """Publish, see that it is refused and changes nothing, and return the reason."""
    before = contents(Path.cwd())
    assert main(["publish", *map(str, arguments)]) == 2
    assert contents(Path.cwd()) == before
    return capsys.readouterr().err


@pytest.fixture(scope="module")
def pyodide(need):
    folder = sites.npm_pyodide()
    need(folder, "there is no npm on PATH to fetch Pyodide")
    return folder


@pytest.fixture(scope="module")
def lessons(tmp_path_factory, pyodide):
    """A teacher's untidy folder, published into itself. Gives the folder and the report."""
    skip_without("symlinks")
    folder = tmp_path_factory.mktemp("teacher") / "lessons"
    write_files(folder / "week 2/house", HOUSE)
    play(folder / "week 2/house", into=folder / "my attempt").close()
    write_files(
        folder,
        {
            "lesson10.ipynb": notebook("import pandas as pd, json\nimport helper, moollm_nb"),
            "Lesson2.ipynb": notebook("%load_ext moollm_nb"),
            "helper.py": "",
            ".env": "KEY=secret",
            ".ipynb_checkpoints/old.ipynb": "broken",
            "moollm-play/x/notes.txt": "secret",
            "venv/pyvenv.cfg": "secret",
            "Thumbs.db": "secret",
            "week 2/house/.moollm/chat/hall.jsonl": "secret",
            "week 2/house/hall/inbox/.gitkeep": "",
            "../answers/key.txt": "secret",
        },
    )
    links = {"key": "../answers/key.txt", "all": "../answers", "env": ".env", "loop": "."}
    for name, target in (links | {"same.py": "helper.py", "gone": "nothing"}).items():
        (folder / name).symlink_to(target)
    before = contents(folder)
    command = [sys.executable, "-c", "from moollm_nb.cli import main; raise SystemExit(main())"]
    arguments = ["publish", ".", "--out", "site", "--pyodide", pyodide]
    done = subprocess.run([*command, *arguments], cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert {k: v for k, v in contents(folder).items() if k.split("/")[0] != "site"} == before
    return folder, done.stdout


def test_a_site_holds_the_notebooks_and_worlds_and_nothing_private(lessons):
    folder, _ = lessons
    files = contents(folder / "site/files")
    top = {path.split("/")[0] for path in files}
    assert top == {"Lesson2.ipynb", "lesson10.ipynb", "helper.py", "same.py", "week 2"}
    world = {k: v for k, v in contents(folder / "week 2/house").items() if "/." not in f"/{k}"}
    assert contents(folder / "site/files/week 2/house") == world
    assert (folder / "site/files/week 2/house/hall/inbox").is_dir()
    assert b"secret" not in b"".join(filter(None, files.values()))
    assert (folder / "site/.nojekyll").is_file()


def test_the_report_says_what_is_in_and_what_is_out(lessons):
    lines = [line.strip() for line in lessons[1].splitlines()]
    assert lines[1:5] == [
        "Notebooks: Lesson2.ipynb, lesson10.ipynb",
        "Worlds: week 2/house",
        "Other files: helper.py, same.py",
        "It opens at Lesson2.ipynb.",
    ]
    assert lines[5:16] == [
        "Left out:",
        "Checkpoints: .ipynb_checkpoints",
        "Environments: venv",
        "Hidden: .env, week 2/house/.moollm, week 2/house/people/.meta.yml, "
        "week 2/house/hall/inbox/.gitkeep",
        "Left by other programs: Thumbs.db",
        "Links that lead outside: all, key",
        "Links to no file: gone, loop",
        "Links to what is left out: env",
        "Play copies: moollm-play, my attempt",
        "The site lacks these modules, so importing them will fail:",
        "pandas: lesson10.ipynb",
    ]


def test_a_site_has_only_our_extensions_and_no_local_path(lessons, checkout, pyodide):
    site = lessons[0] / "site"
    config = json.loads((site / "jupyter-lite.json").read_text())["jupyter-config-data"]
    assert sorted(each["name"] for each in config["federated_extensions"]) == [
        "@jupyter-widgets/jupyterlab-manager",
        "@jupyter-widgets/jupyterlab-sidecar",
        "@jupyterlite/pyodide-kernel-extension",
        "anywidget",
        "moollm-site",
    ]
    files = contents(site)
    for name in [each for each in files if "moollm_nb-" in each or "pyyaml-" in each]:
        archive = zipfile.ZipFile(site / name)
        files |= {each: archive.read(each) for each in archive.namelist()}
    assert {"moollm_nb/static/pie.js", "moollm_nb/worlds/tour/ADVENTURE.yml"} <= set(files)
    for place in map(os.fsencode, (lessons[0], checkout, sys.prefix, pyodide)):
        assert [name for name, data in files.items() if data and place in data] == []


def test_no_cache_can_serve_stale_code(lessons):
    site = lessons[0] / "site"
    assert "fetch(liteUrl, { cache: 'no-cache' })" in (site / "config-utils.js").read_text()
    for pattern in ("python/*.js", "python/*/moollm_nb-*.whl", "extensions/moollm-site/*"):
        [file] = site.glob(pattern)
        assert runtime.checksum(file.read_bytes()) in str(file)


def test_the_site_and_other_sites_are_left_out_the_next_time(lessons):
    folder, _ = lessons
    assert choosing.choose(folder, {}).left_out["site"] == "other sites"
    assert choosing.choose(folder, {folder / "site": "itself"}).left_out["site"] == "itself"


def test_with_no_folder_the_course_is_published(checkout, capsys):
    assert main(["publish", "--out", "site"]) == 0
    assert "It opens at 01-tour.ipynb." in capsys.readouterr().out
    course = checkout / "example_notebooks"
    for file in (*course.glob("*.ipynb"), *course.glob("recordings/*")):
        assert Path("site/files", file.relative_to(course)).read_bytes() == file.read_bytes()
    assert not list(Path("site").rglob("*.wasm")), "By default Pyodide comes from its CDN."
    assert os.listdir() == ["site"]


def test_a_world_alone_is_a_game_and_publishing_it_again_keeps_what_was_added(capsys):
    assert main(["publish", "mystery", "--out", "site"]) == 0
    assert "as a game" in capsys.readouterr().out
    first = contents(Path("site"))
    write_files(Path("site"), {"CNAME": "example.org", ".git/HEAD": "ref", "python/mine.txt": "x"})
    write_files(Path("house"), HOUSE)
    assert main(["publish", "house", "--out", "site"]) == 0
    assert "Kept in the site: .git, CNAME, python/mine.txt" in capsys.readouterr().out
    second = contents(Path("site"))
    assert (second["CNAME"], second[".git/HEAD"]) == (b"example.org", b"ref")
    [old], [new] = ([k for k in each if k.startswith("world-")] for each in (first, second))
    assert old != new
    assert sorted(os.listdir()) == ["house", "site"]


@pytest.mark.parametrize(
    ("files", "arguments", "reason"),
    [
        ({"site/notes.txt": "mine"}, "mystery --out site", "not a site that `publish` made"),
        ({"site/.moollm-site.json": "[1"}, "mystery --out site", "not a site that `publish` made"),
        ({"site": "mine"}, "mystery --out site", "is a file"),
        ({"a": "mine"}, "mystery --out a/site", "Nothing was published"),
        ({"f/a.ipynb": notebook()}, "f --out f", "replace the folder that it is made from"),
        ({"up/f/a.ipynb": notebook()}, "up/f --out up", "replace the folder that it is made from"),
        ({}, "mystery --out .", "replace the working folder"),
        ({}, "mistery --out site", "Did you mean mystery?"),
        ({"a.ipynb": notebook()}, "a.ipynb --out site", "is not a folder"),
        ({"f/.hidden": ""}, "f --out site", "no notebook, and no ROOM.yml"),
        ({"f/a/ADVENTURE.yml": "", "f/b/ADVENTURE.yml": ""}, "f --out site", "publish one world"),
        ({"f/ADVENTURE.yml": "", "f/a/ROOM.yml": ""}, "f/a --out site", "only a part of a world"),
        ({"f/ADVENTURE.yml": ""}, "f --out site", "has no rooms"),
        ({"f/a.ipynb": ""}, "f --out site", "a.ipynb is not a notebook"),
        ({"f/a.ipynb": '<<<<<<< HEAD\n{"cells"'}, "f --out site", "a.ipynb is not a notebook"),
        ({"f/a.ipynb": '{"nbformat": 3, "worksheets": []}'}, "f --out site", "nbformat"),
        ({"f/a.ipynb": notebook(), "f/100%.txt": ""}, "f --out site", "for the % in it"),
        ({"f/a.ipynb": notebook(), "f/a\nb": ""}, "f --out site", r"called 'a\nb'"),
        ({}, "mystery --out site --pyodide nowhere", "npm install pyodide@"),
        ({"p/pyodide/pyodide.mjs": ""}, "mystery --out site --pyodide p", "has no pyodide.mjs"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(files, arguments, reason, capsys):
    write_files(Path.cwd(), files)
    assert reason in refusal(capsys, *arguments.split())


def stand_in_for_pyodide(version, packages):
    lock = json.dumps({"info": {}, "packages": packages})
    files = {"package.json": json.dumps({"version": version}), runtime.LOCK: lock}
    write_files(Path("pyodide"), files | dict.fromkeys(runtime.SIZES, ""))
    return Path("pyodide")


def test_another_version_of_pyodide_is_refused(capsys):
    folder = stand_in_for_pyodide("0.27.1", {})
    said = refusal(capsys, "mystery", "--out", "site", "--pyodide", folder)
    assert f"holds Pyodide 0.27.1, not {runtime.PYODIDE_VERSION}" in said


def test_a_full_distribution_gives_the_packages_that_are_imported_and_no_others():
    needs = {"pandas": ["NumPy", "pygments"], "numpy": [], "scipy": ["numpy"], "pygments": []}
    listed = {n: {"file_name": f"{n}.whl", "imports": [n], "depends": d} for n, d in needs.items()}
    folder = stand_in_for_pyodide(runtime.PYODIDE_VERSION, listed)
    write_files(folder, {f"{name}.whl": name for name in needs})
    python = runtime.write(Path("site"), ["pygments"], folder, imports={"pandas", "torch"})
    assert python.modules == {"pandas", "numpy", "pygments"}
    copied = sorted(each.name for each in Path("site").glob("python/pyodide-*/*.whl"))
    assert copied == ["numpy.whl", "pandas.whl"]


def test_without_the_extra_the_remedy_is_given(capsys, monkeypatch):
    write_files(Path("f"), {"a.ipynb": notebook()})
    monkeypatch.setattr(metadata, "distributions", lambda **_: [])
    said = refusal(capsys, "f", "--out", "site")
    assert "needs the extra `publish`" in said
    assert "pip install jupyterlite-core==" in said


def test_an_index_is_needed_only_the_first_time(capsys, monkeypatch, tmp_path_factory):
    fetched = wheels.fetch_pinned()
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    assert wheels.fetch_pinned() == fetched
    cache = tmp_path_factory.mktemp("cache")
    monkeypatch.setattr(wheels, "user_cache_path", lambda _: cache)
    said = refusal(capsys, "mystery", "--out", "site")
    assert "needs a package index" in said
    assert "No matching distribution" in said


@pytest.mark.parametrize(
    ("sizes", "reason"),
    [([50 * 2**20 + 1], "0 is larger than 50 MiB"), ([50 * 2**20] * 11, "more than 500 MiB")],
)
def test_too_many_bytes_are_refused(sizes, reason, tmp_path):
    for number, size in enumerate(sizes):
        with open(str(number), "wb") as sparse:
            sparse.truncate(size)
    with pytest.raises(CommandError, match=reason):
        choosing.choose(tmp_path, {})


def test_too_many_files_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(choosing, "MOST_FILES", 3)
    write_files(tmp_path, {"a/1": "", "a/2": ""})
    assert len(choosing.choose(tmp_path, {}).files) == 2
    write_files(tmp_path, {"a/3": ""})
    with pytest.raises(CommandError, match="more than 3 files"):
        choosing.choose(tmp_path, {})


def build(site, files):
    with replacing(site) as (fresh, _):
        write_files(fresh, files)


@pytest.fixture
def site(tmp_path):
    build(tmp_path / "site", {"index.html": "old", "gone/a.js": "old"})
    return tmp_path / "site"


def test_an_interrupted_build_leaves_the_old_site_whole(site, tmp_path):
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt), replacing(site) as (fresh, _):
        write_files(fresh, {"index.html": "half"})
        raise KeyboardInterrupt
    assert contents(tmp_path) == before


KILLED = """
import os, pathlib
from moollm_nb.publishing.replacing import replacing
rename = pathlib.Path.rename
pathlib.Path.rename = lambda *paths: (rename(*paths), os._exit(9))
with replacing(pathlib.Path("site").resolve()):
    pass
"""


def test_a_kill_between_the_two_renames_loses_nothing(site):
    write_files(site, {"gone/mine.txt": "mine"})
    assert subprocess.run([sys.executable, "-c", KILLED]).returncode == 9
    build(site, {"index.html": "new"})
    files = {k: v for k, v in contents(site).items() if v and not k.startswith(".")}
    assert files == {"index.html": b"new", "gone/mine.txt": b"mine"}
    assert os.listdir() == ["site"]


@pytest.mark.parametrize(
    ("theirs", "reason"), [("index.html", "has been changed"), ("new.js", "has that name too")]
)
def test_somebodys_file_in_a_site_is_never_overwritten(site, tmp_path, theirs, reason):
    write_files(site, {theirs: "mine"})
    before = contents(tmp_path)
    with pytest.raises(CommandError, match=reason):
        build(site, {"index.html": "new", "new.js": "new"})
    assert contents(tmp_path) == before


def test_builds_of_one_site_take_turns(site):
    editions = [{f"{name}/{number}": name for number in range(100)} for name in "abcd"]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(build, [site] * 4, editions))
    assert {k: v.decode() for k, v in contents(site).items() if "/" in k} in editions


def test_imports_are_found_in_a_notebook_saved_on_windows(tmp_path):
    cells = ["import a.b as c, d  # e\r\nfrom f.g import h", "if x:\n  import i\nprint('import j')"]
    (tmp_path / "a.ipynb").write_text(notebook(*cells, "from . import k"), "utf-8-sig")
    assert notebooks.imports_of(tmp_path, "a.ipynb") == {"a", "d", "f", "i"}


def test_the_pinned_wheels_meet_each_others_needs_and_ours(checkout):
    pinned = {each.name: each for each in map(wheels.Wheel.read, wheels.fetch_pinned())}
    needs = tomllib.loads((checkout / "pyproject.toml").read_text())["project"]["dependencies"]
    for wheel in pinned.values():
        [about] = [e for e in zipfile.Path(io.BytesIO(wheel.data)).iterdir() if "-info" in e.name]
        needs += metadata.PathDistribution(about).requires or []
    browser = {"sys_platform": "emscripten", "python_version": "3.14", "extra": ""}
    unmet = {
        name
        for need in map(Requirement, needs)
        if not need.marker or need.marker.evaluate(browser)
        if (name := wheels.normal_name(need.name)) not in pinned
        or pinned[name].version not in need.specifier
    }
    # PyYAML is packed here, Pillow has no wheel, and only Notebook 6 needs the extension.
    assert unmet == {"pyyaml", "pillow", "widgetsnbextension"}


def test_the_versions_and_sizes_are_those_of_the_kernel_and_its_pyodide(pyodide):
    from jupyterlite_pyodide_kernel import __version__, constants

    assert (__version__, f"{constants.PYODIDE_CDN_URL}/") == (lite_site.LITE_VERSION, runtime.CDN)
    assert {name: (pyodide / name).stat().st_size for name in runtime.SIZES} == runtime.SIZES
