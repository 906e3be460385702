import tempfile
from collections import Counter
from contextlib import suppress

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import moollm_nb
from moollm_nb.features.logistics.dialect import MODES
from moollm_nb.features.map.svg import map_svg
from moollm_nb.player import session_of
from tests.worlds import do, ids, refused, write_files

ARMOURY = """
    room:
      stack_limit: 500
      stacks:
        arrow: 490  # fletched
        sword:
          count: 3
          instances:
            - {id: ember, damage: 50}
            - {id: rime, damage: 45}
      exits: {north: ../study/}
"""


def stacks(me, room):
    return me.world.rooms[room].data.get("stacks", {})


def street(*rooms):
    """Rooms r0, r1... in a row, each with the fields given."""
    return {
        f"r{n}/ROOM.yml": yaml.dump(
            {**room, "exits": {"west": f"../r{n - 1}", "east": f"../r{n + 1}"}}
        )
        for n, room in enumerate(rooms)
    }


def giver(count, mode="passive-provider", **more):
    return {"logistics": {"mode": mode, **more}, "stacks": {"ore": count}}


def asker(count, priority="normal", mode="requester", **more):
    wants = [{"item": "ore", "count": count, "priority": priority}]
    return {"logistics": {"mode": mode, "request_list": wants, **more}}


def test_stacks_are_taken_and_dropped_by_count(house_with):
    me = house_with({"hall/ROOM.yml": ARMOURY, "study/ROOM.yml": "stacks: {arrow: 30}"})
    do(me, "get 20 arrow; get rime; get 2 swords; north; get 30 arrows; drop 1 sword; exit")
    assert stacks(me, "study")["sword"] == {"count": 1, "instances": [{"id": "rime", "damage": 45}]}
    assert "room for only 30" in refused(me, "drop 31 arrow")
    assert "only 470" in refused(me, "get 471 arrow")
    do(me, "drop 30 arrow; give 20 arrow to bob")
    assert "arrow: 500  # fletched" in (me.world.root / "hall/ROOM.yml").read_text()
    assert [(each.id, each.data["count"]) for each in me.inventory] == [("sword", 2)]


def test_goods_go_a_room_a_tick_and_count_while_in_transit(make_world):
    hook = {"on_item_added": {"do": [{"add": {"deliveries": 1}}]}}
    me = make_world(street(giver(50), {}, {}, asker(10) | hook))
    me.do("tick 2")
    assert (stacks(me, "r0"), stacks(me, "r3")) == ({"ore": 40}, {})
    assert "10 ore      bot  r2      r3" in me.do("logistics").text
    assert "animateMotion" in map_svg(session_of(me).glance("zoom out").blocks[0])
    me.do("tick 5")
    assert (stacks(me, "r0"), stacks(me, "r3")) == ({"ore": 40}, {"ore": 10})
    assert me.world.rooms["r3"].data["deliveries"] == 1


@pytest.mark.parametrize(
    ("rooms", "winner"),
    [
        ((giver(5), asker(5, "low"), asker(5, "high")), "r2"),
        ((asker(5), {}, giver(5), asker(5)), "r3"),
        ((giver(5, network="a"), asker(5, "high"), asker(5, network="a")), "r2"),
        ((giver(5), {"type": "storage"}), "r0"),
        ((giver(5, "active-provider"), {"type": "storage"}), "r1"),
        ((giver(5, "active-provider"), {"type": "storage"}, asker(5, "low")), "r2"),
        ((giver(5, "storage"), asker(5, mode="buffer")), "r1"),
        ((giver(5, "buffer"), asker(5, mode="buffer")), "r0"),
        ((giver(5, "buffer"), asker(5)), "r1"),
        ((giver(5, "requester"), asker(5)), "r0"),
        ((giver(5, bots=0), asker(5)), "r0"),
    ],
)
def test_who_gets_the_goods(make_world, rooms, winner):
    me = make_world(street(*rooms))
    me.do("tick 4")
    assert stacks(me, winner) == {"ore": 5}


def test_of_equals_the_first_to_ask_wins(make_world):
    me = make_world(street({}, giver(0), asker(5)))
    do(me, "tick; set here.logistics {request_list: [{item: ore, count: 5}]}; tick")
    do(me, "zoom in r1; set here.stacks.ore 5; tick")
    assert stacks(me, "r2") == {"ore": 5}
    assert "It beat: r0 scores 50" in me.do("why ore").text


def test_loose_things_go_by_tag_and_cells_keep_to_their_type(make_world):
    cell = "type: grid-cell\ngrid_cell: {item_type: ore}"
    wants = {"logistic_advertisements": {"LIGHT": {"wants": [{"tags": ["light-source"]}]}}}
    files = {
        "r0/torch.yml": "tags: [light-source]",
        "r0/rock.yml": "",
        "r0/ne/ne-1-1/ROOM.yml": cell,
    }
    me = make_world(street(giver(7, "active-provider"), wants) | files)
    me.do("tick 2")
    assert [ids(me.world.rooms[each].things) for each in ("r0", "r1", "r0/ne/ne-1-1")] == [
        ["rock"],
        ["torch"],
        ["ore"],
    ]


def test_the_factory_makes_gears_and_a_rush_changes_who_gets_ingots(players):
    players.append(me := moollm_nb.play("factory"))
    me.do("tick 14")
    assert stacks(me, "depot")["gear"] >= 5 and "ingot" not in stacks(me, "forge")
    assert me.here.path == "yard"
    do(me, "flag rush; tick 3")
    assert "forge scores 90 (NEED_INGOTS: 30 base + 60" in me.do("why ingot").text
    assert stacks(me, "forge")["ingot"] > 0 and me.world.lint() == []


