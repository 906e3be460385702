"""Views follow a session's own commands with no thread and no watcher, and in a fork."""

import threading

import pytest

from moollm_nb.commands import background
from moollm_nb.commands.background import NO_THREADS
from moollm_nb.player import session_of
from moollm_nb.widgets.inventory import InventoryView
from moollm_nb.widgets.pie import PieView
from moollm_nb.widgets.view import close_all
from tests.chat.logs import eventually


@pytest.fixture(autouse=True)
def _close_views():
    yield
    close_all()


@pytest.mark.parametrize("forked", [False, True])
def test_views_follow_commands_and_clicks_at_once(house, monkeypatch, forked):
    monkeypatch.delattr(threading.Thread, "start")
    session_of(house).background = NO_THREADS
    me = house.fork() if forked else house
    pie, inventory = PieView(session_of(me)).start(), InventoryView(session_of(me)).start()
    pie._handle_custom_msg({"command": "get lamp"}, [])
    assert "drop lamp" in str(inventory.sections)
    me.do("north")
    assert pie.menu["label"] == "Study"
    me.close()
    assert pie.ended


def test_a_fork_has_no_watcher_and_its_views_work(house):
    fork, before = house.fork(), set(threading.enumerate())
    pie = PieView(session_of(fork)).start()
    assert [each.name for each in set(threading.enumerate()) - before] == ["moollm-view"]
    fork.do("north")
    eventually(lambda: pie.menu["label"] == "Study")


def test_in_a_browser_a_session_begins_with_no_threads(make_world, monkeypatch):
    monkeypatch.setattr(background, "IN_A_BROWSER", True)
    assert session_of(make_world({"ROOM.yml": "name: Hut"})).background is NO_THREADS
