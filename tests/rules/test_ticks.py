"""Ticks: the same story as the first release told, the order of activation, npcs and formulas."""

import json
import math
from pathlib import Path

import pytest

import moollm_nb
from moollm_nb.player import session_of
from moollm_nb.rules import clock
from tests import towns
from tests.worlds import write_files

RELEASED = json.loads((Path(__file__).parents[1] / "stored/ticks.json").read_text())
SIM = "character: {{name: {0}, autonomous: true, location: hall/, needs: {{hunger: 5}}{1}}}\n"
CAKE = "object:\n  actions:\n    MUNCH: {satisfies: hunger, do: {remove: self}}\n"
HOUSE = {
    "hall/ROOM.yml": "room: {name: Hall, exits: {east: ../yard/}}\n",
    "yard/ROOM.yml": "room: {name: Yard, exits: {west: ../hall/}}\n",
    "player.yml": "character: {name: Player, location: hall/}\n",
    "ann.yml": SIM.format("Ann", ""),
    "bob.yml": SIM.format("Bob", ""),
}


@pytest.fixture
def opened(tmp_path):
    players = []

    def open_house(files, seed=0):
        folder = write_files(tmp_path / str(len(players)), HOUSE | files)
        players.append(moollm_nb.open_world(folder, seed=seed))
        return players[-1]

    yield open_house
    for each in players:
        each.close()


def files_of(me):
    return {path: path.read_bytes() for path in me.world.root.rglob("*") if path.is_file()}


@pytest.mark.with_features
@pytest.mark.parametrize("seed", RELEASED)
def test_a_generated_town_has_the_events_and_files_that_the_first_release_gave(seed, tmp_path):
    assert towns.digest(int(seed), tmp_path / "town") == RELEASED[seed]


@pytest.mark.with_features
def test_a_near_tie_goes_the_same_way_where_sum_is_more_exact(tmp_path, monkeypatch):
    monkeypatch.setattr("moollm_nb.rules.actions.sum", math.fsum, raising=False)  # As in 3.12.
    assert towns.digest(4, tmp_path / "town") == RELEASED["4"]


def test_random_activation_lets_anybody_win_the_cake_and_follows_the_seed(opened):
    def winners(adventure):
        files = {"hall/cake.yml": CAKE, "ADVENTURE.yml": adventure}
        return [opened(files, seed).do("tick").value[0].who for seed in range(8)]

    assert set(winners("name: House")) == {"Ann"}
    assert set(by_chance := winners("adventure: {name: House, activation: random}")) == {
        "Ann",
        "Bob",
    }
    assert winners("name: House\nactivation: Random") == by_chance


def test_an_autonomous_npc_walks_out_of_its_map_and_undo_puts_it_back(opened):
    yard = HOUSE["yard/ROOM.yml"] + (
        "npcs:\n  cat: {name: Cat, autonomous: true, needs: {fun: 2}}  # She roams.\n"
        "  owl: {name: Owl, needs: {fun: 2}}\n"
    )
    me = opened(
        {"yard/ROOM.yml": yard, "hall/ball.yml": "actions: {CHASE: {satisfies: fun}}\nname: Ball"}
    )
    events = [each.what for each in me.do("tick 2").value if each.who == "Cat"]
    assert events == ["walks to hall, to CHASE Ball (101)", "CHASE Ball (104)"]
    assert [each.id for each in me.world.rooms["yard"].characters] == ["owl"]
    assert "cat" in [each.id for each in me.here.characters]
    assert (me.world.root / "yard/ROOM.yml").read_text() == yard
    me.do("undo")
    assert [each.id for each in me.world.rooms["yard"].characters] == ["cat", "owl"]


@pytest.mark.with_features
@pytest.mark.parametrize("written", ['"{params.rain}"', "{params.rain}"])
def test_a_decay_a_score_and_an_amount_may_be_parameters(opened, written):
    tap = f"name: Tap\nactions:\n  SIP: {{score: {written}, satisfies: {{hunger: {written}}}}}"
    me = opened(
        {
            "ADVENTURE.yml": "name: House\nparameters: {rain: 2}",
            "ann.yml": SIM.format("Ann", f", decay: {written}"),
            "hall/tap.yml": tap,
        }
    )
    assert me.do("tick").value[0].what == "SIP Tap (30)"
    me.do("param rain 4")
    assert me.do("tick").value[0].what == "SIP Tap (76)"
    assert me.do("needs ann").value["ann"][2] == {"hunger": 5}


def test_a_long_tick_shows_progress_and_a_short_one_does_not(opened):
    me, shown = opened({}), []
    session_of(me).progress = lambda *figures: shown.append(figures)
    me.do("tick 20")
    assert not shown
    me.do("tick 600")
    assert (shown[0], shown[-1]) == ((1, 600), (600, 600))


def test_an_interrupt_leaves_the_world_as_it_was(opened):
    me = opened({"hall/cake.yml": CAKE})
    me.do("east")
    before = files_of(me)

    def interrupt(*_):
        raise KeyboardInterrupt

    session_of(me).progress = interrupt
    with pytest.raises(KeyboardInterrupt):
        me.do("tick 600")
    assert files_of(me) == before
    assert [(e.tick, e.what) for e in me.do("tick").value] == [(1, "MUNCH Cake (83)")]


def test_the_longest_tick_keeps_the_latest_needs_and_events(opened, monkeypatch):
    monkeypatch.setattr(clock, "MOST_EVENTS", 100)
    me = opened({"hall/ROOM.yml": "name: Hall\non_tick: {do: [{tell: a}, {tell: b}]}"})
    events = me.do("tick 10000").value
    assert (len(events), events[-1].tick) == (100, 10_000)
    assert min(me.do("needs ann").value["ann"]) == 9800
    assert len(list((me.world.root / ".moollm/needs").glob("ann*"))) == 6


def test_a_thousand_things_may_each_take_a_few_steps_on_every_tick(opened):
    bell = "name: Bell\non_tick: {do: [" + "{if: never, tell: a}, " * 6 + "{tell: Ding.}]}"
    me = opened({f"yard/bell-{n}.yml": bell for n in range(1000)})
    assert len(me.do("tick 8").value) == 8000


def test_a_rule_reads_the_needs_that_are_only_held_in_memory(opened):
    me = opened({"hall/ROOM.yml": 'name: Hall\non_tick: "Ann has {ann.needs.hunger}."'})
    told = [each.what for each in me.do("tick 3").value]
    assert told == ["Ann has 4.5.", "Ann has 4.", "Ann has 3.5."]


def test_lint_reads_the_rules_of_a_prototype_that_is_named_in_capitals(opened):
    prototype = "sim:\n  on_tick: {do: {ad: {age: 1}}}\n"
    me = opened({"SIM.yml": prototype, "ann.yml": SIM.format("Ann", ", prototype: SIM.yml")})
    assert [each.path for each in me.do("lint").value if "add" in str(each)] == ["SIM.yml"]
