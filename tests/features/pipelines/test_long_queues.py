"""A long queue is not read again for each item, and still follows what other programs do to it."""

import json

import pytest

from moollm_nb.rules import parcels
from moollm_nb.storage import records
from moollm_nb.storage.transaction import Transaction
from tests.features.pipelines.test_pipeline import LINE, double
from tests.worlds import do, refused

RECORD = ".moollm/parcels/a%2Finbox.json"


def throw(me, count):
    do(me, "zoom in start")
    return [me.throw(n, "north").text for n in range(count)]


def on_record(me):
    return [name for name, *_ in json.loads((me.world.root / RECORD).read_bytes())["parcels"]]


def count_calls(monkeypatch, owner, name):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *given: calls.append(given) or real(*given))
    return calls


def test_the_record_is_plain_json_of_its_parcels(make_world):
    me = make_world(LINE)
    throw(me, 3)
    do(me, "go north; next")
    hop = '[["start","thrown north"]],"",""'
    expected = f'{{"parcels":[["value-2.json",{hop}],["value-3.json",{hop}]]}}\n'
    assert (me.world.root / RECORD).read_text() == expected


@pytest.mark.parametrize("gap", [2, 7, 8, 39, 40, 41, 75])
def test_a_thrown_value_takes_the_lowest_free_number(make_world, gap):
    me = make_world(LINE)
    throw(me, 80)
    (me.world.root / f"a/inbox/value-{gap}.json").unlink()
    first, second = throw(me, 2)
    assert f"value-{gap}.json" in first and "value-81.json" in second
    assert on_record(me)[-3:] == ["value-80.json", f"value-{gap}.json", "value-81.json"]


def test_an_output_takes_the_lowest_free_number(make_world):
    me = make_world(LINE)
    me.stage("a")(double)
    for _ in range(45):
        throw(me, 1)
        do(me, "go north; next")
    (me.world.root / "b/inbox/value-42.json").unlink()
    throw(me, 1)
    do(me, "go north; next; go next")
    assert [each.id for each in me.do("inbox").value][-2:] == ["value-45", "value-42"]


def test_the_next_command_notices_what_another_program_did(make_world):
    me = make_world(LINE)
    throw(me, 3)
    inbox = me.world.root / "a/inbox"
    (inbox / "value.json").rename(inbox / "z.json")
    do(me, "go north; peek")
    (inbox / "b.json").write_text("9")
    assert me.do("next").value == 1
    assert on_record(me) == ["value-3.json", "z.json", "b.json"]
    (me.world.root / RECORD).write_text('{"parcels": [["b.json"], ["z.json"]]}')
    assert me.do("next").value == 9
    (me.world.root / RECORD).write_text("{")
    assert "is damaged" in refused(me, "next")


def test_a_fork_and_its_parent_keep_their_own_queues(make_world):
    parent = make_world(LINE).fork()
    throw(parent, 3)
    do(parent, "go north")
    fork = parent.fork()
    assert [fork.do("next").value for _ in range(2)] == [0, 1]
    assert parent.do("next").value == 0
    assert do(fork, "undo; next").value == 1


@pytest.mark.parametrize("has_stage", [False, True])
def test_an_item_takes_no_more_work_in_a_longer_queue(make_world, monkeypatch, has_stage):
    me = make_world(LINE)
    if has_stage:
        me.stage("a")(double)
    watched = ((parcels, "_decode"), (records, "load"), (Transaction, "kind"))
    calls = [count_calls(monkeypatch, *each) for each in watched]

    def work(items):
        fork, before = me.fork(), sum(map(len, calls))
        throw(fork, items)
        do(fork, "go north" + "; next" * items)
        return sum(map(len, calls)) - before

    assert work(200) <= 11 * work(20)
