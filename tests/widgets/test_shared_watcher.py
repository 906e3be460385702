"""A process has one inotify instance and one watching thread, however much it watches."""

import multiprocessing
import os
import queue
import sys
import threading

import pytest

from moollm_nb.storage.watching.watcher import Watcher
from tests.kernel import Kernel

NEVER = 3600
COUNT = """
import glob, os, threading
links = map(os.path.realpath, glob.glob("/proc/self/fd/*"))
print(sum(link.endswith("anon_inode:inotify") for link in links),
      sum(each.name == "moollm-watcher" for each in threading.enumerate()))
"""


@pytest.fixture(autouse=True)
def _linux(need):
    need(sys.platform == "linux", "inotify is Linux's")


def listen(folder, callback=None):
    heard = queue.Queue()
    watcher = Watcher(callback or heard.put, NEVER)
    watcher.watch([folder])
    return watcher, heard


def test_a_console_and_a_named_chat_share_one_until_they_close(tmp_path):
    kernel = Kernel(cwd=tmp_path)
    try:
        for cell in ("%load_ext moollm_nb\n%world play tour", "%room console", "%chat lobby"):
            kernel.run(cell)
        assert kernel.run(COUNT).printed.split() == ["1", "1"]
        kernel.run("%unload_ext moollm_nb")
        assert kernel.run(COUNT).printed.split() == ["0", "0"]
    finally:
        kernel.close()


def test_a_stuck_failing_or_closed_watcher_silences_no_other(tmp_path):
    release = threading.Event()
    stuck, _ = listen(tmp_path, lambda _: release.wait(60))
    failing, _ = listen(tmp_path, lambda _: 1 / 0)
    elsewhere, not_heard = listen(tmp_path / "elsewhere")
    watcher, heard = listen(tmp_path)
    try:
        for name in "abc":
            (tmp_path / name).mkdir()
            assert heard.get(timeout=20) == {str(tmp_path)}
            failing.close()
        assert not_heard.empty()
    finally:
        release.set()
        for each in (stuck, elsewhere, watcher):
            each.close()


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_forked_process_starts_afresh_and_leaves_the_parents_watches(tmp_path):
    (theirs := tmp_path / "theirs").mkdir()
    watcher, heard = listen(tmp_path)

    def child():
        watcher.close()
        _, own = listen(theirs)
        os.mkdir(theirs / "new")
        own.get(timeout=20)

    try:
        (process := multiprocessing.get_context("fork").Process(target=child)).start()
        process.join(60)
        assert process.exitcode == 0
        (tmp_path / "new").mkdir()
        assert heard.get(timeout=20) == {str(tmp_path)}
    finally:
        watcher.close()
