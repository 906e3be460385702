"""A dragged thing is drawn where it was dropped, and the room keeps its size."""

from random import Random

import pytest

from tests.features.floor.test_floor import places
from tests.worlds import do, files_of

PACES = {
    "hall/a.yml": "position: {x: 3, y: 7}",
    "hall/b.yml": "position: [9, 7]",
    "hall/c.yml": "position: {x: 3, y: 2}",
}


@pytest.mark.parametrize("crowd", [0, 23, 110])
def test_every_drop_is_drawn_where_it_was_made_and_moves_no_wall(house_with, crowd):
    me = house_with(PACES | {f"hall/t{n}.yml": "name: T" for n in range(crowd)}).fork()
    wall, chance = int(me.do("floor").value.wall), Random(crowd)
    movable = [name for name in places(me) if name != "c" and "door" not in name][-12:]
    dropped = {}
    for _ in range(25):
        reach, name = chance.choice([20, 60, wall]), chance.choice([*movable, "a", "b"])
        x, y = chance.choice([-reach, reach]), chance.randint(-reach, reach)
        if (x, y) in places(me).values():
            continue
        assert me.do(f"drag {name} to {x},{y}").text.endswith(f" is at {x},{y} now.")
        dropped[name] = (x, y)
        assert dropped.items() <= places(me).items()
        assert (places(me)["c"], me.do("floor").value.wall) == ((45, 30), wall)
    assert len(dropped) > 5


def test_drops_in_the_middle_are_not_taken_for_paces(house):
    house.do("drag lamp to 10,10")
    assert "floor_magnified" not in house.here.data
    before = files_of(house.world.root)
    house.do("drag statue to -15,5")
    assert (places(house)["lamp"], places(house)["statue"]) == ((10, 10), (-15, 5))
    house.do("undo")
    assert files_of(house.world.root) == before


def test_moving_one_magnified_thing_edits_no_other(house_with):
    me = house_with(PACES)
    do(me, "drag a to 100,100; drag b to 5,5")
    assert me.here.data["floor_magnified"] == {"c": 15}
    assert (me.world.root / "hall/c.yml").read_text() == PACES["hall/c.yml"]


def test_a_drop_on_a_taken_point_says_where_it_went_instead(house):
    assert do(house, "drag statue to 90,50; drag lamp to 90,50").text.endswith("at 50,50 now.")
    assert (places(house)["statue"], places(house)["lamp"]) == ((90, 50), (50, 50))


def test_stamps_land_where_they_are_made(house_with):
    me = house_with(PACES | {"hall/elf.yml": "card: {name: Elf}"})
    at = places(me)
    do(me, "select stamper; click 5,5; click 200,-10")
    assert (places(me)["elf-001"], places(me)["elf-002"]) == ((5, 5), (200, -10))
    assert (places(me)["a"], places(me)["door-east"]) == (at["a"], (200, 0))
