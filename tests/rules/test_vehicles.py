import pytest

from tests.worlds import do, ids, refused

TENT = "room:\n  name: Field Tent\n  is_vehicle: true\n  world_position: {x: 5, y: 12}  # moves\n"


@pytest.fixture(params=["start/vehicle-tent.yml", "start/tent/ROOM.yml", "garage/tent/ROOM.yml"])
def me(make_world, request):
    return make_world(
        {
            "start/ROOM.yml": "world_position: {x: 5, y: 12}",
            "start/map.yml": "",
            "hill/ROOM.yml": "world_position: {x: 5, y: 14}",
            "fort/ROOM.yml": "world_position: {x: 6, y: 12}\naccess: {requires: password}",
            "bob.yml": "character: {location: start}",
            request.param: TENT,
        }
    )


def test_a_vehicle_carries_its_occupants_and_contents(me):
    do(me, "as bob; embark tent; as player; get map; EMBARK field tent; drop map")
    assert "There is no room here" in me.do("DRIVE NORTH").text
    assert "Drive on" in refused(me, "disembark")
    assert me.here.data["world_position"] == {"x": 5, "y": 13}
    do(me, "drive n; disembark")
    assert [room.path for room in me.stack] == ["start", "hill"]
    assert me.world.rooms["start"].children == me.world.rooms["start"].things == []
    me.do("embark tent")
    assert (ids(me.here.things), sorted(ids(me.here.characters))) == (["map"], ["bob", "player"])
    assert do(me, "exit") and me.here.path == "hill"


def test_driving_keeps_to_access_rules(me):
    assert "not in a vehicle" in refused(me, "drive north")
    me.do("embark tent")
    assert "requires password" in refused(me, "drive east")
    assert "not a direction" in refused(me, "drive sideways")
