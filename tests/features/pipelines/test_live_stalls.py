"""A live run never stalls in silence."""

import time

import pytest

from moollm_nb.features.pipelines import live
from tests.features.pipelines.test_pipeline import LINE, contents, double
from tests.worlds import do, refused, write_files

SCRIPTED = LINE | {"a/ROOM.yml": "script: s.py\nexits: {next: ../out}", "a/s.py": "print('old')"}


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_it_is_refused_when_no_stage_could_work(make_world):
    me = make_world(SCRIPTED)
    assert "is not trusted" in refused(me, "run live")
    me.trust()
    write_files(me.world.root, {"a/s.py": "print('new')"})
    assert "changed since it was trusted" in refused(me, "run live")


def test_it_names_the_stages_that_are_not_ready(make_world):
    me = make_world(SCRIPTED)
    me.stage("b")(double)
    said = me.do("run live").text
    assert "s.py, is not trusted" in said and "Files are now processed" not in said
    me.do("run stop")


def test_a_stall_is_told_once_holds_up_no_other_stage_and_ends(make_world, caplog):
    me = make_world(SCRIPTED)
    me.stage("b")(double)
    me.trust()
    do(me, "zoom in a; run live")
    write_files(me.world.root, {"a/s.py": "print('new')", "a/inbox/x.txt": "x"})
    wait_until(lambda: caplog.messages)
    write_files(me.world.root, {"b/inbox/n.json": "21"})
    wait_until(lambda: contents(me, "out/inbox") == {"n.json": "42"})
    (stall,) = caplog.messages
    assert "stalled at a/inbox/. The script of a, s.py, has changed" in stall
    assert stall in me.do("inbox").text
    me.trust()
    wait_until(lambda: "no longer stalled at a/inbox/" in caplog.text)
    assert contents(me, "out/inbox")["x.txt"] == "new\n"
    assert "stalled" not in me.do("run stop").text


@pytest.mark.parametrize(
    ("content", "said"), [("1", "takes no work"), ("x" * 2**20, "uploading")], ids=["pool", "held"]
)
def test_run_stop_says_what_held_the_run_up(make_world, caplog, monkeypatch, content, said):
    from concurrent.futures import ThreadPoolExecutor

    monkeypatch.setattr(live, "PAUSE_WORTH_TELLING", 0)
    me = make_world(LINE | {"b/inbox/n.txt": content})
    with ThreadPoolExecutor() as pool:
        me.stage("b", executor=pool)(len)
    me.do("run live")
    wait_until(lambda: said in caplog.text)
    assert said in me.do("run stop").text
