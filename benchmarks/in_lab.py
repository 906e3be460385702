"""What is timed in a real JupyterLab. These borrow the tests' browser, so pytest runs them."""

import statistics
import subprocess
import sys
import time

from benchmarks.measuring import report, report_cost
from moollm_nb.chat import ChatLog

pytest_plugins = ["tests.conftest", "tests.browser.conftest"]

MESSAGES = 10_000
TIME_FRAMES = """() => {
    window.frames_ms = [];
    let last = performance.now();
    requestAnimationFrame(function frame(now) {
        window.frames_ms.push(now - last);
        last = now;
        requestAnimationFrame(frame);
    });
}"""
NOTE_ARRIVALS = """() => {
    window.arrived = {};
    new MutationObserver(changes => {
        const now = performance.timeOrigin + performance.now();
        for (const { target } of changes)
            for (const mark of target.textContent.match(/mark\\d+x/g) ?? []) arrived[mark] ??= now;
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""
BARE_WIDGET = """
import os, threading, time, ipywidgets
label, sent = ipywidgets.Label(), {}
os.mkfifo("marks")
def update():
    for line in open("marks"):
        began = time.time()
        label.value = line.strip()
        with open("sent", "w") as file:
            file.write(str(began))
threading.Thread(target=update, daemon=True).start()
label
"""


def test_from_a_change_to_the_page(notebook, rounds=40):
    """The browser and the kernel share a clock. The three kinds of change take turns."""
    opening = "%load_ext moollm_nb\n%world play tour --into world\n%room get lamp"
    notebook.create([opening, "%inventory", "%chat timed", BARE_WIDGET]).run_all()
    notebook.output(2).locator(".moollm-chat").wait_for()
    notebook.page.evaluate(NOTE_ARRIVALS)
    lamp = notebook.folder / "world/characters/visitor/inventory/lamp.yml"
    log = ChatLog("timed", notebook.lab.chat_folder)

    def delay(change, number):
        mark = f"mark{number}x"
        time.sleep(0.2)
        began = time.time()
        change(mark)
        time.sleep(0.1)
        arrived = notebook.page.wait_for_function(f"arrived.{mark}").json_value() / 1000
        return arrived - (
            float((notebook.folder / "sent").read_text()) if number % 3 == 0 else began
        )

    with open(notebook.folder / "marks", "w", buffering=1) as marks:
        changes = [
            lambda mark: print(mark, file=marks),
            lambda mark: overwrite(lamp, f"object:\n  name: {mark}\n"),
            lambda mark: log.send(mark, agent="ann"),
        ]
        delays = [delay(change, number) for number, change in enumerate(changes * rounds)]
    bare, edit, line = (statistics.median(delays[kind::3]) for kind in range(3))
    report_cost("an edit / a bare trait", edit, bare, at_most=2)
    report_cost("a chat line / a bare trait", line, bare, at_most=2)


def overwrite(file, text):
    """Without truncating first, so that the time is ours and not the disk's."""
    with open(file, "r+") as opened:
        opened.write(text.ljust(file.stat().st_size))


def feel(notebook, going_on):
    """The median time to run an empty cell, and the longest wait for a frame, in milliseconds."""
    notebook.page.evaluate("window.frames_ms = []")
    cells = []
    while not cells or going_on():
        began = time.perf_counter()
        notebook.run(2)
        cells.append((time.perf_counter() - began) * 1000)
    return statistics.median(cells), max(notebook.page.evaluate("window.frames_ms"))


def test_a_burst(notebook):
    log = ChatLog("burst", notebook.lab.chat_folder)
    notebook.create(["%load_ext moollm_nb", "%chat burst", "pass"]).run_all()
    notebook.output(1).locator(".moollm-chat").wait_for()
    notebook.page.evaluate(TIME_FRAMES)
    end = time.monotonic() + 3
    at_rest = feel(notebook, lambda: time.monotonic() < end)

    script = f"from moollm_nb.chat import ChatLog; log = {log!r}\n"
    script += f"for number in range({MESSAGES}): log.send(f'message {{number + 1}}')"
    last = notebook.output(1).get_by_text(f"message {MESSAGES}")
    with subprocess.Popen([sys.executable, "-c", script]) as writer:
        in_burst = feel(notebook, lambda: not writer.poll() and not last.count())
    assert writer.returncode == 0
    for name, rest, burst in zip(["run a cell", "longest frame"], at_rest, in_burst, strict=True):
        report(f"burst: {name}", f"{burst / rest:.1f}x ({burst:.0f} ms, beside {rest:.0f} at rest)")
