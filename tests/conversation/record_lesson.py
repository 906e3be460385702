"""Remake the recording of the lesson on the speed of light, and then its stored outputs.

python -m tests.conversation.record_lesson NAME BASE-URL [the options of %world model]
"""

import shutil
import sys
import tempfile
from contextlib import chdir

from IPython.core.interactiveshell import InteractiveShell

from tests import course

LESSON = course.COURSE / "08-speed-of-light.ipynb"
RECORDING = "recordings/speed-of-light.jsonl"


def record(model):
    """Run the lesson with a live model. The old recording stays unless every cell succeeds."""
    notebook, live = course.read(LESSON), f"%world model {model}\n%world record {RECORDING}"
    checks = course.tagged(notebook, "check")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        shell = InteractiveShell.instance()
        for cell in notebook.cells:
            if cell.cell_type == "code" and cell not in checks:
                source = cell.source.replace(f"%world replay {RECORDING}", live)
                shell.run_cell(source).raise_error()
        shutil.copyfile(RECORDING, course.COURSE / RECORDING)


if __name__ == "__main__":
    if not sys.argv[1:]:
        sys.exit(__doc__)
    record(" ".join(sys.argv[1:]))
    course.store_outputs(LESSON)
