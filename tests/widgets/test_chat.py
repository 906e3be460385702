import subprocess
import threading

import pytest

from moollm_nb import CommandError
from moollm_nb.chat import ChatLog
from moollm_nb.player import session_of
from moollm_nb.render.text import as_text
from moollm_nb.widgets import chat, hearing
from moollm_nb.widgets.chat import ChatView, show_named_chat
from moollm_nb.widgets.view import close_all
from tests.chat.logs import append, eventually, line, lines, said
from tests.conversation.service import Raw, Service, Streamed
from tests.worlds import files_of


@pytest.fixture(autouse=True)
def _close_views():
    yield
    close_all()


@pytest.fixture
def log():
    return ChatLog("kitchen")


@pytest.fixture
def service(house, monkeypatch):
    """Bob, in the house, speaks through it."""
    monkeypatch.setenv("MOOLLM_API_KEY", "none")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Service() as running:
        house.use_model("tiny", running.url)
        yield running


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
    subprocess.run(view.room["speak"], shell=True, check=True)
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


def test_opening_the_view_writes_nothing(house):
    before = files_of(house.world.root, ours=True)
    ChatView(session_of(house)).start().picture()
    assert files_of(house.world.root, ours=True) == before


def test_a_reply_streams_while_the_world_stays_free(house, service):
    view, gate = ChatView(session_of(house)).start(), service.gate()
    service.will_say(Streamed(["Well, ", gate, "@ann, and you?"]))
    send(view, say="How are you?")
    eventually(lambda: view.typing == [["bob", "Well,"]])
    assert (house.do("get lamp").value.id, view.mood) == ("lamp", "")
    gate.set()
    eventually(lambda: (view.typing, view.mood) == ([], "Waiting for a human to answer."))
    eventually(lambda: shown(view) == ["How are you?", "Well, @ann, and you?"])
    assert view.page["lines"][-1]["source"] == "tiny"


def test_an_outsider_is_answered_and_a_failure_is_shown(house, service):
    view, log = ChatView(session_of(house)).start(), session_of(house).chat_log()
    service.will_say(Raw("{}", 500), "Welcome.")
    log.send("knock", agent="scout")
    eventually(lambda: "500" in view.answer)
    log.send("knock again", agent="scout")
    eventually(lambda: shown(view)[-1:] == ["Welcome."])
    eventually(lambda: view.answer == "")


def test_only_our_own_whispers_are_shown_each_in_its_place(house):
    house.agent("Cy")(lambda cue: "WHISPER bob: not for Ann" if cue.text == "one" else None)
    for command in ("say one", "whisper bob two", "say three"):
        house.do(command)
    view = ChatView(session_of(house)).start()
    assert shown(view) == ["one", "two", "three"]
    send(view, say="/whisper cy four")
    eventually(lambda: shown(view) == ["one", "two", "three", "four"])
    assert [each["to"] for each in view.page["lines"]] == ["", "bob", "", "Cy"]


def test_a_slash_runs_a_command_and_two_are_said(house):
    view = ChatView(session_of(house)).start()
    send(view, say="/adjourn")
    eventually(lambda: view.mood.startswith("Adjourned"))
    send(view, say="//shrug")
    eventually(lambda: shown(view) == ["/shrug"])
    send(view, say="/whisper zed hi")
    assert 'Nobody here is called "zed"' in view.error
