"""The same world, as different people write it."""

import pytest

from moollm_nb.world.dialects.actions import actions_of
from tests.worlds import ids, refused


@pytest.mark.parametrize(
    "room",
    [
        "room: {name: Hall, exits: {north: ../study/}}",
        "room: {name: Hall}\nexits: {NORTH: {to: ../study}}",
        "name: Hall\nexits: {n: {destination: ../study/ROOM.yml}}",
        "name: Hall\nexits: {north: {condition: {pass: {to: ../study/}}}}",
        "name: Hall\nexits: {north: [$ADVENTURE/study/]}",
        "name: Hall\nexits: [{direction: north, to: ../study/}]",
        "name: Hall\nexits: [{north: ..\\study}]",
        'room:\n  name: Hall\n  motto: "Hi" (ish)\n  exits:\n    north: ../study/\n',
    ],
)
def test_exits(house_with, room):
    me = house_with({"hall/ROOM.yml": room})
    assert me.here.name == "Hall"
    assert {name: way.target for name, way in me.here.exits.items()} == {"north": "study"}


@pytest.mark.parametrize(
    ("to", "why"),
    [
        ("null", "no destination"),
        ("'???'", "there is no ???"),
        ("lamp.yml", "is a file"),
        ("../people/", "has no ROOM.yml"),
        ("../../", "outside this world"),
        ("/etc", "outside this world"),
        ("$SKILLS/x", "%world mount skills"),
    ],
)
def test_an_exit_that_leads_nowhere_says_why(house_with, to, why):
    me = house_with({"hall/ROOM.yml": f"exits:\n  north: {to}"})
    assert me.here.exits["north"].target is None
    assert "leads nowhere" in me.do("look").text
    assert why in refused(me, "north")


def test_aliases_and_hidden_exits(house_with):
    room = """
        exits:
          north: {to: ../study/, aliases: [door, down, 7]}
          up: {to: ../attic/, aliases: [door], hidden: yes}
          down: ../cellar/
    """
    me = house_with({"hall/ROOM.yml": room})
    assert "attic" not in me.do("look").text
    assert refused(me, "door") == "Which door: north or up?"
    for word, path in [("7", "study"), ("down", "cellar"), ("up", "attic")]:
        assert me.do(word).value.path == path
        me.do("exit")


@pytest.mark.parametrize("name", ["room.yml", "ROOM.yaml", "Room.YML"])
def test_a_room_file_may_be_spelt_otherwise_and_empty(make_world, name):
    me = make_world({f"boot-room/{name}": ""})
    assert (me.here.name, me.here.things) == ("Boot room", [])


@pytest.mark.parametrize(
    "light", ["lighting: none", "lighting: 0", "is_dark: yes", "requires_light: true"]
)
def test_darkness(make_world, light):
    assert "too dark" in make_world({"ROOM.yml": light}).do("look").text


@pytest.mark.parametrize(
    "text",
    [
        "object: {name: Cup}",
        "item: {name: Cup}",
        "gift: {name: Cup}\ndescription: Chipped.",
        "name: Cup",
        "inherits: [x]\nmug: {name: Cup}",
    ],
)
def test_wrappers(make_world, text):
    me = make_world({"ROOM.yml": "", "thing.yml": text, "GLANCE.yml": "", "README.md": "Hello."})
    assert [thing.name for thing in me.here.things] == ["Cup"]
    assert "Hello." in me.do("look").text


def test_scores(make_world):
    text = """
        actions: {A: {score: 0.25}, B: {score: {base: 6}}, C: {}, D: {score: 1}}
        commands: [{action: 'E, F'}]
    """
    [thing] = make_world({"ROOM.yml": "", "thing.yml": text}).here.things
    scores = {each.verb: each.base_score for each in actions_of(thing.sheet)}
    assert scores == {"a": 25, "b": 6, "c": 50, "d": 1, "e": 50, "f": 50}


def test_unknown_keys_are_kept_and_shown(make_world):
    me = make_world({"ROOM.yml": "smell: tar", "cup.yml": "object: {glaze: blue}"})
    assert me.here.data == {"smell": "tar"}
    assert "smell: tar" in me.do("examine").text
    assert "glaze: blue" in me.do("examine cup").text


def test_a_broken_file_stops_nothing_and_is_not_edited(house_with):
    me = house_with({"hall/lamp.yml": "type: light_source\nparts: [a, {b\nstate: off\n  ] }: ]\n"})
    assert "hall/lamp.yml, line" in me.do("examine lamp").text
    assert "Cannot edit hall/lamp.yml" in refused(me, "light lamp")
    me.do("get lamp")
    assert ids(me.inventory) == ["lamp"]


def test_characters_are_where_their_location_says(house_with):
    me = house_with(
        {
            "study/owl.yml": "object: {type: npc, location: {current: hall/}}",
            "hall/cat-tom.yml": "name: Tom",
            "hall/ROOM.yml": "npcs: {porter: {name: The Porter}}",
            "people/eve.yml": "character: {location: hall/window-seat/}",
        }
    )
    assert sorted(ids(me.here.characters)) == ["ann", "bob", "cat-tom", "eve", "owl", "porter"]
    assert me.world.rooms["study"].characters == []
    (me.world.root / "people/bob.yml").write_text("character: {location: study/}")
    assert "Bob" in me.do("zoom in study").text


def test_a_field_alone_in_a_file_is_not_taken_for_its_wrapper(make_world):
    me = make_world(
        {
            "CONTAINER.yml": "inherits: {era: old}",
            "hall/ROOM.yml": "narrative: {on_enter: Hush.}",
            "hall/box.yml": "contains: {pea: {colour: green}}",
        }
    )
    assert me.here.data == {"narrative": {"on_enter": "Hush."}, "era": "old"}
    assert ids(me.do("open box").value) == ["pea"]
