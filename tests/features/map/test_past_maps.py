import pytest

from moollm_nb.features.map.blocks import RoomMap
from moollm_nb.player import session_of
from tests.worlds import do


@pytest.fixture(params=["on disk", "in a fork"])
def me(request, house):
    return house.fork() if request.param == "in a fork" else house


def map_of(me, line):
    return next(each for each in session_of(me).glance(line).blocks if isinstance(each, RoomMap))


def test_the_timeline_shows_each_map_as_it_was(me):
    maps = [map_of(me, "zoom out")]
    for line in ("dig west to shed", "west", "dig up to loft", "undo", "restore start"):
        me.do(line)
        maps.append(map_of(me, "zoom out"))
    assert [len(each.rooms) - len(maps[0].rooms) for each in maps] == [0, 1, 1, 2, 1, 0]
    assert [map_of(me, f"timeline {step}") for step in range(len(maps))] == maps
    assert map_of(me, "zoom out") == maps[-1]


def test_a_removed_room_that_no_exit_led_to_is_on_the_map_of_the_past(me):
    @me.command("raise")
    def build(turn):
        turn.write_yaml("island/ROOM.yml", {"room": {"name": "Island"}})

    @me.command("sink")
    def sink(turn):
        turn.files.remove("island")

    do(me, "raise; sink")
    rooms = [[each.path for each in map_of(me, f"timeline {n}").rooms] for n in range(3)]
    assert ["island" in each for each in rooms] == [False, True, False]
    assert "island" not in me.world.rooms


def test_the_rooms_of_a_maps_result_are_live(me):
    hall = me.do("zoom out").value[0]
    me.do("get lamp")
    assert hall.atlas is me.world.atlas
    assert "lamp" not in [each.id for each in hall.things]
