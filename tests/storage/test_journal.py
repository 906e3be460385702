"""The journal beside git, damage, permissions, big files and editors."""

import os
import random
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

import moollm_nb
from moollm_nb.storage.store import FORMAT, JOURNAL, ROLLED_BACK, VERSION
from tests.accounts import Account, Child, share
from tests.worlds import HOUSE, do, files_of, ids, refused, write_files

SECRET = b"the-combination-is-4711"


def git(root, line):
    command = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *line.split()]
    return subprocess.run(command, cwd=root, capture_output=True, text=True).stdout


def findings(me, type):
    return [(each.place, each.message) for each in me.world.lint() if each.type == type]


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.mark.needs("git")
def test_git_leaves_our_folder_out(house):
    do(house, "get lamp; say hello")
    git(house.world.root, "init")
    git(house.world.root, "add -A")
    tracked = git(house.world.root, "ls-files")
    assert "people/ann/inventory/lamp.yml" in tracked and ".moollm" not in tracked


def test_format_1_is_migrated_by_the_first_change_and_not_by_looking(checkout, tmp_path):
    root = shutil.copytree(checkout / "tests/stored/format-1/played", tmp_path / "played")
    with moollm_nb.open_world(root) as me:
        me.do("look")
        assert (root / VERSION).read_text() == "1\n"
        me.do("drop lamp")
    assert (root / VERSION).read_text() == f"{FORMAT}\n" and (root / ".moollm/.gitignore").exists()


@pytest.mark.parametrize("attributes", ["", "*.jsonl merge=union\n"], ids=["markers", "union"])
@pytest.mark.needs("git")
def test_history_stops_at_a_merge_and_goes_on_after_it(house, attributes):
    root = write_files(house.world.root, {".gitattributes": attributes})
    do(house, "checkpoint before; create cup")
    for line in ("init -b main", "add -Af", "commit -m one", "checkout -b other"):
        git(root, line)
    house.do("create spoon")
    for line in ("add -Af", "commit -m two", "checkout main"):
        git(root, line)
    do(house, "create fork; create knife")
    for line in ("add -Af", "commit -m three", "merge other"):
        git(root, line)

    assert any(
        "step number 3 is repeated" in each for _, each in findings(house, "DAMAGED_JOURNAL")
    )
    for line in ("undo", "undo 3", "redo", "restore before", "restore start", "timeline 2"):
        assert "history stops at line" in refused(house, line)
    merged = files_of(root)
    do(house, "checkpoint after; get cup; get fork; undo; redo; restore after; undo 3")
    assert files_of(root) == merged
    assert "history stops at line" in refused(house, "undo")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [(b"{oops\n", "it is damaged"), (b"\n", "it is damaged"), (b"", "step 2 is missing")],
)
def test_undo_does_not_leap_over_a_lost_step(house, damage, cause):
    do(house, "create cup; create spoon; create fork")
    journal = house.world.root / JOURNAL
    first, _, third = journal.read_bytes().splitlines(keepends=True)
    journal.write_bytes(first + damage + third)
    assert findings(house, "DAMAGED_JOURNAL") == [
        (f"{JOURNAL}:2", f"History breaks at this line: {cause}.")
    ]
    assert house.do("undo").text == "Undid: create fork"
    assert cause in refused(house, "undo")


def test_a_journal_rewritten_in_place_and_longer_is_read_again(house):
    do(house, "create cup; create spoon; history")
    journal = house.world.root / JOURNAL
    journal.write_bytes(b"a note\n" + journal.read_bytes())
    assert house.do("history").value == ["create cup", "create spoon"]
    assert [place for place, _ in findings(house, "DAMAGED_JOURNAL")] == [f"{JOURNAL}:1"]


def test_recovery_says_what_it_rolled_back_and_keeps_the_line(house):
    do(house, "create cup; get lamp")
    journal = house.world.root / JOURNAL
    line = journal.read_bytes().splitlines(keepends=True)[-1]
    journal.write_bytes(journal.read_bytes()[:-1])
    with moollm_nb.open_world(house.world.root) as me:
        assert '"get lamp", by ann, was cut short, and has been rolled back' in me.do("i").text
        assert "rolled back" not in me.do("i").text and not me.inventory
    assert (house.world.root / ROLLED_BACK).read_bytes() == line


