import json
import multiprocessing
import os
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy
import pandas
import pytest
from matplotlib.figure import Figure

import moollm_nb
from moollm_nb.features.pipelines import live, running
from moollm_nb.player import session_of
from moollm_nb.rules.model_access import ModelAccess
from tests.worlds import do, files_of, ids, refused, write_files

LINE = {
    "start/ROOM.yml": "exits: {north: ../a/}",
    "a/ROOM.yml": "exits: {next: ../b/, back: ../start/}",
    "b/ROOM.yml": "exits: {on: ../out/}",
    "out/ROOM.yml": "exits: {back: ../b/}",
}
forking = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


@pytest.fixture
def me(make_world):
    return make_world(LINE)


def numbers(count, room="a"):
    return {f"{room}/inbox/{n:03}.json": str(n) for n in range(count)}


def contents(me, folder):
    return {file.name: file.read_text() for file in (me.world.root / folder).glob("*")}


def double(number):
    return 2 * number


def test_order_is_by_arrival_and_equal_names_are_kept(house):
    root = house.world.root
    write_files(root, {"study/inbox/z.csv": "1", "study/inbox/REPORT.pdf": "2"})
    house.do("throw lamp north")
    write_files(root, {"study/inbox/b.txt": "", "hall/lamp.yml": "name: Second"})
    do(house, "throw lamp north; north")
    write_files(root, {"study/inbox/y.txt": ""})
    house.do("inbox")
    write_files(root, {"study/inbox/a.txt": ""})
    assert ids(house.do("inbox").value) == ["REPORT", "z", "lamp", "b", "lamp-2", "y", "a"]
    assert house.do("peek").value == house.do("next").value == b"2"
    assert do(house, "next; next").value.path == "study/lamp.yml"
    assert {"report", "z", "lamp"} <= set(ids(house.here.things))


def test_a_file_that_is_still_being_written_waits(me):
    me.do("north")
    write_files(me.world.root, {"a/inbox/big.csv.part": ""})
    with (me.world.root / "a/inbox/big.csv").open("w") as file:
        file.write("half")
        file.flush()
        assert "may still be writing a/inbox/big.csv" in refused(me, "peek")
    assert me.do("next").value == "half"


def test_stage_and_flush(house):
    do(house, "create cup; create jug; stage lamp north; stage cup down; stage jug")
    assert "staged for no exit" in refused(house, "flush")
    house.do("flush north")
    assert sorted(contents(house, "study/inbox")) == ["jug.yml", "lamp.yml"]
    assert "Cup landed in cellar/inbox/" in house.do("flush").text


FRAME = pandas.DataFrame(
    {"x": [0.1 + 0.2, None], "n": [1, 2], "word": ["a", "é"], 7: [True, False]}, index=[5, 3]
)


@pytest.mark.parametrize(
    "value", [{"a": [1, None, 2.5]}, 0, "naïve\r\n", b"\0\xff", FRAME, numpy.eye(2)]
)
def test_a_value_comes_back_as_it_went(me, value):
    me.throw(value, "north", name="df")
    back = do(me, "north; next").value
    assert type(back) is type(value)
    assert back.equals(value) if value is FRAME else numpy.array_equal(back, value)


SALES = pandas.DataFrame({"shop": ["a", "b"], "day": ["x", "y"], "sold": [1, 2]})
FRAMES = {
    "joined end to end": pandas.concat([SALES] * 15),
    "reset": SALES.reset_index(),
    "indexed by a column": SALES.set_index("shop", drop=False),
    "indexed by two": SALES.set_index(["shop", "day"]),
    "aggregated": SALES.groupby("shop").agg({"sold": ["sum", "max"]}),
    "pivoted": SALES.pivot(index="shop", columns="day", values="sold"),
    "equal labels": pandas.DataFrame([[1.5, 2]], columns=["a", "a"]),
    "small numbers": pandas.DataFrame({"n": numpy.int8([1]), "x": numpy.float32([0.1])}, [1e-15]),
    "times": pandas.DataFrame(
        {
            "when": pandas.date_range("2020", periods=2, tz="Europe/Paris"),
            "for": pandas.to_timedelta([1.5, None], unit="s"),
        }
    ),
}


