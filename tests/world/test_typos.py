"""Slips that are valid YAML: LINT gives the file, the line and the cause of each."""

import pytest

import moollm_nb
from moollm_nb.world.opening import bundled_worlds
from tests.worlds import HOUSE, ids

EXACT_CASE = pytest.mark.needs("exact case")
ROOM, THING, PERSON = "vault/ROOM.yml", "hall/x.yml", "people/cy.yml"
EXIT = "room:\n  exits:\n    west:\n      to: ../hall/\n      "
FLAGS = "portable takeable locked is_dark requires_light is_vehicle autonomous pen_down lit"


@pytest.mark.parametrize(
    ("file", "text", "line", "cause"),
    [
        (ROOM, EXIT + "Locked: true", 5, '"Locked" has a capital'),
        (ROOM, EXIT + "HIDDEN: true", 5, '"HIDDEN" has a capital'),
        (ROOM, EXIT + "lock:\n        Key: iron-key", 6, '"Key" has a capital'),
        (ROOM, EXIT + "unlockWith: iron-key", 5, "not spelt as unlock_with"),
        (ROOM, "exits:\n  - to: ../hall/\n    Locked: true", 3, "has a capital"),
        (ROOM, "exits:\n  - west:\n      to: ../hall/\n      Locked: true", 4, "has a capital"),
        (ROOM, "objects:\n  - name: Box\n    contents:\n      - Name: Pea", 4, "has a capital"),
        (ROOM, "logistics:\n  request_list:\n    - {item: a, Count: 2}", 3, "has a capital"),
        (THING, "actions:\n  RUB:\n    do:\n      - Say: Hi", 4, "has a capital"),
        (THING, "# Cy\nCharacter:\n  name: Cy", 2, '"Character" has a capital'),
        ("CONTAINER.yml", "inherits:\n  Is_Dark: true", 2, "has a capital"),
        (ROOM, EXIT + "locked: true,", 5, '"true," is neither yes nor no'),
        (ROOM, EXIT + "hidden: ture", 5, "neither yes nor no"),
        (THING, "state:\n  locked: [true]", 2, "neither yes nor no"),
        *((THING, f"name: X\n{key}: “false”", 2, "neither yes nor no") for key in FLAGS.split()),
        (ROOM, "name: V\nlighting: “none”", 2, "punctuation"),
        (THING, "name: X\nstate: on,", 2, "punctuation"),
        (THING, "name: X\ntags: [“tool”]", 2, "punctuation"),
        (ROOM, "room:\n  exits:\n  west: ../hall/", 3, '"west" is level with "exits:"'),
        (ROOM, "exits:\ndoor:\n  to: ../hall/", 2, '"door" is level with "exits:"'),
        (ROOM, "exits:\n  up: ../attic/\nwest: ../hall/", 3, 'not inside "exits:"'),
        (ROOM, "exits:\n  west:../hall/", 1, "text and not a map"),
        (PERSON, "character:\n  needs:\n  hunger: 6", 3, 'level with "needs:"'),
        (THING, "name: X\ntags: tool, heavy", 2, "not a list"),
        (ROOM, EXIT + "aliases: door; gate", 5, "not a list"),
        (PERSON, "character:\n  needs:\n    hunger: 6/10", 3, '"6/10" is not a plain number'),
        (PERSON, "character:\n  sims:\n    needs: {fun: low}", 3, "not a plain number"),
        (THING, "actions:\n  RUB:\n    score: 80%", 3, "not a plain number"),
        (ROOM, "name: V\ndescription: Room #3, upstairs", 2, '"#3, upstairs" is left out'),
        (ROOM, "description: Up the stairs\n  is Room #3", 2, '"#3" is left out'),
        (THING, "name: X\npen_color: #ff0000", 2, '"#ff0000" is left out'),
        (THING, "object: {name: Hello, world}", 1, '"world" is read as a key'),
        (ROOM, "exits:\n  west: {to: ../hall/, locked:true}", 2, "is read as a key"),
    ],
)
def test_a_misread_field_is_named(house_with, file, text, line, cause):
    [found] = house_with({file: text}).world.lint()
    assert (found.type, found.place) == ("UNREAD_FIELD", f"{file}:{line}")
    assert cause in found.message


def test_a_file_full_of_slips_gives_only_the_first_hundred(house_with):
    found = house_with({THING: "contents:\n" + "- {Name: Pea}\n" * 150}).world.lint()
    assert [each.line for each in found] == list(range(2, 102))


@pytest.mark.parametrize(
    "text",
    [
        'description: "Room #3"\nname: X # a comment\nportable: no #heavy',
        "description: |\n  Room #3, upstairs",
        "actions:\n  DESCRIPTION: Look at it.\n  OPEN:\n  SHUT: {score: {base: 3}}",
        "name: X\nrecipe:\n  Name: Soup\n  locked: in the flavour\n  tags: a, b",
        "name: X\ncontents:\ntags: [a, b]\nlocked:\nstate: worn, but whole",
        "object:\nname: X\ncolour: red",
    ],
)
def test_what_is_read_as_meant_is_no_finding(house_with, text):
    assert house_with({THING: text}).world.lint() == []


