import os
import queue
import shutil
import threading
import time

import pytest

from moollm_nb.storage.watching import watcher as watching
from moollm_nb.storage.watching.watcher import Watcher
from tests.chat.logs import eventually

NEVER = 3600


class Ear:
    def __init__(self, poll_seconds):
        self.calls = queue.Queue()
        self.watcher = Watcher(self.calls.put, poll_seconds)

    def hears(self, folder):
        while str(folder) not in self.calls.get(timeout=20):
            pass
        self.rest()

    def rest(self):
        """All that is told in a short while."""
        time.sleep(0.08)
        return [self.calls.get() for _ in range(self.calls.qsize())]


WAYS = [pytest.param(each, marks=pytest.mark.needs("inotify")) for each in ("inotify", "silent")]


@pytest.fixture(params=[*WAYS, "poll"])
def ear(request, monkeypatch):
    if request.param == "poll":
        monkeypatch.setattr(watching, "_open_inotify", lambda: None)
    if request.param == "silent":
        monkeypatch.setattr("moollm_nb.storage.watching.inotify.Inotify._add", lambda *_: -1)
    ear = Ear(NEVER if request.param == "inotify" else 0.02)
    yield ear
    ear.watcher.close()


def test_every_kind_of_change_is_told(ear, tmp_path):
    file, draft = tmp_path / "lamp.yml", tmp_path / "draft"
    ear.watcher.watch(["."])
    for change in [
        lambda: file.write_text("off"),
        lambda: file.write_text("lit"),
        lambda: (draft.write_text("new"), draft.replace(file)),
        file.unlink,
        draft.mkdir,
    ]:
        change()
        ear.hears(tmp_path)


@pytest.mark.needs("deleting open files")
def test_a_folder_may_come_go_and_come_again(ear, tmp_path):
    folder = tmp_path / "world" / "hall"
    ear.watcher.watch([folder])
    for remove in [shutil.rmtree, lambda world: world.rename(tmp_path / "old")]:
        folder.mkdir(parents=True)
        ear.hears(folder)
        with (folder / "held").open("w"):  # An open file keeps its removed folder alive.
            ear.hears(folder)
            remove(folder.parent)
            ear.hears(folder)
    (tmp_path / "old/hall/held").write_text("no longer watched")
    assert ear.rest() == []


def test_reading_and_changes_elsewhere_are_not_told(ear, tmp_path):
    for name in ("hall/nook", "study"):
        (tmp_path / name).mkdir(parents=True)
    (tmp_path / "hall/lamp.yml").write_text("off")
    ear.watcher.watch([tmp_path / "study"])
    ear.watcher.watch([tmp_path / "hall"])
    (tmp_path / "hall/lamp.yml").read_text()
    os.listdir(tmp_path / "hall")
    for name in ("study/key.yml", "hall/nook/coin.yml", "beside"):
        (tmp_path / name).write_text("new")
    assert ear.rest() == []


@pytest.mark.needs("inotify")
def test_a_burst_is_told_in_few_calls(tmp_path):
    ear = Ear(NEVER)
    ear.watcher.watch([tmp_path])
    for number in range(2000):
        (tmp_path / str(number)).touch()
    eventually(ear.calls.qsize)
    assert len(ear.rest()) < 500
    ear.watcher.close()


def test_an_exception_in_the_callback_stops_nothing_and_prints_nothing(tmp_path, capfd):
    calls = []
    watcher = Watcher(lambda folders: calls.append(folders) or 1 / 0, poll_seconds=0.02)
    watcher.watch([tmp_path])
    for name in "ab":
        calls.clear()
        (tmp_path / name).touch()
        eventually(lambda: calls)
    watcher.close()
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("from_the_callback", [False, True])
@pytest.mark.needs("inotify")
def test_closing_leaves_no_thread_or_descriptor(tmp_path, from_the_callback):
    threads, descriptors = set(threading.enumerate()), set(os.listdir("/proc/self/fd"))
    watcher = Watcher(lambda _: watcher.close(), NEVER)
    watcher.watch([tmp_path])
    if from_the_callback:
        (tmp_path / "lamp.yml").touch()
        eventually(lambda: set(threading.enumerate()) <= threads)
    watcher.close()
    watcher.watch([tmp_path / "too late"])
    assert set(threading.enumerate()) <= threads
    assert set(os.listdir("/proc/self/fd")) <= descriptors
