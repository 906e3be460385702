"""A first visit to a published site, beside a bare JupyterLite and a bare Pyodide.

Each visit is in a new browser profile, and the server is local, so the times leave out the network.
"""

import gzip
import json
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from urllib.parse import unquote, urlsplit

import nbformat.v4
from playwright.sync_api import sync_playwright

from benchmarks.measuring import least, report
from moollm_nb.publishing import lite_site, runtime
from moollm_nb.publishing.publish import publish
from moollm_nb.publishing.wheels import Wheel
from moollm_nb.world.opening import BUNDLED
from tests.browser import sites
from tests.browser.conftest import CHROMIUM_FLAGS

ROUNDS = 3
OURS = "%load_ext moollm_nb\n%world play tour\n%room get lamp"
BARE = "print('You take', 'nothing')"
BARE_PAGE = """<body><script type="module">
import { loadPyodide } from "./pyodide/pyodide.mjs";
document.body.append((await loadPyodide()).runPython("'You take nothing'"));
</script>"""


def notebook_in(folder, code):
    folder.mkdir()
    written = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    written.metadata.kernelspec = {"name": "python", "display_name": "Python"}
    nbformat.write(written, folder / "first.ipynb")
    return folder


def bare_jupyterlite(site, pyodide):
    """Build JupyterLite with its kernel, the kernel's wheels, and nothing else."""
    kernel, lite = lite_site.kernel_extension(), site.with_name("lite")
    lite.mkdir()
    notebook_in(lite / "files", BARE)
    build = [sys.executable, "-m", "jupyterlite_core", "build", f"--output-dir={site}"]
    only = ["--apps=lab", "--no-sourcemaps", "--ignore-sys-prefix"]
    extension = f"--LiteBuildConfig.federated_extensions={kernel}"
    subprocess.run([*build, *only, extension], cwd=lite, check=True, capture_output=True)
    its_wheels = map(Wheel.read, kernel.glob("static/pypi/*.whl"))
    python = runtime.write(site, lite_site.KERNEL_NEEDS, pyodide, extra=its_wheels)
    config = json.loads((site / "jupyter-lite.json").read_text())
    settings = {
        "pyodideUrl": f"./{python.loader}",
        "loadPyodideOptions": {"packages": python.packages},
    }
    config["jupyter-config-data"] |= {
        "exposeAppInBrowser": True,
        "litePluginSettings": {"@jupyterlite/pyodide-kernel-extension:kernel": settings},
    }
    (site / "jupyter-lite.json").write_text(json.dumps(config))


def run_the_cell(page, url):
    page.goto(f"{url}lab/index.html?path=first.ipynb")
    page.wait_for_function(
        "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    )
    page.evaluate("void jupyterapp.commands.execute('notebook:run-all-cells')")
    page.locator(".jp-OutputArea").get_by_text("You take").wait_for()


def type_a_command(page, url):
    page.goto(url)
    page.get_by_label("Command", exact=True).fill("get lamp")
    page.keyboard.press("Enter")
    page.get_by_text("You take").first.wait_for()


def wait_for_pyodide(page, url):
    page.goto(url)
    page.get_by_text("You take").wait_for()


def visit(chromium, site, first_command, sent):
    """Return the seconds from asking for the page to the first answer. Note the files in `sent`."""
    with sites.serving(site) as server, chromium.new_context() as window:
        window.set_default_timeout(300_000)
        page, began = window.new_page(), time.perf_counter()
        first_command(page, server.url)
        took = time.perf_counter() - began
    sent[site] = [site.parent / unquote(urlsplit(path).path[1:]) for path, _ in server.sent]
    return took


def megabytes(files):
    """Return the size of these files as they are, and as a host that uses gzip sends them."""
    data = [(each / "index.html" if each.is_dir() else each).read_bytes() for each in files]
    return sum(map(len, data)) / 1e6, sum(len(gzip.compress(each, 6)) for each in data) / 1e6


def main():
    pyodide, sent = sites.npm_pyodide(), {}
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        notebooks, lite, game, bare = (Path(scratch, name) for name in "abcd")
        publish(notebook_in(Path(scratch, "lessons"), OURS), notebooks, pyodide)
        bare_jupyterlite(lite, pyodide)
        publish(BUNDLED / "tour", game, pyodide)
        shutil.copytree(pyodide, bare / "pyodide")
        (bare / "index.html").write_text(BARE_PAGE)
        program = shutil.which("chromium")
        chromium = playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        for name, visits in {
            "notebook / JupyterLite": {notebooks: run_the_cell, lite: run_the_cell},
            "game page / Pyodide": {game: type_a_command, bare: wait_for_pyodide},
        }.items():
            trials = (partial(visit, chromium, *each, sent) for each in visits.items())
            ours, theirs = least(ROUNDS, *trials)
            report(f"{name}: time", f"{ours / theirs:.2f}x ({ours:.1f} s, beside {theirs:.1f})")
            (ours, packed), (theirs, _) = (megabytes(sent[site]) for site in visits)
            sizes = f"{ours:.1f} MB, beside {theirs:.1f}; {packed:.1f} with gzip"
            report(f"{name}: bytes", f"{ours / theirs:.2f}x ({sizes})")
