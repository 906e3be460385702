"""A small world with parameters, chance, needs and a goal, and what to record in it."""

import moollm_nb
from tests.worlds import write_files

GARDEN = {
    "ADVENTURE.yml": """
        adventure:
          name: Garden
          starting_room: bed/
          parameters: {rain: {default: 1, min: 0, max: 9}, luck: 0.5, seed: 1, room: 2}
          goals: [{id: plenty, when: bush.berries > 6, points: 5}]
    """,
    "bed/ROOM.yml": "room: {name: Bed, exits: {east: ../shed/}}\n",
    "shed/ROOM.yml": "room: {name: Shed, exits: {west: ../bed/}}\n",
    "bed/bush.yml": """
        object:
          name: Bush
          berries: 2
          on_tick: {do: {chance: "{params.luck}", then: {add: {berries: "{params.rain}"}}}}
          actions:
            PICK: {guard: berries > 0, score: 1, satisfies: {hunger: 2}, do: {add: {berries: -1}}}
    """,
    "bed/dew.yml": "object: {name: Dew, age: 0, on_tick: {do: [{add: {age: 1}}, "
    "{if: age > 2, then: {remove: self}}]}}\n",
    "people/wren.yml": "character: {name: Wren, location: shed/, autonomous: true, "
    "needs: {hunger: 6}, decay: {hunger: 1}}\n",
}
BERRIES = {"berries": "bush.berries"}


def garden(folder):
    return write_files(folder / "garden", GARDEN)


def sweep(world, **changes):
    usual = {"ticks": 6, "seeds": [0, 1], "vary": {"rain": [1, 4]}, "record": BERRIES}
    return moollm_nb.experiment(world, **usual | changes)
