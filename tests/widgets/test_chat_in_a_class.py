"""Chat among several players: names, whispers, gifts, a borrowed model, and the shell's lines."""

import json
import os
import select
import signal
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import moollm_nb
from moollm_nb.chat import ChatLog
from moollm_nb.conversation import turns
from moollm_nb.player import session_of
from moollm_nb.widgets import shell_lines
from moollm_nb.widgets.chat import ChatView
from moollm_nb.widgets.view import close_all
from tests.chat.logs import eventually
from tests.conversation.service import Service
from tests.widgets.test_chat import send, shown
from tests.worlds import HOUSE, do, refused, write_files

pytestmark = pytest.mark.with_features

SCHOOL = HOUSE | {
    "ADVENTURE.yml": "navigation: {starting_room: hall}",
    "people/owl.yml": "character: {name: Owl, location: hall/}",
    "people/rich.yml": "character: {name: Rich, location: hall/, stacks: {coin: 9}}",
}
JOSE, LI = "jos--garc-a-70124f", "someone-aa2271"


@pytest.fixture
def join(tmp_path):
    """Open the school as some player. Each has a session and a store of their own."""
    players = []

    def join(name, folder="school", **options):
        if not (tmp_path / folder).exists():
            write_files(tmp_path / folder, SCHOOL)
        players.append(moollm_nb.open_world(tmp_path / folder, player=name, **options))
        return players[-1]

    yield join
    close_all()
    for each in players:
        each.close()


def view_of(player):
    return ChatView(session_of(player)).start()


@pytest.mark.parametrize("folder", ['it\'s  "my" $HOME `x` é!', "tab\tand\nnewline"])
@pytest.mark.parametrize("has_scripts", [True, False])
@pytest.mark.needs("unix")
def test_the_lines_work_in_a_bare_shell(join, tmp_path, monkeypatch, folder, has_scripts):
    if not has_scripts:
        monkeypatch.setattr(shell_lines.sysconfig, "get_path", lambda _: str(tmp_path))
    view = view_of(join("José García", folder))
    elsewhere = write_files(tmp_path / "elsewhere", {"json.py": "raise SystemExit(9)"})
    bare = {"cwd": elsewhere, "env": {"PATH": "/nowhere", "SIMPLE_AGENT_ROOM_DIR": "wrong"}}
    for _ in range(2):
        subprocess.run(["/bin/sh"], input=view.room["speak"].encode(), check=True, **bare)
    eventually(lambda: shown(view) == ["hello", "hello"])
    eventually(lambda: [view.names.get(each) for each in view.active] == ["José García (shell)"])
    listen = ["/bin/sh", "-c", view.room["listen"]]
    with subprocess.Popen(
        listen, stdout=subprocess.PIPE, start_new_session=True, **bare
    ) as monitor:
        try:
            assert select.select([monitor.stdout], [], [], 30)[0]
            assert monitor.stdout.readline().endswith(b"-shell: hello\n")
        finally:
            os.killpg(monitor.pid, signal.SIGTERM)


def test_on_windows_the_lines_are_for_powershell(tmp_path, monkeypatch):
    log = ChatLog("hall", tmp_path / "ann's $x \u2019")
    windows = SimpleNamespace(platform="win32", executable=r"C:\My Python\python.exe")
    monkeypatch.setattr(shell_lines, "sys", windows)
    assert shell_lines.for_any_shell(log, "ann")["speak"] == (
        f"$env:SIMPLE_AGENT_ROOM_DIR = '{tmp_path}{os.sep}ann''s $x \u2019\u2019'; "
        r"& 'C:\My Python\python.exe' -P -m moollm_nb.chat.send -a ann hall hello"
    )


@pytest.mark.parametrize("working_in", [".", "other", "/"])
def test_the_still_picture_has_no_absolute_path(join, tmp_path, monkeypatch, working_in):
    me = join("ann")
    (tmp_path / "other").mkdir()
    monkeypatch.chdir(tmp_path / working_in)
    for view in (view_of(me), ChatView(log=ChatLog("kitchen")).start()):
        still = json.dumps(view.still())
        assert "Join from a shell" in still
        assert str(tmp_path)[1:] not in still
        assert str(Path(sys.executable).parent) not in still


def test_people_are_shown_by_name_and_logged_by_id(join):
    jose, li = join("José García"), join("李明")
    jose.do("say hola")
    li.do("say 你好")
    assert li.do("chat ids").value == [JOSE, LI]
    for line in ("chat", "chat grep o", "chat active", "chat tail -a josé", f"chat tail -a {JOSE}"):
        assert "José García" in (text := li.do(line).text)
        assert JOSE not in text
    assert "hola" not in jose.do("chat tail -a 李明").text
    roster = li.do("conversation").text
    assert ("@josé-garcía" in roster, "@李明" in roster, LI in roster) == (True, True, False)
    assert session_of(li).complete("whisper jo") == ("jo", ["josé-garcía"])
    assert "josé-garcía" in refused(li, "whisper zed hi")
    for typed in ("josé-garcía", "José García", JOSE):
        assert "(whispers to José García): hi" in li.do(f"whisper {typed} hi").text
    assert "for José García" in li.do("publish plan --to josé-garcía Run").text
    assert LI not in jose.do("artifacts").text
    view = view_of(li)
    assert view.names == {JOSE: "José García", LI: "李明"}
    assert "José García" in view.still()["text/plain"]
    jose.do("rename josé-garcía to Pepe")
    eventually(lambda: view.names[JOSE] == "Pepe")


