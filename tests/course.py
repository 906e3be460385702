"""Running the lessons. `python -m tests.course [PREFIX...]` stores their outputs in them.

An exercise is three cells, tagged `exercise`, `check` and `solution`. The last is Markdown, and its
one fenced block is what a student would have typed into the first.
"""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from tests.kernel import WIDGET

COURSE = Path(__file__).resolve().parent.parent / "example_notebooks"
LESSONS = sorted(COURSE.glob("*.ipynb"))
VIEW = re.compile(r"(?m)^%(?:room )?(pie|inventory|zoom_out|chat|console|floor)\b")
PLAYING = """
def _play(views, seed):
    import contextlib, random, moollm_nb

    me, chance = moollm_nb.current(), random.Random(seed)
    for _ in range(12):
        rooms = [each.target for each in me.here.ways if each.target] or [me.here.path]
        may = {{"zoom_out": ["zoom in " + chance.choice(rooms)], "chat": ["say hello, who won?"]}}
        anything = [*chance.choices(me.admissible() or ["look"], k=4), "undo"]
        with contextlib.suppress(moollm_nb.CommandError):
            me.do(chance.choice(may.get(chance.choice(views), anything)))


_play({views}, "{seed}")
"""


def read(lesson):
    return nbformat.read(lesson, as_version=4)


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", ())]


def solved(notebook):
    exercises, solutions = tagged(notebook, "exercise"), tagged(notebook, "solution")
    for exercise, solution in zip(exercises, solutions, strict=True):
        (exercise.source,) = re.findall(r"(?ms)^```\w*\n(.*?)\n```$", solution.source)
    return notebook


def with_a_playful_reader(notebook, seed):
    """After each cell, have the reader play in whichever views are live above it."""
    cells, views = [], set()
    for cell in notebook.cells:
        cells.append(cell)
        if cell.cell_type == "code":
            views = set() if re.search("%world (play|open)", cell.source) else views
            views |= set(VIEW.findall(cell.source))
            if views and "exercise" not in cell.metadata.get("tags", ()):
                play = PLAYING.format(views=sorted(views), seed=f"{seed} {len(cells)}")
                cells.append(nbformat.v4.new_code_cell(play))
    notebook.cells = cells
    return notebook


def run(notebook, file, hash_seed=0):
    """Run All in a fresh kernel, as if the notebook were at `file`. Only still outputs are kept."""
    ignored = shutil.ignore_patterns("*.ipynb", "moollm-play", ".*")
    shutil.copytree(COURSE, file.parent, ignore=ignored, dirs_exist_ok=True)
    client = NotebookClient(
        notebook,
        timeout=120,
        startup_timeout=240,
        record_timing=False,
        coalesce_streams=True,  # A slow kernel sends one cell's printing in pieces.
        store_widget_state=False,
        resources={"metadata": {"path": str(file.parent)}},
    )
    client.execute(
        env=os.environ | {"JPY_SESSION_NAME": str(file), "PYTHONHASHSEED": f"{hash_seed}"}
    )
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [each for each in cell.outputs if WIDGET not in each.get("data", {})]
    return notebook


def store_outputs(lesson):
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(run(read(lesson), Path(folder, lesson.name)), lesson)
    print(lesson.name)


if __name__ == "__main__":
    for each in LESSONS:
        if each.name.startswith(tuple(sys.argv[1:]) or ""):
            store_outputs(each)
