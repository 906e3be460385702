"""A comment after a magic, and a line of several commands in a cell, in a real kernel."""

import os

import pytest

from tests.kernel import Kernel
from tests.worlds import HOUSE, write_files

STATE = "[each.id for each in moollm_nb.current().inventory], moollm_nb.current().here.path"


@pytest.fixture
def kernel(tmp_path):
    write_files(tmp_path / "house", HOUSE)
    kernel = Kernel(cwd=tmp_path, env=os.environ | {"IPYTHONDIR": str(tmp_path / "ipython")})
    kernel.run("%load_ext moollm_nb\nimport moollm_nb")
    kernel.run("%world play house --seed 3  # a fresh copy --into nowhere")
    yield kernel
    kernel.close()


def test_a_magic_ignores_its_comment_unless_it_takes_free_text(kernel):
    assert "A long hall." in kernel.run("%room # look around").shown[0]
    assert "Brass Lamp" in kernel.run("%look lamp # is it lit?").shown[0]
    assert kernel.run("%say one # two").shown == ["Ann: one # two"]
    assert kernel.run("%inventory # live\n%room console # type here\n%pie # exits").views == 3
    kernel.run("%%room --from start # again and again\nget lamp # for later\nn")
    kernel.run("%zoom_in attic # quickly")
    assert kernel.value(STATE) == "['lamp'] attic"


def test_a_cell_stops_at_a_line_that_stopped(kernel):
    [error] = kernel.attempt("%%room\nget lamp. west\nnorth").error
    assert error.startswith('Line 2 (get lamp. west): Stopped at "west"')
    assert kernel.value(STATE) == "['lamp'] hall"
