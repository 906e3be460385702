"""Every system's locks behave alike. The browser's need no browser, so they are tried here."""

import os
import subprocess
import sys

import pytest

import moollm_nb
from moollm_nb.chat import ChatLog
from moollm_nb.storage import systems
from moollm_nb.storage.systems.browser import Browser


@pytest.fixture(params=["this machine's", "a browser's"])
def system(request, monkeypatch):
    if request.param == "a browser's":
        monkeypatch.setattr(systems, "current", Browser())
    return systems.current


@pytest.fixture
def openings(system, tmp_path):
    (tmp_path / "file").write_bytes(b"text")
    descriptors = [os.open(tmp_path / "file", os.O_RDWR) for _ in range(3)]
    yield descriptors
    for each in descriptors:
        system.close(each)


def test_one_opening_keeps_another_out_until_it_unlocks(system, openings):
    first, second, _ = openings
    system.lock(first)
    assert not system.try_lock(second)
    assert not system.try_lock(second, shared=True)
    system.unlock(second)  # It holds nothing, so nothing changes.
    assert system.is_locked("file")
    system.unlock(first)
    assert not system.is_locked("file")
    assert system.try_lock(second)


def test_a_shared_lock_lasts_until_its_last_holder_lets_go(system, openings):
    first, second, third = openings
    assert system.try_lock(first, shared=True) and system.try_lock(second, shared=True)
    system.unlock(first)
    assert not system.try_lock(third)
    system.unlock(second)
    assert system.try_lock(third)


def test_a_lock_stops_no_reader_or_writer(system, openings):
    system.lock(openings[0])
    assert os.read(openings[1], 99) == b"text"
    assert os.write(openings[1], b"more") == 4


def test_two_players_of_one_process_get_a_copy_each(system):
    first, second = moollm_nb.play("tour"), moollm_nb.play("tour")
    assert first.world.root != second.world.root
    first.close()
    with moollm_nb.play("tour") as third:
        assert third.world.root == first.world.root
    second.close()


def test_a_browser_refuses_a_wait_that_could_never_end(tmp_path):
    browser = Browser()
    with open("file", "wb") as first, open("file", "wb") as second:
        browser.lock(first.fileno())
        with pytest.raises(OSError, match="in use"):
            browser.lock(second.fileno())


def test_a_browser_plays_and_chats_with_no_hard_links_or_groups(monkeypatch, tmp_path):
    monkeypatch.setattr(systems, "current", Browser())
    monkeypatch.delattr(os, "link")
    usual = os.umask(0)  # Pyodide's folders are open to all.
    try:
        with moollm_nb.play("tour") as me:
            me.do("create kite")
            assert list(me.world.root.rglob("kite.yml"))
        ChatLog("lobby", tmp_path / "logs").send("Hello", agent="ada")
    finally:
        os.umask(usual)
    assert b"Hello" in (tmp_path / "logs/lobby.log").read_bytes()


def test_pyodide_is_given_the_browsers_system():
    code = (
        "import sys; sys.platform = 'emscripten'; from moollm_nb.storage import systems;"
        "print(type(systems.current).__name__)"
    )
    package = os.path.dirname(moollm_nb.__path__[0])
    command = [sys.executable, "-S", "-c", code]  # With no `site`, nothing has chosen already.
    assert subprocess.check_output(command, cwd=package, text=True) == "Browser\n"
