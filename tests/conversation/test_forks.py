"""Chat and conversations in a fork."""

import re

import pytest

from moollm_nb.conversation import Model
from moollm_nb.conversation.recordings import Recorder
from moollm_nb.conversation.requests import Answer, Request
from moollm_nb.conversation.usage import Usage
from moollm_nb.player import play, session_of
from moollm_nb.widgets.chat import ChatView
from moollm_nb.world.errors import CommandError

LINES = ["say hello", "whisper echo psst", "adjourn", "resume", "chat count", "chat grep hello"]


@pytest.fixture
def me(tmp_path):
    with play("tour", into=tmp_path / "world") as player:
        player.agent("Echo")(lambda message: f"You said {message.text}")
        player.do("say before")
        yield player


def spoken_files(root):
    varying = rb"[0-9a-f]{32}|\d{4}-\d\d-\d\dT[\d:]+Z"
    return {
        file.relative_to(root): re.sub(varying, b"", file.read_bytes())
        for name in ("chat", "conversations")
        for file in (root / ".moollm" / name).rglob("*")
        if file.is_file()
    }


def test_talk_in_a_fork_reaches_neither_disk_nor_sibling(me):
    before, fork, sibling = spoken_files(me.world.root), me.fork().fork(), me.fork()
    assert "You said hello" in fork.do("say hello").text
    assert "You said psst" in fork.do("whisper echo psst").text
    assert "before" in fork.do("chat").text
    assert "Echo" in fork.do("chat ids").value
    assert "Echo" in fork.do("chat active").value
    assert "in memory" in fork.do("chat path").text
    assert "hello" not in sibling.do("chat").text
    assert spoken_files(me.world.root) == before


def test_a_saved_fork_has_the_files_that_the_disk_would(me, tmp_path):
    fork = me.fork()
    for player in (fork, me):
        for line in LINES:
            player.do(line)
        player.conversation.publish("plan", "Go north.")
    assert spoken_files(fork.save(tmp_path / "saved")) == spoken_files(me.world.root)


def test_listening_to_a_fork_says_why_it_cannot(me):
    with pytest.raises(CommandError, match="only in memory"):
        me.fork().conversation.listen()


def test_a_replay_goes_on_separately_in_each_fork(tmp_path):
    recorder, request = Recorder(tmp_path / "tape"), Request("", "Next?")
    for text in ("one", "two", "three"):
        recorder.add(request, Answer(text=text, model="m", usage=Usage()))
    model = Model().replay(tmp_path / "tape")
    model.ask(request)
    assert [each.ask(request).text for each in (model.fork(), model.fork(), model)] == ["two"] * 3


def test_the_chat_view_of_a_fork_says_why_it_cannot_follow(me):
    with pytest.raises(CommandError, match="only in memory"):
        ChatView(session_of(me.fork())).show()
