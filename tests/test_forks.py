"""A fork is a world of its own, in memory. The state machine holds it against the disk too."""

import os
import stat

import pytest

import moollm_nb
from moollm_nb.storage import forkable
from moollm_nb.world.copies import forking
from tests.worlds import do, files_of, ids, write_files


def test_a_fork_starts_where_its_parent_is(tour):
    do(tour, "get lamp; flag brave; north; east; ride turtle; fd random 100; tick 3")
    fork = tour.fork()
    for line in ("stack", "inventory", "flag", "fd random 100", "tick 5", "goals", "history"):
        assert fork.do(line).text == tour.do(line).text


def test_neither_side_reaches_the_other_or_the_disk(tour, tmp_path):
    before, fork = files_of(tmp_path, ours=True), tour.fork()
    sibling = fork.fork()
    do(fork, "get lamp; north; say hello; dig northwest; create cup; tick 2; undo; checkpoint x")
    assert files_of(tmp_path, ours=True) == before
    assert (sibling.here.path, sibling.inventory, tour.inventory) == ("jetty", [], [])
    assert "hello" not in do(sibling, "north; chat").text and "hello" in fork.do("chat").text
    tour.do("create oar")
    write_files(tour.world.root, {"jetty/ROOM.yml": "name: Pier"})
    assert fork.do("south").value.name != "Pier" and "oar" not in ids(fork.here.things)


def test_a_fork_outlives_its_parent_and_its_folder(tour):
    fork = tour.fork()
    tour.close()
    os.rename(tour.world.root, "elsewhere")
    assert "No faults" in do(fork, "get lamp; north; lint").text


def test_history_goes_back_past_the_fork(house):
    start = files_of(house.world.root)
    do(house, "get lamp; checkpoint lit; north")
    fork = house.fork().fork()
    do(fork, "drop lamp; restore lit")
    assert (fork.here.path, ids(fork.inventory)) == ("hall", ["lamp"])
    do(fork, "undo 4; redo; undo")
    assert files_of(fork.save("undone")) == start and house.here.path == "study"


def test_a_registered_action_acts_in_the_fork(house):
    house.action("pocket", on="lamp")(lambda me, thing: me.do(f"get {thing.id}").text)
    fork = house.fork()
    house.action("rub", on="lamp")(lambda me, thing: "Later.")
    fork.do("pocket lamp")
    assert (ids(fork.inventory), house.inventory) == (["lamp"], [])
    with pytest.raises(moollm_nb.CommandError, match="no command"):
        fork.do("rub lamp")


def test_a_mount_is_kept_and_stays_current(house, tmp_path):
    house.mount("lib", write_files(tmp_path / "lib", {"a.txt": "a"}))
    fork = house.fork()
    assert ids(do(fork, "zoom in @lib").value.things) == ["a"]
    write_files(tmp_path / "lib", {"b.txt": "b"})
    assert "b.txt" in fork.do("look").text


@pytest.mark.needs("modes")
def test_saving_gives_every_byte_and_mode_that_the_disk_has(house_with):
    me = house_with(
        {"hall/film.bin": bytes(100_000), "hall/diary.yml": "code: 4711", "hall/a.sh": ""}
    )
    root = me.world.root
    (root / "hall/diary.yml").chmod(0o600), (root / "hall/a.sh").chmod(0o755)
    fork = me.fork()
    for player in (me, fork):
        do(player, "remove film; set diary.code 1; remove diary; undo; get a; dig west Shed; west")
    saved = fork.save("saved")

    def state(folder):
        found = files_of(folder, ours=True)
        found.pop(".moollm/staging", None)
        return {
            path: (raw, stat.S_IMODE((folder / path).stat().st_mode)) for path, raw in found.items()
        }

    assert state(saved) == state(root)
    with moollm_nb.open_world(saved) as again:
        again.do("restore start")
    assert (saved / "hall/film.bin").read_bytes() == bytes(100_000)


def test_saving_overwrites_nothing(house, tmp_path):
    mine = write_files(tmp_path / "mine", {"essay.txt": "Mine."})
    for place in (mine, mine / "essay.txt", house.world.root):
        with pytest.raises(moollm_nb.CommandError, match="not an empty folder"):
            house.fork().save(place)
    assert files_of(mine) == {"essay.txt": b"Mine."}
    (tmp_path / "empty").mkdir()
    assert files_of(house.save(tmp_path / "empty")) == files_of(house.world.root)


def test_a_saved_fork_of_a_play_copy_is_never_replaced(tour):
    saved = tour.fork().save("mine")
    with pytest.raises(moollm_nb.CommandError, match="not a play copy"):
        moollm_nb.play("tour", into=saved)


def test_what_cannot_be_forked_says_why(house, monkeypatch):
    house.action("split", on="lamp")(lambda me, _: me.fork())
    with pytest.raises(moollm_nb.CommandError, match="middle of a command"):
        house.do("split lamp")
    monkeypatch.setattr(forking, "MOST_BYTES", 100)
    with pytest.raises(moollm_nb.CommandError, match="too big to fork"):
        house.fork()


def test_forks_of_forks_stay_apart_when_what_they_share_is_merged(house, monkeypatch):
    monkeypatch.setattr(forkable, "MOST_RECENT", 2)
    line = [house.fork()]
    for number in range(12):
        line.append(line[-1].fork())
        do(line[-1], f"create gem{number}; " + (f"remove gem{number - 1}" if number else "look"))
    gems = [[id for id in ids(each.here.things) if "gem" in id] for each in line]
    assert gems == [[], *([f"gem{number}"] for number in range(12))]
