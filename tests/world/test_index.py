"""The index skims files to save parsing them. It must never miss anybody that way."""

import pytest

from moollm_nb.world.index import patrol, skimming
from moollm_nb.world.index.index import CROWD
from moollm_nb.world.things import Character, is_character_file, is_thing_name, read_thing
from moollm_nb.world.world import World
from tests.worlds import do, ids, write_files

IN_THE_STUDY = [
    "character:\n  location: study/  # for now\n",
    'character:\n  "location": "study"\n',
    "character:\n  location: 'study/'\n",
    "character:\n  location:\n    study/\n",
    "character:\n  location:\n    since: noon\n    current: study/\n",
    "character:\n  location:\n    # for now\n    study/\n",
    "character:\n  location:  # for now\n\n    study/\n",
    "character:\n  ? location\n  : study/\n",
    "was: &kind npc\ntype: *kind\nlocation: study/\n",
    "type: !!str npc\nlocation: study/\n",
    "character:\n  location: >-\n    study/\n",
    'character:\n  location: "\\x73tudy/"\n',
    "character:\n  was: &place study/\n  location: *place\n",
    "character: {name: Eve, location: study}\n",
    '{"npc": {"location": "study/"}}',
    "type: NPC\nlocation: study/#by the fire\n",
    "type: [ghost, character]\nhome: study/\n",
    "type:\n  - player_character\nlocation: study/\n",
    "character:\r  location: study/\r",
    "character:\n  location: study/\n".encode("utf-16"),
]


@pytest.mark.parametrize("text", IN_THE_STUDY)
def test_a_character_is_found_however_its_place_is_written(house_with, text):
    me = house_with({"people/eve.yml": text})
    assert ids(me.world.rooms["study"].characters) == ["eve"]


@pytest.mark.parametrize("world", ["adventure-3", "adventure-4"])
def test_skimming_misses_nobody_in_a_real_world(real_worlds, world):
    opened = World.on_disk(real_worlds / world)
    files, index = opened.store.files, opened.index
    named = [(file, file.rpartition("/")[2]) for file in index.yaml_files()]
    things = [read_thing(files, f) for f, n in named if is_thing_name(n) or is_character_file(f)]
    roamers = [each for each in things if isinstance(each, Character) or each.has_home]
    assert roamers
    for each in roamers:
        for label in skimming.places_of(each.path, each.location) - {""}:
            assert each.path in index.characters_near(label) + index.homed_things_near(label)


def test_a_crowded_folder_can_become_a_room(house_with):
    me = house_with({f"yard/stone-{number}.yml": "name: Stone" for number in range(CROWD + 1)})
    write_files(me.world.root, {"yard/ROOM.yml": "name: Yard"})
    assert do(me, "zoom in $ADVENTURE/yard").value.name == "Yard"


def test_a_character_moved_by_hand_is_seen_at_the_next_command(house):
    write_files(house.world.root, {"people/bob.yml": "character: {name: Bob, location: study/}\n"})
    assert "Bob" in house.do("north").text


@pytest.mark.with_features
def test_files_that_an_earlier_cell_added_are_seen_at_the_next_command(make_world, monkeypatch):
    monkeypatch.setattr(patrol, "LEAST_PAUSE", 0)
    monkeypatch.setattr(patrol, "SWEEP_SECONDS", 3600)
    me = make_world({"start/ROOM.yml": "name: Start"})
    added = {
        "ADVENTURE.yml": "goals: [{id: out, description: Get out, when: false}]",
        "people/eve/CHARACTER.yml": "character: {name: Eve, location: start/}",
    }
    write_files(me.world.root, added)
    assert "Eve" in me.do("look").text
    assert "Get out" in me.do("goals").text
