import pytest

from moollm_nb.features.simulation.dialect import parameters_in
from tests.worlds import refused

GARDEN = """\
adventure:
  name: Garden
  parameters:
    rain: 1
    sun-share: {default: 0.3, min: 0, max: 1, step: 0.1, description: How bright it is.}
"""


FILES = {
    "ADVENTURE.yml": GARDEN,
    "start/ROOM.yml": 'room: {water: 0, on_tick: {do: {add: {water: "{params.rain}"}}}}',
}


@pytest.fixture
def garden(make_world):
    return make_world(FILES)


def test_rules_read_a_parameter_and_undo_takes_a_change_back(garden):
    for line in ("tick", "param rain 50", "tick", "expect water == 51 and params.sun_share < 1"):
        garden.do(line)
    assert (garden.world.root / "ADVENTURE.yml").read_text() == GARDEN
    garden.do("undo")
    garden.do("undo")
    assert garden.do("params").value == {"rain": 1, "sun-share": 0.3}


def test_a_fork_has_its_own_values(garden):
    garden.do("param rain 2")
    fork = garden.fork()
    fork.do("param Sun_Share 0.0000001")
    assert fork.do("params").value == {"rain": 2, "sun-share": 1e-7}
    assert garden.do("params").value == {"rain": 2, "sun-share": 0.3}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("param rian 2", "Did you mean rain"),
        ("param rain lots", "must be a number"),
        ("param rain nan", "must be a number"),
        ("param sun-share 2", "at most 1"),
        ("param sun-share -1", "at least 0"),
    ],
)
def test_a_bad_name_or_value_is_refused(garden, line, cause):
    assert cause in refused(garden, line)
    assert garden.do("params").value == {"rain": 1, "sun-share": 0.3}


def test_the_player_of_a_game_cannot_change_one(make_world):
    assert "author's command" in refused(make_world(FILES, game=True), "param rain 2")


@pytest.mark.parametrize(
    ("written", "slider"),
    [
        ("1", (0, 10, 1)),
        ("0", (0, 10, 1)),
        ("60", (0, 1000, 1)),
        ("0.3", (0, 1, 0.01)),
        ("2.5", (0, 10, 0.1)),
        ("-3", (-10, 10, 1)),
        ("{min: 20}", (20, 100, 1)),
        ("{default: 1, max: 1}", (0, 1, 0.01)),
    ],
)
def test_a_sliders_bounds_are_guessed_from_the_default(make_world, written, slider):
    me = make_world(FILES | {"ADVENTURE.yml": f"name: Garden\nparameters: {{rain: {written}}}"})
    (rain,) = parameters_in(me.world.adventure).values()
    assert (rain.min, rain.max, rain.step) == slider


def test_a_things_own_params_action_still_runs(make_world):
    me = make_world(FILES | {"start/robot.yml": "actions: {PARAMS: {response: Beep.}}"})
    assert "Beep." in me.do("params").text
