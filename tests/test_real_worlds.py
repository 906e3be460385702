"""Two worlds that people wrote for a language model to run, and not for us."""

import pytest

import moollm_nb
from moollm_nb.commands.reply import Menu
from moollm_nb.player import session_of
from tests.worlds import do, files_of, ids, refused


def test_adventure_3_can_be_won(adventure3):
    me = adventure3
    assert "too dark" in do(me, "get lamp; north").text
    assert "too dark" not in me.do("light lamp").text
    do(me, "west; north")
    assert "YOUR SCORE HAS INCREASED" in me.do("get chalice").text
    do(me, "south; south; south; drop chalice")
    assert [room.path for room in me.stack] == ["start"]
    assert (me.world.root / "start/treasure.yml").exists()


@pytest.mark.parametrize(("world", "rooms"), [("adventure3", 16), ("adventure4", 118)])
def test_every_room_can_be_zoomed_into_and_all_in_it_examined(request, world, rooms):
    me = request.getfixturevalue(world)
    do(me, f"zoom in {'start' if rooms == 16 else 'garden'}; get lamp; light lamp")
    assert len(me.world.rooms) == rooms
    for path in me.world.rooms:
        assert me.here.path == path or me.do(f"zoom in {path}").value.path == path
        assert me.here.name in me.do("look").text
        [menu] = session_of(me).glance("pie").blocks
        assert isinstance(menu, Menu)
        for slice in menu.choices:
            for choice in slice.submenu:
                if choice.label == "EXAMINE" and choice.enabled:
                    assert slice.label in me.do(choice.command).text


def test_every_file_beside_a_room_is_a_thing_or_somebody(adventure4):
    world = adventure4.world
    seen = {each.path for room in world.rooms.values() for each in room.things + room.characters}
    seen |= {each.prototype_file for room in world.rooms.values() for each in room.characters}
    files = {file for path in world.rooms for file in (world.root / path).glob("*.yml")}
    expected = {file for file in files if not file.stem.isupper()}
    expected |= set(world.root.rglob("CHARACTER.yml"))
    assert {file.relative_to(world.root).as_posix() for file in expected} <= seen


def test_exits_are_all_read_and_those_that_dangle_say_why(adventure4):
    exits = [way for room in adventure4.world.rooms.values() for way in room.exits.values()]
    assert len(exits) == 385
    assert sum(way.target is not None for way in exits) == 350
    assert "???" in refused(adventure4, "back")


def test_the_pub_that_is_not_valid_yaml_opens_with_a_warning(adventure3):
    assert "pub/ROOM.yml, line 302" in adventure3.do("south").text
    assert adventure3.here.exits["north"].target == "start"
    assert "bartender" in ids(adventure3.here.characters)


def test_get_and_drop_leave_every_byte(adventure3):
    before = files_of(adventure3.world.root)
    do(adventure3, "get lamp; drop lamp")
    assert files_of(adventure3.world.root) == before | {"characters/don-hopkins.inventory": None}


def test_go_changes_only_the_location(adventure3):
    before, player = files_of(adventure3.world.root), "characters/don-hopkins.yml"
    adventure3.do("go west")
    moved = before[player].replace(b"location: start/", b"location: kitchen/", 1)
    assert files_of(adventure3.world.root) == before | {player: moved}


def test_a_listed_thing_never_shadows_a_real_one(adventure3):
    assert "only listed" in refused(adventure3, "drop notebook")
    do(adventure3, "west; get notebook; drop notebook; get notebook; throw notebook east")
    assert (adventure3.world.root / "start/inbox/notebook.yml").exists()


def test_a_rooms_own_lighting_beats_the_mazes_darkness(adventure4):
    assert not adventure4.world.rooms["maze/garden"].is_dark
    assert adventure4.world.rooms["maze/room-a"].is_dark


def test_opening_and_looking_write_nothing(adventure4, real_worlds):
    before = files_of(real_worlds / "adventure-4", ours=True)
    with moollm_nb.open_world(real_worlds / "adventure-4") as me:
        do(me, "look; inventory; examine gong; pie; stack")
        assert me.here.path == "pub"
    assert files_of(real_worlds / "adventure-4", ours=True) == before
