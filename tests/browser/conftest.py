"""One real JupyterLab and one Chromium for the whole run, and a fresh notebook for each test."""

import importlib.util
import json
import os
import secrets
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.browser import sites
from tests.browser.driver import Lab, Notebook

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    "filebrowser-extension/browser": {"autoOpenUploads": False},
    "notebook-extension/tracker": {"windowingMode": "none", "scrollPastEnd": False},
}
SERVER_FLAGS = [
    "--no-browser",
    "--allow-root",
    "--expose-app-in-browser",
    "--ServerApp.ip=127.0.0.1",
    "--ServerApp.port=0",
    "--ServerApp.terminals_enabled=False",
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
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
    token = secrets.token_hex(16)
    with (home / "log").open("w") as log:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *SERVER_FLAGS],
            cwd=root,
            env=os.environ | private_settings(home) | {"JUPYTER_TOKEN": token},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        yield Lab(address_of(server, home), token, root, chat_folder=home / "chat")
    finally:
        server.terminate()
        server.wait(60)


def private_settings(home):
    """The environment of a JupyterLab that neither reads nor changes the user's own settings."""
    for plugin, values in SETTINGS.items():
        file = home / "settings" / "@jupyterlab" / f"{plugin}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    return {
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "IPYTHONDIR": str(home / "ipython"),
        "SIMPLE_AGENT_ROOM_DIR": str(home / "chat"),
    }


def address_of(server, home):
    """Wait for the server to say which port it was given."""
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        for file in home.glob("runtime/jpserver-*.json"):
            if (text := file.read_text()).endswith("}"):
                return f"http://127.0.0.1:{json.loads(text)['port']}"
        time.sleep(0.1)
    pytest.fail(f"JupyterLab did not start:\n{(home / 'log').read_text()}")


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
