from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moollm_nb.commands.reply import Choice, Menu
from moollm_nb.render.pie import pie_svg
from moollm_nb.render.slices import REMEMBERED_MENUS, MenuArranger, arrange

choices = st.builds(
    Choice,
    label=st.text(max_size=40),
    command=st.just("look"),
    score=st.none() | st.integers(-5, 100),
    bearing=st.none() | st.integers(0, 359),
    enabled=st.booleans(),
    default=st.booleans(),
)


def verbs(count):
    return [Choice(f"verb {n:03}", f"do {n}", score=n) for n in range(count)]


def places(ring):
    return {each.choice.label: each.direction for each in ring}


def leaves(ring, depth=1):
    assert len({each.direction for each in ring}) == len(ring) <= 8
    for each in ring:
        yield from leaves(each.submenu, depth + 1) if each.submenu else [(each.choice, depth)]


@given(st.lists(choices, max_size=40))
def test_every_choice_has_a_place_of_its_own(offered):
    assert sorted(repr(each) for each, _ in leaves(arrange(offered))) == sorted(map(repr, offered))


def test_exits_lie_at_their_bearings_and_things_between_them():
    ring = arrange([Choice("lamp"), Choice("west", bearing=270), Choice("ne", bearing=45)])
    assert places(ring) == {"ne": 1, "lamp": 3, "west": 6}


def test_up_is_in_the_upper_half_and_down_in_the_lower():
    assert places(arrange([Choice("down"), Choice("unlock up")])) == {"down": 3, "unlock up": 7}


def test_an_exit_crowded_out_of_a_full_compass_keeps_its_bearing_in_the_submenu():
    ring = arrange([*(Choice(str(n), bearing=45 * n) for n in range(8)), Choice("lamp")])
    assert places(ring) == {**{str(n): n for n in range(7)}, "More": 7}
    assert places(ring[7].submenu)["7"] == 7


def test_scores_and_order_do_not_move_a_slice():
    rescored = [replace(each, score=-each.score) for each in reversed(verbs(6))]
    assert places(arrange(rescored)) == places(arrange(verbs(6)))


def test_slices_stay_put_when_others_come_and_go():
    before = arrange(verbs(5))
    after = arrange([Choice("a new one"), *verbs(5)[2:]], before)
    assert places(after).items() - places(before).items() == {("a new one", 0)}


def test_the_default_and_the_best_stay_out_of_the_overflow():
    offered = [Choice("plain", score=-1, default=True), *verbs(12)]
    best = {f"verb {n:03}" for n in range(6, 12)}
    assert set(places(arrange(offered))) == {"plain", "More", *best}


def test_hundreds_of_choices_are_only_a_few_menus_deep():
    assert max(depth for _, depth in leaves(arrange(verbs(500)))) == 4


@given(st.lists(choices, max_size=10), st.text())
def test_the_picture_is_valid_and_its_labels_fit_and_never_overlap(offered, title):
    picture = ElementTree.fromstring(pie_svg(Menu(title, tuple(offered))))
    boxes = [
        [float(rect.get(key)) for key in ("x", "y", "width", "height")]
        for rect in picture.findall(".//{*}rect")
    ]
    left, _, across, _ = map(float, picture.get("viewBox").split())
    assert len(boxes) == min(8, len(offered))
    assert all(left <= x and x + width <= left + across for x, _, width, _ in boxes)
    for (x, y, w, h), (u, v, a, b) in combinations(boxes, 2):
        assert x + w <= u or u + a <= x or y + h <= v or v + b <= y


def test_an_arranger_keeps_what_is_on_show_in_place_when_a_slice_comes_back():
    arranger, (first, *rest), new = MenuArranger(), verbs(4), Choice("a new one")
    arranger.arrange(Menu("Box", (first, *rest)))
    on_show = places(arranger.arrange(Menu("Box", (new, *rest))))
    assert on_show.items() < places(arranger.arrange(Menu("Box", (first, new, *rest)))).items()


@pytest.mark.parametrize(
    ("others", "direction"), [(REMEMBERED_MENUS - 1, 2), (REMEMBERED_MENUS, 0)]
)
def test_an_arranger_forgets_the_oldest_menu(others, direction):
    arranger = MenuArranger()
    arranger.arrange(Menu("Box", tuple(verbs(2))))
    for number in range(others):
        arranger.arrange(Menu(f"Room {number}", ()))
    assert places(arranger.arrange(Menu("Box", tuple(verbs(2)[1:])))) == {"verb 001": direction}
