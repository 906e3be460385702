"""The views on Colab's versions, in the classic Notebook, with Colab's known ways imitated.

Like Colab's page, this one lets a widget see neither its kernel nor its notebook.
"""

import nbformat.v4
import pytest
from playwright.sync_api import expect

from tests.browser import servers
from tests.browser.touring import TOUR, enter, play_the_tour

IMITATE_COLAB = """
import sys, threading, types, unittest.mock
from ipykernel.comm import Comm
output = unittest.mock.Mock(_widgets=types.SimpleNamespace(_installed_url=None))
sys.modules.update({"google.colab": unittest.mock.Mock(), "google.colab.output": output})
def send_unless_on_a_thread(*message, send=Comm.send, **options):
    if threading.current_thread() is threading.main_thread():
        send(*message, **options)
Comm.send = send_unless_on_a_thread
"""
OTHER_VIEWS = "%pie\n%inventory\n%zoom_out\n%chat\n%room floor\n%room goals\n%room timeline"


@pytest.fixture
def page(chromium, colab, tmp_path, tmp_path_factory, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", "")
    cells = [IMITATE_COLAB, TOUR, "%room console --side", ""]
    notebook = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, cells)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python"}
    nbformat.write(notebook, tmp_path / "play.ipynb")
    with (
        servers.notebook_6(colab.python, tmp_path_factory.mktemp("jupyter"), tmp_path) as server,
        chromium.new_context(viewport={"width": 1280, "height": 1000}) as window,
    ):
        window.set_default_timeout(60_000)
        window.add_init_script("globalThis.google = { colab: {} }")
        page = window.new_page()
        page.goto(f"{server.url}/notebooks/play.ipynb?token={server.token}")
        page.wait_for_function("window.Jupyter?.notebook?.kernel?.info_reply.status")
        page.wait_for_function("Jupyter.notebook.kernel.widget_manager")
        page.evaluate("Jupyter.notebook.execute_all_cells()")
        page.wait_for_selector(".moollm-desk .moollm-room")
        yield page


def run(page, source, cell_id="last"):
    """Run the last cell with this source, under an id that is sent as Colab sends it."""
    page.evaluate(
        """([source, cell_id]) => {
            const [{ kernel }, cell] = [Jupyter.notebook, Jupyter.notebook.get_cell(3)];
            const content = { code: source, silent: false };
            const metadata = { colab: { cell_id } };
            kernel.send_shell_message("execute_request", content, cell.get_callbacks(), metadata);
        }""",
        [source, cell_id],
    )
    return page.locator(".code_cell").nth(3)


def test_the_views_work_though_all_that_threads_send_is_dropped(page, tmp_path, checkout):
    desk = page.locator(".moollm-desk")
    log = desk.get_by_role("log", name="Transcript")
    expect(page.locator(".moollm-dock")).to_contain_text("docking it needs JupyterLab")
    expect(page.locator(".moollm-still")).to_be_hidden()
    play_the_tour(desk)
    page.screenshot(path=checkout / "screenshots" / "colab-console.png")

    [jetty] = tmp_path.glob("moollm-play/*/tour/jetty")
    (jetty / "crab.yml").write_text("object:\n  name: Hermit Crab\n")
    expect(desk.get_by_label("Description")).to_contain_text("Hermit Crab")

    enter(desk, "transcript")
    expect(log).to_contain_text("Copy this into a cell")

    enter(desk, "hang")
    expect(desk.locator(".moollm-console .moollm-busy")).to_contain_text("interrupt the kernel")
    page.evaluate("Jupyter.notebook.kernel.interrupt()")
    expect(log).to_contain_text("Interrupted.")

    enter(desk, "Cy, hello", box="Message")
    expect(desk.locator(".moollm-chat .moollm-busy")).to_contain_text("Running…")
    desk.locator(".moollm-chat").get_by_role("button", name="Stop").click()
    expect(desk.locator(".moollm-chat")).to_contain_text("Interrupted")

    last = run(page, OTHER_VIEWS)
    expect(last.locator(".moollm-view")).to_have_count(7)
    enter(desk, "get crab")
    expect(last.locator(".moollm-inventory")).to_contain_text("Hermit Crab")
    expect(page.locator(".moollm-trouble:not(:empty), .moollm-undone:not(:empty)")).to_have_count(0)

    run(page, "%inventory")  # The cell has been edited, and still closes its earlier views.
    expect(last.locator(".moollm-view")).to_have_count(1)
