import pytest

import moollm_nb
from tests.worlds import do, refused


def test_an_expectation_that_holds_passes_visibly(house):
    line = 'has("lamp") and room == "study" and depth == 2 and leads(south) == "hall"'
    assert do(house, f"get lamp; north; expect {line}").text == f"✓ {line}"


@pytest.mark.parametrize(
    ("condition", "instead"),
    [
        ('has("key") and room == "study"', 'has("key") is false (you carry lamp); room is "hall".'),
        ("not has(lamp)", "has(lamp) is true (you carry lamp)."),
        (
            'count(coin, "cellar") > 1 or is_room("shed")',
            'count(coin, "cellar") is 1; is_room("shed") is false.',
        ),
        ("room == study", 'room is "hall".'),
        ("player.gold > 3", "player.gold is not known here."),
        ("hsa(lamp)", "hsa(lamp) is not known here. Did you mean has?"),
    ],
)
def test_one_that_fails_says_what_is_so_instead(house, condition, instead):
    house.do("get lamp")
    with pytest.raises(AssertionError) as failure:
        house.do(f"expect {condition}")
    assert str(failure.value) == f"Expected {condition}, but {instead}"


def test_prose_is_no_expectation(house):
    assert "not a condition" in refused(house, "expect the lamp to be lit")


def test_goals_tick_themselves_off_and_stay_so(tour):
    assert [tour.do("hint").value[:5] for _ in range(3)] == ["There", "Type:", "Type:"]
    assert "✓ Goal met: Carry a lit lamp" in do(tour, "get lamp; light lamp").text
    assert tour.do("hint").value == "Greet the Keeper."
    do(tour, "enter cellar; get key; up; unlock up; up; down; drop key")
    assert tour.do("goals").value == {"light": True, "key": True, "tower": True}
    assert do(tour, "undo 3; goals").value["tower"] is False


def test_the_hint_for_the_key_works_in_a_game_too():
    with moollm_nb.play("tour", game=True) as me:
        do(me, "get lamp; light lamp; north")
        last_hint = [me.do("hint").value for _ in range(3)][-1]
        me.do(last_hint.partition(": ")[2])
        assert me.do("goals").value["key"]


@pytest.mark.parametrize(
    "condition",
    [
        "is_room(cat-cave) and count(tea-2, cat-cave) == 1",
        'leads(secret-door, "cat-cave") == hall',
        "has(gem-001) and gem.cut == 3",
    ],
)
def test_names_need_no_quotes_and_fields_are_found_under_state(house_with, condition):
    me = house_with(
        {
            "cat-cave/ROOM.yml": "exits: {secret-door: ../hall/}",
            "cat-cave/tea-2.yml": "name: Tea",
            "people/ann/inventory/gem-001.yml": "name: Copy",
            "people/ann/inventory/gem-001.contents/gem.yml": "state: {cut: 3}",
        }
    )
    assert me.do(f"expect {condition}").value is True


def test_goals_that_read_alike_are_met_apart(house_with):
    me = house_with({"ADVENTURE.yml": "goals: [{when: depth > 1}, {when: depth < 1}]"})
    assert list(do(me, "enter study; goals").value.values()) == [True, False]


def test_a_goal_that_a_function_meets_is_announced(tour):
    @tour.action("rub", on="lamp")
    def rub(me, lamp):
        do(me, "get lamp; light lamp")

    assert "Goal met: Carry a lit lamp" in tour.do("rub lamp").text
