"""The ants of the manual, with its very rules."""

import re
from itertools import product

import pytest

from tests.worlds import do

FOOD = (2, 1)


@pytest.fixture
def meadow(make_world, checkout):
    page = (checkout / "docs/simulations.md").read_text(encoding="utf-8")
    ground, ant = re.findall(r"(?s)```yaml\n(.*?)```", page.partition("## Foraging ants")[2])
    files = {
        "ADVENTURE.yml": "parameters: {nose: 10, lingering: 0.9}\nstarting_room: field/22/",
        "field/CONTAINER.yml": ground,
        "ants/ant.yml": ant,
    }
    for x, y in product(range(-2, 3), repeat=2):
        files[f"field/{x + 2}{y + 2}/ROOM.yml"] = f"""
            room:
              world_position: {{x: {x}, y: {y}}}
              distance: {abs(x) + abs(y)}
              scent: 0
              food: {500 * ((x, y) == FOOD)}
        """
    for n in range(10):
        files[f"ants/a{n}.yml"] = (
            "character: {prototype: ant.yml, location: field/22/, errand: search, was: 0}"
        )
    return make_world(files)


def gathered(me):
    return 500 - me.world.rooms["field/43"].data["food"]


def test_a_trail_forms_and_feeds_the_colony_and_then_fades(meadow):
    with_noses, without = meadow.fork(), meadow.fork()
    assert "Not carried out" not in with_noses.do("tick 60").text
    do(without, "param nose 0; tick 60")
    assert gathered(with_noses) > 2 * gathered(without) > 0
    is_on_the_way = "world_position.x >= 0 and world_position.y in [0, 1]"
    do(with_noses, f"expect total(rooms, scent * ({is_on_the_way})) == total(rooms, scent) > 20")
    do(with_noses, "zoom in field/43; set here.food 0; tick 60; expect total(rooms, scent) < 1")
