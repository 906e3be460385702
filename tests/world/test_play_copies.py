"""Play copies are never shared, keep work done in views, and hold one state of their source."""

import subprocess
import sys

import pytest

import moollm_nb
from moollm_nb.commands.session import in_a_view
from moollm_nb.player import opening_of, play_instead_of

HOLD = (
    "import moollm_nb; me = moollm_nb.play('tour'); print(me.world.root.name, flush=True); input()"
)
JUGGLE = """import moollm_nb
me = moollm_nb.open_world('busy'); print(flush=True)
while True: me.do('get lamp'); me.do('drop lamp')"""


def started(code):
    pipe = subprocess.PIPE
    return subprocess.Popen([sys.executable, "-c", code], stdin=pipe, stdout=pipe, text=True)


def after_a_view(*lines):
    with moollm_nb.play("tour") as me, in_a_view():
        for line in lines:
            me.do(line)
    with moollm_nb.play("tour") as me:
        return opening_of(me).text


def world_files(me):
    root = me.world.root
    files = (each for each in root.rglob("*") if each.is_file() and ".moollm" not in each.parts)
    return {each.relative_to(root): each.read_bytes() for each in files}


def test_two_processes_never_share_a_copy():
    with started(HOLD) as one, started(HOLD) as other:
        names = {each.stdout.readline().strip() for each in (one, other)}
        with moollm_nb.play("tour") as me:
            again = play_instead_of(me, "tour", None, 0, None)
        for each in (one, other):
            each.communicate("\n")
    assert (names, again.world.root.name) == ({"tour", "tour.2"}, "tour.3")
    assert play_instead_of(again, "tour", None, 0, None).world.root.name == "tour.3"


def test_two_players_never_share_a_copy():
    first = moollm_nb.play("tour")
    first.do("get lamp")
    second = moollm_nb.play("tour")
    assert ([each.id for each in first.inventory], second.inventory) == (["lamp"], [])


def test_the_player_of_a_replaced_copy_says_why_it_refuses():
    first = moollm_nb.play("tour", into="copy")
    assert moollm_nb.play("tour", into="copy").world.root == first.world.root
    with pytest.raises(moollm_nb.CommandError, match="replaced its copy"):
        first.do("get lamp")


@pytest.mark.parametrize("work", ["dig down Cellar", "describe lamp Mine", "create cup"])
def test_building_in_a_view_is_kept(work):
    assert "%world open moollm-play/python/tour.built-1" in after_a_view(work)


@pytest.mark.with_features
def test_more_of_a_drawing_is_kept_and_mere_play_is_not():
    assert "kept" not in after_a_view("get lamp", "light lamp", "north")
    with moollm_nb.play("tour") as me:
        for line in ("enter workshop", "ride turtle", "fd 10"):
            me.do(line)
        with in_a_view():
            me.do("fd 20")
    assert "tour.built-1" in opening_of(moollm_nb.play("tour")).text


def test_five_built_copies_are_kept_besides_those_changed_since(tmp_path):
    folder = tmp_path / "moollm-play/python"
    for _ in range(3):
        after_a_view("create cup")
    (folder / "tour.built-1/essay.txt").write_text("Mine.")
    with moollm_nb.open_world(folder / "tour.built-2") as me:
        me.do("get cup")
    for _ in range(5):
        after_a_view("create cup")
    assert sorted(each.name[-1] for each in folder.glob("*.built-*")) == list("1245678")


def test_a_world_in_use_is_copied_in_one_state():
    moollm_nb.play("tour", into="busy").close()
    with started(JUGGLE) as juggler:
        try:
            juggler.stdout.readline()
            for _ in range(30):
                with moollm_nb.play("busy") as me:
                    assert len(list(me.world.root.rglob("lamp.yml"))) == 1
        finally:
            juggler.kill()


@pytest.mark.parametrize(
    "value", [{"a": [1, "é  as x"]}, "two\nlines", b"\xff\0", "x" * 3_000_000, ""], ids=range(5)
)
@pytest.mark.with_features
def test_a_transcript_with_a_thrown_value_replays_in_place_and_afresh(value):
    me, fresh = moollm_nb.play("tour"), moollm_nb.play("tour")
    me.throw(value, "north", name="my data")
    for line in ("enter workshop", "ride turtle", "fd random 90", "dismount", "dig down Cellar"):
        me.do(line)
    wanted, (first, *lines) = world_files(me), me.do("transcript").value.splitlines()
    for player in (me, fresh):
        for line in (first.replace("%%room --from", "restore"), *lines):
            player.do(line)
        assert world_files(player) == wanted
