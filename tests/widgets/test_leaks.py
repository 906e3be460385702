"""Running a view's cell again leaves nothing behind. The benchmark does it 200 times."""

import sys

import pytest

from tests.kernel import Kernel
from tests.leaks import VIEWS, left_behind


@pytest.fixture(scope="module")
def kernel(need, tmp_path_factory):
    need(sys.platform == "linux", "watches are counted in /proc")
    kernel = Kernel(cwd=tmp_path_factory.mktemp("leaks"))
    kernel.run("%load_ext moollm_nb\n%world play tour")
    yield kernel
    kernel.close()


@pytest.mark.parametrize("view", VIEWS)
def test_no_thread_watch_file_or_comm_is_left(kernel, view):
    leaked = left_behind(kernel, view, runs=5)
    assert {what: count for what, count in leaked.items() if count > 0} == {}
