"""One real JupyterLab and one Chromium for the whole run, and a fresh notebook for each test."""

import importlib.util
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.browser import servers, sites
from tests.browser.driver import Notebook

CHROMIUM_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]


def pytest_collection_modifyitems(items):
    """Run these last: once started, Playwright holds the main thread's event loop."""
    items.sort(key=lambda item: "chromium" in item.fixturenames)


@pytest.fixture(scope="session")
def chromium(need):
    need(importlib.util.find_spec("playwright"), "playwright is not installed")
    names = ["chromium", "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    need(program, "there is no chromium on PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def lab(need, tmp_path_factory):
    need(importlib.util.find_spec("jupyterlab"), "jupyterlab is not installed")
    home, root = tmp_path_factory.mktemp("jupyter"), tmp_path_factory.mktemp("notebooks")
    with servers.jupyter("jupyterlab", home, root) as server:
        yield server


@pytest.fixture(scope="session")
def browser_window(chromium):
    """Shared, so that JupyterLab's scripts are fetched and compiled only once."""
    window = chromium.new_context(viewport={"width": 1280, "height": 1000})
    window.set_default_timeout(60_000)
    return window


@pytest.fixture
def notebook(browser_window, lab, checkout):
    """A `Notebook` with an empty folder of its own. Begin with `notebook.create([...cells])`."""
    folder = Path(tempfile.mkdtemp(dir=lab.root, prefix="test-"))
    notebook = Notebook(browser_window.new_page(), lab, folder, checkout / "screenshots")
    yield notebook
    notebook.close()
    assert notebook.page_errors == []


@pytest.fixture(scope="session")
def pyodide(need):
    """The folder of Pyodide's npm package."""
    folder = sites.npm_pyodide()
    need(folder, "there is no npm on PATH to fetch Pyodide")
    return folder


@pytest.fixture
def serve():
    """`serve(site)` puts a folder on a plain web server, and returns its address."""
    with ExitStack() as stack:
        yield lambda site: stack.enter_context(sites.serving(site)).url


@pytest.fixture
def reader(chromium):
    """Somebody who opens a published site in `reader.page`. No request may go anywhere else."""
    reader = sites.Reader(chromium)
    yield reader
    reader.window.close()
    assert reader.outside == []
