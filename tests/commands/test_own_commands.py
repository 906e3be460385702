"""`@me.command`, as it is used in a notebook."""

import pytest

from moollm_nb import CommandError, play
from moollm_nb.extend import Reply
from moollm_nb.player import session_of

CELL = '''
@me.command({pattern!r})
def paint(turn, thing, colour):
    """Give a thing a new colour."""
    turn.set(thing.sheet, ("colour",), colour)
    return f"{said} {{colour}}."
'''


def run_cell(me, pattern="paint THING WORD", said="Now"):
    exec(CELL.format(pattern=pattern, said=said), {"me": me})


def lamp(me):
    return next(each for each in me.here.things if each.id == "lamp").data


def test_it_has_help_completion_and_undo(house):
    run_cell(house)
    assert "Give a thing a new colour." in house.do("help paint").text
    assert "paint THING WORD" in house.do("help").text
    assert session_of(house).complete("pai")[1] == ["paint"]
    assert session_of(house).complete("paint lam")[1] == ["lamp"]
    assert house.do("paint brass lamp teal").text == "Now teal."
    assert "teal" in str(lamp(house))
    house.do("undo")
    assert "teal" not in str(lamp(house))


@pytest.mark.parametrize(
    ("given", "text", "value"),
    [("Hm.", "Hm.", None), (Reply("Hm.", value=3), "Hm.", 3), (None, "", None)],
)
def test_what_it_may_return(house, given, text, value):
    house.command("hum")(lambda turn: given)
    result = house.do("hum")
    assert (result.text, result.value) == (text, value)


@pytest.mark.parametrize(
    ("end", "error"), [(lambda: 1 / 0, ZeroDivisionError), (list, CommandError)]
)
def test_a_fault_changes_nothing(house, end, error):
    @house.command("grab")
    def grab(turn):
        house.do("get lamp")
        return end()

    carried = house.inventory
    with pytest.raises(error):
        house.do("grab")
    assert house.inventory == carried and lamp(house)


@pytest.mark.parametrize("pattern", ["paint THING WORD", "paint THING in WORD", "dye THING WORD"])
def test_running_its_cell_again_replaces_it(house, pattern):
    run_cell(house)
    run_cell(house, pattern, "Again")
    assert house.do(pattern.replace("THING", "lamp").replace("WORD", "red")).text == "Again red."
    own = [each for each in session_of(house).vocabulary.commands if each.topic == "Yours"]
    assert [each.patterns for each in own] == [(pattern,)]


def test_a_loop_may_make_several(house):
    for word in ("moo", "baa"):

        @house.command(word)
        def noise(turn):
            return turn.verb

    assert [house.do(word).text for word in ("moo", "baa")] == ["moo", "baa"]


def test_it_stays_in_its_session_and_its_forks(house):
    run_cell(house)
    fork = house.fork()
    fork.command("hum")(lambda turn: "Hm.")
    fork.do("paint lamp teal")
    assert "teal" in str(lamp(fork)) and "teal" not in str(lamp(house))
    with pytest.raises(CommandError, match="no command"):
        house.do("hum")
    with play("tour") as other, pytest.raises(CommandError, match="no command"):
        other.do("paint lamp teal")


def test_me_is_the_fork_that_a_function_runs_in(house):
    @house.command("flee")
    def flee(turn):
        house.do("north")
        return house.here.path

    house.action("vanish", on="lamp")(lambda me, thing: house.do("north"))
    one, other = house.fork().fork(), house.fork()
    assert one.do("flee").text == "study"
    other.do("vanish lamp")
    assert [each.here.path for each in (house, one, other)] == ["hall", "study", "study"]


def test_a_command_may_try_things_in_a_fork(house):
    fork = house.fork()
    house.command("scout")(lambda turn: fork.do("north").text)
    house.do("scout")
    assert (house.here.path, fork.here.path) == ("hall", "study")


def test_an_override_outlasts_other_commands_and_ends_when_edited(house):
    cell = "@me.command({!r})\ndef mine(turn, thing): return 'Mine.'"
    exec(cell.format("drop ANYTHING"), {"me": house})
    house.command("hum")(lambda turn: "Hm.")
    house.do("get lamp")
    assert house.do("drop lamp").text == "Mine."
    exec(cell.format("drop CARRIED"), {"me": house})
    exec(cell.format("fumble CARRIED"), {"me": house})
    house.do("drop lamp")
    assert lamp(house)


@pytest.mark.parametrize("character", [True, False])
def test_a_do_list_may_use_it_only_if_a_character_may(house_with, character):
    me = house_with({"hall/bell.yml": "name: Bell\nadvertisements:\n  RING: {do: [hum]}"})
    me.command("hum", character=character)(lambda turn: "Hm.")
    if character:
        assert "Hm." in me.do("ring bell").text
    else:
        with pytest.raises(CommandError, match="not something that a character can do"):
            me.do("ring bell")


def test_the_worlds_own_words_come_first(house_with):
    me = house_with({"hall/bell.yml": "name: Bell\nadvertisements:\n  RING: {description: Dong.}"})
    me.command("ring THING", "north [THING]")(lambda turn, thing: "Mine.")
    assert "Dong." in me.do("ring bell").text
    assert me.do("ring lamp").text == me.do("north lamp").text == "Mine."
    me.do("north")
    assert me.here.path == "study"


@pytest.mark.parametrize(
    ("pattern", "cause"),
    [
        ("", "begin with a verb"),
        ("THING", "begin with a verb"),
        ("Paint THING", "begin with a verb"),
        ("[paint] THING", "begin with a verb"),
        ("paint THNG", "Did you mean THING"),
        ("paint [THING", "needs a ]"),
        ("paint [] THING", "needs a ]"),
        ("paint [a [THING]]", "needs a ]"),
        ("paint| THING", "each side"),
        ('paint "THING"', "no slot"),
        ("#paint THING", "can begin with"),
        ("paint" + " [a]" * 7, "at most 6"),
        ("paint\nTHING WORD", r"must take \(turn, thing, word\)"),
        (print, "needs a pattern"),
    ],
)
def test_a_bad_pattern_is_refused_at_once_in_one_line(house, pattern, cause):
    before = house.do("help").text
    with pytest.raises(CommandError, match=cause) as refusal:
        house.command(pattern)(lambda turn, thing: None)
    assert "\n" not in str(refusal.value) and house.do("help").text == before


def test_an_async_function_is_refused(house):
    async def hum(turn):
        return "Hm."

    with pytest.raises(CommandError, match="async"):
        house.command("hum")(hum)
