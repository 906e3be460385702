"""Points, endings and WAIT, which work in game mode and out of it."""

import textwrap

import pytest

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.magics import worlds
from moollm_nb.player import session_of

HOUSE = {
    "ADVENTURE.yml": """
        adventure:
          goals:
            coin: {when: has(coin), description: Find the coin., points: 5}
            rich: {when: score >= 15, description: Be rich., points: 1}
    """,
    "start/ROOM.yml": "room: {name: Hall, exits: {north: ../yard/}}",
    "start/coin.yml": "name: Coin",
    "start/bell.yml": """
        name: Bell
        metal: tin
        actions:
          RING: {do: [{score: 10}]}
          MELT: {do: [{end: {win: "The {metal} runs."}}, {end: {lose: Too late.}}]}
          KICK: {do: [{end: {lose: It falls on you.}}]}
          LICK: {do: [{score: 1}, {score: lots}]}
          RUB: {do: [{end: {draw: Hm.}}]}
    """,
    "yard/ROOM.yml": "room: {name: Yard, actions: {WAIT: {response: A bus comes.}}}",
}


@pytest.fixture
def house(tmp_path):
    for name, text in HOUSE.items():
        (file := tmp_path / "house" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text))
    return tmp_path / "house"


@pytest.fixture(params=[False, True], ids=["author", "game"])
def me(house, request):
    with moollm_nb.play(house, game=request.param) as player:
        yield player


def test_steps_and_goals_add_up_and_undo_takes_them_back(me):
    assert "Goal met: Find the coin. (+5 points)" in me.do("get coin").text
    assert me.do("score").text.startswith("Your score is 5 of 6")
    reply = me.do("ring bell").text
    assert "(+10 points)" in reply
    assert "Be rich. (+1 point)" in reply
    assert me.score == 16
    me.do("undo")
    assert me.score == 5


def test_the_first_ending_stands_and_only_looking_back_works(me):
    reply = me.do("melt bell").text
    assert "The tin runs." in reply
    assert "You have won" in reply
    assert me.outcome == "win"
    for line in ("north", "get coin", "ring bell", "wait"):
        with pytest.raises(CommandError, match="The game is over"):
            me.do(line)
    for line in ("set bell.metal gold", "tick", "zoom in yard"):
        with pytest.raises(CommandError, match=r"The game is over|author|ZOOM"):
            me.do(line)
    for line in ("look", "x bell", "i", "score", "goals", "history", "transcript", "help"):
        assert me.do(line).text
    me.do("undo")
    assert me.outcome is None


def test_a_fork_keeps_the_mode_and_ends_alone(me):
    fork = me.fork()
    assert session_of(fork).game == session_of(me).game
    fork.do("kick bell")
    assert (fork.outcome, me.outcome) == ("lose", None)


@pytest.mark.parametrize(("line", "fault"), [("lick bell", "score: 10"), ("rub bell", "win: TEXT")])
def test_a_step_that_is_miswritten_says_how_to_write_it(me, line, fault):
    with pytest.raises(CommandError, match=f"start/bell.yml.*{fault}"):
        me.do(line)
    assert (me.score, me.outcome) == (0, None)


def test_wait_gives_way_to_a_worlds_own_wait(me):
    assert me.do("z").text == "Time passes."
    me.do("north")
    assert "A bus comes." in me.do("wait").text
    assert "A bus comes." in me.do("wait for a bus").text


@pytest.mark.parametrize("line", ["play {} --game", "play --game {}", "open {} --game --seed 2"])
def test_the_magic_has_a_switch(house, line):
    with worlds.run(line.format(house)).value as player:
        assert session_of(player).game


def test_the_switch_takes_no_value(house):
    with pytest.raises(CommandError, match="--game takes no value"):
        worlds.run(f"play {house} --game off")


def test_an_ending_is_told_and_stands_though_its_line_goes_on(me):
    reply = me.do("kick bell. north").text
    assert reply.count("It falls on you.") == 1
    assert (me.outcome, me.here.name) == ("lose", "Hall")


@pytest.mark.parametrize("game", [False, True])
def test_an_ending_on_the_way_stops_a_walk(house_with, game):
    study = """
        name: Study
        exits: {south: ../hall/, north: ../attic/}
        on_enter: {do: {if: has(lamp), then: {end: {lose: The floor gives way.}}}}
    """
    me = house_with({"study/ROOM.yml": study}, game=game)
    me.do("north. north. down. get lamp")
    assert "The floor gives way." in me.do("go to attic").text
    assert (me.here.path, me.outcome) == ("study", "lose")


def test_after_an_ending_what_is_missing_is_not_the_reason_given(me):
    me.do("kick bell")
    for line in ("west", "w", "go west", "get unicorn"):
        with pytest.raises(CommandError, match="The game is over"):
            me.do(line)
    with pytest.raises(CommandError, match='no "unicorn"'):
        me.do("examine unicorn")
