"""Forked workers and deleted lock files do not end mutual exclusion."""

import multiprocessing
import os
import signal
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress

import pytest

import moollm_nb
from moollm_nb.storage.store import LOCK
from tests.accounts import Child
from tests.platforms import skip_without
from tests.worlds import write_files

pytestmark = [
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
    pytest.mark.usefixtures("quick_syncs"),
]

skip_without("fork")
FORK = multiprocessing.get_context("fork")
COUNTER = {"hall/bell.yml": "rings: 0\nactions: {RING: {do: [{add: {rings: 1}}]}}\n"}


def ring(me, times):
    for _ in range(times):
        me.do("ring bell")


def check_every_ring_counted(me, rings):
    assert next(each for each in me.here.things if each.id == "bell").data["rings"] == rings
    assert me.do("history 1000").value == ["ring bell"] * rings
    assert not [each for each in me.world.lint() if each.type == "DAMAGED_JOURNAL"]


def run_all(processes, meanwhile=lambda: None):
    for each in processes:
        each.start()
    while any(each.is_alive() for each in processes):
        meanwhile()
        time.sleep(0.001)
    assert [each.exitcode for each in processes] == [0] * len(processes)


def test_every_command_of_a_player_inherited_by_workers_counts(house_with):
    ring(me := house_with(COUNTER), 1)
    run_all([FORK.Process(target=ring, args=(me, 40)) for _ in range(4)])
    check_every_ring_counted(me, 161)


def test_a_worker_forked_while_another_thread_is_in_a_command(house_with):
    me, inside, go_on = house_with(COUNTER), threading.Event(), threading.Event()
    me.action("rub", on="lamp")(lambda *_: (inside.set(), go_on.wait(), None)[-1])
    ring(me, 1)
    (thread := threading.Thread(target=me.do, args=("rub lamp",))).start()
    inside.wait()
    run_all([FORK.Process(target=ring, args=(me, 3))], go_on.set)
    thread.join()
    check_every_ring_counted(me, 4)


def test_a_worker_forked_by_a_command_is_refused_and_not_ignored(house_with):
    me = house_with(COUNTER)

    def attempt():
        with pytest.raises(moollm_nb.CommandError) as refusal:
            me.do("ring bell")
        return str(refusal.value)

    me.action("rub", on="lamp")(lambda *_: Child(attempt).result())
    assert "forked in the middle of a command" in me.do("rub lamp").text


def test_deleting_the_lock_file_at_any_moment_lets_nobody_in(house_with):
    ring(me := house_with(COUNTER), 1)

    def delete():
        with suppress(FileNotFoundError):
            (me.world.root / LOCK).unlink()

    def open_and_ring():
        for _ in range(8):
            ring(moollm_nb.open_world(me.world.root), 5)

    workers = [FORK.Process(target=open_and_ring) for _ in range(2)]
    run_all([*workers, FORK.Process(target=ring, args=(me, 40))], delete)
    check_every_ring_counted(me, 121)


def kill_the_kernel(_):
    write_files(".", {"worker": str(os.getpid())})
    os.kill(os.getppid(), signal.SIGKILL)
    time.sleep(60)


def test_the_workers_of_a_killed_kernel_do_not_keep_its_stage(tmp_path):
    root = write_files(tmp_path / "mill", {"hall/ROOM.yml": "", "hall/inbox/1.json": "1"})

    def kernel():
        me = moollm_nb.open_world(root)
        me.stage("hall", ProcessPoolExecutor(1, FORK))(kill_the_kernel)
        me.do("run")

    (process := FORK.Process(target=kernel)).start()
    os.waitpid(process.pid, 0)
    worker = int((tmp_path / "worker").read_text())
    try:
        with moollm_nb.open_world(root) as me:
            me.stage("hall")(lambda number: number + 1)
            assert me.do("run").value == {"hall": 1}
        os.kill(worker, 0)  # It is still there, so RUN has not just outwaited it.
    finally:
        os.kill(worker, signal.SIGKILL)
