"""Counting what a kernel holds, before and after a view's cell is run again and again."""

import json

VIEWS = ["%pie", "%inventory", "%zoom_out", "%chat"]
VIEWS += [f"%room {name}" for name in ("console", "floor", "goals", "timeline")]
COUNT = """
import glob, json, threading, time
time.sleep(0.2)  # For the threads that were told to stop.
def watches(file):
    try:
        return open(file).read().count("inotify wd:")
    except OSError:
        return 0
files = glob.glob("/proc/self/fdinfo/*")
print(json.dumps({
    "threads": threading.active_count(),
    "watches": sum(map(watches, files)),
    "files": len(files),
    "comms": len(get_ipython().kernel.comm_manager.comms),
}))
"""


def held(kernel):
    return json.loads(kernel.run(COUNT).printed)


def left_behind(kernel, cell, runs):
    kernel.run(cell)
    before = held(kernel)
    assert before["watches"] and before["comms"]
    for _ in range(runs):
        kernel.run(cell)
    return {what: count - before[what] for what, count in held(kernel).items()}
