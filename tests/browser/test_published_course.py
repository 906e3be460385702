"""The course and the drive in real Pyodide. For speed they share one page and kernel, in order."""

import json
import re
import shutil

import pytest

from moollm_nb.publishing.publish import publish
from tests import course
from tests.browser import sites
from tests.browser.driver import PANEL
from tests.test_course import TIMES
from tests.worlds import HOUSE, write_files

expect = pytest.importorskip("playwright.sync_api").expect

NO_SHELL = "A browser has no shell"
NO_SCRIPTS = "A browser cannot run scripts"
# By lesson, the cells that say what a browser cannot do, and those that differ as a result.
SAY = {"01": {13: NO_SHELL}, "06": {3: NO_SCRIPTS, 4: NO_SCRIPTS}, "07": {7: NO_SHELL}}
DIFFER = {"06": {6, 8}}
PATIENCE = 180_000


@pytest.fixture(scope="module")
def notebook(chromium, pyodide, checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    shutil.copytree(course.COURSE, folder / "course")
    write_files(folder / "course/house", HOUSE)
    publish(folder / "course", folder / "site", pyodide)
    reader = sites.Reader(chromium)
    with sites.serving(folder / "site") as server:
        notebook = sites.SiteNotebook(reader.page, checkout / "screenshots")
        reader.page.goto(server.url)
        yield notebook.wait_for_python()
        reader.window.close()
    assert (reader.outside, notebook.page_errors) == ([], [])


def run(notebook, cells):
    """Put these cells in the open notebook, run them all, and return them with their outputs."""
    cells = [{"cell_type": "code", "source": e} if isinstance(e, str) else e for e in cells]
    notebook.page.evaluate(
        f"""cells => {{
            const shared = {PANEL}.model.sharedModel;
            const earlier = shared.cells.length;
            shared.insertCells(earlier, cells);
            shared.deleteCellRange(0, earlier);
        }}""",
        [{"cell_type": each["cell_type"], "source": each["source"]} for each in cells],
    )
    notebook.page.evaluate("""() => {
        window.isDone = false;
        jupyterapp.commands.execute("notebook:run-all-cells").finally(() => (window.isDone = true));
    }""")
    notebook.page.wait_for_function("window.isDone", polling=200, timeout=5 * PATIENCE)
    return notebook.page.evaluate(f"{PANEL}.model.toJSON().cells")


def words_in(cell):
    """Return what a cell shows as text, less the live views, times, and where its copy is."""
    # For a value that has shown itself already, JupyterLite keeps an output with nothing in it.
    outputs = [each for each in cell.get("outputs", []) if each.get("data") != {}]
    pieces = (e.get("traceback") or e.get("text") or e["data"]["text/plain"] for e in outputs)
    text = re.sub(
        r"\(Run this cell for .*|Playing a fresh copy .*", "", "\n".join(map("".join, pieces))
    )
    return TIMES.sub("TIME", text).split()


def said(notebook, *cells):
    """Run some cells, and return what each shows, on one line."""
    return [" ".join(words_in(each)) for each in run(notebook, cells)]


def on_the_drive(notebook, method, *arguments):
    """Ask of the drive what the editor or the file browser would."""
    call = f"jupyterapp.serviceManager.contents.{method}(...{json.dumps(arguments)})"
    return notebook.page.evaluate(call)


def listed(notebook, folder):
    return [e["name"] for e in on_the_drive(notebook, "get", folder, {"content": True})["content"]]


@pytest.mark.parametrize("lesson", course.LESSONS, ids=lambda lesson: lesson.stem)
def test_a_solved_lesson_runs_and_shows_what_it_does_elsewhere(notebook, lesson):
    stored, number = course.solved(course.read(lesson)), lesson.name[:2]
    run(notebook, ["get_ipython().extension_manager.loaded.clear()"])  # As in a new kernel.
    cells = run(notebook, stored.cells)
    assert notebook.errors() == []
    assert all(each["execution_count"] for each in cells if each["cell_type"] == "code")
    shown = [" ".join(words_in(each)) for each in cells]
    excuses = {n: re.search(r"A browser \w+ \w+ \w+", text) for n, text in enumerate(shown)}
    assert {n: found[0] for n, found in excuses.items() if found} == SAY.get(number, {})
    unsolved = stored.cells[: stored.cells.index(course.tagged(stored, "exercise")[0])]
    for n, cell in enumerate(unsolved):
        if n not in {*SAY.get(number, ()), *DIFFER.get(number, ())}:
            assert shown[n] == " ".join(words_in(cell)), f"cell {n}"
    assert notebook.page.locator(".moollm-trouble:visible, .moollm-error:visible").count() == 0


@pytest.mark.parametrize(
    ("cell", "refusal"),
    [
        ("!ls", "A browser cannot run shell commands. For files, there is Python's pathlib."),
        ("import pandas", "A browser cannot import pandas, as this site does not carry it."),
        ("import subprocess\nsubprocess.run('ls')", "A browser cannot start threads or programs."),
        (
            "%world model any",
            "A browser cannot call a model. It can replay one: %world replay FILE",
        ),
    ],
)
def test_what_cannot_be_done_is_one_line(notebook, cell, refusal):
    assert said(notebook, cell) == [refusal]


def test_a_view_follows_python_and_the_editor(notebook):
    gong = "moollm-play/01-tour/house/hall/gong.yml"
    write = f"import pathlib\npathlib.Path({gong!r}).write_text('name: Iron Gong')"
    run(notebook, ["%world play house", "%room console", write])
    console = notebook.output(1).locator(".moollm-desk")
    notebook.cell(1).scroll_into_view_if_needed()
    expect(console).to_contain_text("Iron Gong", timeout=PATIENCE)
    as_text = {"type": "file", "format": "text"}
    assert on_the_drive(notebook, "get", gong, as_text | {"content": True})["content"] == (
        "name: Iron Gong"
    )
    on_the_drive(notebook, "save", gong, as_text | {"content": "name: Gold Gong"})
    expect(console).to_contain_text("Gold Gong", timeout=PATIENCE)
    on_the_drive(notebook, "rename", gong, gong.replace("hall", "study"))
    expect(console).not_to_contain_text("Gold Gong", timeout=PATIENCE)
    console.get_by_label("Command").fill("north")
    notebook.page.keyboard.press("Enter")
    expect(console).to_contain_text("Gold Gong", timeout=PATIENCE)
    assert console.get_by_text("Speak", exact=True).is_hidden()


def test_worlds_of_every_kind_are_there_after_a_reload(notebook):
    said(
        notebook,
        "%world open house\n%room get lamp",
        "%world new mine\n%room dig north Garden",
        "%world play tour --into voyage\n%room get lamp\n%say Ahoy there",
    )
    assert notebook.errors() == [] and "lamp.yml" not in listed(notebook, "house/hall")
    notebook.page.evaluate(f"{PANEL}.context.model.dirty = false")
    notebook.page.reload()
    notebook.wait_for_python()
    house, mine, voyage, again = said(
        notebook,
        "%world open house\n%room inventory\n%room undo",
        "%world open mine\n%room north",
        "%world open voyage\n%room chat\n%room undo",
        "%world play tour --into voyage\n%room chat",
    )
    assert notebook.errors() == []
    assert "Undid: get lamp" in house and listed(notebook, "house/hall").count("lamp.yml") == 1
    assert "Garden (garden/)" in mine
    assert "Ahoy there" in voyage and "Undid: get lamp" in voyage and "Ahoy" not in again
