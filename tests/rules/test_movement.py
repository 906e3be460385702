import pytest

from tests.worlds import do, ids, refused


def frames(me):
    return [room.path for room in me.stack]


@pytest.mark.parametrize(
    "line", ["go north", "N", "north", "ENTER North", "enter study", "go door-north"]
)
def test_each_way_of_saying_it_walks_north(house, line):
    house.do(line)
    assert frames(house) == ["hall", "study"]


def test_exit_returns_to_the_caller(house):
    do(house, "north; north; exit")
    assert frames(house) == ["hall", "study"]
    house.do("back")
    assert "outermost" in refused(house, "exit")


def test_walking_into_a_room_on_the_stack_unwinds_to_it(house):
    do(house, "north; north; down")
    assert frames(house) == ["hall"]


def test_a_name_or_a_path_walks_the_shortest_way(house):
    assert "You go north, nook." in house.do("enter reading nook").text
    assert frames(house) == ["hall", "study", "study/nook"]
    house.do("enter cellar")
    assert frames(house) == ["hall", "cellar"]


def test_enter_alone_shows_the_room_and_stays(house):
    assert "A long hall." in house.do("enter").text
    assert not (house.world.root / ".moollm").exists()


def test_a_lock_needs_its_key_but_zooming_passes_it(house):
    assert "locked" in refused(house, "east")
    assert "east from hall is locked" in refused(house, "enter vault")
    assert "iron_key" in refused(house, "unlock east")
    do(house, "zoom in vault; exit; north; get key; south; unlock east; east")
    assert house.here.path == "vault"


def test_a_child_room_is_no_way_round_its_locked_door(make_world):
    me = make_world({"ROOM.yml": "exits: {up: {to: loft/, locked: yes}}", "loft/ROOM.yml": ""})
    assert "locked" in refused(me, "enter loft")


def test_exit_from_the_outermost_frame_goes_to_the_room_around(house_with):
    me = house_with({"people/ann/CHARACTER.yml": "character: {location: study/nook}"})
    me.do("exit")
    assert frames(me) == ["study"]


def test_a_location_edited_by_hand_moves_the_player(house):
    file = house.world.root / "people/ann/CHARACTER.yml"
    file.write_text(file.read_text().replace("hall/", "attic/"))
    assert house.here.path == "attic"


def test_in_the_dark_one_can_move_but_not_see(house):
    assert "Damp" not in house.do("down").text
    assert "too dark" in refused(house, "get coin")
    do(house, "up; get lamp; light lamp; down; get coin")
    assert ids(house.inventory) == ["coin", "lamp"]
    assert "dark now" in house.do("extinguish lamp").text


def test_lighting_and_extinguishing_leave_the_file_as_it_was(house):
    before = (house.world.root / "hall/lamp.yml").read_bytes()
    house.do("light lamp")
    assert "already lit" in refused(house, "light lamp")
    house.do("extinguish lamp")
    assert (house.world.root / "hall/lamp.yml").read_bytes() == before


def test_cd_enters_and_returns(house):
    assert do(house, "cd study/; cd nook").value.path == "study/nook"
    assert do(house, "cd ..; cd ..").value.path == "hall"


@pytest.mark.with_features
def test_the_door_is_the_one_that_the_turtle_has_come_to(house):
    assert refused(house, "enter door") == "Which door: north, down or east?"
    assert do(house, "create turtle; ride turtle; fd 190; enter door").value.path == "study"
    assert do(house, "dismount; nook; enter the door").value.path == "study"
