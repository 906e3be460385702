"""Pipelines work in a fork, and without threads, and leave the disk alone."""

import tempfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from moollm_nb.commands.background import NO_THREADS
from moollm_nb.player import session_of
from moollm_nb.rules.model_access import ModelAccess
from tests.features.logistics.test_logistics import asker, giver, stacks, street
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


@pytest.mark.parametrize("line", ["next", "run"])
def test_a_fork_asks_a_model_and_needs_no_file(make_world, monkeypatch, line):
    me = make_world(
        LINE | {"b/ROOM.yml": "prompt: Shout\nexits: {on: ../out}", "b/inbox/x.txt": "hi"}
    )
    session_of(me).states.get(ModelAccess).ask = str.upper
    before, fork = on_disk(me), me.fork()
    monkeypatch.setattr(tempfile, "tempdir", str(me.world.root / "missing"))
    do(fork, f"zoom in b; {line}")
    assert outputs(fork) == [b"SHOUT\n\nHI"]
    assert on_disk(me) == before


def test_a_fork_refuses_a_hybrid_before_it_asks_the_model(make_world):
    hybrid = "processor: {type: hybrid, llm_prompt: Shout, post_process: cat}"
    me, asked = make_world(LINE | {"b/ROOM.yml": hybrid, "b/inbox/x.txt": "hi"}), []
    session_of(me).states.get(ModelAccess).ask = lambda prompt: asked.append(prompt) or "HI"
    me.trust()
    assert "A script needs files on disk" in refused(me.fork(), "run")
    assert not asked


def test_a_fork_retries_what_failed(make_world):
    me = make_world(LINE | {"b/inbox/x.json": "21"})
    before, fork = on_disk(me), me.fork()
    fork.stage("b")(lambda n: n / 0)
    assert "ZeroDivisionError" in fork.do("run").text
    fork.stage("b")(double)
    assert fork.do("retry").value == ["b/inbox/x.json"]
    fork.do("run")
    assert outputs(fork) == [b"42"]
    assert not fork.world.store.files.listing("b/failed")
    assert on_disk(me) == before


def test_a_fork_ships_goods_as_its_parent_would(make_world):
    me = make_world(street(giver(10), {}, {}, asker(4)))
    before, fork = on_disk(me), me.fork()
    replies = [fork.do("tick").text for _ in range(4)]
    assert (stacks(fork, "r0"), stacks(fork, "r3")) == ({"ore": 6}, {"ore": 4})
    assert on_disk(me) == before
    assert [me.do("tick").text for _ in range(4)] == replies


def test_a_fork_refuses_a_script(make_world):
    me = make_world(SCRIPTED | {"a/inbox/x.txt": "x"})
    me.trust()
    assert "A script needs files on disk" in refused(me.fork(), "run")


def test_a_live_run_is_refused_without_threads(make_world):
    me = make_world(LINE)
    me.stage("a")(double)
    me._session.background = NO_THREADS
    assert "needs threads" in refused(me, "run live")
