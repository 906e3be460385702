import pytest

from tests.worlds import do, files_of, ids, refused

KIT = {
    "hall/backpack.yml": "object: {contents: [sandwich]}",
    "hall/toolbox/wrench.yml": "tags: [tool]",
    "hall/screwdriver.yml": "tags: tool",
    "study/chest.yml": "object:\n  portable: false\n  contents: [gold]\n",
}


@pytest.fixture
def me(house_with):
    player = house_with(KIT)
    do(player, "put screwdriver in toolbox; put toolbox in backpack")
    return player


def test_containers_nest_and_travel_whole(me):
    assert do(me, "get backpack; north; open backpack").text == (
        "backpack contains:\n  - toolbox (2 items)\n  - sandwich"
    )
    assert me.do("examine inventory/backpack/toolbox/wrench").value.id == "wrench"
    assert do(me, "drop backpack; examine ./backpack/toolbox/wrench").value.id == "wrench"
    do(me, "take wrench from backpack; take sandwich from backpack")
    assert ids(me.inventory) == ["sandwich", "wrench"]


@pytest.mark.parametrize("holder", ["backpack", "toolbox", "wrench", "sandwich"])
def test_nothing_goes_inside_itself(me, holder):
    assert "inside itself" in refused(me, f"put backpack in {holder}")


def test_put_and_take_leave_no_trace(house):
    before = files_of(house.world.root)
    do(house, "put lamp in statue; take lamp from statue; drop lamp")
    assert files_of(house.world.root) == before | {"people/ann/inventory": None}


def test_an_inline_thing_can_hold_others(me):
    do(me, "put lamp in sandwich; get backpack")
    assert me.do("examine backpack/sandwich/lamp").value.name == "Brass Lamp"


def test_a_thing_with_a_home_follows_its_container(house_with):
    me = house_with({"hall/ball.yml": "home: hall/\n", "hall/bag.yml": ""})
    do(me, "put ball in bag; get bag; north; take ball from bag")
    assert ids(me.inventory) == ["bag", "ball"]


def test_paths_reach_the_room_around_and_rooms_beside(me):
    do(me, "enter nook; take ../chest/gold from here; enter hall; get ../study/iron-key")
    assert ids(me.inventory) == ["gold", "iron-key"]
    assert me.do(f"examine /{me.world.root.name}/study/chest").value.id == "chest"
    assert "out of reach" in refused(me, "get ../vault/anything")


def test_tags_find_things_at_any_depth(me):
    assert do(me, "tag wrench @favorite; tag screwdriver @red; search backpack @tool").text == (
        "Found in backpack:\n  toolbox/screwdriver [@tool @red]\n  toolbox/wrench [@tool @favorite]"
    )
    assert ids(do(me, "tag sandwich @red; untag screwdriver @red; search @red").value) == [
        "sandwich"
    ]


def test_a_locked_container_gives_up_nothing(house_with):
    me = house_with({"hall/safe.yml": "locked: true\nunlock_with: lamp\ncontents: [deed]\n"})
    for line in (
        "open safe",
        "get safe/deed",
        "take deed from safe",
        "put lamp in safe",
        "search safe",
    ):
        assert "locked" in refused(me, line)
    assert 'no "deed"' in refused(me, "get deed")
    assert do(me, "get lamp; unlock safe; get deed").value.id == "deed"


def test_use_does_the_obvious(house_with):
    potion = "actions: {SNIFF: {score: 10}, DRINK: {score: 90, response: Better.}}"
    me = house_with({"people/ann/inventory/potions/healing.yml": potion})
    assert "Better." in me.do("use inventory/potions/healing").text
    assert "is lit" in me.do("use lamp").text
    assert "east is unlocked" in do(me, "north; get key; south; use key").text


def test_a_card_is_played_completed_and_removed(house_with):
    me = house_with(
        {"hall/goblin.card": "name: Goblin\ngoal: Find it\nparameters: {depth: 1, tidy: true}"}
    )
    played = do(me, "activate goblin; activate goblin with depth=3").value
    assert played.path == "hall/goblin-002.yml"
    assert (played.data["parameters"], played.data["goals"]) == (
        {"depth": 3, "tidy": True},
        ["Find it"],
    )
    assert "still in play" in refused(me, "remove goblin-002")
    assert me.do("complete goblin-002 {commit: abc}").value == {"commit": "abc"}
    assert me.do("examine goblin-002").value.data["return_value"] == {"commit": "abc"}
    me.do("remove goblin-002")
    assert [each for each in ids(me.here.things) if "-" in each] == ["goblin-001"]
    assert "not a card" in refused(me, "activate lamp")