@pytest.mark.parametrize("kind", FRAMES)
def test_a_frame_keeps_its_labels_and_dtypes(me, kind):
    me.throw(FRAMES[kind], "north")
    pandas.testing.assert_frame_equal(do(me, "north; next").value, FRAMES[kind], check_exact=True)


def test_a_table_that_pandas_wrote_is_read(me):
    write_files(me.world.root, {"a/inbox/sales.table.json": SALES.to_json(orient="table")})
    assert do(me, "north; next").value.equals(SALES)


def test_what_would_not_come_back_is_not_sent(me):
    for value in (pandas.DataFrame({"bin": pandas.cut([1, 5], 2)}), numpy.ma.array([1], mask=[1])):
        with pytest.raises(moollm_nb.CommandError, match="cannot be sent"):
            me.throw(value, "north")


@pytest.mark.parametrize("name", ["x.json", "x.yml"])
def test_a_stage_may_return_numpys_numbers(make_world, name):
    me = make_world(LINE | {f"b/inbox/{name}": '{"n": 1}'})
    me.stage("b")(lambda _: {"sum": SALES.sold.sum(), "mean": SALES.sold.mean()})
    assert do(me, "zoom in b; next").value == {"sum": 3, "mean": 1.5}


def test_a_figure_travels_as_a_picture_and_nothing_is_pickled(me):
    me.throw(Figure(), "north")
    assert do(me, "north; next").value._repr_png_().startswith(b"\x89PNG")
    for value in (object(), {1: 2}, numpy.array([object()])):
        with pytest.raises(moollm_nb.CommandError, match="cannot be sent"):
            me.throw(value, "back")


def test_the_bundled_pipeline_needs_trust_and_does_real_work(players):
    players.append(me := moollm_nb.play("documents"))
    before = files_of(me.world.root)
    assert "%world trust" in refused(me, "run")
    assert "parse.py" in me.trust().text
    assert "The document is empty" in me.do("run").text
    assert json.loads(contents(me, "library/inbox")["tides.json"])["keywords"][0] == "moon"
    assert list(contents(me, "notes/inbox")) == ["reminder.json"]
    assert [room for room, _ in me.do("trace reminder").value[0]] == [
        "uploads",
        "parser",
        "analyzer",
        "notes/inbox",
    ]
    assert "as length < 20" in me.do("why reminder").text
    assert "{2 waiting}" in me.do("zoom out").text and me.world.lint() == []
    me.do("undo")
    assert files_of(me.world.root) == before


@pytest.mark.parametrize("edit", ["a/s.py", "a/json.py", "a/ROOM.yml"])
def test_what_changes_after_it_was_trusted_does_not_run(make_world, edit):
    me = make_world(LINE | numbers(1) | {"a/ROOM.yml": "script: s.py", "a/s.py": "print(1)"})
    me.trust()
    write_files(me.world.root, {edit: "script: s.py --other"})
    assert "changed since it was trusted" in refused(me, "run")


def test_a_script_has_no_shell_and_a_time_limit(make_world):
    script = """
        import sys, time
        time.sleep(60 * sys.argv[1].endswith("slow"))
        print(open(sys.argv[1]).read())
    """
    names = ["--help", "$(touch x); y.txt", "slow"]
    room = "processor: {type: script, command: 'python s.py ${input}', timeout: 2}"
    me = make_world({"ROOM.yml": room, "s.py": script, **{f"inbox/{name}": name for name in names}})
    me.trust()
    assert "past its limit of 2 s" in me.do("run").text
    assert (me.world.root / "--help.txt").read_text() == "--help\n"
    assert not (me.world.root / "x").exists()


