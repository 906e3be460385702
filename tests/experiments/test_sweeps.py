import subprocess
import sys
import tempfile

import numpy
import pytest

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.experiments import design, results
from tests.experiments.garden import BERRIES, garden, sweep
from tests.worlds import files_of


@pytest.fixture
def world(tmp_path):
    return garden(tmp_path)


def thing(me, id):
    return next(each for each in me.here.things if each.id == id)


@pytest.mark.parametrize("vary", [{"rain": [1, 4], "luck": [0.7]}, {}])
def test_each_row_is_what_playing_by_hand_gives(world, vary):
    functions = {
        "score": lambda me: me.score,
        "people": lambda me: len(me.here.characters),
        "rooms": lambda me: {
            path: [each.data for each in (*room.things, *room.characters)]
            for path, room in me.world.rooms.items()
        },
        "stack": lambda me: [len(room.things) for room in me.stack],
        "look": lambda me: me.do("look").text,
    }
    result = sweep(world, vary=vary, record=BERRIES | functions)
    for row in result.rows:
        with moollm_nb.play(world, seed=row["seed"]) as me:
            for name in vary:
                me.do(f"param {name} {row[name]}")
            events = me.do(f"tick {row['tick']}").value if row["tick"] else []
            key = {name: row[name] for name in ("seed", *vary)}
            found = {name: function(me) for name, function in functions.items()}
            berries = thing(me, "bush").data["berries"]
            assert row == {**key, "tick": row["tick"], "berries": berries, **found}
            kept = [e for e in result.only(**key).events if e["tick"] <= row["tick"]]
            assert [(e["tick"], e["who"], e["what"], e["room"]) for e in kept] == [
                (e.tick, e.who, e.what, e.room) for e in events
            ]
    assert len(result.rows) == (28 if vary else 14) and result.events
    assert {row["score"] for row in result.rows} == ({0, 5} if vary else {0})


def test_rows_go_by_combination_then_seed_then_tick(world):
    rows = sweep(world, ticks=1, seeds=[5, 3]).rows
    assert list(rows[0]) == ["seed", "tick", "rain", "berries"]
    assert [(row["rain"], row["seed"], row["tick"]) for row in rows] == [
        (rain, seed, tick) for rain in (1, 4) for seed in (5, 3) for tick in (0, 1)
    ]


def test_needs_and_places_are_kept_at_every_tick(world):
    result = sweep(world, ticks=2, seeds=[0], vary={"room": 3})
    wren = [each for each in result.statuses if each["character"] == "wren"]
    assert [(each["room"], each["needs"]["hunger"]) for each in wren] == [
        *(("shed", 6), ("bed", 5), ("bed", 6))
    ]
    frame = result.to_frame("statuses")
    assert list(frame) == "seed tick params.room character name room needs.hunger".split()  # noqa: SIM905
    assert result.to_frame().to_dict("records") == result.rows
    assert result.to_frame("events").to_dict("records") == result.events
    assert list(sweep(world, ticks=0).to_frame("events"))[-3:] == ["who", "what", "room"]


