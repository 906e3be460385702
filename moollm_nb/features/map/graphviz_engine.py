"""Running Graphviz: the system's `dot`, or else the engine that pygraphviz bundles."""

import json
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import lru_cache
from importlib.util import find_spec
from typing import Any

from moollm_nb.features.map.layout import NoLayout

TIME_LIMIT = 10.0

# In this process the engine would hold the GIL, print font warnings and be beyond interrupting.
_BUNDLED = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
sys.stdout.buffer.write(graph.draw(format="json0", prog="dot"))
"""


def is_installed() -> bool:
    return any(_programs())


def run_dot(source: str) -> dict[str, Any]:
    """Lay out a graph, and return Graphviz's JSON form of it."""
    outcome = _attempt(source)
    if isinstance(outcome, str):
        raise NoLayout(outcome)
    return outcome


@lru_cache(maxsize=64)
def _attempt(source: str) -> dict[str, Any] | str:
    """Return a layout, or why there is none. A failure is cached too, as it can be slow."""
    problem = "Graphviz is not installed"
    for program in _programs():
        try:
            return dict(json.loads(_output_of(program, source)))
        except subprocess.TimeoutExpired:
            return f"Graphviz took more than {TIME_LIMIT:g} seconds"
        except (OSError, subprocess.CalledProcessError, ValueError):
            problem = "Graphviz failed"
    return problem


def _output_of(program: list[str], source: str) -> bytes:
    """Run a program on files. On Windows, a pipe that its child kept would defeat the limit."""
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
        given.write(source.encode())
        given.seek(0)
        subprocess.run(
            program,
            stdin=given,
            stdout=output,
            stderr=subprocess.DEVNULL,
            timeout=TIME_LIMIT,
            check=True,
        )
        output.seek(0)
        return output.read()


def _programs() -> Iterator[list[str]]:
    if dot := shutil.which("dot"):
        yield [dot, "-Tjson0"]
    if find_spec("pygraphviz"):
        # -P keeps the working folder, which may be a stranger's world, off the import path.
        yield [sys.executable, "-P", "-c", _BUNDLED]
