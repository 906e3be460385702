import pytest

from tests.worlds import do, files_of, ids, refused


@pytest.mark.parametrize(
    "name", ["lamp", "LAMP", "brass lamp", "the brass", "lamp.yml", '"Brass Lamp"']
)
def test_get_moves_the_file_unchanged(house, name):
    content = (house.world.root / "hall/lamp.yml").read_bytes()
    house.do(f"take {name}")
    assert (house.world.root / "people/ann/inventory/lamp.yml").read_bytes() == content
    assert ids(house.here.things) == ["statue"]


def test_what_cannot_be_taken_says_why(house):
    assert refused(house, "get statue") == "Statue is not portable."
    assert "somebody" in refused(house, "get bob")
    assert "Did you mean lamp?" in refused(house, "get lmap")
    house.do("get lamp")
    assert "already have" in refused(house, "get lamp")


def test_nothing_is_overwritten(house_with):
    me = house_with({"study/lamp.yml": "name: Desk Lamp"})
    assert "lamp-2" in do(me, "get lamp; north; drop lamp").text
    assert {thing.name for thing in me.here.things} == {"Brass Lamp", "Desk Lamp", "Iron Key"}


def test_every_choice_that_a_question_offers_works(house_with):
    me = house_with({"hall/brass-key.yml": "", "hall/toolbox/iron-key.yml": ""})
    assert refused(me, "get key") == "Which key: brass-key or toolbox/iron-key?"
    do(me, "get brass-key; get toolbox/iron-key")
    assert ids(me.inventory) == ["brass-key", "iron-key"]


def test_twins_in_the_hand_and_in_the_room_can_be_told_apart(house_with):
    me = house_with({"people/ann/inventory/lamp.yml": "name: Torch"})
    assert refused(me, "examine lamp") == "Which lamp: inventory/lamp or ./lamp?"
    assert me.do("examine inventory/lamp").value.name == "Torch"
    assert me.do("examine ./lamp").value.name == "Brass Lamp"


def test_give_puts_it_beside_a_character_that_is_one_file(house):
    do(house, "get lamp; give brass lamp to Bob")
    assert (house.world.root / "people/bob.inventory/lamp.yml").exists()
    assert "Brass Lamp" in house.do("examine bob").text


@pytest.mark.with_features
def test_a_thrown_thing_lands_in_the_next_inbox(house):
    assert "locked" in refused(house, "throw lamp east")
    assert house.do("throw brass lamp north").text == "Brass Lamp landed in study/inbox/."
    assert ids(do(house, "north; inbox").value) == ["lamp"]
    house.do("get lamp")
    assert ids(house.inventory) == ["lamp"]


@pytest.mark.parametrize("location", ["", "  location: 'hall'\n"])
def test_a_thing_with_a_home_keeps_its_file_where_it_is(house_with, location):
    me = house_with({"hall/ball.yml": f"object:\n  home: hall/ball.yml\n{location}"})
    before = files_of(me.world.root)
    do(me, "get ball; north; drop ball")
    assert "ball" in ids(me.here.things)
    assert "ball" not in ids(me.world.rooms["hall"].things)
    do(me, "get ball; south; drop ball")
    assert files_of(me.world.root) == before


def test_taking_an_inline_item_gives_it_a_file(house_with):
    chest = """
        object:
          contents:  # treasures
            - {name: Red Gem, worth: 5}
            - rope
            - {file: lamp.yml}
    """
    me = house_with({"hall/chest.yml": chest})
    assert me.do("get gem").value.data == {"name": "Red Gem", "worth": 5}
    left = "object:\n  contents:  # treasures\n    - rope\n    - {file: lamp.yml}\n"
    assert (me.world.root / "hall/chest.yml").read_text() == left
    me.do("get lamp")
    assert ids(me.inventory) == ["lamp", "red-gem"]


def test_a_rooms_objects_list_stays_as_written(make_world):
    room = "room:\n  objects:\n    - gone.yml\n    - {name: Stool}\n"
    me = make_world({"ROOM.yml": room})
    assert ids(me.here.things) == ["stool"]
    me.do("get stool")
    assert (ids(me.here.things), ids(me.inventory)) == ([], ["stool"])
    assert (me.world.root / "ROOM.yml").read_text() == room


ARMOURY = {
    "hall/ROOM.yml": """
        room:
          exits: {north: ../study/}
          stacks: {bolt: 5, sword: {count: 2, instances: [{id: flame}]}}
    """
}


@pytest.mark.parametrize("line", ["get {} bolt", "drop {} bolt", "give {} bolt to bob"])
@pytest.mark.parametrize("count", ["0", "-1", "1.5"])
def test_a_wrong_count_is_blamed_and_not_the_thing(house_with, line, count):
    me = house_with(ARMOURY)
    me.do("get 2 bolt")
    assert refused(me, line.format(count)) == f'"{count}" is not a whole number above 0.'


def test_a_name_may_begin_with_a_number_that_is_no_count(house_with):
    assert house_with({"hall/jug.yml": "name: 1.5 litre jug"}).do("get 1.5 litre jug")


def test_a_thing_of_the_wrong_kind_is_not_said_to_be_absent(house_with):
    me = house_with(ARMOURY)
    assert refused(me, "get 2 lamp") == "Brass Lamp will not do for that. These would: bolt, sword."
    do(me, "get lamp; get flame")
    assert refused(me, "give lamp to statue") == "Statue will not do for that. These would: bob."
    assert refused(me, "get flame") == "You already have Flame."


@pytest.mark.parametrize("line", ["drop ../study/iron-key", "give ./lamp to bob"])
def test_a_path_does_not_make_a_thing_carried(house, line):
    assert "You do not carry" in refused(house, line)


@pytest.mark.parametrize(
    ("verb", "files"),
    [
        ("examine", {"hall/bolt.yml": "", **ARMOURY}),
        ("examine", {"hall/bolt.yml": "", "study/bolt.yml": "{home: study/, location: hall/}"}),
        ("as", {f"{room}/bolt/CHARACTER.yml": "name: Bolt" for room in ("hall", "study")}),
    ],
)
def test_things_that_share_an_id_are_offered_by_names_that_work(house_with, verb, files):
    me = house_with(files)
    choices = refused(me, f"{verb} bolt").removeprefix("Which bolt: ").rstrip("?").split(" or ")
    assert len({me.do(f"{verb} {each}").value for each in choices}) == 2


def test_a_region_reaches_all_of_its_room_and_the_room_points_into_it(house_with):
    me = house_with(
        {
            "hall/box.yml": "contents: [pea]",
            "hall/dais/ROOM.yml": "room: {type: region, zones: [step]}",
            "hall/dais/drum.yml": "",
        }
    )
    assert refused(me, "get drum").endswith("Did you mean dais/drum?")
    do(me, "get dais/drum; dais; step; get pea")
    assert ids(me.inventory) == ["drum", "pea"]
