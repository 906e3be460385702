import json

import pytest

from moollm_nb.cli import main
from tests.worlds import do


def test_sound_worlds_have_no_findings(house, tour):
    assert house.world.lint() == tour.world.lint() == []


@pytest.mark.parametrize(
    ("files", "type", "place", "suggestion"),
    [
        ({"hall/corner/x.txt": ""}, "MISSING_TYPE_DECLARATION", "hall/corner/", "ROOM.yml"),
        ({"hall/a.yml": 'name: A\nsays: "Hi" (ish)'}, "BROKEN_YAML", "hall/a.yml:2", "quotes"),
        ({"hall/a.yml": "a: 1\nb: 2\na: 3"}, "DUPLICATE_KEY", "hall/a.yml:3", "last"),
        (
            {"vault/ROOM.yml": "exits:\n  up: atic/"},
            "DANGLING_EXIT",
            "vault/ROOM.yml:2",
            "../attic/?",
        ),
        (
            {"shed/ROOM.yml": "exits: {in: ../study}"},
            "UNREACHABLE_ROOM",
            "shed/ROOM.yml:1",
            "link study to shed",
        ),
        (
            {"vault/ROOM.yml": "exits:\n up: ../attic\n west:\n  to: ../hall\n  aliases: [up]"},
            "COLLIDING_ALIAS",
            "vault/ROOM.yml:5",
            "west",
        ),
        (
            {"vault/ROOM.yml": "objects:\n  - gold.yml"},
            "MISSING_LISTED_FILE",
            "vault/ROOM.yml:2",
            "Create",
        ),
        (
            {"people/bob.yml": "character:\n  location: stuyd/"},
            "UNKNOWN_LOCATION",
            "people/bob.yml:2",
            "study/?",
        ),
    ],
)
def test_each_fault_is_found_with_its_line(house_with, files, type, place, suggestion):
    [finding] = house_with(files).world.lint()
    assert (finding.type, finding.place) == (type, place)
    assert suggestion in finding.suggestion


def test_system_directories_are_exempt(house_with):
    files = {
        f"hall/{name}/deep/x": "" for name in ("messages", "inbox", "outbox", "sessions", "images")
    }
    files["hall/mail/.meta.yml"] = "meta: {type: system}"
    assert house_with(files).world.lint() == []


def test_the_far_maze_of_adventure_3_cannot_be_reached(adventure3):
    found = [each.path for each in adventure3.do("lint").value if each.type == "UNREACHABLE_ROOM"]
    assert found == [f"maze/room-{letter}/ROOM.yml" for letter in "efghij"]


def test_play_causes_no_new_finding(adventure3):
    before = adventure3.world.lint()
    do(adventure3, "get lamp; west; get notebook; put notebook in lamp; get lunchbox; drop lamp")
    do(adventure3, "throw lunchbox east; get lamp; zoom in maze/room-j; enter inventory; say hi")
    assert adventure3.world.lint() == before


def test_the_program_exits_1_on_errors(house, real_worlds, capsys):
    assert main(["lint", str(house.world.root)]) == 0
    assert capsys.readouterr().out == "No faults found.\n"
    assert main(["lint", str(real_worlds / "adventure-4"), "--json"]) == 1
    first = json.loads(capsys.readouterr().out)[0]
    assert list(first) == ["type", "severity", "path", "line", "message", "suggestion"]
    assert main(["lint", "nowhere"]) == 2


def test_a_listed_folder_that_was_carried_off_is_not_missing(house_with):
    me = house_with({"hall/ROOM.yml": "working_set: [bag/]", "hall/bag/OBJECT.yml": ""})
    before = me.world.lint()
    me.do("get bag")
    assert me.world.lint() == before


def test_a_folder_beside_a_yaml_file_is_that_things_contents(house_with):
    me = house_with({"hall/box.yaml": "", "hall/box/pea.yml": "", "study/box/OBJECT.yml": ""})
    assert me.world.lint() == []
    assert do(me, "get box; north; get ./box").value.id == "box-2"
    assert me.do("take pea from box").value.id == "pea"