def test_a_source_is_only_read_and_no_copy_is_left(world, tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    before = files_of(tmp_path, ours=True)
    assert sweep(world).rows and sweep("town", ticks=1, vary=None, record=None).rows
    assert files_of(tmp_path, ours=True) == before


def test_a_player_is_the_start_and_is_left_as_it_was(world):
    with moollm_nb.play(world, seed=9) as me:
        me.do("param rain 7. param luck 1. tick 2")
        before = files_of(me.world.root, ours=True)
        rows = sweep(me, ticks=1, seeds=[0], vary=None, record=["bush.berries", "params.rain"]).rows
        assert files_of(me.world.root, ours=True) == before
        assert [tuple(row.values()) for row in rows] == [(0, 0, 15, 7), (0, 1, 21, 7)]


def test_a_recorded_function_cannot_change_the_run(world):
    def meddle(me):
        me.do("set bush.berries 99")
        me.do("param luck 0")
        me.do("tick 2")
        me.do("dig north to cave")
        me.do("set bush.on_tick {do: {add: {berries: 9}}}")
        me.do("east")
        return me.here.path if len(me.world.rooms) == 3 else None

    plain = sweep(world)
    meddled = sweep(world, record={"where": meddle, "again": meddle, **BERRIES})
    assert meddled.failures == []
    assert meddled.rows == [row | {"where": "shed", "again": "shed"} for row in plain.rows]
    assert (meddled.statuses, meddled.events) == (plain.statuses, plain.events)
    rooms = sweep(world, record={"where": meddle, "rooms": lambda me: len(me.world.rooms)})
    assert {row["rooms"] for row in rooms.rows} == {2}
    adding = sweep(world, record={"x": lambda me: me.action("hum", on="bush")(meddle) and 1})
    assert "may not add an action" in adding.failures[0].error


def test_values_are_plain_copies_and_none_where_there_is_none(world):
    seen = []
    record = {
        "age": "dew.age",
        "share": "2 / dew.age",
        "seen": lambda me: seen.append(1) or seen,
        "numpy": lambda me: numpy.int64(3),
    }
    rows = sweep(world, ticks=3, seeds=[0], vary={"luck": numpy.array([0.25])}, record=record).rows
    assert [(row["age"], row["share"], len(row["seen"])) for row in rows] == [
        *((0, None, 1), (1, 2, 2), (2, 1, 3), (None, None, 4))
    ]
    assert (type(rows[0]["numpy"]), type(rows[0]["luck"])) == (int, float)


def test_a_failed_run_is_reported_and_the_others_are_kept(world, capsys):
    def fragile(me):
        return 1 / (me.do("params").value["rain"] - 4 or len(me.here.things) - 1)

    result = sweep(world, record={"odd": fragile})
    assert {row["rain"] for row in result.rows} == {1} and len(result.rows) == 14
    assert [(each.parameters, each.seed) for each in result.failures] == [
        *(({"rain": 4}, 0), ({"rain": 4}, 1))
    ]
    why = 'At tick 3, recording "odd": ZeroDivisionError: division by zero'
    assert result.failures[0].error == why and "in fragile" in result.failures[0].traceback
    assert "2 of 4 runs did not finish" in capsys.readouterr().err
    assert all("rain=4" in each for each in (repr(result), result._repr_html_()))
    assert "not a Room" in sweep(world, record={"x": lambda me: me.here}).failures[0].error


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"vary": {"rian": [1]}}, "Did you mean rain?"),
        ({"vary": {"rain": [1, 10]}}, "at most 9"),
        ({"vary": {"rain": ["wet"]}}, "must be a number"),
        ({"vary": {"rain": []}}, "is empty"),
        ({"vary": {"rain": [1, 1.0]}}, "1 more than once"),
        ({"vary": {"rain": [1], "Rain": [2]}}, "rain more than once"),
        ({"vary": {"seed": [1]}}, '"params.seed"'),
        ({"vary": ["rain"]}, "vary must"),
        ({"record": {"tick": "bush.berries"}}, 'has a "tick" already'),
        ({"record": {"rain": "params.rain"}}, 'has a "rain" already'),
        ({"record": {"x": "1 + bsh.berries"}}, "bsh has no value in Bed.*Here: bush, dew"),
        ({"record": {"x": "bush.beries"}}, "bush.beries has no value.*Fields: .*berries"),
        ({"record": {"x": "true or params.snow"}}, "params.snow has no value"),
        ({"record": {"x": "total(bush)"}}, r"total\(bush\) has no value"),
        ({"record": {"x": "bush.berries ** 2"}}, "has no value"),
        ({"record": {"x": "how many berries"}}, "neither an expression"),
        ({"record": {"x": 5}}, "neither an expression"),
        ({"record": {"x": lambda: 1}}, "one argument"),
        ({"record": {1: "bush.berries"}}, "must be text"),
        ({"seeds": 3}, r"such as range\(5\)"),
        ({"seeds": []}, "seeds is empty"),
        ({"seeds": [0.5]}, "whole number"),
        ({"seeds": range(10**12)}, "at most 10,000 runs"),
        ({"seeds": range(1000), "ticks": 1000}, "2,002,000 rows"),
        ({"ticks": -1}, "from 0 to"),
        ({"ticks": 10**9}, "from 0 to"),
        ({"ticks": 2.5}, "whole number"),
        ({"executor": 4}, "must be a concurrent.futures.Executor"),
    ],
)
def test_a_mistake_is_refused_before_anything_runs(world, changes, words):
    calls = []
    with pytest.raises(CommandError, match=words):
        sweep(world, **{"record": {"spy": calls.append}} | changes)
    assert calls == []


def test_details_are_limited_and_can_be_left_out(world, monkeypatch):
    whole = sweep(world)
    monkeypatch.setattr(results, "MOST_LISTED", 14)
    with pytest.raises(CommandError, match=r"only\(seed=0\)"):
        whole.to_frame("statuses")
    assert len(whole.only(seed=0, rain=4).statuses) == 14
    with pytest.raises(CommandError, match="Values: 1, 4"):
        whole.only(rain=2)
    monkeypatch.setattr(design, "MOST_STATUSES", 27)
    with pytest.raises(CommandError, match="details=False"):
        sweep(world)
    lean = sweep(world, details=False)
    assert lean.rows == whole.rows
    with pytest.raises(CommandError, match="No events were kept"):
        lean.to_frame("events")


def test_only_to_frame_needs_pandas(world):
    code = f"""if 1:
        import sys, moollm_nb
        sys.modules.update(pandas=None, numpy=None, IPython=None)
        result = moollm_nb.experiment({str(world)!r}, ticks=1)
        print(len(result.rows), "<img" in result._repr_html_())
        result.to_frame()
    """
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert done.stdout == "6 True\n" and "pip install pandas" in done.stderr
