"""A published JupyterLite site, on a plain server under a sub-path, with the outside blocked."""

import hashlib
import json
import re

import nbformat.v4
import pytest

from moollm_nb.publishing.publish import publish
from moollm_nb.publishing.runtime import CDN
from tests.browser import sites
from tests.worlds import HOUSE, write_files

expect = pytest.importorskip("playwright.sync_api").expect

# JupyterLite's drive, left to itself, would change or lose each of these.
AWKWARD = {
    "hall/README.md": b"\xef\xbb\xbfA mark, and\r\nWindows' line ends.\r\n",
    "hall/caf\u00e9 #1 & co.txt": "Caf\u00e9".encode("cp1252"),
    "hall/all.json": b'{ "spaced":  1.0 }\n',
    "hall/log.jsonl": b'{"a": 1}\n{"a": 2}\n',
    "hall/_empty.txt": b"",
    "hall/every.bin": bytes(range(256)),
}
CHECKSUMS = """import hashlib, json, pathlib
found = {p.as_posix(): p.is_file() and hashlib.md5(p.read_bytes()).hexdigest()
         for p in pathlib.Path("house").rglob("*")}
print(json.dumps(found))"""


def write_notebook(file, kernel, cells):
    written = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    written.metadata.kernelspec = {"name": kernel, "display_name": kernel}
    file.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(written, file)


@pytest.fixture
def notebook(reader, checkout):
    notebook = sites.SiteNotebook(reader.page, checkout / "screenshots")
    yield notebook
    assert notebook.page_errors == []


def test_a_site_with_its_own_pyodide_plays(reader, notebook, pyodide, tmp_path):
    week = tmp_path / "lessons/week 1"
    house = write_files(week / "house", {k: v for k, v in HOUSE.items() if "/." not in k})
    (house / "hall/inbox").mkdir(exist_ok=True)
    for name, data in AWKWARD.items():
        (house / name).write_bytes(data)
    opening = "%load_ext moollm_nb\n%world play ./house"
    turtle = "%%room\ncreate turtle\nride turtle\nrepeat 4 [fd 50 rt 90]"
    cells = [opening, "%pie", "%zoom_out", "%chat", turtle, "%room console", CHECKSUMS]
    write_notebook(week / "play.ipynb", "python3", cells)
    published = publish(tmp_path / "lessons", tmp_path / "site", pyodide)

    with sites.serving(tmp_path / "site") as server:
        reader.page.goto(server.url)
        expect(reader.page.locator("#moollm-loading")).to_contain_text("Python", timeout=120_000)
        notebook.wait_for_python()
        assert sum(size for _, size in server.sent) == pytest.approx(published.download, rel=0.1)
        expect(notebook.run(0)).to_contain_text(re.compile("^Playing a fresh copy"))

        pie, drawn_map = notebook.run(1), notebook.run(2)
        here = drawn_map.locator(".moollm-here")
        expect(here).to_have_attribute("data-room", "hall")
        expect(drawn_map.locator('.moollm-room[data-room="study"]')).to_be_visible()
        pie.get_by_role("menuitem", name="north").first.click()
        expect(here).to_have_attribute("data-room", "study")
        pie.get_by_role("menuitem", name="south").first.hover()
        expect(pie).to_contain_text("go south")
        expect(pie).not_to_contain_text("undefined")  # Its score is None.
        drawn_map.scroll_into_view_if_needed()
        notebook.screenshot("site-map")

        chat = notebook.run(3)
        chat.get_by_label("Message", exact=True).fill("Is anybody there?")
        reader.page.keyboard.press("Enter")
        expect(chat.locator(".moollm-chat-line").last).to_contain_text("Is anybody there?")

        notebook.run(4)
        console = notebook.run(5)
        expect(console.locator(".moollm-ink polyline")).to_have_count(1)
        console.get_by_label("Command").scroll_into_view_if_needed()
        notebook.screenshot("site-turtle")
        console.get_by_label("Command").fill("undo")
        reader.page.keyboard.press("Enter")
        expect(console.locator(".moollm-ink polyline")).to_have_count(0)

        notebook.run(6)
        expect(printed := notebook.output(6).locator("pre")).to_contain_text("}")
        assert json.loads(printed.text_content()) == {
            f.relative_to(week).as_posix(): f.is_file() and hashlib.md5(f.read_bytes()).hexdigest()
            for f in house.rglob("*")
        }
        assert reader.page.get_by_text("could not be saved").count() == 0


def test_by_default_only_pyodide_comes_from_outside_and_a_new_edition_keeps_readers_work(
    reader, notebook, pyodide, serve, tmp_path
):
    lesson, site = tmp_path / "lessons/maze.ipynb", tmp_path / "site"
    cells = ["%world play tour\n%room get lamp", "import numpy", "%room console --side"]
    write_notebook(lesson, "moollm", cells)
    write_files(lesson.parent, {"notes.yml": "name: Caf\u00e9"})
    publish(lesson.parent, site, None)
    reader.answer_the_cdn(pyodide)
    reader.page.goto(url := serve(site))
    notebook.wait_for_python()
    expect(notebook.run(0)).to_contain_text("You take Storm Lamp.")
    notebook.run(1, may_fail=True)
    assert reader.outside.pop().startswith(f"{CDN}numpy-"), "The npm package has no NumPy to give."
    notebook.run(2)
    expect(reader.page.locator("#jp-right-stack").get_by_label("Command")).to_be_visible()
    notebook.screenshot("site-docked")
    notebook.command("docmanager:save")

    write_notebook(lesson, "moollm", ["# The second edition"])
    publish(lesson.parent, site, None)
    reader.window.route("**/pyodide-lock.json", lambda route: route.abort())
    reader.page.goto(url)
    expect(notebook.cell(0)).to_contain_text("The second edition", timeout=120_000)
    expect(reader.page.get_by_text("What you had is now maze (yours).ipynb")).to_be_visible()
    expect(reader.page.locator("#moollm-loading")).to_contain_text("Python could not start")
    notebook.screenshot("site-new-edition")
    notebook.command("docmanager:open", path="maze (yours).ipynb")
    expect(notebook.output(0)).to_contain_text("You take Storm Lamp.")
    notebook.command("docmanager:open", path="notes.yml")
    expect(reader.page.locator(".jp-FileEditor")).to_contain_text("name: Caf\u00e9")
