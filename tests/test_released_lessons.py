"""A release's lessons run in every later version, on today's bundled worlds and on its own."""

import json
import shutil

import pytest

from moollm_nb.world.opening import BUNDLED
from tests import course, releases
from tests.kernel import Kernel
from tests.worlds import files_of


def lessons_changed_since(release):
    """A release's lessons, less those that test_course.py still runs just as they were."""
    then, now = (files_of(each / "recordings").items() for each in (release, course.COURSE))
    is_same = then <= now and all(
        files_of(world, ours=True) == files_of(release / "worlds" / world.name, ours=True)
        for world in BUNDLED.iterdir()
    )
    todays = [releases.code_cells(each) for each in course.LESSONS] if is_same else []
    for name, cells in json.loads((release / "lessons.json").read_bytes()).items():
        if cells not in todays:
            yield pytest.param(release, cells, id=f"{release.name}/{name}")


LESSONS = [lesson for release in releases.RELEASES for lesson in lessons_changed_since(release)]


@pytest.fixture(scope="module")
def shared_kernel(tmp_path_factory):
    kernel = Kernel(cwd=tmp_path_factory.mktemp("kernel"))
    yield kernel
    kernel.close()


@pytest.fixture
def kernel(shared_kernel, release, tmp_path):
    """A kernel with no variables, in a folder that has only the release's recordings."""
    shutil.copytree(release / "recordings", tmp_path / "recordings")
    shared_kernel.run(f"import os; os.chdir({str(tmp_path)!r})\n%reset -f")
    return shared_kernel


def run_solved(kernel, cells):
    for cell in cells:
        source = cell.get("solution", cell["source"])
        error = kernel.attempt(source).error
        assert error is None, "\n".join([source, *error])


@pytest.mark.parametrize(("release", "cells"), LESSONS)
def test_as_it_was_handed_out_only_its_checks_fail(kernel, cells):
    for cell in cells:
        error = kernel.attempt(cell["source"]).error
        failed = error is not None
        assert failed == cell.get("check", False), "\n".join([cell["source"], *(error or [])])


@pytest.mark.parametrize(("release", "cells"), LESSONS)
def test_solved_it_runs_on_the_bundled_worlds(kernel, cells):
    run_solved(kernel, cells)


@pytest.mark.parametrize(("release", "cells"), LESSONS)
def test_solved_it_runs_on_the_worlds_of_its_release(kernel, release, cells, tmp_path):
    """`%world play tour` takes a world in the working folder before the bundled one."""
    shutil.copytree(release / "worlds", tmp_path, dirs_exist_ok=True)
    run_solved(kernel, cells)