@pytest.mark.needs("unix")
def test_a_prompt_needs_a_model_and_may_stand_between_scripts(make_world):
    room = "processor: {type: hybrid, pre_process: cat, llm_prompt: Shout, post_process: wc -l}"
    me = make_world({"ROOM.yml": room, "inbox/a.txt": "hi"})
    me.trust()
    assert "%world model" in refused(me, "run")
    asked = []
    session_of(me).states.get(ModelAccess).ask = lambda prompt: asked.append(prompt) or "HI\nHI\n"
    assert me.do("next").value.startswith("2 ")
    assert asked == ["Shout\n\nhi"]


def test_fan_out_and_fan_in(make_world):
    me = make_world(LINE | numbers(3) | {"b/ROOM.yml": "batch_size: 4\nexits: {on: ../out}"})
    me.stage("a")(lambda n: (each for each in (n, 10 * n)))
    me.stage("b")(sum)
    assert "2 in b wait" in me.do("run").text
    assert contents(me, "out/inbox") == {"000.json": "11"}
    assert do(me, "zoom in b; next").value == 22


def test_rules_route_and_may_copy(make_world):
    room = """
        routing_rules: [{if: value > 0, throw_to: [next, back]}, {default: back}]
        exits: {next: ../out/, back: ../b/}
    """
    me = make_world(LINE | numbers(2) | {"a/ROOM.yml": room})
    me.do("run")
    assert contents(me, "out/inbox") == {"001.json": "1"}
    assert contents(me, "b/inbox") == {"000.json": "0", "001.json": "1"}


