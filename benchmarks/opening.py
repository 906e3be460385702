"""Starting up: loading the extension, opening a real world, and linting it.

Every trial has a process of its own, so that nothing has been parsed before.
"""

import subprocess
import sys
from contextlib import suppress
from functools import partial

import yaml

import moollm_nb
from benchmarks.measuring import ADVENTURE_4, afresh, least, report_cost, seconds
from moollm_nb.world.opening import BUNDLED

IN_IPYTHON = """
import sys, time
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance()
began = time.perf_counter()
shell.run_cell(sys.argv[1]).raise_error()
print(time.perf_counter() - began)
"""


def cell(source: str) -> float:
    return float(subprocess.check_output([sys.executable, "-c", IN_IPYTHON, source]))


def bare_parse(pattern: str) -> float:
    files = list(ADVENTURE_4.rglob(pattern))

    def parse() -> None:
        for file in files:
            with suppress(yaml.YAMLError):
                yaml.load(file.read_bytes(), yaml.CSafeLoader)

    return seconds(parse)


def import_everything() -> None:
    """The baseline's imports are not timed either."""
    with moollm_nb.open_world(BUNDLED / "blank") as me:
        me.do("look")
        me.do("lint")


def open_and_look() -> float:
    import_everything()
    return seconds(lambda: moollm_nb.open_world(ADVENTURE_4).do("look").text)


def open_and_lint() -> float:
    import_everything()
    return seconds(lambda: moollm_nb.open_world(ADVENTURE_4).do("lint").text)


def main() -> None:
    loading = least(7, partial(cell, "%load_ext moollm_nb"), partial(cell, "import ipywidgets"))
    report_cost("%load_ext / import ipywidgets", *loading, at_most=1)
    opening = least(7, partial(afresh, open_and_look), partial(afresh, bare_parse, "ROOM.yml"))
    report_cost("open, LOOK / parsing the rooms", *opening, at_most=2)
    linting = least(5, partial(afresh, open_and_lint), partial(afresh, bare_parse, "*.yml"))
    report_cost("open, LINT / parsing all", *linting, at_most=2)
