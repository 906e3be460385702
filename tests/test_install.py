"""Install as a user would, far from the checkout, and play a real world in the result."""

import json
import zipfile
from pathlib import Path

import nbformat
import pytest

from moollm_nb.cli import TOUR
from tests.environments import attempt, run
from tests.worlds import first_notebook

PLAY = first_notebook("../shared/worlds/adventure-3")
WATCH_THE_NETWORK = """
import shutil, sys
reached = []
network = ("socket.connect", "socket.getaddrinfo", "socket.sendto")
sys.addaudithook(lambda event, details: event in network and reached.append(details))
"""
CHECK_THE_SETTING = """
import moollm_nb
assert moollm_nb.__file__.startswith(sys.prefix), moollm_nb.__file__
assert not shutil.which("dot")
assert not reached, reached
"""
WIDGET = "application/vnd.jupyter.widget-view+json"


@pytest.fixture
def git_url(repository):
    return f"git+{repository.as_uri()}"


def test_the_wheel_holds_what_users_need_and_no_litter(wheel, checkout):
    with zipfile.ZipFile(wheel) as archive:
        names = set(archive.namelist())
    files = (each.relative_to(checkout / "widgets") for each in checkout.glob("widgets/**/*.*"))
    front_end = {f"moollm_nb/static/{each.as_posix()}" for each in files}
    assert front_end | {f"moollm_nb/example_notebooks/{TOUR}", "moollm_nb/py.typed"} <= names
    assert "moollm_nb/worlds/tour/ADVENTURE.yml" in names
    assert "moollm_nb/example_notebooks/recordings/speed-of-light.jsonl" in names
    assert all(name.startswith("moollm_nb") for name in names)
    assert not [name for name in names if "moollm-play" in name or "checkpoints" in name]


@pytest.fixture(scope="module", params=["3.11", "3.13"])
def environment(request, new_environment):
    """Shared by both sources, since compiling the dependencies is most of what an install costs."""
    return new_environment(request.param)


@pytest.mark.parametrize("source", ["wheel", "git_url"])
def test_a_fresh_install_plays_a_real_world(source, environment, request, real_worlds, tmp_path):
    environment.pip("uninstall", "moollm-nb")
    # --exact takes away whatever the other source needed and this one does not ask for.
    environment.pip("install", "--exact", request.getfixturevalue(source), "nbclient")
    scripts = environment.python.parent
    (tmp_path / "shared").mkdir()
    (tmp_path / "shared" / "worlds").symlink_to(real_worlds)
    bare = {"PATH": str(scripts), "HOME": str(tmp_path / "home")}

    # Once line by line in the plain kernel; once as a single cell in ours, with no %load_ext.
    cells, kernel = (PLAY, "python3") if source == "wheel" else (["\n".join(PLAY[1:])], "moollm")
    outputs = execute([WATCH_THE_NETWORK, *cells, CHECK_THE_SETTING], kernel, tmp_path, bare)

    assert [each for each in outputs if "data" not in each] == []
    assert sum(WIDGET in each.data for each in outputs) == 4
    stills = [each.data for each in outputs if WIDGET not in each.data]
    assert len(stills) == len(PLAY) - 1
    assert "isn't that $5 lamp mine?" in stills[-2]["text/plain"]
    assert "data:image/svg+xml" in stills[-1]["text/html"]
    assert list(tmp_path.glob("work/moollm-play/*/adventure-3/*/inbox/lamp.yml"))
    check_the_programs(bare)


def execute(cells, kernel, tmp_path, environment):
    file = tmp_path / "work" / "play.ipynb"
    file.parent.mkdir()
    nbformat.write(nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)]), file)
    run("jupyter-execute", f"--kernel_name={kernel}", "--inplace", file, env=environment)
    return [output for cell in nbformat.read(file, 4).cells for output in cell.outputs]


def check_the_programs(environment):
    kernels = json.loads(run("jupyter-kernelspec", "list", "--json", env=environment))
    assert kernels["kernelspecs"]["moollm"]["spec"]["display_name"] == "MOOLLM"
    assert "JupyterLab is not installed" in attempt("moollm-nb", "lab", env=environment).stderr
    examples = run(
        "python", "-c", "from moollm_nb import cli; print(cli.examples())", env=environment
    )
    assert Path(examples.strip(), TOUR).is_file()
    for program in ("send", "monitor", "scan"):
        assert "usage" in run(f"simple-room-{program}", "--help", env=environment).lower()
