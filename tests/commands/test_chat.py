import pytest

from moollm_nb.player import session_of
from tests.chat.logs import append, line, lines, said
from tests.worlds import do, files_of, refused


@pytest.fixture
def log(house):
    return session_of(house).chat_log()


def test_the_scans_answer_for_this_room(house, log):
    append(log.path, line("The LAMP is mine", "bob", seq=1) + line("gone", "bob", kind="system"))
    house.do("say isn't that $5 lamp mine?")
    assert house.do("chat count").text == "3 messages."
    assert house.do("chat ids").value == ["ann", "bob"]
    assert house.do("chat path").value == house.world.root / ".moollm/chat/hall.log"
    assert list(house.do("chat active").value) == ["ann"]
    assert list(house.do("chat active --window 99999999999").value) == ["ann", "bob"]
    assert "05:22:18  [system] Bob  gone" in house.do("chat").text
    assert do(house, "north; chat count").value == 0


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("tail 1", ["lamp off"]),
        ("tail -n 2", ["by the stove", "lamp off"]),
        ("TAIL -n 1 -a bob", ["Lamp on"]),
        ("grep LAMP", ["Lamp on", "lamp off"]),
        ("grep by the", ["by the stove"]),
        ('grep "p o" -a bob', ["Lamp on"]),
        ("grep lamp --since-seq 2", ["lamp off"]),
        ("grep grue", []),
    ],
)
def test_tail_and_grep_take_the_programs_flags(house, log, words, found):
    append(log.path, line("Lamp on", "bob", seq=1) + lines("by the stove", "lamp off"))
    assert said(house.do(f"chat {words}").value) == found


def test_a_silent_room_says_so_and_nothing_is_written(house):
    before = files_of(house.world.root, ours=True)
    assert house.do("chat").text == house.do("chat ids").text == "Nothing has been said here yet."
    assert house.do("chat active").text == "Nobody has spoken here in the last 120 seconds."
    assert files_of(house.world.root, ours=True) == before


def test_what_is_shown_is_bounded_and_escaped(house, log):
    append(log.path, lines(*["word"] * 300, "<script>\x1b[2J\nword" + "x" * 5000))
    result = house.do("chat grep word")
    assert len(result.value) == 301
    assert "the last 200 of 301 matches" in result.text
    assert "more characters" in result.text
    assert "\x1b" not in result.text
    assert "<script>" not in result._repr_html_()


def test_mistakes_are_one_line(house, log):
    assert "chat count" in refused(house, "chat cuont")
    assert "0 or more" in refused(house, "chat active -5")


@pytest.mark.needs("symlinks")
def test_a_linked_log_is_refused_in_one_line(house, log):
    log.path.parent.mkdir(parents=True)
    log.path.symlink_to(house.world.root / "ADVENTURE.yml")
    assert "symbolic link" in refused(house, "chat")
