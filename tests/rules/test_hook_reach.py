"""A hook reaches only what is in its own room."""

import pytest

from tests.worlds import do, ids, refused

LAMP = "people/ann/inventory/lamp.yml"


@pytest.fixture
def with_hook(house_with):
    def make(hook, steps, files=(), more=""):
        exits = "exits: {south: ../hall/}"
        study = f"room:\n  {exits}\n  {more}\n  {hook}: {{do: {steps}}}\n"
        return house_with({"study/ROOM.yml": study, LAMP: "oil: 10\n", **dict(files)})

    return make


def text_of(me, path):
    return (me.world.root / path).read_text()


@pytest.mark.parametrize(
    "step",
    [
        "{add: {lamp.oil: -1}}",
        "{set: {lamp.oil: 0}}",
        "{add: {player.gold: 1}}",
        "{remove: lamp}",
        "{if: has(lamp), then: {set: {seen: true}}}",
        "{if: lamp.oil > 0, then: {set: {seen: true}}}",
    ],
)
def test_a_tick_reaches_the_player_only_in_its_room(with_hook, step):
    me = with_hook("on_tick", f"[{step}]")

    def state():
        files = [me.world.root / each for each in (LAMP, "study/ROOM.yml")]
        gold = "gold" in text_of(me, "people/ann/CHARACTER.yml")
        return gold, [each.exists() and each.read_text() for each in files]

    before = state()
    me.do("tick")
    assert state() == before
    do(me, "north; tick")
    assert state() != before


@pytest.mark.parametrize("lighting", ["", "lighting: none"])
def test_a_far_room_still_changes_its_own_things(with_hook, lighting):
    steps = "[{add: {lamp.oil: -1, stats.ticks: 1}}]"
    me = with_hook("on_tick", steps, {"study/lamp.yml": "oil: 5\n"}, lighting)
    me.do("tick 2")
    assert (text_of(me, "study/lamp.yml"), text_of(me, LAMP)) == ("oil: 3\n", "oil: 10\n")
    assert "ticks: 2" in text_of(me, "study/ROOM.yml")


@pytest.mark.parametrize(("kind", "oil"), [("type: region", 9), ("name: Nook", 10)])
def test_a_region_is_part_of_the_room_and_a_room_inside_it_is_not(with_hook, kind, oil):
    me = with_hook("on_tick", "[{add: {lamp.oil: -1}}]", {"study/nook/ROOM.yml": kind})
    do(me, "zoom in study/nook; tick")
    assert text_of(me, LAMP) == f"oil: {oil}\n"


@pytest.mark.parametrize(
    ("hook", "lines"), [("on_enter", "north"), ("on_item_added", "get statue; north; drop statue")]
)
def test_a_hook_stays_in_its_room_after_it_sends_the_player_away(with_hook, hook, lines):
    steps = "[{add: {lamp.oil: -1}}, {run: south}, {add: {lamp.oil: -5}}, {spawn: Dust}]"
    me = with_hook(hook, steps, {"hall/statue.yml": "name: Statue"})
    do(me, lines)
    assert text_of(me, LAMP) == "oil: 9\n"
    assert me.here.path == "hall" and "dust" not in ids(me.here.things)
    assert (me.world.root / "study/dust.yml").exists()


def test_a_hook_cannot_reach_into_another_room_by_a_path(with_hook):
    me = with_hook("on_tick", "[{remove: ../hall/statue}]")
    assert "from another room" in refused(me, "tick")
