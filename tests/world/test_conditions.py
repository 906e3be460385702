import pytest
from hypothesis import given
from hypothesis import strategies as st

from moollm_nb.world import conditions
from moollm_nb.world.conditions import Described

FACTS = {
    "state": "off",
    "open": True,
    "oil": 40,
    "wet": True,
    "room": Described("hall/nook", {"lighting": "dim"}),
    "player": Described("ann", {"gold": 3, "inventory": ["brass-lamp"]}),
}


def truth(condition):
    return conditions.truth(condition, lambda name: conditions.field_of(FACTS, name), {})


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("always", True),
        ("state == off", True),
        ("state", False),
        ("not open", False),
        ("open == true", True),
        ("oil * 2 < 100 AND player.gold >= 3", True),
        ("player.inventory contains brass-lamp", True),
        ("room == 'hall/nook' and room.lighting == dim", True),
        ('player.inventory contains "brass lamp"', True),
        ("not player.inventory contains 'key'", True),
        ("state == 'a contains b'", False),
        ("open == wet", True),
        ("state in [on, off]", True),
        ("oil in [full, empty]", None),
        ("not(oil-40)", True),
        ("state == off/on", None),
        ("when the moon is full", None),
        ("mood == playful", None),
        ("not mood", None),
        ("mood or open", True),
        ("mood and not open", False),
        ("room.__class__", None),
        ("__import__('os').getcwd()", None),
        ("9 ** 9 ** 9", None),
        ("[x for x in state]", None),
    ],
)
def test_truth(condition, expected):
    assert truth(condition) is expected


@given(
    st.lists(st.sampled_from([*FACTS, *"()[].,'-*/<1\0 ", "==", " not ", " in ", " or "])).map(
        "".join
    )
)
def test_no_condition_raises(condition):
    assert truth(condition) in (True, False, None)