def test_cards_in_play_are_read_from_the_room(make_world):
    me = make_world(
        {"ROOM.yml": "cards_in_play:\n  - {instance: imp-001, card: Log Imp, goal: Dig}\n"}
    )
    assert "In play: Log Imp (imp-001)" in me.do("look").text
    do(me, "complete imp-001 42; remove imp-001")
    assert me.here.data["cards_in_play"] == []


def test_an_item_inside_one_of_a_rooms_objects_is_taken_once(house_with):
    room = "objects:\n  - {name: Hamper, contents: [pie, bun]}\n"
    me = house_with({"hall/ROOM.yml": room})
    assert ids(do(me, "get hamper/pie; open hamper").value) == ["bun"]
    assert ids(me.inventory) == ["pie"]
    assert (me.world.root / "hall/ROOM.yml").read_text() == room


def test_a_newcomer_does_not_hide_an_entry_of_the_same_name(house_with):
    me = house_with(
        {
            "study/ROOM.yml": "objects: [{name: Lamp, colour: green}]\n",
            "study/box.yml": "contents: [apple, apple]\n",
        }
    )
    do(me, "get lamp; north; drop brass lamp; get box/apple; drop inventory/apple")
    assert {"lamp", "lamp-2", "apple"} <= set(ids(me.here.things))
    assert [each.form for each in me.do("open box").value] == ["inline"]


def test_entries_keep_their_places_when_one_is_given_a_file(house_with):
    box = "contents:\n  - purse: {contents: [locket, hair]}\n  - pin\n  - note: Blank.\n"
    me = house_with({"hall/box.yml": box})
    do(me, "set box/note.size 2; put box/pin in box/purse/locket")
    inside = [line.strip() for line in me.do("search box").text.split("\n")[1:]]
    assert inside == ["note", "purse", "purse/hair", "purse/locket", "purse/locket/pin"]
    assert me.do("examine box/note").value.data == {"description": "Blank.", "size": 2}


def test_somebody_known_only_by_a_file_name_can_be_played(house_with):
    me = house_with({"hall/cat-tom.yml": "name: Tom\n"})
    assert ids(do(me, "get lamp; give lamp to tom; as tom; inventory").value) == ["lamp"]


def test_looking_in_something_shows_what_it_holds(house_with):
    me = house_with({"hall/object-jar.yml": "contents: [jam]\n"})
    assert me.do("look in jar").text.startswith("Jar (hall/object-jar.yml)\n\nHolds: jam")


def test_a_count_may_be_typed_as_it_is_shown(house_with):
    me = house_with({"hall/ROOM.yml": "stacks: {arrow: 2500}\n"})
    assert "Arrow (1,500)" in do(me, "get 1,000 arrows; look").text


def test_the_tour_has_a_container_that_is_one_file(tour):
    do(tour, "enter workshop; take tin from toolbox; take hook from tin; take match from matchbox")
    assert ids(tour.inventory) == ["fish-hook", "match", "tin"]
    assert tour.world.lint() == []


def test_use_turns_a_key_in_a_chest_but_not_in_a_door_that_is_still_secret(house_with):
    me = house_with(
        {
            "hall/chest.yml": "{locked: true, unlock_with: iron-key}",
            "vault/ROOM.yml": "visibility: secret",
        }
    )
    assert do(me, "north; get key; exit; use key").text == "Chest is unlocked."
    assert "offers nothing" in refused(me, "use key")


def test_two_entries_of_one_name_are_not_the_same_thing(house_with):
    box = "contents: [{name: left, contents: [bag]}, {name: right, contents: [bag]}]"
    me = house_with({"hall/box.yml": box})
    assert ids(do(me, "put box/left/bag in box/right/bag; open box/right/bag").value) == ["bag"]
