"""The console in a real Notebook 7."""

import pytest
from playwright.sync_api import expect

from tests.browser import servers
from tests.browser.driver import PANEL, Notebook7
from tests.browser.touring import TOUR, enter, play_the_tour, stop_a_command


@pytest.fixture
def notebook(browser_window, checkout, tmp_path, tmp_path_factory):
    with servers.jupyter("notebook", tmp_path_factory.mktemp("jupyter"), tmp_path) as server:
        notebook = Notebook7(browser_window.new_page(), server, tmp_path, checkout / "screenshots")
        yield notebook
        notebook.page.close()
    assert notebook.page_errors == []


def test_the_console_in_notebook_7(notebook):
    notebook.create([TOUR, "%room console --side"]).run(0)
    output = notebook.run(1)
    desk, still = output.locator(".moollm-desk"), output.locator(".moollm-still")
    expect(output).to_contain_text("The console is shown here, as docking it needs JupyterLab")
    play_the_tour(desk)
    expect(still).to_be_hidden()
    stop_a_command(desk)
    enter(desk, "transcript")
    expect(notebook.cell(2)).to_contain_text("%%room --from start")

    notebook.theme("dark")
    expect(desk.locator(".moollm-console")).to_have_css("background-color", "rgb(33, 33, 33)")
    notebook.save()
    notebook.reload()
    enter(desk, "drop lamp")
    expect(desk.locator(".moollm-floor")).to_contain_text("Storm Lamp")
    notebook.screenshot("notebook-7")

    notebook.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    expect(desk).to_contain_text("The kernel has stopped")