def test_a_voice_from_python_has_its_name_in_other_kernels(join):
    ann, ben = join("ann"), join("ben")
    ann.agent("Dr Müller")(lambda _: "Guten Tag")
    ann.do("say hello")
    assert "Dr Müller" in ben.do("chat").text
    assert "Dr Müller" in view_of(ben).names.values()


def test_a_whisper_between_humans_says_who_can_read_it(join):
    ann, jose, li = join("ann"), join("José García"), join("李明")
    for each in (jose, li):
        each.do("say here")
    assert "Every human in the room can read" in ann.do("whisper 李明 psst").text
    assert "Every human" not in ann.do("whisper owl secret").text
    assert "every human here can read it" in ann.do("help whisper").text
    assert [(e["text"], e["open"]) for e in view_of(jose).page["lines"][2:]] == [("psst", True)]


@pytest.mark.parametrize("typed", [" /whisper", "\n/Whisper", "\u3000/ whisper"])
def test_space_before_a_whisper_does_not_say_it_aloud(join, typed):
    ann = join("ann")
    send(view := view_of(ann), say=f"{typed} owl secret")
    eventually(lambda: shown(view) == ["secret"])
    assert ann.do("chat count").value == 0


def test_a_log_with_no_world_refuses_a_whisper(join):
    send(view := ChatView(log=(log := ChatLog("kitchen"))).start(), say="/whisper bo secret")
    assert (log.count(), "Nothing was sent" in view.error) == (0, True)


def test_search_finds_the_whispers_that_we_may_read_and_ends_when_we_speak(join):
    ann, ben = join("ann"), join("ben")
    for line in ("say key 1", "say no", "whisper owl key 2", "say key 3"):
        ann.do(line)
    ben.do("whisper owl key for Owl alone")
    send(view := view_of(ann), search="KEY")
    eventually(lambda: shown(view) == ["key 1", "key 2", "key 3"])
    send(view, say="mine")
    eventually(lambda: shown(view)[-1] == "mine")


def test_a_gift_is_told_in_the_view_and_once_with_the_next_command(join):
    jose, ben, cy = join("José García"), join("ben"), join("cy")
    ben.do("say here")
    view = view_of(ben)
    do(jose, "get lamp; give lamp to ben")
    eventually(lambda: shown(view) == ["here", "gives you Brass Lamp."])
    assert view.page["lines"][-1]["agent"] == JOSE
    assert ben.do("look").text.startswith("José García gives you Brass Lamp.")
    assert not any("gives you" in each.do("look").text for each in (ben, jose, cy))


def test_gifts_that_are_counted_or_taken_back_are_told_truly(join):
    rich, ben = join("rich"), join("ben")
    ben.do("get lamp")
    rich.do("checkpoint before")
    for line, news in [
        ("give 3 coin to ben", "gives you"),
        ("undo", "takes back"),
        ("redo", "gives you"),
        ("restore before", "takes back"),
        ("undo", "gives you"),
    ]:
        rich.do(line)
        assert ben.do("inventory").text.splitlines()[0] == f"Rich {news} 3 coin."


def test_a_gift_waits_for_a_player_who_is_away(join):
    ann, ben = join("ann"), join("ben")
    do(ben, "north; south")
    ben.close()
    do(ann, "get lamp; give lamp to ben")
    assert "Ann gives you Brass Lamp." in join("ben").do("drop lamp").text
    assert "gives you" not in join("ben").do("look").text


def test_a_player_with_no_model_gets_the_answer_of_the_teachers(join, monkeypatch):
    monkeypatch.setenv("MOOLLM_API_KEY", "none")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(turns, "PATIENCE_SECONDS", 30)
    teacher, ann = join("teacher"), join("ann")
    teacher.do("conversation turn_mode directed")
    view = view_of(teacher)
    assert "without a model" in ann.do("say @owl one").text
    with Service() as service:
        teacher.use_model("tiny", service.url)
        eventually(lambda: "another player's kernel" in ann.do("conversation").text)
        service.will_say("Hoo.")
        reply = ann.do("say @owl two").text
        assert ("Owl: Hoo." in reply, "without a model" in reply) == (True, False)
    view.close()
    assert "without a model" in ann.do("say @owl three").text


def test_a_lent_function_speaks_only_for_its_own_character(join, monkeypatch):
    teacher, ann = join("teacher"), join("ann")
    teacher.agent("owl")(lambda _: None)
    with teacher.conversation.listen():
        assert "without a model" in ann.do("say @rich hello").text
        monkeypatch.setattr(turns, "PATIENCE_SECONDS", 0)
        with teacher.conversation.meeting.venue.storage.locked("floor.lock"):  # It is busy.
            assert "Any answer will be in the chat" in ann.do("say @owl hello").text


@pytest.mark.parametrize("is_fork", [False, True])
def test_in_a_game_the_chat_begins_when_you_come(join, is_fork):
    author = join("ann")
    do(author, "say the hall's secret; north; say the study's secret")
    me = join("ben", game=True)
    me = me.fork() if is_fork else me
    assert "since you came" in me.do("chat").text
    do(me, "north; say my secret")
    for line in ("chat", "chat grep secret"):
        assert [each.msg for each in me.do(line).value] == ["my secret"]
    assert (me.do("chat count").value, me.do("chat ids").value) == (1, ["ben"])
    assert list(me.do("chat active").value) == ["ben"]
    assert "study's secret" in author.do("chat").text
    if not is_fork:
        view = view_of(me)
        assert shown(view) == ["my secret"]
        assert "study's" not in view.still()["text/plain"]
        send(view, search="secret")
        eventually(lambda: view.page["query"])
        assert shown(view) == ["my secret"]
