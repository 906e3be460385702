import pytest

import moollm_nb
from moollm_nb.commands.scripts import commands_in
from moollm_nb.player import session_of
from tests.vocabulary import VOCABULARY
from tests.worlds import do, files_of, refused


def test_undo_restores_every_byte_and_the_stack(house):
    before = files_of(house.world.root)
    do(house, "get lamp; light lamp; north; throw lamp north; look")
    assert house.do("undo").text == "Undid: throw lamp north"
    house.do("undo 3")
    assert files_of(house.world.root) == before
    assert [room.path for room in house.stack] == ["hall"]
    assert refused(house, "undo") == "There is nothing to undo."


def test_undo_works_after_reopening(house):
    before = files_of(house.world.root)
    do(house, "get lamp; north")
    with moollm_nb.open_world(house.world.root) as again:
        do(again, "undo; undo")
    assert files_of(house.world.root) == before


def test_undo_never_overwrites_somebody_elses_change(house):
    do(house, "get lamp; drop lamp")
    with moollm_nb.open_world(house.world.root, player="bob") as bob:
        bob.do("get lamp")
        assert 'bob has changed hall/lamp.yml since, with "get lamp"' in refused(house, "undo")
        bob.do("undo")
    assert house.do("undo").text == "Undid: drop lamp"


def test_undo_never_overwrites_an_edit(house):
    house.do("light lamp")
    with (house.world.root / "hall/lamp.yml").open("a") as file:
        file.write("# mine\n")
    assert "outside any command" in refused(house, "undo")


def replayed(source, cell):
    with moollm_nb.play(source, into="again") as me:
        for _, line in commands_in(cell.splitlines()[1:], VOCABULARY):
            me.do(line)
        return files_of(me.world.root)


def test_redo_goes_forward_one_at_a_time_until_something_new_is_done(house):
    states = [files_of(house.world.root)]
    for line in ("get lamp", "north", "drop lamp"):
        house.do(line)
        states.append(files_of(house.world.root))
    house.do("undo 3")
    for line, state in [("redo", 1), ("redo", 2), ("undo", 1), ("redo", 2), ("redo", 3)]:
        house.do(line)
        assert files_of(house.world.root) == states[state]
    assert refused(house, "redo") == "There is nothing to redo."
    do(house, "undo; south")
    assert refused(house, "redo") == "There is nothing to redo."


def test_checkpoints_can_be_restored_in_any_order_even_after_reopening(house):
    root, states = house.world.root, {"start": files_of(house.world.root)}
    for name, lines in [("a", "get lamp; north"), ("b", "dig west Shed; undo 2; light lamp")]:
        do(house, f"{lines}; checkpoint {name}")
        states[name] = files_of(root)
    with moollm_nb.open_world(root) as me:
        for name in ("a", "b", "start", "b", "a", "a"):
            do(me, f"create junk; say hi; restore {name}")
            assert files_of(root) == states[name]
        assert (
            len(session_of(me).read(lambda turn: turn.chat_log_of(me.world.rooms["hall"]).tail(9)))
            > 1
        )
        assert "Checkpoints: start, a, b" in refused(me, "restore c")


@pytest.mark.with_features
def test_a_transcript_rebuilds_the_world_without_the_detours(tour):
    do(tour, "get lamp; checkpoint a; north; get yarn; restore a; enter workshop; ride turtle")
    tour.do("to v :n\n  fd :n rt random 90\nend")
    do(tour, "v 50; drop lamp; get blueprint; undo 2; redo; select pen; drag 0,0 to 9,9; tick 3")
    cell = tour.do("transcript").value
    assert cell.splitlines()[:3] == ["%%room --from start", "get lamp", "enter workshop"]
    assert "undo" not in cell and "blueprint" not in cell
    assert replayed("tour", cell) == files_of(tour.world.root)


def test_history_and_diff(house):
    do(house, "get lamp; light lamp; north; undo")
    assert house.do("history").text.splitlines()[3].split() == ["3", "ann", "north", "undone"]
    assert house.do("diff 1").value == ["moved hall/lamp.yml → people/ann/inventory/lamp.yml"]
    assert "-  state: off  # cold\n+  state: on  # cold" in house.do("diff 2").text
    assert "The latest is 4" in refused(house, "diff 9")


@pytest.mark.with_features
def test_the_timeline_shows_the_past_and_changes_nothing(house):
    do(house, "get lamp; dig west Shed; west")
    before = files_of(house.world.root, ours=True)
    then, now = house.do("timeline 0").text, house.do("timeline").text
    assert "★ Great Hall" in then and "lamp at" in then and "Shed" not in then
    assert "★ Shed" in now
    assert files_of(house.world.root, ours=True) == before


def test_the_last_line_of_a_diff_is_coloured_too(house):
    shown = do(house, "set lamp.oil 5; diff")._repr_html_()
    assert "+  oil: 5</span></pre>" in shown


@pytest.mark.parametrize("way_back", ["undo", "restore a"])
def test_a_restore_leaves_alone_what_was_taken_back_already(house, way_back):
    do(house, f"checkpoint a; light lamp; {way_back}")
    with (house.world.root / "hall/lamp.yml").open("a") as file:
        file.write("# mine\n")
    edited = files_of(house.world.root)
    do(house, "light lamp; north; restore a")
    assert files_of(house.world.root) == edited


@pytest.mark.parametrize("lines", ["create box", "create box; get box; drop box", "drop sack"])
def test_undo_never_strands_what_somebody_has_put_in_a_container(house_with, lines):
    me = house_with({"people/ann/inventory/sack/OBJECT.yml": "name: Sack"})
    do(me, lines)
    with moollm_nb.open_world(me.world.root, player="bob") as bob:
        bob.do(f"put lamp in {lines.split()[-1]}")
        assert "bob has made use of" in refused(me, "undo")
        bob.do("undo")
    me.do("undo")


@pytest.mark.parametrize("line", ["checkpoint a", "undo", "redo", "restore start"])
def test_an_action_cannot_travel_in_time(house, line):
    @house.action("rub", on="lamp")
    def rub(me, lamp):
        do(me, f"{line}; get lamp")

    do(house, "light lamp; create box; undo")
    assert "inside another command" in refused(house, "rub lamp")


def test_a_line_break_in_some_text_does_not_become_a_command(house):
    house.do("describe me Heading\nnorth")
    assert house.do("transcript").value == "%%room --from start\ndescribe me Heading north"
