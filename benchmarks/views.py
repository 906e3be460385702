"""The live views: how soon a change is on the page, and whether re-running a cell leaks."""

import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.measuring import report
from tests.kernel import Kernel
from tests.leaks import VIEWS, left_behind


def main() -> None:
    quietly = ["-qq", "-s", "--no-header", "-p", "no:cacheprovider"]
    in_lab = Path(__file__).with_name("in_lab.py")
    subprocess.run([sys.executable, "-m", "pytest", *quietly, in_lab], check=True)
    with tempfile.TemporaryDirectory() as folder:
        kernel = Kernel(cwd=folder)
        kernel.run("%load_ext moollm_nb\n%world play tour")
        for view in VIEWS:
            leaked = left_behind(kernel, view, runs=200)
            figures = ", ".join(f"{count:+} {what}" for what, count in leaked.items())
            report(f"200 runs of {view}", figures, "none", not any(leaked.values()))
        kernel.close()
