"""JupyterLab, Notebook and Voilà, each on this machine alone and with settings of its own."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "docmanager-extension/plugin": {"autosave": False},
    "filebrowser-extension/browser": {"autoOpenUploads": False},
    "notebook-extension/tracker": {"windowingMode": "none", "scrollPastEnd": False},
}
JUPYTER_FLAGS = [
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


@dataclass(frozen=True)
class Server:
    """A running server, of the notebooks in `root`."""

    url: str
    token: str
    root: Path
    chat_folder: Path


@contextmanager
def jupyter(program, home, root):
    """Run "jupyterlab" or "notebook". Its settings and its log go in `home`."""
    port = partial(_announced_port, home)
    with _running([program, *JUPYTER_FLAGS], port, secrets.token_hex(16), home, root) as server:
        yield server


@contextmanager
def notebook_6(python, home, root):
    """Run the classic Notebook from another environment. It too must be given a port."""
    flags = ["--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={_spare_port()}"]
    port = partial(_announced_port, home)
    with _running(["notebook", *flags], port, secrets.token_hex(16), home, root, python) as server:
        yield server


@contextmanager
def voila(home, root, *arguments):
    """Run Voilà, which cannot be left to choose a port, as it would not say which."""
    first_choice, token = _spare_port(), secrets.token_hex(16)

    def port():
        address = (home / "log").read_text(errors="replace").partition("http://127.0.0.1:")[2]
        return address.partition("/")[0] if "/" in address else None

    flags = ["--no-browser", "--Voila.ip=127.0.0.1", f"--port={first_choice}", f"--token={token}"]
    with _running(["voila", *arguments, *flags], port, token, home, root) as server:
        yield server


@contextmanager
def _running(command, find_port, token, home, root, python=sys.executable):
    with (home / "log").open("w") as log:
        process = subprocess.Popen(
            [python, "-m", *command],
            cwd=root,
            env=os.environ | _private_settings(home) | {"JUPYTER_TOKEN": token},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        deadline = time.monotonic() + 120
        while not (port := find_port()):
            is_starting = process.poll() is None and time.monotonic() < deadline
            assert is_starting, f"{command[0]} did not start:\n{(home / 'log').read_text()}"
            time.sleep(0.1)
        yield Server(f"http://127.0.0.1:{port}", token, root, chat_folder=home / "chat")
    finally:
        process.terminate()
        process.wait(60)


def _spare_port():
    with socket.create_server(("127.0.0.1", 0)) as spare:
        return spare.getsockname()[1]


def _announced_port(home):
    texts = (file.read_text() for file in home.glob("runtime/??server-*.json"))
    return next((json.loads(text)["port"] for text in texts if text.endswith("}")), None)


def _private_settings(home):
    """The environment of a server that neither reads nor changes the user's own settings."""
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
