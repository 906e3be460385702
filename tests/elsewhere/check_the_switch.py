"""Part of `make test-elsewhere` alone. These fail if that run is taking Linux's branches."""

import threading

import nbformat
import pytest

import moollm_nb
from moollm_nb.storage import busy_files, systems
from moollm_nb.storage.watching import finished, watcher
from tests import course
from tests.worlds import refused, write_files


def test_the_tests_get_no_inotify_and_no_leases(tmp_path, monkeypatch):
    monkeypatch.setattr(finished, "QUIET_SECONDS", 250)
    assert not finished.is_finished(str(write_files(tmp_path, {"new.txt": "x"}) / "new.txt"))
    heard = threading.Event()
    watching = watcher.Watcher(lambda _: heard.set())
    watching.watch([tmp_path])
    write_files(tmp_path, {"newer.txt": "x"})
    assert heard.wait(60) and not watcher._shared.has_inotify
    watching.close()


def test_an_open_file_cannot_be_moved(house, monkeypatch):
    monkeypatch.setattr(busy_files, "PATIENCE_SECONDS", 0.01)
    with open(house.world.root / "hall/lamp.yml", "rb"):
        assert "Another program may have it open" in refused(house, "get lamp")
    house.do("get lamp")


@pytest.mark.parametrize("still_open", [False, True])
def test_a_copy_is_replaced_only_once_its_files_are_closed(still_open, monkeypatch, players):
    monkeypatch.setattr(busy_files, "PATIENCE_SECONDS", 0.01)
    players.append(first := moollm_nb.play("tour", into="copy"))
    first.do("create kite. say hello")
    with open("copy/.moollm/journal.jsonl" if still_open else __file__, "rb"):
        players.append(second := moollm_nb.play("tour", into="copy"))
    assert second.world.root.name == ("copy.2" if still_open else "copy")


def test_the_switch_reaches_a_lessons_kernel(tmp_path):
    asking = "from moollm_nb.storage import systems; print(type(systems.current).__name__, end='')"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(asking)])
    (answer,) = course.run(notebook, tmp_path / "asking.ipynb").cells[0].outputs
    assert answer.text == type(systems.current).__name__ == "Elsewhere"
