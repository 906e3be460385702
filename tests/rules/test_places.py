import pytest

from tests.worlds import do, files_of, ids, refused, write_files


def test_containers_hand_values_down_and_examine_says_whence(make_world):
    me = make_world(
        {
            "CONTAINER.yml": "container: {inherits: {era: old, pests: [moths], floor: wood}}",
            "pit/CONTAINER.yml": """
                container:
                  inherits: {is_dark: true, pests: [rats], era: older}
                  defaults: {room: {floor: mud, walls: damp}}
                  ambient: {sound: dripping}
                  on_enter: Down you go.
            """,
            "start/ROOM.yml": "exits: {down: ../pit/a/}",
            "pit/a/ROOM.yml": "room: {lighting: dim, pests: [fleas], exits: {east: ../b}}",
            "pit/b/ROOM.yml": "",
        }
    )
    assert {"Down you go.", "Sound: dripping."} <= set(me.do("down").text.split("\n\n"))
    data = me.here.data
    assert (data["era"], data["floor"], data["walls"]) == ("older", "wood", "damp")
    assert data["pests"] == ["fleas", "rats", "moths"]
    rows = [line.split() for line in me.do("examine here").text.splitlines()]
    assert ["era", "older", "pit/CONTAINER.yml"] in rows
    assert ["pests", "moths", "CONTAINER.yml"] in rows
    east = me.do("east").text
    assert "too dark" in east and "Down you go" not in east
    assert "pit" not in me.world.rooms


def test_zones_are_rooms_with_no_directory(house_with):
    den = """
        id: den
        type: [room, furniture]
        zones:
          sunny-spot: {description: Cushions., path: old/place/den/sunny-spot}
    """
    cat = "home: hall/den/\nlocation: hall/den/sunny-spot"
    me = house_with({"hall/den.yml": den, "hall/cat-mog.yml": cat})
    assert "den" in ids(me.here.things) and "cat-mog" not in ids(me.here.characters)
    before = files_of(me.world.root)
    assert "Cushions." in do(me, "get lamp; enter den; sunny-spot").text
    assert sorted(ids(me.here.characters)) == ["ann", "cat-mog"]
    assert "Home: hall/den/. Location: hall/den/sunny-spot/." in me.do("examine mog").text
    me.do("drop lamp")
    assert ids(me.here.things) == ["lamp"]
    do(me, "get lamp; exit; exit; drop lamp")
    assert files_of(me.world.root).keys() - before.keys() <= {"hall/den", "people/ann/inventory"}


def test_whoever_is_inside_a_thing_goes_with_it(house_with):
    me = house_with(
        {"hall/hutch.yml": "type: room", "people/bob.yml": "character: {location: hall/hutch}"}
    )
    do(me, "get hutch; north; drop hutch")
    assert ids(me.world.rooms["study/hutch"].characters) == ["bob"]


def test_coordinates_join_rooms_and_named_exits_win(make_world):
    me = make_world(
        {
            "start/ROOM.yml": "world_position: {x: 5, y: 12}\nexits: {east: ../far/}",
            "a/ROOM.yml": "world_position: {x: 5, y: 13}",
            "b/ROOM.yml": "world_position: {x: 6, y: 12}",
            "c/ROOM.yml": "world_position: {x: 4, y: 12, z: 1}",
            "far/ROOM.yml": "",
        }
    )
    assert {name: way.target for name, way in me.here.exits.items()} == {
        "east": "far",
        "north": "a",
    }
    assert do(me, "north; south").value.path == "start"


def test_diagonals_lead_into_grids_whose_cells_link_themselves(house):
    do(house, "dig ne; ne; dig north; dig east; dig ne")
    assert {name: way.target for name, way in house.here.exits.items()} == {
        "north": "hall/ne/ne-1-2",
        "northeast": "hall/ne/ne-2-2",
        "east": "hall/ne/ne-2-1",
        "southwest": "hall",
    }
    assert "the grid ends" in refused(house, "dig west")
    assert do(house, "north; se; west; sw").value.path == "hall"
    assert do(house, "dig sw; sw; dig west; west").value.path == "hall/sw/sw-2-1"
    assert ids(house.world.rooms["hall"].things) == ["lamp", "statue"]


def test_an_inventory_is_a_room_for_its_owner(house):
    do(house, "get lamp; enter inventory")
    assert (house.here.name, ids(house.here.things)) == ("Ann's inventory", ["lamp"])
    assert "already there" in refused(house, "drop lamp")
    do(house, "light lamp; enter study")
    assert [room.path for room in house.stack] == ["hall", "study"]
    assert "only for" in refused(house, "zoom in people/bob.inventory")


def test_as_switches_character_and_can_be_undone(house):
    do(house, "north; as Bob; get lamp")
    assert (house.here.path, ids(house.inventory)) == ("hall", ["lamp"])
    house.do("as ann")
    assert (house.here.path, house.inventory) == ("study", [])
    house.do("undo")
    assert house.here.path == "hall"


def test_as_with_a_colon_acts_once(house):
    assert house.do("as bob: get lamp").text == "You take Brass Lamp."
    assert (house.inventory, ids(house.here.things)) == ([], ["statue"])
    assert "Did you mean bob?" in refused(house, "as bbob")


def test_go_home(house_with):
    me = house_with({"people/ann/CHARACTER.yml": "character: {home: attic/, location: hall/}"})
    assert me.do("go home").value.path == "attic"


def test_personas_and_storage(house_with):
    me = house_with(
        {
            "people/ROOM.yml": "type: personas",
            "study/ROOM.yml": "type: storage",
            "study/tin/nail.yml": "",
        }
    )
    assert "Tin (holds nail)" in me.do("north").text
    assert "Play as: Ann (as ann), Bob (as bob)" in me.do("zoom in people").text


def test_a_zone_keeps_stacks_of_its_own(house_with):
    me = house_with({"hall/ROOM.yml": "room: {stacks: {bolt: 5}, zones: {bay: A bay.}}"})
    do(me, "get 3 bolt; bay; drop 3 bolt; get 1 ./bolt")
    assert me.here.data["stacks"] == {"bolt": 2} and me.here.description == "A bay."
    assert me.world.rooms["hall"].data["stacks"] == {"bolt": 2}


@pytest.mark.parametrize("zones", ["{sun-bay: Warm.}", "[sun-bay]", "{sun-bay: null}"])
@pytest.mark.parametrize("line", ["describe here Bright.", "dig north Shed", "link to attic"])
def test_a_zone_that_is_only_a_name_can_be_built_on(house_with, zones, line):
    me = house_with({"hall/ROOM.yml": f"room: {{zones: {zones}}}"})
    do(me, f"sun-bay; {line}")
    assert me.here.name == "Sun bay" and (me.here.exits or me.here.description == "Bright.")


def test_a_container_hands_nothing_down_to_a_pocket_or_a_mount(house_with, tmp_path):
    me = house_with(
        {
            "CONTAINER.yml": "container: {inherits: {is_dark: true, remember_visitors: true}}",
            "hall/ROOM.yml": "room: {zones: {bay: A bay.}}",
        }
    )
    me.mount("lib", write_files(tmp_path / "lib", {"a.py": ""}))
    assert "visit 1" in me.do("bay").text
    assert not me.do("enter @lib").value.is_dark
    assert not me.do("enter inventory").value.is_dark
    assert me.here.name == "Ann's inventory"


@pytest.mark.parametrize("line", ["link to hall", "dig north Shed", "dig ne", "describe here Hm"])
def test_building_never_makes_an_inventory_a_common_room(house, line):
    house.do("enter inventory")
    assert "inventory" in refused(house, line)
