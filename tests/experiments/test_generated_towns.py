"""Reading a run at every tick must not disturb it, whatever the clock keeps between ticks."""

import pytest

import moollm_nb
from tests import towns
from tests.worlds import write_files


def everything(me):
    return {
        path: [each.data for each in (room, *room.things, *room.characters)]
        for path, room in me.world.rooms.items()
    }


def meddle(me):
    return len(me.do("tick 2").value)


@pytest.mark.parametrize("seed", range(4))
def test_a_run_ends_as_one_long_tick_does(seed):
    files = towns.town(seed).items()
    world = write_files("town", {path: text.encode() for path, text in files})
    with moollm_nb.play(world, seed=seed) as me:
        result = moollm_nb.experiment(me, 8, [seed], record=[meddle, everything])
        events = me.do("tick 8").value
        assert result.rows[-1]["everything"] == everything(me)
    assert events
    assert [(each["tick"], each["who"], each["what"]) for each in result.events] == [
        (each.tick, each.who, each.what) for each in events
    ]
