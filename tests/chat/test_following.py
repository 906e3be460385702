"""No message is lost or repeated. A Follower looks only when asked, so each race is exact."""

import os
import shutil
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moollm_nb.chat import ChatLog, follower
from moollm_nb.chat.follower import Follower
from moollm_nb.storage import systems
from tests.chat.logs import append, eventually, line, lines, said


@pytest.fixture
def path(tmp_path):
    return tmp_path / "rooms" / "kitchen.log"


@pytest.fixture
def follow(path):
    """`follow()` returns a function that gives the messages that are new."""
    opened = []

    def follow(backfill=0):
        opened.append(Follower(str(path), backfill))
        return lambda: said(opened[-1].news())

    yield follow
    for each in opened:
        each.close()


def replace(path, data):
    path.with_suffix(".new").write_bytes(data)
    path.with_suffix(".new").replace(path)


def rewrite(path, data):
    path.write_bytes(data)


@pytest.mark.parametrize(("backfill", "old"), [(0, ""), (2, "bc"), (9, "abc"), (-1, "abc")])
def test_backfill_meets_live_exactly(path, follow, backfill, old):
    append(path, lines("a", "b") + b"junk\n" + lines("c") + b"\n")
    news = follow(backfill)
    append(path, lines("d"))
    assert (news(), news()) == ([*old, "d"], [])


def test_a_line_being_written_is_waited_for(path, follow):
    whole = line("slow")
    append(path, lines("old") + whole[:20])
    news = follow()
    steps = [(whole[20:40], []), (whole[40:-1], ["slow"]), (b"\n", []), (lines("next"), ["next"])]
    for piece, heard in steps:
        append(path, piece)
        assert news() == heard


@pytest.mark.parametrize("regrown", ["c", "cd", "cdefg"])
@pytest.mark.parametrize("length", [1, 100_000])
def test_truncation_and_regrowth_between_looks(path, follow, regrown, length):
    append(path, lines("a" * length, "b" * length))
    news = follow()
    rewrite(path, lines(*(letter * length for letter in regrown)))
    assert news() == [letter * length for letter in regrown]


def test_rotation_with_unread_lines_and_a_late_writer(path, follow):
    append(path, lines("old"))
    news = follow()
    append(path, lines("unread"))
    rotated = path.rename(path.with_suffix(".1"))
    append(path, lines("new"))
    assert news() == ["unread", "new"]
    append(rotated, lines("late"))
    assert news() == ["late"]
    rotated.replace(path)
    append(path, lines("back"))
    assert news() == ["back"]


@pytest.mark.parametrize("change", [replace, rewrite])
@pytest.mark.parametrize("size", [10, 5000])
@pytest.mark.parametrize("kept", [slice(None), slice(-3, None), slice(5), slice(1, -1), slice(0)])
def test_a_log_written_anew_repeats_nothing(path, follow, change, size, kept):
    history = [line(str(each), ts=f"{2000 + each}-01-01T00:00:00Z") for each in range(size)]
    append(path, b"".join(history))
    news = follow()
    change(path, b"".join(history[kept]) + line("new", ts="9000-01-01T00:00:00Z"))
    assert (news(), news()) == (["new"], [])


def test_a_rewrite_seen_half_done_repeats_nothing(path, follow):
    first, second = lines("a"), lines("b")
    append(path, first + second)
    news = follow()
    for stage in (b"", first, first + second):
        rewrite(path, stage)
        assert news() == []


def test_more_than_is_remembered_is_not_repeated(path, follow, monkeypatch):
    monkeypatch.setattr(follower, "REMEMBERED", 5)
    news = follow()
    append(path, lines(*range(20)))
    assert len(news()) == 20
    replace(path, path.read_bytes() + lines("new"))
    assert news() == ["new"]


def test_like_lines_without_ids_are_each_heard(path, follow):
    ping = b'{"agent":"cron","msg":"ping"}\n'
    news = follow()
    append(path, ping * 2)
    assert news() == ["ping"] * 2
    replace(path, lines("rotated"))
    assert news() == ["rotated"]
    append(path, ping)
    assert news() == ["ping"]


@given(st.lists(st.sampled_from(["send", "send", "look", "tear", "rotate", "copy", "cut", "rm"])))
def test_any_run_of_mishaps_loses_and_repeats_nothing(tmp_path_factory, steps):
    log = ChatLog("kitchen", tmp_path_factory.getbasetemp() / "mishaps")
    shutil.rmtree(log.path.parent, ignore_errors=True)
    append(log.path, b"")
    stays_open = not systems.current.open_files_are_busy
    reader, sent, heard, is_open = Follower(str(log.path), 0), [], [], stays_open
    for step in steps:
        # What is destroyed before the reader could open or read it is beyond saving.
        if step in ("look", "cut") or (step in ("rotate", "rm") and not is_open):
            heard += reader.news()
            is_open = stays_open
        if step == "send":
            sent.append(log.send("hi", agent="ann"))
        elif step == "tear":
            append(log.path, b'{"id":"to')
        elif step == "cut":
            rewrite(log.path, b"")
        elif step != "look":
            kept = log.path.read_bytes() if step == "copy" else b""
            shutil.rmtree(log.path.parent) if step == "rm" else log.path.unlink()
            append(log.path, kept)
            is_open = False
    assert [*heard, *reader.news()] == sent
    reader.close()


def test_a_listener_outlives_its_folder(path):
    log, heard = ChatLog("kitchen", path.parent), []
    with log.listen(heard.append):
        for number in range(3):
            log.send(str(number), agent="ann")
            eventually(lambda number=number: len(heard) > number)
            shutil.rmtree(path.parent)
    assert said(heard) == ["0", "1", "2"]


def test_a_listener_polls_where_there_is_no_inotify(path, monkeypatch):
    monkeypatch.setitem(sys.modules, "moollm_nb.storage.watching.inotify", None)
    log, heard = ChatLog("kitchen", path.parent), []
    with log.listen(heard.append):
        sent = log.send("hi", agent="ann")
        eventually(lambda: heard)
    assert heard == [sent]


def test_a_failing_callback_misses_nothing(path):
    append(path, lines(1, 0, 2))
    log, halves, errors = ChatLog("kitchen", path.parent), [], []
    log.listen(lambda r: halves.append(1 / int(r.msg)), backfill=-1, on_error=errors.append).close()
    assert (halves, list(map(type, errors))) == ([1, 0.5], [ZeroDivisionError])


@pytest.mark.needs("/proc")
def test_a_listener_closed_by_its_callback_leaves_nothing(path):
    threads, descriptors = set(threading.enumerate()), set(os.listdir("/proc/self/fd"))
    heard = []
    listener = ChatLog("kitchen", path.parent).listen(lambda r: (heard.append(r), listener.close()))
    append(path, lines("a", "b"))
    eventually(lambda: set(threading.enumerate()) <= threads)
    assert said(heard) == ["a"]
    assert set(os.listdir("/proc/self/fd")) <= descriptors