@pytest.mark.parametrize(("exits", "aside"), [("", "a/failed"), (", errors: ../b/", "b/inbox")])
def test_a_failed_item_is_set_aside_and_can_be_retried(make_world, exits, aside):
    me = make_world(LINE | numbers(3) | {"a/ROOM.yml": f"exits: {{next: ../out/{exits}}}"})
    me.stage("a")(lambda n: 2 // n)
    me.do("run")
    assert contents(me, "out/inbox") == {"001.json": "2", "002.json": "1"}
    assert "ZeroDivisionError" in contents(me, aside)["000.json.error.txt"]
    me.stage("a")(double)
    do(me, "retry; run")
    assert (len(contents(me, "out/inbox")), contents(me, aside)) == (3, {})


def test_a_cycle_stops(make_world):
    me = make_world(
        {"a/ROOM.yml": "exits: {next: ../b}", "b/ROOM.yml": "exits: {next: ../a}"} | numbers(1)
    )
    assert "64 rooms" in me.do("run").text
    assert contents(me, "a/failed")["000.json"] == "0"


def dask_executor():
    from distributed import Client

    return Client(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None)


@forking
@pytest.mark.parametrize("pool", [ThreadPoolExecutor, ProcessPoolExecutor, dask_executor])
def test_a_stage_may_run_on_an_executor(make_world, pool):
    me = make_world(
        LINE | {f"b/inbox/{n}.json": f"-{n}" for n in range(1, 6)} | {"b/inbox/x.json": '"x"'}
    )
    with pool() as executor:
        me.stage("b", executor=getattr(executor, "get_executor", lambda: executor)())(abs)
        assert "TypeError" in me.do("run").text
    assert contents(me, "out/inbox") == {f"{n}.json": str(n) for n in range(1, 6)}


def test_a_slow_stage_does_not_hold_the_lock(make_world):
    me = make_world(LINE | numbers(2, "b"))

    @me.stage("b")
    def slow(number):
        if number == 0:
            with moollm_nb.open_world(me.world.root, player="thief") as other:
                thread = threading.Thread(target=do, args=(other, "zoom in b; get inbox/001"))
                thread.start()
                thread.join(30)
        return number

    me.do("run")
    assert contents(me, "out/inbox") == {"000.json": "0"}
    assert contents(me, "characters/thief/inventory") == {"001.json": "1"}


def drain(root, dies_at=0):
    calls = iter(range(1, 10**9))
    for name in ("rename", "replace", "unlink", "write"):
        real = getattr(os, name)
        setattr(os, name, lambda *a, real=real: os._exit(9) if next(calls) == dies_at else real(*a))
    with moollm_nb.open_world(root) as me:
        me.stage("a")(double)
        me.stage("b")(double)
        me.do("run")


@forking
@pytest.mark.needs("fork")
def test_two_kernels_and_many_kills_deliver_each_item_once(make_world):
    me = make_world(LINE | numbers(150))
    fork = multiprocessing.get_context("fork")
    for deaths in [(1, 70), (3, 140), (131, 133), (200, 260), (0, 0)]:
        kernels = [fork.Process(target=drain, args=(me.world.root, at)) for at in deaths]
        for act in ("start", "join"):
            for each in kernels:
                getattr(each, act)()
        me.do("look")
        names = [file.name for file in me.world.root.glob("*/inbox/*")]
        assert sorted(names) == [f"{n:03}.json" for n in range(150)]
    assert contents(me, "out/inbox") == {f"{n:03}.json": str(4 * n) for n in range(150)}


def test_a_live_run_takes_files_as_they_land(me):
    me.stage("b")(double)
    me.do("run live")
    write_files(me.world.root, {"b/inbox/n.json": "21"})
    deadline = time.monotonic() + 30
    while not contents(me, "out/inbox") and time.monotonic() < deadline:
        time.sleep(0.02)
    assert me.do("run stop").text.splitlines()[1].split() == ["b", "1", "1", "0"]
    assert contents(me, "out/inbox") == {"n.json": "42"}


def test_a_script_that_edits_or_removes_its_input_is_told_of(make_world):
    script = """
        import os, sys
        os.remove(sys.argv[1]) if "gone" in sys.argv[1][-8:] else open(sys.argv[1], "a").write("!")
        print("done")
    """
    inbox = {"inbox/edited.txt": "", "inbox/gone.txt": ""}
    me = make_world({"ROOM.yml": "script: s.py", "s.py": script} | inbox)
    me.trust()
    said = me.do("run").text
    assert "changes each time" in said and "inbox/gone.txt was taken or removed" in said
    assert contents(me, "failed")["edited.txt"] == "!!"


def test_an_item_that_is_edited_once_is_worked_on_again(make_world):
    me = make_world(LINE | numbers(1, "b"))
    me.stage("b")(lambda n: write_files(me.world.root, {"b/inbox/000.json": "7"}) and n)
    me.do("run")
    assert contents(me, "out/inbox") == {"000.json": "7"}


@pytest.mark.parametrize("inside", ["bag.contents", "bag"])
def test_a_container_is_not_parted_from_its_contents(make_world, inside):
    me = make_world(LINE | {"start/bag.yml": "name: Bag", f"start/{inside}/gem.yml": ""})
    assert "a/inbox/bag.yml holds other things" in do(me, "throw bag north; run").text
    do(me, "north; next")
    assert contents(me, f"a/{inside}") == {"gem.yml": ""}


@pytest.mark.parametrize(
    ("stage", "end"),
    [
        ("routing_rules: [{default: {throw_to: north}}]\nexits: {north: ../z, up: ../b}", "z"),
        ("routing_rules: [{default: door-north}]\nexits: {north: ../z, up: ../b}", "z"),
        ("exits: {next: ../}", "."),
        ("exits: {next: ../b}", "z"),
    ],
)
def test_results_do_not_go_back_into_the_stage_that_made_them(make_world, stage, end):
    rooms = {"ROOM.yml": "exits: {in: a/}", "z/ROOM.yml": "exits: {back: ../a}"}
    me = make_world(rooms | numbers(1) | {"a/ROOM.yml": stage, "b/ROOM.yml": "exits: {next: ../z}"})
    me.stage("a")(lambda n: n + 1)
    me.do("run")
    assert contents(me, f"{end}/inbox") == {"000.json": "1"}


def test_a_neighbour_on_the_map_is_no_exit_for_an_output(make_world):
    rooms = {f"{id}/ROOM.yml": f"world_position: {{x: {x}, y: 0}}" for x, id in enumerate("ab")}
    me = make_world(rooms | numbers(1))
    me.stage("a")(double)
    me.do("run")
    assert (me.world.root / "a/000.json").read_text() == "0"


def test_a_stage_for_errors_must_be_ready_before_anything_runs(make_world):
    rooms = {"a/ROOM.yml": "exits: {next: ../out, errors: ../e}", "e/ROOM.yml": "script: cat"}
    me = make_world(rooms | {"out/ROOM.yml": "name: Out"} | numbers(2))
    me.stage("a")(lambda n: 1 / n)
    assert "%world trust" in refused(me, "run")


@pytest.mark.needs("unix")
def test_next_gives_the_bytes_of_an_output_that_cannot_be_read(make_world):
    me = make_world({"ROOM.yml": "script: cat\noutput_format: json", "inbox/x.txt": "hi"})
    me.trust()
    assert me.do("next").value == b"hi"


def test_a_function_that_exits_fails_only_its_item(make_world):
    me = make_world(LINE | numbers(2, "b"))
    me.stage("b")(lambda n: n or sys.exit(2))
    assert "SystemExit: 2" in me.do("run").text
    assert contents(me, "out/inbox") == {"001.json": "1"}


def test_an_executor_that_has_shut_down_leaves_the_items_waiting(make_world):
    me = make_world(LINE | numbers(1, "b"))
    with ThreadPoolExecutor() as pool:
        me.stage("b", executor=pool)(lambda n: (each for each in (n, n + 1)))
        me.do("run")
    assert contents(me, "out/inbox") == {"000.json": "0", "000-2.json": "1"}
    write_files(me.world.root, numbers(1, "b"))
    assert "takes no work" in refused(me, "run")


@pytest.mark.parametrize("typed", ["notes v1.2", "Notes v1.2.json", "notes-v1.2"])
def test_trace_and_retry_know_an_item_by_the_same_names(make_world, typed):
    me = make_world(LINE | {"b/inbox/Notes v1.2.json": "0"})
    me.stage("b")(lambda n: 1 / n)
    assert "ZeroDivisionError" in do(me, f"run; trace {typed}").text
    assert me.do(f"retry {typed}").value == ["b/inbox/Notes v1.2.json"]


def test_undo_keeps_a_command_apart_from_the_run_that_it_cut_into(make_world, monkeypatch):
    monkeypatch.setattr(running, "FIRST_BATCH", 1)
    me = make_world(LINE | numbers(2, "b"))
    me.stage("b")(lambda n: me.do("create cup") and n if n else n)
    do(me, "run; undo")
    assert ids(me.here.things) == ["cup"]
    assert contents(me, "b/inbox") == {"001.json": "1"}


@pytest.fixture
def low_limit(monkeypatch):
    monkeypatch.setattr(running, "RUNS_ANYWAY", 10)
    monkeypatch.setattr(running, "RUNS_AN_ITEM", 1)


def test_a_run_that_got_to_the_end_does_not_say_that_it_stopped(make_world, low_limit):
    me = make_world(LINE | numbers(1))
    me.stage("a")(lambda _: (n for n in range(20)))
    me.stage("b")(double)
    assert "Stopped" not in me.do("run").text


def test_a_cycle_that_multiplies_items_ends_a_live_run(make_world, low_limit):
    fork = "routing_rules: [{default: [x, y]}]\nexits: {x: ../b, y: ../b}"
    me = make_world({"a/ROOM.yml": fork, "b/ROOM.yml": "exits: {next: ../a}"} | numbers(1))
    me.do("run live")
    thread = session_of(me).states.get(live.Liveness).run._wait_for_end.__self__
    thread.join(30)
    assert not thread.is_alive()
    assert "a cycle may be multiplying" in me.do("run stop").text


def test_next_takes_what_peek_shows_though_it_is_no_file_for_the_stage(make_world):
    bag = {"b/inbox/bag.yml": "", "b/inbox/bag.contents/gem.yml": ""}
    me = make_world(LINE | bag | {"b/inbox/z.json": "-1"})
    me.stage("b")(abs)
    assert do(me, "zoom in b; peek").value.id == me.do("next").value.id == "bag"
    assert me.do("next").value == 1
