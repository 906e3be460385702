"""How JupyterLab feels during a burst of chat, beside how it feels at rest.

pytest -s benchmarks/chat_in_lab.py
"""

import statistics
import subprocess
import sys
import time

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
        print(f"\n{name}: {burst:.0f} ms in the burst, {rest:.0f} at rest, {burst / rest:.1f}x")
