"""The package works at its dependencies' lowest versions, and on Colab's without upgrading them."""

import ast
import os
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests import course
from tests.conftest import CHECKOUT
from tests.environments import COLAB_PINS, attempt
from tests.kernel import Kernel
from tests.test_course import timeless, words_of

PYPROJECT = CHECKOUT / "pyproject.toml"
PROJECT = tomllib.loads(PYPROJECT.read_text(encoding="utf-8"))["project"]
OLDEST_PYTHON = PROJECT["requires-python"].removeprefix(">=")
NEEDED = [Requirement(each) for each in PROJECT["dependencies"]]
EXTRAS = {
    name: [Requirement(each) for each in wanted]
    for name, wanted in PROJECT["optional-dependencies"].items()
    if name not in ("bench", "dev")
}
OPTIONAL = [each for wanted in EXTRAS.values() for each in wanted]

# A test of each extra, and of each dependency that the tour leaves alone.
SMOKE_TESTS = {
    "gym": ("test_gym.py", "test_it_passes_check_env_on_a_player_and_when_made_by_name"),
    "lab": ("test_cli.py", "test_lab_really_serves_the_tour"),
    "llm": ("conversation/test_services.py", "test_a_busy_service_is_waited_for"),
    "mcp": ("test_mcp.py", "test_an_agent_observes_acts_and_is_refused"),
    "publish": ("test_publishing.py", "test_with_no_folder_the_course_is_published"),
    "beautifulsoup4": (
        "storage/test_encodings.py",
        "test_every_common_encoding_gives_the_same_text",
    ),
    "cloudpickle": (
        "experiments/test_executors.py",
        "test_a_function_that_cannot_travel_is_refused_by_name",
    ),
    "pathspec": ("world/test_gitignore.py", "test_a_mount_lists_what_git_lists"),
    "pillow": ("features/pictures/test_pictures.py", "test_examine_scales_a_picture_down"),
    "prompt_toolkit": (
        "test_shell.py",
        "test_a_terminal_completes_remembers_and_takes_several_lines",
    ),
    "sidecar": ("widgets/test_console.py", "test_only_the_latest_console_stays_docked"),
}


def lower_bounds(requirements):
    """Return the lowest version of each requirement that applies on the oldest Python, here."""
    return {
        canonicalize_name(each.name): Version(bound.version)
        for each in requirements
        for bound in each.specifier
        if bound.operator in (">=", "==")
        and (not each.marker or each.marker.evaluate({"python_version": OLDEST_PYTHON}))
    }


def assert_lowest(environment, requirements):
    bounds, installed = lower_bounds(requirements), environment.versions()
    assert {name: Version(installed[name]) for name in bounds} == bounds


@pytest.fixture(scope="module")
def install_lowest(new_environment, wheel):
    def install_lowest(*extras):
        environment = new_environment(OLDEST_PYTHON)
        chosen = [f"--extra={name}" for name in extras]
        environment.pip("install", "--resolution=lowest-direct", "-r", PYPROJECT, *chosen)
        environment.pip("install", "--no-deps", wheel)
        return environment

    return install_lowest


@pytest.fixture(scope="module")
def lowest(install_lowest):
    return install_lowest()


@pytest.fixture(params=["lowest", "colab"])
def old(request, monkeypatch):
    """An environment of old versions, in which every kernel now starts."""
    environment = request.getfixturevalue(request.param)
    for name, value in environment.variables().items():
        monkeypatch.setenv(name, value)
    return environment


def test_every_requirement_has_a_lower_bound():
    bounded = (">=", "==")
    for each in [*NEEDED, *OPTIONAL]:
        assert any(bound.operator in bounded for bound in each.specifier), each


def test_every_library_that_is_imported_is_required():
    imported = set()
    for file in (CHECKOUT / "moollm_nb").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [node.module] if hasattr(node, "module") else [e.name for e in node.names]
                imported |= {name.partition(".")[0] for name in names}
    required = {canonicalize_name(each.name) for each in NEEDED + OPTIONAL}
    sources = packages_distributions()
    unmet = {
        name
        for name in imported - {"moollm_nb", *sys.stdlib_module_names}
        if not required.intersection(map(canonicalize_name, sources.get(name, [])))
    }
    # pandas is for those who throw a DataFrame or ask for one. A published site carries its comm.
    assert unmet == {"comm", "pandas"}


def test_each_lower_bound_can_be_installed_with_the_others(lowest):
    assert_lowest(lowest, NEEDED)


def test_installing_on_colab_changes_none_of_its_versions(colab):
    lines = COLAB_PINS.read_text().splitlines()
    pins = dict(line.split("==") for line in lines if not line.startswith("#"))
    installed = colab.versions()
    assert "moollm-nb" in installed
    assert {name: installed[name] for name in pins} == pins


def test_the_tour_gives_its_stored_outputs(old, tmp_path):
    tour = course.LESSONS[0]
    fresh = course.run(course.read(tour), tmp_path / tour.name)
    # Joined, since an old kernel may send one printed line in two pieces.
    words, stored = ("".join(words_of(each)).splitlines() for each in (fresh, course.read(tour)))
    assert timeless(words) == timeless(stored)


def test_tab_free_text_mistakes_and_the_console(old):
    kernel = Kernel()
    try:
        kernel.run("%load_ext moollm_nb\n%world play tour\nimport IPython, moollm_nb")
        assert kernel.value("IPython.__version__") == old.versions()["ipython"]
        assert kernel.value("moollm_nb.__file__").startswith(str(old.folder))

        assert kernel.tab("%room get la") == ["%room get lamp"]
        assert kernel.tab("%%room\nlook\nget la") == ["%%room\nlook\nget lamp"]
        assert kernel.tab("%world play tour --s") == ["%world play tour --seed"]
        assert "%room go north" in kernel.tab("%room go ")
        assert "import pathlib" in kernel.tab("import pathl")

        assert "isn't $5 {cheap}?" in kernel.run("%say isn't $5 {cheap}?").shown[0]
        [mistake] = kernel.attempt("%room get unicorn").error
        assert "unicorn" in mistake
        assert kernel.run("%room console").views == 1
    finally:
        kernel.close()


def test_the_extras_work_at_their_lowest_versions(install_lowest, tmp_path):
    assert EXTRAS.keys() <= SMOKE_TESTS.keys()
    environment = install_lowest(*EXTRAS)
    environment.pip("install", "hypothesis", "pytest")
    assert_lowest(environment, OPTIONAL)
    tests = [f"tests/{file}::{test}" for file, test in SMOKE_TESTS.values()]
    done = attempt(
        *(environment.python, "-m", "pytest", f"--basetemp={tmp_path / 'tests'}", *tests),
        cwd=CHECKOUT,
        env=os.environ | environment.variables() | {"CI": "true"},  # So that none may skip.
    )
    assert done.returncode == 0, done.stdout + done.stderr
