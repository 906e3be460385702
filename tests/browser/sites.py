"""What the tests of published sites share: Pyodide, a plain web server, and a walled-in reader."""

import shutil
import subprocess
import tempfile
import threading
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from platformdirs import user_cache_path

from moollm_nb.publishing.runtime import CDN, PYODIDE_VERSION
from tests.browser.driver import Notebook


def npm_pyodide():
    """Return the folder of the npm package, which is fetched once. Without npm, return None."""
    folder = user_cache_path("moollm-nb", ensure_exists=True) / f"pyodide-{PYODIDE_VERSION}"
    if not folder.is_dir() and (npm := shutil.which("npm")):
        with tempfile.TemporaryDirectory(dir=folder.parent) as prefix:
            install = [npm, "install", "--silent", "--no-save", "--no-audit", "--no-fund"]
            package = ["--ignore-scripts", "--prefix", prefix, f"pyodide@{PYODIDE_VERSION}"]
            subprocess.run([*install, *package], check=True)
            with suppress(OSError):  # Another worker was quicker.
                Path(prefix, "node_modules", "pyodide").rename(folder)
    return folder if folder.is_dir() else None


class Host(SimpleHTTPRequestHandler):
    """Python's own file server, which adds up the bytes that it sends."""

    def copyfile(self, source, connection):
        data = source.read()
        self.server.sent.append((self.path, len(data)))
        connection.write(data)

    def log_message(self, *_):
        pass


@contextmanager
def serving(site):
    """Serve a site under a sub-path, with plain headers. The server has `url` and `sent`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=site.parent)) as server:
        server.url, server.sent = f"http://127.0.0.1:{server.server_port}/{site.name}/", []
        server.handle_error = lambda *_: None  # A closing page hangs up in mid-file.
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class Reader:
    """A new browser profile. Requests to anywhere else are blocked, and kept in `outside`."""

    def __init__(self, chromium):
        self.window = chromium.new_context(viewport={"width": 1280, "height": 1000})
        self.window.set_default_timeout(180_000)
        self.outside = []
        self.window.route(lambda url: not url.startswith("http://127.0.0.1:"), self._block)
        self.page = self.window.new_page()

    def answer_the_cdn(self, pyodide):
        """Answer for Pyodide's CDN from the npm package's folder."""

        def answer(route):
            file = pyodide / route.request.url.removeprefix(CDN)
            if file.is_file():
                route.fulfill(path=file, headers={"Access-Control-Allow-Origin": "*"})
            else:
                self._block(route)

        self.window.route(f"{CDN}*", answer)

    def _block(self, route):
        self.outside.append(route.request.url)
        route.abort()


class SiteNotebook(Notebook):
    """The notebook that is open in a published JupyterLite site."""

    def __init__(self, page, screenshots):
        super().__init__(page, None, Path(), screenshots)

    def wait_for_python(self):
        self.page.locator("#moollm-loading").wait_for(state="detached")
        self._wait_until_ready()
        return self
