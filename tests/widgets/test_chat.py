import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from moollm_nb import CommandError
from moollm_nb.chat import ChatLog
from moollm_nb.player import session_of
from moollm_nb.render.text import as_text
from moollm_nb.widgets import chat, hearing
from moollm_nb.widgets.chat import ChatView, show_named_chat
from moollm_nb.widgets.view import close_all
from tests.chat.logs import append, eventually, line, lines, said


@pytest.fixture(autouse=True)
def _close_views():
    yield
    close_all()


@pytest.fixture
def log():
    return ChatLog("kitchen")


def shown(view):
    return [each["text"] for each in view.page.get("lines", [])]


def send(view, **message):
    view._handle_custom_msg(message, [])


def test_it_follows_the_player_from_room_to_room(house):
    house.do("say in the hall")
    view = ChatView(session_of(house)).start()
    assert (view.room["title"], shown(view), view.active) == (
        "Great Hall",
        ["in the hall"],
        ["ann"],
    )
    house.do("north")
    send(view, say='two\n"lines"')
    eventually(lambda: shown(view) == ['two\n"lines"'])
    assert (view.room["title"], view.error, view.answer) == ("Study", "", "")
    house.do("south")
    eventually(lambda: shown(view) == ["in the hall"])


def test_the_shell_line_joins_the_room(house_with, tmp_path):
    me = house_with({"it's $here/ROOM.yml": "room: {name: Odd}\n"})
    me.do("zoom in odd")
    view = ChatView(session_of(me)).start()
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(view.room["speak"], shell=True, check=True, env=os.environ | {"PATH": path})
    eventually(lambda: shown(view) == ["hello"])
    still = as_text(view.picture())
    assert "hello" in still
    assert "SIMPLE_AGENT_ROOM_DIR=world/.moollm/chat simple-room-monitor" in still
    assert str(tmp_path) not in still


def test_a_named_log_needs_no_world(log, monkeypatch):
    monkeypatch.setenv("SIMPLE_AGENT_ID", "student")
    view = ChatView(log=log).start()
    assert not log.path.exists()
    send(view, say="hi")
    eventually(lambda: view.active == ["student"])
    send(view, say="")
    assert (view.error, said(log.tail())) == ("refusing to send empty message", ["hi"])


def test_a_bad_name_is_a_plain_mistake():
    with pytest.raises(CommandError, match="invalid room name"):
        show_named_chat("../etc")


def test_a_burst_is_sent_as_a_few_short_pages(log):
    view, pages = ChatView(log=log).start(), []
    view.observe(lambda change: pages.append(len(change.new["lines"])), "page")
    for number in range(10_000):
        append(log.path, line(str(number)))
    eventually(lambda: shown(view)[-1:] == ["9999"])
    assert len(pages) < 200
    assert max(pages) == chat.PAGE
    send(view, before=9800)
    eventually(lambda: shown(view) == [str(number) for number in range(9600, 10_000)])


def test_search_reaches_the_whole_log_and_stays_live(log):
    append(log.path, lines("the first Grue", *range(chat.KEPT + 1)))
    view = ChatView(log=log).start()
    send(view, search="grue")
    eventually(lambda: shown(view) == ["the first Grue"])
    append(log.path, lines("a lamp", "another grue"))
    eventually(lambda: shown(view) == ["the first Grue", "another grue"])
    send(view, search="")
    eventually(lambda: len(shown(view)) == chat.PAGE)


def test_a_quiet_agent_stops_being_active(log, monkeypatch):
    monkeypatch.setattr(hearing, "ACTIVE_SECONDS", 3)
    log.send("hi", agent="bob")
    view = ChatView(log=log).start()
    assert view.active == ["bob"]
    eventually(lambda: view.active == [])


def test_an_unreadable_log_is_shown_as_trouble_until_it_is_mended(log):
    view = ChatView(log=log).start()
    log.path.mkdir()
    eventually(lambda: "not a regular file" in view.trouble)
    log.path.rmdir()
    log.send("mended", agent="bob")
    eventually(lambda: (view.trouble, shown(view)) == ("", ["mended"]))


@pytest.mark.parametrize("closed", ["view", "world"])
def test_closing_leaves_no_thread(house, closed):
    before = set(threading.enumerate())
    house.do("say hello")
    view = ChatView(session_of(house)).start()
    (view if closed == "view" else house).close()
    eventually(lambda: set(threading.enumerate()) <= before)
