import pytest

import moollm_nb
from tests.worlds import do, files_of, refused


@pytest.fixture
def me(players):
    players.append(moollm_nb.new_world("my castle"))
    return players[-1]


def text_of(me, path):
    return (me.world.root / path).read_text()


def test_a_world_is_built_in_yaml_that_a_person_would_write(me):
    do(me, "dig n Rose Garden; north; describe here Roses: red, mostly.; create watering can")
    do(me, "describe can It leaks.; set can.water.litres 2.5; set south.locked true")
    assert text_of(me, "rose-garden/ROOM.yml") == (
        "room:\n  name: Rose Garden\n  exits:\n    south:\n"
        "      to: ../start/\n      locked: true\n"
        '  description: "Roses: red, mostly."\n'
    )
    assert me.here.things[0].data == {
        "name": "Watering can",
        "description": "It leaks.",
        "water": {"litres": 2.5},
    }
    assert me.world.rooms["start"].exits["north"].target == "rose-garden"
    assert (me.world.name, me.world.lint()) == ("My castle", [])


def test_new_overwrites_nothing(me):
    with pytest.raises(moollm_nb.CommandError, match="not an empty folder"):
        moollm_nb.new_world("my castle")


def test_link_jump_and_unlink(house):
    assert "No link" in refused(house, "jump nook")
    house.do("link hall to nook")
    assert "already linked" in refused(house, "link nook to hall")
    assert do(house, "jump reading nook; jump hall").value.path == "hall"
    house.do("unlink hall from nook")
    assert list(house.here.exits) == ["north", "down", "east"]
    assert house.world.rooms["study/nook"].exits == {}


def test_digging_keeps_world_positions(make_world):
    me = make_world({"start/ROOM.yml": "world_position: {x: 5, y: 12}\n"})
    assert me.do("dig west Shed").value.data["world_position"] == {"x": 4, "y": 12}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("dig north Annex", "already an exit north"),
        ("dig west", "needs a name"),
        ("create ???", "cannot be a name"),
        ("set lamp 3", "names no field"),
        ("set lmap.oil 3", "Did you mean lamp?"),
        ("set lamp.state.deep 3", "is text"),
        ("describe lmap shiny", "Did you mean lamp?"),
    ],
)
def test_mistakes(house, line, message):
    assert message in refused(house, line)


def test_names_cannot_leave_the_world_or_become_sidecars(house):
    before = files_of(house.world.root)
    do(house, "dig west ../../Inbox; create ../README; create room")
    assert files_of(house.world.root).keys() - before.keys() == {
        *("inbox-room", "inbox-room/ROOM.yml", "hall/readme.yml", "hall/room-item.yml")
    }


def test_a_name_of_several_words_can_be_described_and_set(house):
    do(house, "create red ball; describe red ball A bouncy ball.; set red ball.size about 4.5")
    house.do("describe lamp brass, and v1.2 of it")
    assert house.do("examine ball").value.data == {
        "name": "Red ball",
        "description": "A bouncy ball.",
        "size": "about 4.5",
    }
    assert house.do("examine lamp").value.description == "brass, and v1.2 of it"


def test_a_key_that_is_a_word_of_the_name_is_still_a_key(me):
    do(me, "create watering can; set can.watering.rate 2; set can.a.b 3")
    assert me.here.things[0].data == {
        "name": "Watering can",
        "watering": {"rate": 2},
        "a": {"b": 3},
    }


def test_an_id_may_have_dots_and_a_blank_file_may_be_given_a_map(house_with):
    me = house_with({"hall/v1.2.yml": "", "hall/bag/pea.yml": ""})
    for name in ("v1.2", "./bag"):
        me.do(f"set {name}.glow.colour red")
        assert me.do(f"examine {name}").value.data == {"glow": {"colour": "red"}}


def test_settings_may_be_divided_by_commas_alone(me):
    made = me.do("create can with a=1,b=x,y, c=[1,2],d=3").value
    assert made.data == {"name": "Can", "a": 1, "b": "x,y", "c": [1, 2], "d": 3}


@pytest.mark.parametrize(
    "files",
    [
        {"hall/tent/README.md": "Notes."},
        {"hall/tent.yml": "room: {}", "people/cy.yml": "character: {location: hall/tent}"},
        {"hall/tent.yml": "room: {}", "hall/tent/inbox/letter.txt": "Hello."},
    ],
)
def test_remove_takes_nothing_else_with_it(house_with, files):
    assert refused(house_with(files), "remove tent") == "Tent is not empty."


def test_untag_removes_that_tag_in_any_case(house_with):
    me = house_with({"hall/pea.yml": "tags: ['', green, '@Small', small]"})
    assert "already" in refused(me, "tag pea @GREEN")
    assert do(me, "untag pea @SMALL; examine pea").value.data["tags"] == ["", "green"]
