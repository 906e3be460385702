import os
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context

import pytest

import moollm_nb
from moollm_nb import CommandError
from tests.experiments.garden import BERRIES, garden, sweep
from tests.kernel import Kernel
from tests.platforms import skip_without


@contextmanager
def cluster():
    from dask.distributed import Client

    options = {"host": "127.0.0.1", "dashboard_address": None}
    with Client(n_workers=1, threads_per_worker=2, **options) as client:
        yield client.get_executor()


EXECUTORS = {
    "threads": lambda: ThreadPoolExecutor(3),
    "fork": lambda: ProcessPoolExecutor(2, get_context("fork")),
    "spawn": lambda: ProcessPoolExecutor(1, get_context("spawn")),
    "dask": cluster,
}


@pytest.fixture
def me(tmp_path):
    with moollm_nb.play(garden(tmp_path)) as me:
        yield me


@pytest.mark.parametrize("kind", EXECUTORS)
def test_every_executor_gives_the_same_result(me, tmp_path, kind):
    if kind == "fork":
        skip_without("fork")
    (tmp_path / "notes").mkdir()
    me.mount("notes", tmp_path / "notes")
    me.do("tick. look. map. say hello")
    me.stage("shed", executor=ThreadPoolExecutor(1))(str)
    me.command("weigh THING")(lambda turn, thing: f"{thing.name} is light.")
    me.action("snack", on="bush", guard="berries > 2", score=99)(
        lambda _, bush: me.do("pick bush") and me.do("pick bush").text  # Not the `me` it is given.
    )
    record = BERRIES | {
        "weight": lambda me: me.do("weigh bush").text,
        "things": lambda _: len(me.here.things),
        "mounts": lambda me: list(me.world.mounts),
        "risky": lambda me: 1 / (me.do("params").value["rain"] - 2),
    }
    options = {"vary": {"rain": [1, 2, 4]}, "record": record}
    here = sweep(me.fork(), **options)
    with EXECUTORS[kind]() as executor:
        there = sweep(me.fork(), executor=executor, **options)
    for part in ("failures", "rows", "statuses", "events"):
        assert getattr(there, part) == getattr(here, part) != []
    assert any("SNACK" in each["what"] for each in there.events)
    assert {row["things"] for row in there.rows} == {1, 2} and len(there.failures) == 2


def test_a_function_that_cannot_travel_is_refused_by_name(me):
    lock, other = threading.Lock(), moollm_nb.play("tour")
    with EXECUTORS["spawn"]() as executor:
        with pytest.raises(CommandError, match=r'"x" cannot be sent.*a Player other than'):
            sweep(me, record={"x": lambda _: other.score}, executor=executor)
        me.action("hum", on="bush")(lambda me, bush: lock and "Hum.")
        with pytest.raises(CommandError, match=r"HUM on bush cannot be sent.*lock"):
            sweep(me, executor=executor)
    with ThreadPoolExecutor(1) as executor:
        assert len(sweep(me, executor=executor).rows) == 28


@pytest.mark.needs("fork")
def test_a_worker_that_dies_loses_only_the_runs_that_were_left(me):
    record = {"x": lambda me: me.do("params").value["rain"] == 4 and os._exit(1)}
    with ProcessPoolExecutor(1, get_context("fork")) as executor:
        result = sweep(me, record=record, executor=executor)
        assert len(sweep(me, executor=executor).failures) == 4
    assert len(result.rows) == 14
    assert [each.error.partition(":")[0] for each in result.failures] == ["BrokenProcessPool"] * 2


@pytest.mark.parametrize("pool", [None, "ThreadPoolExecutor(1)", "ProcessPoolExecutor(1, spawn)"])
@pytest.mark.needs("signals")
def test_an_interrupt_in_a_notebook_keeps_the_finished_runs(tmp_path, pool):
    kernel = Kernel(cwd=garden(tmp_path).parent)
    try:
        outputs = kernel.run(f"""if 1:
            import moollm_nb, multiprocessing, os, signal, time
            from concurrent.futures import *
            spawn, kernel = multiprocessing.get_context("spawn"), os.getpid()
            def stall(me):
                if me.do("params").value["rain"] == 3:
                    time.sleep(0.5)  # For the earlier results to arrive.
                    os.kill(kernel, signal.SIGINT)
                    time.sleep(0.5)
                return 1
            me = moollm_nb.play("garden")
            result = moollm_nb.experiment(me, 0, [0], {{"rain": [1, 2, 3, 4]}}, [stall], {pool})
        """)
        assert "2 of 4 runs did not finish" in outputs.printed
        assert kernel.value("[(row['rain'], row['stall']) for row in result.rows]") == (
            "[(1, 1), (2, 1)]"
        )
        assert kernel.value("{each.error for each in result.failures}") == "{'It was interrupted.'}"
        assert "tick 1" in kernel.value("me.do('tick')")
        assert outputs.shown == ["0 of 4 runs"]  # One bar, which is then updated in place.
    finally:
        kernel.close()
