"""Using a notebook in JupyterLab as a person would. Cells are counted from 0.

notebook.create(["%load_ext moollm_nb", "%pie"]).run_all()
notebook.output(1).get_by_text("north").click()
notebook.screenshot("pie", cell=1)
"""

import json
import re

PANEL = "jupyterapp.shell.currentWidget"

# anywidget loads our modules from blob: addresses, and catches and logs what they throw.
OURS = re.compile(r"blob:|anywidget|moollm", re.IGNORECASE)


def write_notebook(path, cells, kernel="python3"):
    import nbformat.v4

    written = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    written.metadata.kernelspec = {"name": kernel, "display_name": kernel}
    nbformat.write(written, path)
    return path


def errors_of(page):
    """Return a list that grows by each error that our scripts cause in a page."""
    errors = []

    def note(error):
        if OURS.search(error) and "Failed to load resource" not in error:
            errors.append(error)

    def note_logged(message):
        if message.type == "error":
            note(f"{message.text}\n{message.location['url']}")

    page.on("pageerror", lambda error: note(f"{error.message}\n{error.stack}"))
    page.on("console", note_logged)
    return errors


class Notebook:
    """A notebook in a browser tab. `page` is Playwright's; the kernel works in `folder`."""

    def __init__(self, page, lab, folder, screenshots):
        self.page, self.lab, self.folder = page, lab, folder
        self.path = folder / "play.ipynb"
        self.page_errors = errors_of(page)
        self._screenshots = screenshots
        self._theme = "light"

    def create(self, cells, kernel="python3"):
        """Write a notebook of these code cells, open it, and wait for its kernel."""
        return self.open(write_notebook(self.path, cells, kernel))

    def open(self, path):
        """Open a notebook that is already somewhere in `folder`."""
        self.path = path
        self._visit(f"/tree/{path.relative_to(self.lab.root).as_posix()}?reset&")
        self._wait_until_ready()
        return self

    def open_launcher(self):
        self._visit("?reset&")
        return self.page.locator(".jp-Launcher")

    def reload(self):
        """Reload the page. The kernel lives on; changes that were not saved are lost."""
        self.page.evaluate(f"{PANEL}.context.model.dirty = false")
        self.page.reload()
        self._wait_until_ready()

    def run(self, cell, may_fail=False):
        """Run a cell to its end, and return its output."""
        self.start(cell)
        self.wait()
        assert may_fail or not self.errors(cell), self.errors(cell)
        return self.output(cell)

    def run_all(self, may_fail=False):
        self.command("notebook:run-all-cells")
        assert may_fail or not self.errors(), self.errors()
        return self

    def start(self, cell):
        """Set a cell running and return at once. `wait` waits for its end."""
        self.page.evaluate(
            f"""cell => {{
                {PANEL}.content.deselectAll();
                {PANEL}.content.activeCellIndex = cell;
                window.running = jupyterapp.commands.execute("notebook:run-cell");
            }}""",
            cell,
        )

    def wait(self):
        self._finish("window.running")

    def command(self, name, **arguments):
        """Run one of JupyterLab's own commands to its end."""
        self._finish(f"jupyterapp.commands.execute({json.dumps(name)}, {json.dumps(arguments)})")

    def cell(self, cell):
        return self.page.locator(".jp-NotebookPanel:not(.lm-mod-hidden) .jp-Cell").nth(cell)

    def output(self, cell):
        """The locator of all that a cell shows."""
        return self.cell(cell).locator(".jp-Cell-outputArea")

    def errors(self, cell=None):
        """The errors that stopped this cell, or any cell."""
        cells = self.page.evaluate(f"{PANEL}.model.toJSON().cells")
        chosen = cells if cell is None else [cells[cell]]
        outputs = [output for each in chosen for output in each.get("outputs", [])]
        return ["\n".join(each["traceback"]) for each in outputs if "traceback" in each]

    def theme(self, name):
        """Switch to the "light" or the "dark" theme."""
        self._theme, theme = name, f"JupyterLab {name.title()}"
        self.command("apputils:change-theme", theme=theme)
        self.page.wait_for_selector(f'body[data-jp-theme-name="{theme}"]', state="attached")
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")

    def save(self):
        """Save the notebook, and return what the file holds."""
        self._finish(f"{PANEL}.context.save()")
        return json.loads(self.path.read_text(encoding="utf-8"))

    def screenshot(self, name, cell=None):
        """Photograph the window, or one cell, into screenshots/NAME.png."""
        file = self._screenshots / f"{name}.png"
        (self.page if cell is None else self.cell(cell)).screenshot(path=file)
        return file

    def shut_down_kernel(self):
        token = {"Authorization": f"token {self.lab.token}"}
        sessions = f"{self.lab.url}/api/sessions"
        for session in self.page.request.get(sessions, headers=token).json():
            self.page.request.delete(f"{sessions}/{session['id']}", headers=token)

    def close(self):
        if self._theme != "light":
            self.theme("light")  # The server remembers it, for the next test too.
        self.page.goto("about:blank")
        self.shut_down_kernel()
        self.page.close()

    def _visit(self, place):
        workspace = f"{self.lab.url}/lab/workspaces/{self.folder.name}"
        self.page.goto(f"{workspace}{place}token={self.lab.token}")

    def _wait_until_ready(self):
        self.page.wait_for_function(
            f"window.{PANEL.replace('.', '?.')}?.sessionContext?.kernelDisplayStatus === 'idle'"
        )
        self.page.wait_for_selector("#jupyterlab-splash", state="detached")
        self.page.evaluate("jupyterapp.shell.collapseLeft()")

    def _finish(self, promise):
        """Wait for a promise, but not for ever, as `evaluate` alone would."""
        self.page.evaluate(
            f"""() => new Promise((resolve, reject) => {{
                {promise}.then(() => resolve(), error => error.ename || error.errorName
                    ? resolve() : reject(error));
                setTimeout(() => reject(new Error("JupyterLab did not finish in time")), 120000);
            }})"""
        )


class Notebook7(Notebook):
    """The same in Notebook 7, where a page holds one notebook."""

    def _visit(self, place):
        self.page.goto(
            f"{self.lab.url}/notebooks{place.removeprefix('/tree')}token={self.lab.token}"
        )
