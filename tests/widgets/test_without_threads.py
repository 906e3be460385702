"""Views follow a session's own commands with no thread and no watcher, and in a fork."""

import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from IPython.core.events import EventManager, available_events

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.chat import ChatLog
from moollm_nb.commands import background
from moollm_nb.commands.background import NO_THREADS
from moollm_nb.player import session_of
from moollm_nb.render.text import as_text
from moollm_nb.widgets import unthreaded
from moollm_nb.widgets.chat import ChatView
from moollm_nb.widgets.console import ConsoleView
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


@pytest.fixture
def browser(monkeypatch):
    """Make this Python as poor as a browser's, for the worlds that are opened from now on."""

    def start(thread):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(background, "IN_A_BROWSER", True)
    monkeypatch.setattr(threading.Thread, "start", start)


@pytest.fixture
def salon(browser):
    with moollm_nb.play("salon") as me:
        yield me


@pytest.fixture
def shell(monkeypatch):
    """As much of a shell as has cells: `with shell.cell(): ...`"""
    events = EventManager(None, available_events)

    @contextmanager
    def cell():
        events.trigger("pre_run_cell", None)
        yield
        events.trigger("post_run_cell", None)

    shell = SimpleNamespace(events=events, cell=cell)
    monkeypatch.setattr(unthreaded, "get_ipython", lambda: shell)
    yield shell
    close_all()
    assert not any(events.callbacks.values())


def shown(chat):
    return [(each["agent"], each["text"]) for each in chat.page["lines"]]


def test_in_a_browser_a_session_begins_with_no_threads(salon):
    assert session_of(salon).background is NO_THREADS


def test_the_chat_shows_what_is_said_and_the_answers(salon):
    chat = ChatView(session_of(salon)).start()
    chat._handle_custom_msg({"say": "Who won the race?"}, [])
    assert shown(chat)[0][1] == "Who won the race?" and "hare" in dict(shown(chat))
    assert (chat.error, chat.trouble, chat.typing) == ("", "", [])
    salon.do("say Zzz.")
    assert "Zzz." in [text for _, text in shown(chat)]


def test_whispers_keep_their_place_among_the_lines_of_one_cell(salon, shell, monkeypatch):
    monkeypatch.setattr(unthreaded, "LEAST_REST", 1e6)
    chat = ChatView(session_of(salon)).start()
    salon.conversation.adjourn()
    with shell.cell():
        for line in ("whisper hare 1", "say 2", "whisper hare 3", "say 4", "whisper hare 5"):
            salon.do(line)
    assert [text for _, text in shown(chat) if text.isdigit()] == list("12345")


def test_a_line_that_python_adds_to_the_log_is_shown_and_answered(salon, shell):
    chat = ChatView(session_of(salon)).start()
    with shell.cell():
        session_of(salon).chat_log().send("Who won the race?", agent="guest")
    assert shown(chat)[0] == ("guest", "Who won the race?") and "hare" in dict(shown(chat))


def test_a_chat_with_no_world_shows_its_lines_and_offers_no_shell(browser):
    chat = ChatView(log=ChatLog("kitchen")).start()
    chat._handle_custom_msg({"say": "Hello"}, [])
    assert [text for _, text in shown(chat)] == ["Hello"]
    assert "listen" not in chat.room and "A browser has no shell" in as_text(chat.picture())


def test_listening_in_the_background_is_refused(salon):
    with pytest.raises(CommandError, match="Listening needs a thread"):
        salon.conversation.listen()


def test_a_file_that_a_cell_writes_is_shown_when_the_cell_ends(salon, shell):
    console = ConsoleView(session_of(salon)).start()
    with shell.cell():
        (salon.world.root / salon.here.path / "gong.yml").write_text("name: Brass Gong")
        (salon.world.root / "attic").mkdir()
        (salon.world.root / "attic/ROOM.yml").write_text("name: Attic")
    assert "Brass Gong" in console.description
    assert "attic" in [each.path for each in session_of(salon).glance("zoom out").value]


def test_an_edit_is_shown_in_every_view_at_the_next_click_on_any(salon):
    console, pie = ConsoleView(session_of(salon)).start(), PieView(session_of(salon)).start()
    (salon.world.root / salon.here.path / "gong.yml").write_text("name: Brass Gong")
    pie._handle_custom_msg({"command": "inventory"}, [])
    assert "Brass Gong" in console.description


def test_a_loop_of_commands_is_not_drawn_after_each(salon, shell, monkeypatch):
    monkeypatch.setattr(unthreaded, "LEAST_REST", 1e6)
    console, seen = ConsoleView(session_of(salon)).start(), []
    console.observe(lambda change: seen.append(change.new), "description")
    with shell.cell():
        for number in range(20):
            salon.do(f"describe here Take {number}.")
    assert len(seen) == 1 and "Take 19." in seen[0]


def test_a_step_that_is_taken_back_is_never_drawn(salon):
    console = ConsoleView(session_of(salon)).start()

    @salon.command("fumble")
    def fumble(turn):
        salon.do("describe here Ruined.")
        session_of(salon).notify()
        raise CommandError("Oops.")

    with pytest.raises(CommandError, match="Oops"):
        salon.do("fumble")
    assert "Ruined" not in console.description


def test_a_browser_is_offered_no_stop_button(salon):
    pie, sent = PieView(session_of(salon)).start(), []
    pie.send = sent.append
    pie._handle_custom_msg({"command": "look", "envelope": {"id": 1}}, [])
    assert sent[0] == {"receipt": {"id": 1, "means": None}}
