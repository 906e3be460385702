"""An instance has its prototype's fields, and its own win."""

import pytest

from tests.worlds import do, files_of, ids, refused, write_files

WORLD = {
    "start/ROOM.yml": """
        name: Start
        exits: {north: ../store/}
        objects:
          - {id: post, prototype: "../kinds/furniture.yml#lamp-post", colour: green}
          - {id: crate, prototype: ../store/chest.yml, name: Crate}
    """,
    "start/red-chest.yml": "prototype: ../store/chest.yml\ninstance: {name: Red, size: {x: 9}}\n",
    "start/guard.yml": "prototype: ../kinds/goblin/CHARACTER.yml\ninstance: {mood: bored}\n",
    "store/ROOM.yml": "name: Store\nexits: {south: ../start/}\n",
    "store/spare.yml": "prototype: ./chest.yml\nname: Spare\n",
    "store/chest.yml": """
        object:
          name: Chest
          description: Oak and iron.
          size: {x: 1, y: 2}
          tags: [wooden]
          contents: [coin, map]
    """,
    "kinds/furniture.yml": "street:\n  lamp_post: {name: Lamp Post, colour: black, height: 4}\n",
    "kinds/goblin/CHARACTER.yml": "character: {name: Goblin, location: start/, mood: cross}\n",
}


@pytest.fixture
def me(make_world):
    return make_world(WORLD)


def data(things, id):
    return next(each for each in things if each.id == id).data


def broken(me):
    return {each.path: each.message for each in me.world.lint() if each.type == "BROKEN_PROTOTYPE"}


def test_own_fields_win(me):
    red = data(me.here.things, "red-chest")
    assert (red["name"], red["description"]) == ("Red", "Oak and iron.")
    assert red["size"] == {"x": 9, "y": 2}
    post = data(me.here.things, "post")
    assert (post["name"], post["colour"], post["height"]) == ("Lamp Post", "green", 4)
    assert not broken(me)


def test_a_change_to_the_prototype_shows_in_the_instance(me):
    me.do("look")
    do(me, "north; set chest.description Pine; south")
    assert data(me.here.things, "red-chest")["description"] == "Pine"


@pytest.mark.parametrize("chest", ["red-chest", "crate"])
def test_edits_go_to_the_instance(me, chest):
    before = files_of(me.world.root)["store/chest.yml"]
    do(me, f"tag {chest} @old; get coin from {chest}; get map from {chest}")
    assert data(me.here.things, chest)["tags"] == ["wooden", "old"]
    assert ids(me.inventory) == ["coin", "map"]
    assert "no" in refused(me, f"get coin from {chest}")
    assert files_of(me.world.root)["store/chest.yml"] == before


def test_an_inherited_tag_can_be_taken_off(me):
    me.do("untag red-chest @wooden")
    assert data(me.here.things, "red-chest")["tags"] == []


@pytest.mark.parametrize("line", ["get spare", "get chest", "get chest; get spare; drop chest"])
def test_carrying_either_off_keeps_the_link(me, line):
    do(me, f"north; {line}; south")
    assert data(me.here.things, "red-chest")["description"] == "Oak and iron."
    assert not {"store/spare.yml", "start/red-chest.yml"} & broken(me).keys()
    me.do("north")
    assert data([*me.here.things, *me.inventory], "spare")["description"] == "Oak and iron."


def test_an_instance_of_a_character_is_that_character(me):
    [guard] = [each for each in me.here.characters if each.name == "Goblin"]
    assert (guard.id, guard.data["mood"]) == ("guard", "bored")
    assert "is somebody" in refused(me, "get goblin")
    assert "guard" in ids(me.fork().here.characters)


@pytest.mark.parametrize("written", ["../kinds/goblin/CHARACTER.yml", '"kinds/goblin/"'])
def test_an_instance_of_a_character_is_where_its_location_says(make_world, written):
    me = make_world(WORLD | {"store/scout.yml": f"prototype: {written}\nlocation: start/\n"})
    assert {"guard", "scout"} <= set(ids(me.here.characters))


def test_missing_and_circular_prototypes_are_findings(make_world, tmp_path):
    write_files(tmp_path, {"outside.yml": "name: Secret\n"})
    me = make_world(
        {
            "ROOM.yml": "name: Hall\n",
            "a.yml": "prototype: b.yml\n",
            "b.yml": "prototype: a.yml\n",
            "c.yml": "prototype: ../outside.yml\n",
            "d.yml": "prototype: 'c.yml#lid'\n",
            "e.yml": "prototype: any old box\n",
        }
    )
    assert [each.name for each in me.here.things] == list("ABCDE")
    found = broken(me)
    assert sorted(found) == ["a.yml", "b.yml", "c.yml", "d.yml"]
    assert "a.yml → b.yml → a.yml" in found["a.yml"]
    assert "no file in this world" in found["c.yml"]
    assert 'no entry "lid"' in found["d.yml"]


@pytest.mark.needs("symlinks")
def test_a_link_does_not_lead_out_of_the_world(make_world, tmp_path):
    write_files(tmp_path, {"outside/secret.yml": "name: Secret\n"})
    me = make_world({"ROOM.yml": "name: Hall\n", "a.yml": "prototype: .far/secret.yml\n"})
    (me.world.root / ".far").symlink_to(tmp_path / "outside")
    assert [each.name for each in me.here.things] == ["A"]


def test_the_bartender_is_listed_once_and_cannot_be_pocketed(adventure4):
    adventure4.do("enter pub/bar")
    assert [each.name for each in adventure4.here.characters].count("The Bartender") == 1
    assert "bartender" not in ids(adventure4.here.things)
    for name in ("bartender", "the-bartender"):
        assert refused(adventure4, f"get {name}") == (
            "The Bartender is somebody, and cannot be carried."
        )
