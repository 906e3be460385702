"""WorldEnv keeps Gymnasium's contract, and pays for what a game scores and for nothing else."""

import copy
import pickle
import random
import subprocess
import sys
import tempfile
import threading

import gymnasium
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.spaces import flatten, unflatten
from gymnasium.utils.env_checker import check_env

import moollm_nb
from moollm_nb.gym import WorldEnv, environment
from tests.test_mystery import PLATE, PROOF, TESTIMONY
from tests.worlds import files_of, ids, write_files

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

TOUR = [
    *("get lamp", "light lamp", "north", "down", "get key", "up", "unlock up", "up"),
]
ARCADE = {
    "ADVENTURE.yml": """
goals:
  - {id: coin, when: has(coin)}
  - {id: gem, when: has(gem), points: 5}
  - {id: dust, when: has(dust), points: 0}
""",
    "start/ROOM.yml": "room: {name: Café 🎰, description: 日本語 και ελληνικά}",
    **{f"start/{each}.yml": f"name: {each}" for each in ("coin", "gem", "dust")},
    "start/machine.yml": """
name: Machine
portable: false
actions:
  KICK: {do: [{score: -2}]}
  SMASH: {do: [{end: {lose: Thrown out.}}]}
  RESTORE: {do: [{score: 3}]}
  SPIN:
    do: [&flip {chance: 0.5, then: {tell: Bell.}, else: {tell: Lemon.}}, *flip, *flip, *flip]
""",
}


@pytest.fixture
def arcade(tmp_path):
    return write_files(tmp_path / "arcade", ARCADE)


def begun(source, seed=0, **options):
    env = WorldEnv(source, **options)
    env.reset(seed=seed)
    return env


def rewards(env, *lines):
    return [env.step(line)[1] for line in lines]


def spins(env):
    return [env.step("spin machine")[0] for _ in range(3)]


@pytest.mark.parametrize("source", ["tour", "mystery", "blank", "town"])
def test_it_passes_check_env_with_no_warning(source):
    check_env(WorldEnv(source))


def test_it_passes_check_env_on_a_player_and_when_made_by_name(tour):
    check_env(WorldEnv(tour, render_mode="ansi"))
    made = gymnasium.make("moollm_nb.gym:MoollmWorld-v0", source=tour)
    assert made.spec.id == "MoollmWorld-v0" and "Jetty" in made.reset()[0]
    check_env(gymnasium.make("MoollmWorld-v0").unwrapped)


def test_the_tour_pays_one_for_each_goal_and_ends_at_the_last():
    env = begun("tour")
    steps = [env.step(line) for line in TOUR]
    assert [each[1] for each in steps] == [0, 1, 0, 0, 1, 0, 0, 1]
    assert [each[2] for each in steps] == [False] * 7 + [True]
    assert steps[-1][4] | {"seed": 0} == {
        "admissible_commands": [],
        "refused": False,
        "score": 0,
        "outcome": "win",
        "seed": 0,
    }


def test_the_mysterys_rewards_add_up_to_its_score():
    env = begun("mystery")
    lines = ". ".join([*TESTIMONY, *PLATE, *PROOF]).split(". ")
    assert sum(rewards(env, *lines)) == 75
    _, reward, terminated, truncated, info = env.step("accuse venn")
    assert (reward, terminated, truncated, info["score"]) == (25, True, False, 100)


def test_a_goal_pays_its_points_or_one_and_only_once(arcade):
    lines = ["get coin", "drop it", "get coin", "kick machine", "get gem", "get dust"]
    assert rewards(begun(arcade), *lines) == [1, 0, 0, -2, 5, 0]


def test_a_loss_terminates_and_later_steps_change_nothing(arcade):
    env = begun(arcade, max_steps=1)
    text, reward, terminated, truncated, info = env.step("smash machine")
    assert "Thrown out." in text
    assert (reward, terminated, truncated, info["outcome"]) == (0, True, False, "lose")
    assert env.step("get gem")[:4] == (environment.EPISODE_OVER, 0, True, False)
    assert env.reset()[1]["outcome"] is None


