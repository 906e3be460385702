"""Pipelines work in a fork, and without threads, and leave the disk alone."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from moollm_nb.commands.background import NO_THREADS
from tests.features.pipelines.test_live_stalls import SCRIPTED, wait_until
from tests.features.pipelines.test_pipeline import LINE, double
from tests.worlds import do, refused


def on_disk(me):
    return {path: path.is_file() and path.read_bytes() for path in me.world.root.rglob("*")}


def outputs(fork):
    files = fork.world.store.files
    return [files.read(f"out/inbox/{name}") for name in files.listing("out/inbox")]


@pytest.mark.parametrize("line", ["next", "run", "run live"])
def test_a_fork_processes_a_thrown_value_in_memory(make_world, line):
    me = make_world(LINE)
    before, fork = on_disk(me), me.fork()
    with ThreadPoolExecutor(1) as pool:
        fork.stage("b", executor=pool)(double)
        do(fork, "zoom in a")
        fork.throw(21, "next")
        do(fork, f"go next; {line}")
        if line == "run live":
            wait_until(lambda: outputs(fork))
            fork.do("run stop")
    assert outputs(fork) == [b"42"]
    assert "double" in fork.do("trace value").text
    assert on_disk(me) == before


def test_a_fork_refuses_a_script(make_world):
    me = make_world(SCRIPTED | {"a/inbox/x.txt": "x"})
    me.trust()
    assert "A script needs files on disk" in refused(me.fork(), "run")


def test_a_live_run_is_refused_without_threads(make_world):
    me = make_world(LINE)
    me.stage("a")(double)
    me._session.background = NO_THREADS
    assert "needs threads" in refused(me, "run live")