@pytest.mark.parametrize("mode", [0o755, 0o600, 0o640, 0o444])
@pytest.mark.needs("modes")
def test_undo_and_restore_give_back_permissions(house_with, mode):
    me = house_with({"hall/tool.sh": "echo", "hall/box/gem.yml": "name: Gem"})
    tool, box = me.world.root / "hall/tool.sh", me.world.root / "hall/box"
    tool.chmod(mode), box.chmod(0o700)
    for lines in ("remove tool; undo", "remove tool; undo; redo; restore start"):
        do(me, lines)
        assert mode_of(tool) == mode
    me.do("get box")
    assert mode_of(me.world.root / "people/ann/inventory/box") == 0o700
    me.do("undo")
    assert mode_of(box) == 0o700


@pytest.mark.needs("modes")
def test_a_private_file_that_is_edited_as_it_moves_stays_private(house_with):
    me = house_with({"hall/gem.yml": "actions: {GET: {do: [{set: {taken: true}}]}}\n"})
    (me.world.root / "hall/gem.yml").chmod(0o600)
    me.do("get gem")
    moved = me.world.root / "people/ann/inventory/gem.yml"
    assert "taken: true\n" in moved.read_text() and mode_of(moved) == 0o600


@pytest.mark.parametrize("shut", ["hall/box/diary.yml", "hall/box"])
@pytest.mark.parametrize("lines", ["remove diary; undo; redo", "set diary.code 0; undo; redo"])
@pytest.mark.needs("groups")
def test_others_cannot_read_a_private_file_through_the_journal(common_room, shut, lines):
    files = HOUSE | {"hall/box/diary.yml": b"code: " + SECRET + b"\n"}
    root = share(write_files(common_room / "house", files))
    (root / shut).chmod(0o700)
    with moollm_nb.open_world(root) as me:
        do(me, lines)

        def pry():
            with moollm_nb.open_world(root, player="bob") as bob:
                seen = [bob.do(f"diff {number}").text.encode() for number in (1, 2, 3)]
            for folder, _, names in os.walk(root):
                readable = (f"{folder}/{name}" for name in names)
                seen += [Path(each).read_bytes() for each in readable if os.access(each, os.R_OK)]
            return seen

        seen = Child(pry, Account(61001)).result()
        assert len(seen) > 10 and not any(SECRET in each for each in seen)
        assert SECRET.decode() in me.do("diff 1").text
        me.do("undo")
    assert SECRET in (root / "hall/box/diary.yml").read_bytes()


def test_a_big_file_is_stored_once_outside_the_journal(house_with):
    film = random.Random(0).randbytes(3_000_000)
    me = house_with({"hall/film.bin": film})
    do(me, "remove film; undo; redo; undo; redo")
    ours = [each.stat().st_size for each in (me.world.root / ".moollm").rglob("*")]
    assert (me.world.root / JOURNAL).stat().st_size < 2000 and sum(ours) < 1.1 * len(film)
    (kept,) = (me.world.root / ".moollm/contents").iterdir()
    aside = kept.rename(kept.with_name("aside"))
    assert me.do("diff").value == ["deleted hall/film.bin (3,000,000 → 0 bytes)"]
    assert "missing or damaged" in refused(me, "undo")
    aside.rename(kept)
    me.do("undo")
    assert (me.world.root / "hall/film.bin").read_bytes() == film


@pytest.mark.parametrize(
    ("lines", "now_at"),
    [
        ("get lamp", "people/ann/inventory/lamp.yml"),
        ("get lamp; north; drop lamp", "study/lamp.yml"),
    ],
)
@pytest.mark.parametrize("reopened", [False, True])
def test_a_tab_saved_after_its_thing_has_moved(house, players, lines, now_at, reopened):
    do(house, lines)
    write_files(house.world.root, {"hall/lamp.yml": HOUSE["hall/lamp.yml"]})
    players.append(me := moollm_nb.open_world(house.world.root) if reopened else house)
    cause = f"hall/lamp.yml was saved after its thing had moved to {now_at}, so now there are two."
    assert cause in me.do("look").text and cause not in me.do("look").text
    assert findings(me, "DOUBLED_THING") == [("hall/lamp.yml:1", cause)]
    (me.world.root / "hall/lamp.yml").unlink()
    assert not findings(me, "DOUBLED_THING")


def test_a_thing_that_a_command_puts_in_an_old_place_is_no_double(house):
    for line in ("get lamp", "undo", "get lamp", "create lamp", "look", "undo", "look"):
        assert "now there are two" not in house.do(line).text
    assert ids(house.inventory) == ["lamp"] and not findings(house, "DOUBLED_THING")