@pytest.mark.parametrize(
    ("field", "suggestion"),
    [
        pytest.param("starting_room: Study", "Did you mean study/?", marks=EXACT_CASE),
        ("navigation: {current_room: nook}", "Did you mean study/nook/?"),
        ("entrance: xyzzy", "Give a room's path from the root."),
        pytest.param(
            "player: {character: people/Ann/CHARACTER.yml}",
            "people/ann/CHARACTER.yml?",
            marks=EXACT_CASE,
        ),
    ],
)
def test_a_start_or_a_player_that_is_not_there_is_named(house_with, field, suggestion):
    found = house_with({"ADVENTURE.yml": f"adventure:\n  name: House\n  {field}"}).world.lint()
    [found] = [each for each in found if each.type == "UNKNOWN_LOCATION"]
    assert found.place == "ADVENTURE.yml:3"
    assert found.suggestion.endswith(suggestion)


@pytest.mark.parametrize(
    "form",
    [
        "{} (conflicted copy)",
        "{} (Zoë's conflicted copy 2026-03-01 (1))",
        "{} (copia en conflicto de Ana 2026-03-01)",
        "{}.sync-conflict-20260301-101500-ABCDEF7",
        "{}_conflict-20260301-101500",
        *("{}-Copy1", "{}-Copy1-Copy2", "{} copy", "{} copy 2", "{} 2", "{} Kopie", "{}のコピー"),
        *("{} - Copy", "{} - Copy (2)", "{} — kopia", "{} (2)", "{}(1)", "Copy of {}"),
        "{}-DESKTOP-4F2K9",
    ],
)
def test_a_copy_of_a_declaration_is_named_and_is_nothing_in_the_world(house_with, form):
    originals = {"": "ADVENTURE", "hall/": "ROOM", "people/ann/": "CHARACTER"}
    copies = {f"{at}{form.format(s)}.yml": HOUSE[f"{at}{s}.yml"] for at, s in originals.items()}
    me = house_with(copies)
    assert [(e.type, e.path) for e in me.world.lint()] == [("STRAY_COPY", e) for e in copies]
    assert ids(me.here.things) == ["lamp", "statue"]
    assert ids(me.world.atlas.characters()) == ["ann", "bob"]


def test_a_thing_may_be_copied_on_purpose_but_not_by_a_conflict(house_with):
    names = ["lamp-Copy1", "lamp 2", "room 101", "room-2", "lamp (conflicted copy)"]
    me = house_with({f"hall/{name}.yml": "name: X" for name in names})
    assert [each.path for each in me.world.lint()] == ["hall/lamp (conflicted copy).yml"]
    assert set(names) < set(ids(me.here.things))


@pytest.mark.parametrize(
    ("file", "text", "place"),
    [
        ("study/Bob.yml", "character: {name: Robert}", "study/Bob.yml:1"),
        ("study/bob/CHARACTER.yml", "name: Robert", "study/bob/CHARACTER.yml:1"),
        ("study/rob.yml", "character:\n  id: bob", "study/rob.yml:2"),
    ],
)
def test_two_characters_with_one_id_are_both_named(house_with, file, text, place):
    [found] = house_with({file: text}).world.lint()
    assert (found.type, found.place) == ("DUPLICATE_ID", place)
    assert "people/bob.yml" in found.message


@pytest.mark.parametrize("file", [THING, "hall/README.md"])
@pytest.mark.parametrize(
    "raw",
    [
        "name: X\r\ndescription: Żółta łódź".encode("cp1250"),
        "name: X\rdescription: Лодка".encode("cp1251"),
        "name: Café\ndescription: ".encode() + b"It\x92s",
    ],
)
def test_a_file_that_is_not_utf8_is_named(house_with, file, raw):
    [found] = house_with({file: raw}).world.lint()
    assert (found.type, found.place) == ("NOT_UTF8", f"{file}:2")


@pytest.mark.with_features
@pytest.mark.parametrize("name", bundled_worlds())
def test_the_bundled_worlds_have_no_findings(name, tmp_path):
    with moollm_nb.play(name, into=tmp_path / name) as me:
        assert me.world.lint() == []


def test_the_real_worlds_have_only_true_slips(adventure3, adventure4):
    types = ("UNREAD_FIELD", "STRAY_COPY", "NOT_UTF8", "DUPLICATE_ID")
    found = [*adventure3.world.lint(), *adventure4.world.lint()]
    assert [each.place for each in found if each.type in types] == [
        "characters/animals/turtle-theo/CHARACTER.yml:23",
        "pub/attic/acme-monster-manual.yml:21",
    ]