def test_max_steps_counts_refusals_and_looks_too(arcade):
    env = begun(arcade, max_steps=3)
    assert [env.step(line)[3] for line in ("xyzzy", "look", "wait")] == [False, False, True]
    assert env.step("get gem")[:4] == (environment.EPISODE_OVER, 0, False, True)
    assert env.player.inventory == []
    env.reset()
    assert env.step("get gem")[1:4] == (5, False, False)


def test_a_world_with_no_goals_goes_on():
    assert begun("blank").step("wait")[:4] == ("Time passes.", 0, False, False)


@pytest.mark.parametrize(
    "line, reason",
    [
        ("xyzzy", "no command"),
        ("", "Type a command"),
        ("dig up Loft", "an author's command"),
        ("x" * 100_001, "at most 100,000"),
        ("get 🦄\0\ud800", "🦄"),
        *((line, "only goes forward") for line in ("undo", "redo", "checkpoint a", "history")),
        ("restore start", "only goes forward"),
    ],
    ids=lambda each: ascii(each[:16]),
)
def test_a_refusal_is_an_observation(arcade, line, reason):
    env = begun(arcade)
    env.step("get coin")
    text, reward, terminated, _, info = env.step(line)
    assert reason in text and (reward, terminated, info["refused"]) == (0, False, True)
    assert ids(env.player.inventory) == ["coin"]


def test_a_worlds_own_restore_is_not_time_travel(arcade):
    assert rewards(begun(arcade), "restore machine") == [3]


@pytest.mark.parametrize("line", ["get coin. get gem", "get coin and gem", "take all"])
def test_a_step_is_one_move(arcade, line):
    env = begun(arcade)
    text, reward, *_ = env.step(line)
    assert "A step is one move." in text and reward == 1
    assert ids(env.player.inventory) == ["coin"]


def test_the_player_of_an_episode_is_an_ordinary_one(arcade):
    env = begun(arcade)
    env.step("get coin")
    trial = env.player.fork()
    trial.do("undo")
    trial.do("take all")
    assert len(trial.inventory) == 3 and ids(env.player.inventory) == ["coin"]


@pytest.mark.parametrize("source", ["tour", "mystery"])
def test_a_step_accepts_every_admissible_command(source):
    env, chance = WorldEnv(source), random.Random(0)
    choices = []
    for _ in range(8):
        choices = choices or env.reset(seed=0)[1]["admissible_commands"]
        for line in choices:
            text, *_, info = copy.deepcopy(env).step(line)
            assert not info["refused"] and "one move" not in text, line
        choices = env.step(chance.choice(choices))[4]["admissible_commands"]


def test_the_list_keeps_up_with_the_world_and_is_the_callers_to_change(arcade):
    env = begun(arcade)
    for line in ("look", "get coin", "xyzzy", "look", "drop coin"):
        listed = env.step(line)[4]["admissible_commands"]
        assert listed == env.player.admissible()
        listed.clear()
    env.player.do("get gem")
    assert "drop gem" in env.step("look")[4]["admissible_commands"]


def test_a_seed_gives_the_game_that_play_would(arcade, tmp_path):
    with moollm_nb.play(arcade, into=tmp_path / "copy", seed=7, game=True) as me:
        assert spins(begun(arcade, 7)) == [me.do("spin machine").text for _ in range(3)]
    assert spins(begun(arcade, 7)) != spins(begun(arcade, 8))


def test_later_episodes_differ_and_follow_from_the_first_seed(arcade):
    env, twin = begun(arcade), begun(arcade)
    first, seed = spins(env), env.reset()[1]["seed"]
    twin.reset()
    assert first != spins(env) == spins(twin) == spins(begun(arcade, seed))


