"""The examples in the specification of rooms load as they are written there."""

import re

import pytest

from tests.worlds import do, ids, refused


@pytest.fixture
def example(real_worlds):
    """`example(a, b)` is the specification's text from the line that starts with a, up to b."""
    text = (real_worlds.parent / "spec/rooms.txt").read_text("utf-8")
    return lambda start, end: re.search(rf"^{start}.*?(?=^{end})", text, re.M | re.S)[0]


def test_regions(make_world, example):
    me = make_world(
        {
            "pub/ROOM.yml": example("# pub/ROOM.yml", "Regions Have"),
            "pub/back-room/ROOM.yml": example("# pub/back-room", "Visibility Types"),
            "ADVENTURE.yml": "",
            "pub/post/.meta.yml": example("# pub/messages", "Container Dir"),
        }
    )
    assert [way.name for way in me.here.ways if way.name in me.do("look").text] == ["stage", "bar"]
    assert "requires" in refused(me, "back-room")
    assert "click" in do(me, "flag vip_access; back-room").text
    assert me.world.lint() == []


def test_containers_and_zones(make_world, example):
    me = make_world(
        {
            "maze/CONTAINER.yml": example("# maze/CONTAINER", "All child"),
            "maze/room-a/ROOM.yml": "",
            "maze/ROOM.yml": example("# maze/ROOM.yml", "DESIGN"),
            "pub/ROOM.yml": example("relationships:", "Home vs"),
            "pub/cat-cave.yml": example("# cat-cave.yml", "Characters ref"),
            "pub/cat-terpie.yml": example("# cat-terpie.yml", "Room Rel"),
            "pub/cat-cave/terpie.yml": example("character:", "Movement upd"),
        }
    )
    assert me.do("a").value.data["grue_rules"] == {"can_appear": True}
    assert "terpie" in ids(me.do("zoom in pub").value.characters)
    assert "cat-terpie" in ids(me.do("enter pub/cat-cave/nap-zone").value.characters)


def test_the_room_structure(make_world, example):
    me = make_world({"debug/ROOM.yml": example('room:\n  name: "Debug', "Spatial Coord")})
    assert ids(me.here.things) == ["workbench", "goblin-001"]
    assert [each.status for each in me.do("context").value] == ["loaded"] * 3 + ["missing"]
