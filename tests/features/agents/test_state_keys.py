"""Equal states have equal keys, however they were reached, and others have not."""

import os
import pickle
import subprocess
import sys
from random import Random

import pytest

import moollm_nb
from moollm_nb.features.agents import state_keys
from tests.worlds import do

EXTRAS = {
    "hall/hat.yml": "object: {name: Hat, type: clothing}",
    "hall/torch.yml": "object: {name: Torch, type: light_source}",
    "hall/tin.yml": "object: {name: Tin, contents: [{name: Hook}, {name: Pin}]}",
    "hall/gong.yml": """
        object:
          name: Gong
          actions:
            WIND: {do: [{after: 3, then: [{tell: Bong.}]}]}
            PRAISE: {do: [{score: 1}]}
            MARK: {do: [{flag: marked}]}
            NOTE: {do: [{flag: noted}]}
            QUIT: {do: [{end: lose}]}
            TAP: {do: [{chance: 0.5, then: {tell: Ting.}}]}
    """,
    "attic/ROOM.yml": """
        room:
          exits: {south: ../study/, down: ../hall/}
          remember_visitors: true
          objects: [{name: Doll, description: Old.}]
          stacks: {nail: 3}
    """,
}


def key_after(me, lines):
    fork = me.fork()
    if lines:
        do(fork, lines)
    return fork.state_key()


@pytest.mark.parametrize("game", [False, True])
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("", "north;south"),
        ("", "north;north;down"),
        ("", "get lamp;drop lamp"),
        ("", "get lamp;undo"),
        ("", "light lamp;extinguish lamp;light torch;extinguish torch"),
        ("", "wear hat;take off hat;drop hat"),
        ("", "get hook;put hook in tin"),
        ("", "put lamp in hat;get hat/lamp;drop lamp"),
        ("", "wait;say hello;tap gong"),
        ("", "wind gong;wait;wait;wait"),
        ("north;north", "north;north;get doll;drop doll"),
        ("north;north", "north;north;get 3 nail;drop 3 nail"),
        ("north;nook", "north;north;down;north;nook"),
        ("get lamp;get hat", "get hat;get lamp"),
        ("mark gong;note gong", "note gong;mark gong"),
        ("wind gong;wait", "wait;wait;wind gong;wait"),
    ],
)
def test_equal_states_have_one_key(house_with, one, other, game):
    me = house_with(EXTRAS, game=game)
    assert key_after(me, one) == key_after(me, other)


def test_different_states_have_different_keys(house_with):
    adventure = "player: {character: people/ann/}\nparameters: {rain: 1}"
    me = house_with(EXTRAS | {"ADVENTURE.yml": adventure}).fork()
    ways = (
        *("", "north", "get lamp", "light lamp", "get hook", "get pin", "get hat", "wear hat"),
        *("mark gong", "praise gong", "quit gong", "wind gong", "wind gong;wait", "param rain 2"),
        *("north;north", "north;north;get doll", "north;north;get nail", "north;north;remove doll"),
        *("get lamp;give lamp to bob", "set lamp.oil 3"),
        *("set lamp.oil 4", "as bob", "put lamp in tin", "dig west Shed"),
    )
    by_key = {key_after(me, each): each for each in ways}
    assert list(by_key.values()) == list(ways)


@pytest.mark.parametrize(
    ("rule", "one", "other"),
    [
        ("{guard: depth > 2}", "north;north", "zoom in attic"),
        ("{guard: room.relationships.ann.visits > 1}", "north;north", "north;north;south;north"),
        ("{do: [{chance: 0.5, then: {flag: lucky}}]}", "", "tap gong"),
    ],
)
def test_the_past_counts_once_a_rule_can_tell(house_with, rule, one, other):
    me = house_with(EXTRAS)
    assert key_after(me, one) == key_after(me, other)
    (me.world.root / "vault/odd.yml").write_text(f"name: Odd\nactions: {{POKE: {rule}}}")
    assert key_after(me, one) != key_after(me, other)


def test_layout_and_empty_folders_are_not_state_but_an_edit_is(house):
    before, statue = house.state_key(), house.world.root / "hall/statue.yml"
    statue.write_text("# Marble.\r\nobject:\r\n    portable: false\r\n    name: 'Statue'\r\n")
    (house.world.root / "hall/empty").mkdir()
    assert house.state_key() == before
    statue.write_text("object: {name: Statue}")
    assert house.state_key() != before


def test_a_player_with_no_file_yet_is_the_same_with_one(make_world):
    me = make_world({"start/ROOM.yml": "room: {name: Start}", "start/key.yml": "name: Key"})
    assert key_after(me, "") == key_after(me, "get key;drop key")


def test_there_and_back_in_the_tour(tour):
    assert key_after(tour, "") == key_after(tour, "north;east;west;south")


def test_forks_that_share_a_tally_agree_with_a_copy_on_disk(house_with):
    me, random = house_with(EXTRAS, game=True), Random(0)
    fork = me.fork()
    for _ in range(60):
        cousin = fork.fork()
        cousin.do(random.choice(cousin.admissible()))
        cousin.state_key()
        line = random.choice([e for e in me.admissible() if e != "quit gong"])
        me.do(line), fork.do(line)
        assert fork.state_key() == me.state_key(), line


def test_a_fork_reads_only_what_has_changed(house_with, monkeypatch):
    base = house_with({f"vault/coin-{n}.yml": "name: Coin" for n in range(200)}).fork()
    key_after(base, "north")
    read, facts_of = [], state_keys._facts_of
    monkeypatch.setattr(state_keys, "_facts_of", lambda *a: read.append(a[1]) or facts_of(*a))
    key_after(base, "get lamp")
    assert "hall/lamp.yml" in read and len(read) < 20


def test_another_process_has_the_same_key():
    script = "import moollm_nb; me = moollm_nb.play('tour'); me.do('n'); print(me.state_key())"
    environment = os.environ | {"PYTHONHASHSEED": "7"}
    theirs = subprocess.check_output([sys.executable, "-c", script], env=environment, text=True)
    with moollm_nb.play("tour") as me:
        assert key_after(me, "n") == theirs.strip()


def test_a_fork_that_has_a_key_can_still_be_sent_to_an_experiments_workers(house):
    fork = house.fork()
    fork.state_key()
    files = fork.world.store.files
    assert pickle.loads(pickle.dumps(files)).read("hall/lamp.yml") == files.read("hall/lamp.yml")
