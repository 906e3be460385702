from collections import Counter

import pytest

import moollm_nb
from moollm_nb.player import session_of
from tests.worlds import do, files_of, refused

HUB = {
    "ADVENTURE.yml": "player: {character: folk/me.yml}",
    "folk/me.yml": "character: {location: hub/}",
    "hub/ROOM.yml": """
        exits:
          north: ../a/
          east: ../b/
          south: {to: ../vault/, locked: true}
          west: ../club/
          up: ../nowhere/
    """,
    "a/ROOM.yml": "{name: A, food: 1, steps: 0, on_enter: {do: {add: {entered: 1}}}}",
    "b/ROOM.yml": "{name: B, food: 3, steps: 0, npcs: {nell: Sits.}}",
    "vault/ROOM.yml": "{name: Vault, food: 9}",
    "club/ROOM.yml": "{name: Club, food: 9, access: {who_allowed: [nobody]}}",
}


def with_ant(make_world, steps, **options):
    ant = f"character: {{location: hub/, wants: 1, on_tick: {{do: {steps}}}}}"
    return make_world(HUB | {"folk/ant.yml": ant}, **options)


def seeded(me, seed):
    session_of(fork := me.fork()).seed = seed
    return fork


def place_of(me, id):
    return next(each.location for each in me.world.atlas.characters() if each.id == id).strip("/")


@pytest.mark.parametrize(
    ("move", "shares"),
    [
        ("exit", {"a": 0.5, "b": 0.5}),
        ("free", {"a": 0.5, "vault": 0.5}),
        ("{to: anywhere, where: food > 2}", {"b": 0.5, "vault": 0.5}),
        ("{to: exit, best: food}", {"b": 1}),
        ("{to: exit, best: -food}", {"a": 1}),
        ("{to: exit, best: steps}", {"a": 0.5, "b": 0.5}),
        ("{to: exit, weight: food * food}", {"a": 0.1, "b": 0.9}),
        ("{to: exit, where: food == my.wants}", {"a": 1}),
        ("{to: exit, where: how_many(others) > 0}", {"b": 1}),
        ("{to: exit, where: food > 5}", {"hub": 1}),
        ("{to: exit, weight: steps}", {"hub": 1}),
    ],
)
def test_where_a_move_leads(make_world, move, shares):
    me, ends = with_ant(make_world, f"{{move: {move}}}"), Counter()
    for seed in range(100):
        fork = seeded(me, seed)
        fork.do("tick")
        ends[place_of(fork, "ant")] += 0.01
    assert ends == pytest.approx(shares, abs=0.13)


def test_the_rest_of_the_list_runs_in_the_new_room_and_its_hooks_run(make_world):
    me = with_ant(make_world, "[{if: always, move: {best: -food}}, {add: {room.steps: 1}}]")
    assert "Ant moves to A." in me.do("tick").text
    assert {"steps": 1, "entered": 1}.items() <= me.world.rooms["a"].data.items()
    assert "steps" not in me.here.data


def test_undo_takes_moves_back_and_the_same_ones_follow(make_world):
    me = with_ant(make_world, "{move: anywhere}")
    before, first = files_of(me.world.root), me.do("tick 9").value
    me.do("undo")
    assert files_of(me.world.root) == before
    assert me.fork().do("tick 9").value == first
    assert [event for _ in range(9) for event in me.do("tick").value] == first


def test_a_things_action_moves_whoever_is_acting_but_its_tick_moves_nobody(make_world):
    pad = "name: Pad\nactions: {PRESS: {do: {move: {best: food}}}}\non_tick: {do: {move: exit}}"
    me = make_world(HUB | {"hub/pad.yml": pad})
    assert "only a character can move" in me.do("tick").text
    assert "only a character can move" in " ".join(each.message for each in me.world.lint())
    assert "You move to B." in me.do("press pad").text
    assert me.here.path == "b"


def test_a_faulty_move_is_refused_with_its_file(make_world):
    me = make_world(HUB | {"hub/pad.yml": "actions: {PRESS: {do: {move: fre}}}"})
    assert refused(me, "press pad").startswith("hub/pad.yml: write it as move: exit")


def test_a_rule_is_inherited_from_a_prototype_in_capitals(make_world):
    ant = "character: {location: hub/, prototype: ANT.yml}"
    me = make_world(
        HUB | {"folk/ANT.yml": "ant: {on_tick: {do: {move: exit}}}", "folk/a1.yml": ant}
    )
    me.do("tick")
    assert place_of(me, "a1") in ("a", "b")


@pytest.mark.parametrize("name", ["town", "schelling"])
def test_a_bundled_simulation_is_clean_before_and_after_it_runs(name):
    with moollm_nb.play(name) as me:
        assert me.world.lint() == []
        assert "Not carried out" not in me.do("tick 3").text
        assert me.world.lint() == []


def test_rain_decides_whether_the_town_eats():
    with moollm_nb.play("town") as me:
        do(me.fork(), "param rain 1; tick 40; expect fridge.food < 5")
        do(me.fork(), "param rain 1; tick 40; expect mean(everybody, needs.hunger) < 4")
        do(me.fork(), "param rain 5; tick 40; expect fridge.food > 50")
        do(me.fork(), "param rain 5; tick 40; expect mean(everybody, needs.hunger) > 5")


def test_a_mild_preference_segregates_schellings_town():
    alike = "mean(everybody, mean(neighbours, colour == my.colour))"
    unhappy = "how_many(everybody, mean(neighbours, colour != my.colour) > params.tolerance)"
    with moollm_nb.play("schelling") as me:
        do(me, f"expect {alike} < 0.5 and {unhappy} > 20")
        do(me.fork(), f"param tolerance 1; tick 2; expect {alike} < 0.5")
        for seed in range(3):
            fork = seeded(me, seed)
            do(fork, f"tick 20; expect {alike} > 0.68 and {unhappy} == 0")
            do(fork, "expect how_many(rooms, how_many(others) == 1) == 81")


def test_an_experiment_finds_that_less_tolerance_sorts_more():
    alike = {"alike": "mean(everybody, mean(neighbours, colour == my.colour))"}
    vary = {"tolerance": [0.4, 0.8]}
    rows = moollm_nb.experiment("schelling", ticks=8, seeds=[0], vary=vary, record=alike).rows
    at_the_end = {row["tolerance"]: row["alike"] for row in rows if row["tick"] == 8}
    assert at_the_end[0.4] > 0.8 > 0.7 > at_the_end[0.8] > rows[0]["alike"]


@pytest.mark.parametrize(("is_autonomous", "said"), [(True, "moves to B"), (False, "autonomous")])
def test_an_npc_moves_if_it_is_autonomous(make_world, is_autonomous, said):
    bee = f"{{autonomous: {is_autonomous}, on_tick: {{do: {{move: exit}}}}}}"
    me = make_world(HUB | {"a/ROOM.yml": f"name: A\nexits: {{up: ../b/}}\nnpcs: {{bee: {bee}}}"})
    assert any(each.type == "DEAD_RULE" for each in me.world.lint()) != is_autonomous
    assert said in me.do("tick").text
    do(me, "expect how_many(everybody) == 3")
