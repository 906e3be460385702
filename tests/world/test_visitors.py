"""Play copies for Voilà's visitors: one each, and none kept once its visitor has gone."""

import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import moollm_nb
from moollm_nb.commands.session import in_a_view

VISIT = """import sys, moollm_nb
play = moollm_nb.play
print("ready", flush=True); input()
me = play("blank")
me.do(f"create kite-{sys.argv[1]}")
print("playing", flush=True); input()
print(*(each.id for each in me.here.things))"""


def copies(folder):
    return sorted(each.name for each in Path(folder).glob("blank*"))


def test_visitors_who_start_at_once_get_a_game_each(monkeypatch, checkout):
    monkeypatch.setenv("VOILA_PREHEAT", "True")
    monkeypatch.setenv("PYTHONPATH", str(checkout))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        visitors = [
            stack.enter_context(subprocess.Popen([sys.executable, "-c", VISIT, name], **pipes))
            for name in "abcd"
        ]
        for stage in ("ready\n", "playing\n"):
            assert [each.stdout.readline() for each in visitors] == [stage] * 4
            for each in visitors:
                print(file=each.stdin, flush=True)
        assert [each.stdout.read() for each in visitors] == [f"kite-{name}\n" for name in "abcd"]
    assert copies("moollm-play/.visitors") == ["blank", "blank.2", "blank.3", "blank.4"]


def test_an_authors_copy_is_kept_but_no_visitors(monkeypatch):
    def build_and_edit():
        with moollm_nb.play("blank", into="out/blank") as me, in_a_view():
            assert not me.here.things
            me.do("create kite")
            (me.world.root / "notes.txt").write_text("by hand")

    build_and_edit()
    monkeypatch.setenv("VOILA_PREHEAT", "False")
    for _ in range(3):
        build_and_edit()
    assert copies("out") == ["blank", "blank.kept-1"]