def goods_in(root):
    found = Counter(
        file=len(list(root.rglob("nugget*.yml"))) - len(list(root.rglob("in-transit/nugget*.yml")))
    )
    for file in root.rglob("*.yml"):
        data = yaml.safe_load(file.read_text()) or {}
        crate = data.get("shipment", {})
        found["ore"] += data.get("character", data).get("stacks", {}).get("ore", 0)
        found["ore"] += crate["count"] if "stack" in crate else 0
    return found


ROOM = st.builds(
    lambda mode, has, wants, limit, load: {
        **asker(wants, mode=mode, load=load),
        "stacks": {"ore": has},
        "stack_limit": limit,
    },
    *(
        st.sampled_from(MODES),
        st.integers(0, 20),
        st.integers(0, 30),
        st.integers(0, 30),
        st.integers(1, 9),
    ),
)
MOVES = [
    "tick",
    "tick 3",
    "get 3 ore",
    "drop 2 ore",
    "east",
    "undo",
    "set east.locked true",
    "set here.stack_limit 1",
]


@settings(max_examples=40)
@given(
    st.lists(ROOM, min_size=2, max_size=4), st.lists(st.sampled_from(MOVES), min_size=3, max_size=8)
)
def test_nothing_is_ever_created_or_lost(rooms, moves):
    with tempfile.TemporaryDirectory() as folder:
        root = write_files(
            folder,
            street(*rooms) | {"r0/nugget.yml": "tags: [ore]", "r1/nugget.yml": "tags: [ore]"},
        )
        before = goods_in(root)
        with moollm_nb.open_world(root) as me:
            for move in moves:
                with suppress(moollm_nb.CommandError):
                    me.do(move)
                assert goods_in(root) == before


def test_an_instance_is_one_thing_whatever_count_is_asked_for(house_with):
    me = house_with({"hall/ROOM.yml": ARMOURY})
    assert "only one rime" in refused(me, "get 2 rime")
    me.do("get 2 sword")
    assert "only one rime" in refused(me, "drop 2 rime")
    me.do("drop 1 rime")
    assert stacks(me, "hall")["sword"] == {"count": 2, "instances": [{"id": "rime", "damage": 45}]}


@pytest.mark.parametrize("written", ["lots", [{"id": "nugget"}], {"count": "lots"}])
def test_a_stack_that_cannot_be_counted_is_not_written_over(make_world, written):
    me = make_world(street(giver(5), asker(5) | {"stacks": {"ore": written}}))
    do(me, "get 1 ore; tick; east")
    assert "needs a number" in refused(me, "drop 1 ore")
    assert (stacks(me, "r0"), stacks(me, "r1")) == ({"ore": 4}, {"ore": written})


def test_a_stacks_own_name_comes_before_a_plural(make_world):
    me = make_world({"ROOM.yml": "stacks: {glass: 5, new: 5, news: 5, ore: 5, iron-ores: 5}"})
    do(me, "get 2 news; get 1 glass; get 3 ores")
    assert stacks(me, ".") == {"glass": 4, "new": 5, "news": 3, "ore": 2, "iron-ores": 5}


@pytest.mark.parametrize("held", [0, {"count": 0}, {"count": 0, "tags": ["white"]}])
def test_goods_keep_the_tag_that_they_were_asked_for_by(make_world, held):
    mill = giver(0) | {"stacks": {"flour": {"count": 100, "tags": ["ingredient"]}}}
    wants = {"request_list": [{"tags": ["ingredient"], "count": 10}]}
    me = make_world(street(mill, {"logistics": wants, "stacks": {"flour": held}}))
    me.do("tick 3")
    assert stacks(me, "r1")["flour"]["count"] == 10


def test_a_thing_that_was_numbered_on_arrival_still_meets_the_request(make_world):
    files = {f"r{n}/ore.yml": "weight: 1" for n in (1, 2, 3)}
    me = make_world(street(asker(2), giver(0), giver(0), giver(0)) | files)
    me.do("tick 8")
    assert sorted(ids(me.world.rooms["r0"].things)) == ["ore", "ore-2"]


def test_a_stage_does_not_give_its_script_away(make_world):
    rooms = street(giver(0, "active-provider") | {"script": "s.py"}, {"type": "storage"})
    me = make_world(rooms | {"r0/s.py": "", "r0/result.txt": ""})
    me.do("tick")
    assert [ids(me.world.rooms[each].things) for each in ("r0", "r1")] == [["s"], ["result"]]


def test_logistics_shows_the_requests_that_a_tick_would_serve(make_world):
    advert = {"wants": ["ore"], "score": 10, "score_if": "here(anvil)", "score_bonus": 80}
    rooms = street(
        asker(7, mode="storage"), asker(5, 0), {"logistic_advertisements": {"A": advert}}
    )
    shown = make_world(rooms | {"r2/anvil.yml": ""}).do("logistics").text
    assert "7 ore" not in shown and "5 ore (0)" in shown and "1 ore (90)" in shown


def test_a_shipment_waits_at_a_shut_way_but_is_unloaded_if_its_room_is_gone(make_world):
    me = make_world(street(giver(5), {}, {}, asker(5)))
    me.do("tick")
    (me.world.root / "r2/ROOM.yml").unlink()
    assert "waits in r1 with 5 ore: its way is shut" in me.do("tick").text
    (me.world.root / "r3/ROOM.yml").unlink()
    assert "delivers 5 ore to r1, as r3 is gone" in me.do("tick").text
    assert (stacks(me, "r0").get("ore", 0), stacks(me, "r1")) == (0, {"ore": 5})
