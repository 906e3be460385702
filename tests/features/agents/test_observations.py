"""An observation has what the character perceives and no more, and a reply can be data."""

import json
import subprocess
import sys

import pytest

import moollm_nb
from tests.worlds import do, files_of

KEYS = ["room", "exits", "things", "characters", "inventory", "heard", "score", "outcome"]
SECRETS = {
    "hall/safe.yml": "name: Safe\nlocked: true\ncode: 4711\ncontents: [ruby]",
    "hall/tin.yml": "name: Tin\nopen: false\ncontents: [pearl]",
    "hall/den/ROOM.yml": "room: {access: {visibility: secret}}",
    "hall/README.md": "The butler did it.",
    "people/bob.inventory/dagger.yml": "name: Dagger",
    "people/cy.yml": "character: {name: Cy, location: hall/}",
    "attic/ROOM.yml": "room: {exits: {south: ../study/, chute: {to: ../vault/, hidden: true}}}",
}


def heard(me):
    return [tuple(each.values()) for each in me.observe()["heard"]]


@pytest.fixture
def join(players):
    def join(me, name):
        players.append(moollm_nb.open_world(me.world.root, player=name))
        return players[-1]

    return join


def test_an_observation_is_json_and_writes_nothing(house):
    seen = house.observe()
    assert not (house.world.root / ".moollm").exists()
    assert list(seen) == KEYS and json.loads(json.dumps(seen)) == seen
    assert seen["room"] == {
        "name": "Great Hall",
        "path": "hall",
        "description": "A long hall.",
        "dark": False,
    }
    assert {"id": "east", "to": None, "locked": True} in seen["exits"]
    assert seen["characters"] == [{"id": "bob", "name": "Bob"}]
    do(house, "get lamp;light lamp;say hello")
    before = files_of(house.world.root, ours=True)
    assert house.observe()["inventory"] == [{"id": "lamp", "name": "Brass Lamp", "lit": True}]
    assert files_of(house.world.root, ours=True) == before


@pytest.mark.parametrize("game", [False, True])
def test_nothing_dark_locked_shut_or_secret_is_given_away(house_with, game):
    me = house_with(SECRETS, game=game)
    text = json.dumps(me.observe()).lower()
    for secret in ("ruby", "4711", "pearl", '"den', "butler", "dagger", "vault", "iron"):
        assert secret not in text
    me.do("open tin")
    assert {"id": "tin/pearl", "name": "pearl", "in": "tin"} in [
        each | {"name": each["name"].lower()} for each in me.observe()["things"]
    ]
    me.do("down")
    seen = me.observe()
    assert (seen["room"]["dark"], seen["room"]["description"], seen["things"]) == (True, "", [])
    do(me, "up;north;north")
    assert "chute" not in json.dumps(me.observe())


def test_twins_have_ids_that_can_be_typed(house_with):
    me = house_with({"people/ann/inventory/lamp.yml": "name: Old", "hall/tea cup.yml": "name: Cup"})
    seen = me.observe()
    for each in seen["things"] + seen["inventory"]:
        assert me.do(f"examine {each['id']}").value.name == each["name"]


def test_the_pub_is_short(adventure4):
    adventure4.do("zoom in pub")
    assert len(json.dumps(adventure4.observe())) < 6000


def test_what_does_not_fit_is_counted(house_with, join):
    files = {f"hall/pin-{n}.yml": "name: Pin" for n in range(50)}
    me = house_with(files | {"hall/ROOM.yml": f"room: {{description: {'x' * 1200}}}"})
    bob = join(me, "bob")
    for n in range(23):
        bob.do(f"say {n}")
    seen = me.observe()
    assert seen["left_out"] == {"things": 12, "description": 200, "heard": 3}
    assert seen["heard"][-1]["text"] == "22"


def test_words_are_heard_once_and_a_whisper_only_by_its_target(house_with, join):
    me = house_with(SECRETS)
    bob, cy = join(me, "bob"), join(me, "cy")
    do(bob, "say hello;whisper cy psst;say goodbye")
    assert heard(me) == [("bob", "said", "hello"), ("bob", "said", "goodbye")]
    assert [each[1:] for each in heard(cy)][1] == ("whispered", "psst")
    assert heard(me) == heard(cy) == heard(bob) == []


def test_what_was_said_elsewhere_before_the_last_look_is_not_heard(house, join):
    do(join(house, "bob"), "north;say old news")
    house.observe()
    house.do("north")
    assert heard(house) == []


def test_deeds_are_seen_only_here_and_without_their_secrets(house_with, join):
    dial = "actions: {DIAL: {parameters: [code], do: [{flag: dialled}]}}"
    me = house_with({"hall/phone.yml": f"name: Phone\n{dial}"})
    bob = join(me, "bob")
    do(bob, "get lamp;dial phone 4711;north;get iron-key;south")
    assert [text for _, _, text in heard(me)] == ["get lamp", "dial phone …", "leaves", "arrives"]
    do(bob, "north;drop lamp")
    me.do("north")
    assert heard(me) == []
    do(me, "south;down")
    do(bob, "south;down;drop iron-key")
    assert heard(me) == []


def test_a_whisper_that_takes_a_move_is_no_deed(house_with, players):
    me = house_with(SECRETS)
    players.append(bob := moollm_nb.open_world(me.world.root, player="bob", game=True))
    bob.do("whisper cy the lamp")
    assert heard(me) == []


def test_another_process_is_heard(house):
    house.observe()
    script = "import sys, moollm_nb as m; m.open_world(sys.argv[1], 'bob').do('get lamp. say hi')"
    subprocess.run([sys.executable, "-c", script, house.world.root], check=True)
    assert heard(house) == [("bob", "did", "get lamp"), ("bob", "said", "hi")]


def test_a_fork_hears_for_itself(tour):
    tour.do("north")
    tour.observe()
    fork = tour.fork()
    fork.do("say hello")
    assert heard(fork) == [
        ("keeper", "said", "Good evening. Mind the stairs, they are older than I am.")
    ]
    assert heard(fork) == heard(tour) == []


def test_a_line_that_is_half_written_is_heard_when_it_is_whole(house):
    house.do("say hello")
    [log] = (house.world.root / ".moollm/chat").glob("*.log")
    with log.open("ab", buffering=0) as file:
        file.write(b'{"agent": "bob", "ms')
        assert heard(house) == []
        file.write(b'g": "late"}\n')
    assert heard(house) == [("bob", "said", "late")]


@pytest.mark.parametrize(
    "line",
    ["look", "i", "goals", "pie lamp", "zoom out", "tick", "floor", "stack", "lint", "needs"],
)
def test_a_reply_is_json(tour, line):
    result = tour.do(line)
    data = result.to_dict()
    assert json.loads(json.dumps(data, allow_nan=False)) == data
    assert (data["ok"], data["text"]) == (True, result.text)
    assert all(block["type"] for block in data["blocks"])


def test_a_reply_names_its_value_and_says_if_it_stopped(house):
    assert house.do("get lamp").to_dict()["value"] == {"id": "lamp", "name": "Brass Lamp"}
    stopped = house.do("drop lamp. get statue").to_dict()
    assert not stopped["ok"] and "not portable" in stopped["value"]
