"""Files that other programs put in an inbox or a container: uploads, litter and error reports."""

import os
import time

import pytest

from moollm_nb.storage.watching.finished import UPLOAD_PAUSE_SECONDS
from tests.features.pipelines.test_pipeline import LINE, contents, dask_executor, forking
from tests.worlds import do, files_of, ids, refused, write_files

PIECE = b"x" * 2**20
LITTER = ["Thumbs.db", "Desktop.ini", "#a.txt#", "a.txt~", "a.txt:Zone.Identifier", ".DS_Store"]
LITTER += ["~$a.docx", "Icon\r", "__MACOSX/a.txt", ".ipynb_checkpoints/a-checkpoint.txt"]


@pytest.fixture
def me(make_world):
    me = make_world(LINE)
    me.stage("b")(len)
    me.do("zoom in b")
    return me


def append(me, content, seconds_ago=0, name="big.txt"):
    file = me.world.root / "b/inbox" / name
    file.parent.mkdir(exist_ok=True)
    with file.open("ab") as opened:
        opened.write(content)
    os.utime(file, (time.time() - seconds_ago,) * 2)


@pytest.mark.parametrize("pause", [0, 200])
def test_an_upload_waits_for_its_last_piece(me, pause):
    for _ in range(2):
        append(me, PIECE, pause)
        for said in (me.do("run").text, me.do("inbox").text, refused(me, "next")):
            assert "b/inbox/big.txt may still be uploading" in said
    append(me, b"end")
    me.do("run")
    assert contents(me, "out/inbox") == {"big.json": str(2 * 2**20 + 3)}


def test_an_upload_that_was_seen_while_still_empty_waits_too(me):
    append(me, b"")
    me.do("inbox")
    append(me, PIECE)
    me.do("run")
    assert contents(me, "out/inbox") == {}


def test_a_file_of_whole_pieces_is_taken_in_the_end_with_a_warning(me):
    append(me, PIECE, UPLOAD_PAUSE_SECONDS + 1)
    assert "If its upload was cut short" in me.do("run").text
    assert contents(me, "out/inbox") == {"big.json": str(2**20)}


def test_run_now_takes_a_file_of_whole_pieces_but_none_that_is_unfinished(me):
    append(me, PIECE)
    append(me, PIECE, name="film.txt.part")
    append(me, b"", name="film.txt")
    assert "upload" not in me.do("run now").text
    assert contents(me, "out/inbox") == {"big.json": str(2**20)}


def test_a_thrown_value_of_whole_pieces_does_not_wait(me):
    me.do("zoom in start")
    me.throw(PIECE, "north", name="big")
    assert "upload" not in me.do("run").text
    assert contents(me, "out/inbox") == {"big.json": str(2**20)}


def test_litter_is_never_an_item(me):
    own = ["#1.txt", "build.error.txt", "thumbs.txt"]
    write_files(me.world.root, {f"b/inbox/{name}": "abc" for name in LITTER + own})
    assert ids(me.do("inbox").value) == ["#1", "build.error", "thumbs"]
    assert "holds other things" not in me.do("run").text
    assert sorted(contents(me, "out/inbox")) == ["#1.json", "build.error.json", "thumbs.json"]
    assert all((me.world.root / "b/inbox" / name).exists() for name in LITTER)


def test_a_file_named_like_a_report_is_neither_overwritten_nor_removed(me):
    own = {"a.txt": "one", "a.txt.error.txt": "gcc: two"}
    write_files(me.world.root, {f"b/inbox/{name}": text for name, text in own.items()})
    me.stage("b")(int)
    assert me.do("run").value == {"b": 2}
    assert len(me.do("retry").value) == 2
    assert sorted(contents(me, "b/inbox").values()) == sorted(own.values())
    assert contents(me, "b/failed") == {}


def test_taking_an_item_leaves_a_file_that_is_named_like_its_report(house):
    write_files(house.world.root, {"study/inbox/lamp.yml.error.txt": "Mine."})
    do(house, "throw lamp north; north; get inbox/lamp")
    assert contents(house, "study/inbox") == {"lamp.yml.error.txt": "Mine."}


def test_a_report_is_no_item_for_the_room_of_errors_even_with_no_record(make_world):
    me = make_world(LINE | {"b/inbox/n.txt": "x", "b/inbox/n.txt.error.txt": "a: ValueError\n"})
    assert ids(do(me, "zoom in b; inbox").value) == ["n"]


def test_removing_a_failed_item_removes_its_report(me):
    append(me, b"x")
    me.stage("b")(int)
    do(me, "run; remove failed/big")
    assert contents(me, "b/failed") == {}


@pytest.mark.parametrize("litter", [".DS_Store", "Thumbs.db", ".ipynb_checkpoints/cat-1.yml"])
@pytest.mark.parametrize(
    ("file", "folder"), [("box.yml", "box"), ("box.yml", "box.contents"), ("box/OBJECT.yml", "box")]
)
def test_remove_takes_a_container_that_holds_only_litter(house_with, file, folder, litter):
    me = house_with({f"hall/{file}": "name: Box", f"hall/{folder}/{litter}": "character: {a: 1}"})
    before = files_of(me.world.root)
    assert me.do("remove box").text == "Box is gone."
    assert not list(me.world.root.glob("hall/box*"))
    me.do("undo")
    assert files_of(me.world.root) == before


def test_remove_spares_a_hidden_folder_that_is_no_litter(house_with):
    assert "not empty" in refused(house_with({"hall/box/.notes/plan.txt": "Mine."}), "remove box")


def test_a_container_that_holds_only_litter_is_a_single_file(me):
    write_files(me.world.root, {"b/inbox/bag.yml": "a: 1", "b/inbox/bag.contents/.DS_Store": ""})
    assert me.do("run").value == {"b": 1}


@forking
def test_equal_items_get_a_call_each_on_dask(make_world):
    me = make_world(LINE | {f"b/inbox/{n}.json": "16" for n in range(4)})
    with dask_executor() as client:
        me.stage("b", executor=client.get_executor())(os.urandom)
        me.do("run")
    assert len({file.read_bytes() for file in me.world.root.glob("out/inbox/*")}) == 4
