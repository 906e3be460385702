import shutil

import pytest

import moollm_nb
from moollm_nb.storage.store import FORMAT
from tests.worlds import HOUSE, do, files_of, ids, write_files

ROOMS = {f"{name}/ROOM.yml": "" for name in ("a", "b", "c", "d", "start")}


@pytest.mark.parametrize(
    ("files", "start"),
    [
        ({"player.yml": "location: b/", "ADVENTURE.yml": "navigation: {current_room: c}"}, "b"),
        ({"player.yml": "location: lost", "ADVENTURE.yml": "navigation: {current_room: c}"}, "c"),
        ({"ADVENTURE.yml": "navigation: {starting_room: c/}", "x.yml": "entrance: d"}, "c"),
        ({"x.yml": "palace: {name: P, entrance: d/}"}, "d"),
        ({"ROOM.yml": ""}, "start"),
    ],
)
def test_where_play_starts(make_world, files, start):
    assert make_world(ROOMS | files).here.path == start


def test_a_new_player_is_written_at_the_first_change(house_with):
    me = house_with({"ADVENTURE.yml": "navigation: {starting_room: hall}"}, player="Zoë")
    before = files_of(me.world.root, ours=True)
    me.do("look")
    assert files_of(me.world.root, ours=True) == before
    me.do("get lamp")
    assert (me.world.root / "characters/zoë/inventory/lamp.yml").exists()
    assert "zoë" in ids(me.here.characters)


@pytest.fixture
def source(tmp_path):
    return write_files(tmp_path / "house", HOUSE)


def test_playing_again_starts_over_and_never_writes_the_source(source, tmp_path):
    before = files_of(source, ours=True)
    do(moollm_nb.play(source), "get lamp; light lamp; north; say hello")
    me = moollm_nb.play(source)
    assert files_of(me.world.root) == files_of(source, ours=True) == before
    assert list((tmp_path / "moollm-play/python").iterdir()) == [me.world.root]


def test_a_copy_that_was_edited_by_hand_is_kept(source):
    first = moollm_nb.play(source, into="copy")
    (first.world.root / "hall/lamp.yml").write_text("name: Mine\ntype: light_source")
    first.do("light lamp")
    second = moollm_nb.play(source, into="copy")
    assert "kept as copy.kept-1" in moollm_nb.player.opening_of(second).text
    assert "Mine" in (second.world.root.parent / "copy.kept-1/hall/lamp.yml").read_text()


@pytest.mark.parametrize("into", ["thesis", "house", "house/hall/copy", "."])
def test_play_replaces_only_its_own_folders(source, tmp_path, into):
    write_files(tmp_path, {"thesis/draft.txt": "Years of work."})
    before = files_of(tmp_path, ours=True)
    with pytest.raises(moollm_nb.CommandError, match=r"overlap|left alone"):
        moollm_nb.play(source, into=into)
    assert files_of(tmp_path, ours=True) == before


def test_what_is_no_world_says_so(source, tmp_path):
    with pytest.raises(moollm_nb.CommandError, match="Did you mean house"):
        moollm_nb.play("hose")
    (tmp_path / "empty").mkdir()
    for opener in (moollm_nb.play, moollm_nb.open_world):
        with pytest.raises(moollm_nb.CommandError, match="no rooms"):
            opener("empty")


def test_a_newer_format_is_refused(source):
    write_files(source, {".moollm/version": f"{FORMAT + 1}\n"})
    with pytest.raises(moollm_nb.CommandError, match="Upgrade"):
        moollm_nb.open_world(source)


def test_two_players_see_each_other(house):
    with moollm_nb.open_world(house.world.root, player="bob") as bob:
        do(bob, "get lamp; north")
        assert (ids(house.here.things), ids(house.here.characters)) == (["statue"], ["ann"])
        assert "Bob" in house.do("north").text


@pytest.mark.needs("deleting open files")
def test_play_goes_on_if_our_own_folder_is_deleted(house):
    house.do("north")
    shutil.rmtree(house.world.root / ".moollm")
    do(house, "south; undo")
    assert house.here.path == "study"


def test_a_new_player_has_a_persons_name(house_with):
    me = house_with({}, player="Ada Lovelace")
    me.do("create quill")
    me.do("get quill")
    assert "Ada Lovelace carries" in me.do("inventory").text