def test_the_source_is_only_read_and_nothing_is_left(arcade, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    before = sorted(tmp_path.rglob("*")), files_of(arcade)
    rewards(begun(arcade), "get gem", "say hello")
    assert (sorted(tmp_path.rglob("*")), files_of(arcade)) == before


def test_a_player_is_taken_as_it_stands(tour):
    tour.do("get lamp. light lamp")
    env = WorldEnv(tour)
    tour.do("drop lamp")
    env.reset()
    assert rewards(env, *TOUR[2:]) == [0, 0, 1, 0, 0, 1]
    tour.do("create pebble")  # It has not been put in game mode.


def test_the_spaces_hold_any_text_and_a_long_reply_is_cut(arcade):
    (arcade / "start/scroll.yml").write_text(f"description: {'é ' * 60_000}", encoding="utf-8")
    env = WorldEnv(arcade)
    room, long = env.reset()[0], env.step("examine scroll")[0]
    assert "🎰" in room and len(long) == 100_000 and long.endswith("…")
    for space in (env.observation_space, env.action_space):
        assert all(each in space for each in (room, long, "", space.sample()))
        assert long + "." not in space and b"look" not in space
    assert unflatten(env.action_space, flatten(env.action_space, "get café")) == "get caf?"


def test_it_renders_the_last_command_and_reply(arcade, capsys):
    for mode, returned in (("ansi", "> wait\nTime passes."), (None, None)):
        env = begun(arcade, render_mode=mode)
        env.step("wait")
        assert env.render() == returned and capsys.readouterr().out == ""
    begun(arcade, render_mode="human").step("wait")
    assert capsys.readouterr().out.endswith("\n\n> wait\nTime passes.\n\n")


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_vector_environments_give_each_its_own_text(arcade, mode):
    envs = gymnasium.make_vec("MoollmWorld-v0", 2, mode, source=arcade)
    try:
        rooms, _ = envs.reset(seed=0)
        texts, paid, terminated, _, info = envs.step(("get gem", "smash machine"))
        assert "Café 🎰" in rooms[0] and "Thrown out." in texts[1] and "gem" in texts[0]
        assert texts in envs.observation_space
        assert (list(paid), list(terminated)) == ([5, 0], [False, True])
        assert "get coin" in info["admissible_commands"][0]
        assert envs.step(("wait", "wait"))[0][1] == rooms[1]
    finally:
        envs.close()


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alike_and_apart(arcade, tmp_path, clone):
    with moollm_nb.play(arcade, into=tmp_path / "copy") as me:
        me.action("polish", on="gem")(lambda me, thing: "It shines.")
        assert "Café" in clone(WorldEnv(me)).reset()[0]
        env = begun(me, seed=5, max_steps=8)
    rewards(env, "spin machine", "get coin")
    twin = clone(env)
    assert spins(twin) == spins(env)
    assert twin.step("polish gem")[0] == "It shines."
    assert [twin.step("get gem")[1:4], twin.step("z")[3]] == [(5, False, False), True]
    assert ids(env.player.inventory) == ["coin"]
    assert twin.reset() == env.reset()
    check_env(twin)


def test_a_function_that_cannot_be_pickled_is_named(tour):
    lock = threading.Lock()
    tour.action("polish", on="lamp")(lambda me, thing: lock.locked())
    with pytest.raises(pickle.PicklingError, match="POLISH on lamp"):
        pickle.dumps(WorldEnv(tour))


def test_an_endless_episode_drops_its_history(arcade, monkeypatch):
    monkeypatch.setattr(environment, "STEPS_KEPT", 10)
    env = begun(arcade)
    assert sum(rewards(env, *["kick machine"] * 35)) == -70
    assert len(env.player.world.store.steps()) == 6


def test_mistakes_are_named(tour):
    for options in ({"max_steps": 0}, {"max_steps": 2.5}, {"render_mode": "rgb_array"}):
        with pytest.raises(ValueError, match=next(iter(options))):
            WorldEnv("blank", **options)
    with pytest.raises(moollm_nb.CommandError, match="nowhere"):
        WorldEnv("nowhere")
    with pytest.raises(ResetNeeded):
        WorldEnv("blank").step("look")
    with pytest.raises(TypeError, match="not 3"):
        begun("blank").step(3)
    tour.do(". ".join(TOUR))
    with pytest.raises(moollm_nb.CommandError, match="over before it begins"):
        WorldEnv(tour)


def test_without_gymnasium_the_import_names_the_extra():
    program = "import sys; sys.modules['gymnasium'] = None; import moollm_nb.gym"
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert 'the extra "gym"' in ran.stderr.splitlines()[-1]
