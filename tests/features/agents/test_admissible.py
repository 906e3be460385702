"""Every listed command is accepted, none gives a secret away, and they are enough to win."""

from random import Random

import pytest

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.features.agents import admitting
from tests.worlds import do, files_of

TOUR = "get lamp;light lamp;go north;go down;get tower-key;go up;unlock up;go up"
MYSTERY = (
    "go west;read weather-book;ask marlow about weather;go east;go north;get lantern;light lantern;"
    "go east;search crumbs;go west;go south;go up;give spectacles to prewitt;go down;go north;"
    "ask tarn about cake;go north;follow tracks;thaw bath;get key;unlock north;go north;"
    "search straw;go south;go south;go south;go east;search screen;accuse venn"
)
PUZZLES = {
    "hall/safe.yml": """
        name: Safe
        portable: false
        locked: true
        unlock_with: iron-key
        contents: [ruby]
        actions:
          DIAL: {parameters: [code], guard: code == 4711, do: [{score: 5}]}
          XYZZY: {hidden: true, response: Poof.}
          KICK: {guard: has(boot)}
          JAM: {do: [{run: get statue}]}
    """,
    "hall/tin.yml": "name: Tin\nopen: false\ncontents: [{name: Pearl, price: 0 gold}]",
    "hall/apple.yml": "name: Apple\ntype: food",
    "hall/hat.yml": "name: Hat\ntype: clothing",
    "hall/note.yml": "name: Note\ntext: Hello.",
    "hall/tea cup.yml": "name: Tea Cup",
    "hall/salt and pepper.yml": "name: Cruet",
    "hall/it.yml": "name: It",
    "hall/north.yml": "name: Compass",
    "hall/slug.yml": "name: Slug\nactions: {GET: {guard: has(glove)}, WAIT: {}}",
    "hall/snail.yml": "name: Snail\nactions: {WAIT: {}}",
    "study/lamp.yml": "name: Desk Lamp\ntype: light_source\noil: 0\nconsumption: {per_move: 1}",
    "study/trap/ROOM.yml": "room: {on_enter: {do: [{run: get moon}]}}",
    "study/den/ROOM.yml": "room: {access: {visibility: secret}}",
    "attic/ROOM.yml": "room: {exits: {south: ../study/, chute: {to: ../vault/, hidden: true}}}",
    "people/bob.yml": """
        character:
          name: Bob
          location: hall/
          topics:
            weather: Fine.
            cats and dogs: Wet.
            treasure: {hidden: true, response: Hush.}
            will: {if: has_flag(read_will), response: Oh.}
          accepts: {apple: Thanks.}
    """,
}


def walk(start, steps, seed, most=500):
    """Walk at random, and give each command that is listed on the way in a fork of its own."""
    me, random, given, states = start.fork(), Random(seed), set(), set()
    for _ in range(steps):
        listed = me.admissible()
        assert listed == sorted(set(listed))
        place = me.here.path
        for line in random.sample(listed, min(most, len(listed))):
            if (place, line) not in given or random.random() < 0.05:
                given.add((place, line))
                assert me.fork().do(line).to_dict()["ok"], line
        verb = random.choice(["go", *sorted({each.split()[0] for each in listed})])
        verb = "go" if random.random() < 0.25 else verb
        me.do(random.choice([each for each in listed if each.split()[0] == verb] or listed))
        states.add(me.state_key())
        me = start.fork() if me.outcome else me
    return states


@pytest.mark.parametrize("game", [False, True])
@pytest.mark.parametrize("world", ["tour", "mystery", "documents", "factory", "salon", "town"])
def test_each_listed_command_is_accepted_in_a_bundled_world(world, game):
    with moollm_nb.play(world, game=game) as me:
        assert len(walk(me, 30, seed=1)) > 1


@pytest.mark.parametrize("game", [False, True])
@pytest.mark.parametrize("world", ["adventure-3", "adventure-4"])
def test_each_listed_command_is_accepted_in_a_real_world(real_worlds, world, game):
    is_slow = game and world == "adventure-4"  # Each fork's first tick reads the whole cast.
    with moollm_nb.play(real_worlds / world, game=game) as me:
        assert len(walk(me, 10, seed=0, most=3 if is_slow else 60)) > 1


@pytest.mark.parametrize("game", [False, True])
def test_each_listed_command_is_accepted_among_awkward_things(house_with, game):
    assert len(walk(house_with(PUZZLES, game=game), 60, seed=2)) > 10


@pytest.mark.parametrize("game", [False, True])
@pytest.mark.parametrize(("world", "lines"), [("tour", TOUR), ("mystery", MYSTERY)])
def test_listed_commands_meet_every_goal(world, lines, game):
    with moollm_nb.play(world, game=game) as copy:
        me = copy.fork()
    for line in lines.split(";"):
        assert line in me.admissible()
        me.do(line)
    assert all(me.do("goals").value.values())
    if world == "mystery":
        assert (me.outcome, me.admissible()) == ("win", ["inventory", "look"])


@pytest.mark.parametrize("game", [False, True])
def test_nothing_secret_or_refused_is_listed(house_with, game):
    me = house_with(PUZZLES, game=game)
    words = " ".join(me.admissible())
    for secret in ("4711", "dial", "xyzzy", "kick", "jam", "ruby", "pearl", "treasure", "will"):
        assert secret not in words
    assert not {"go east", "unlock east", "get statue", "get slug"} & {*me.admissible()}
    me.do("north")
    assert not {"go den", "go trap"} & {*me.admissible()}
    assert ("light lamp" in me.admissible()) is not game
    me.do("north")
    assert "go chute" not in me.admissible()
    do(me, "south;south;down")
    assert me.admissible() == ["go up", "inventory", "look", "wait"]


def test_the_list_follows_what_is_done(house_with):
    me = house_with(PUZZLES)
    listed = {"eat apple", "wear hat", "read note", "open tin", "ask bob about weather"}
    assert listed | {'get "tea cup"', "talk to bob", "light lamp"} <= {*me.admissible()}
    do(me, "get apple;wear hat;open tin;north;get iron-key;south")
    listed = {"give apple to bob", "take off hat", "close tin", "get tin/pearl", "buy pearl"}
    assert listed | {"unlock east", "unlock safe", "put apple in tin"} <= {*me.admissible()}
    assert "give hat to bob" not in me.admissible()


def test_listing_changes_nothing_and_calls_no_action(house_with):
    me, calls = house_with(PUZZLES, game=True), []
    me.action("rub", on="lamp")(lambda *_: calls.append("rub"))
    me.action("get", on="lamp", do=[{"spawn": "Dust"}])(lambda *_: calls.append("get"))
    me.do("get apple")
    before = files_of(me.world.root, ours=True)
    assert {"rub lamp", "get lamp"} <= {*me.admissible()}
    assert (calls, files_of(me.world.root, ours=True)) == ([], before)
    assert "Apple" in me.do("drop it").text
    me.do("rub lamp")
    assert calls == ["rub"]


def test_a_command_of_ones_own_has_the_last_word(house):
    @house.command("get THING", "take THING", character=True)
    def never(turn, thing):
        raise CommandError("No.")

    @house.command("get NEARBY", character=True)
    def nor_so(turn, thing):
        raise CommandError("No.")

    assert "get lamp" not in house.admissible()


def test_a_crowded_room_keeps_its_exits_and_actions(house_with):
    box = "type: container\nactions: {SHAKE: {}}"
    me = house_with(
        {f"hall/box-{n}.yml": box for n in range(100)}
        | {f"people/ann/inventory/pin-{n}.yml": "name: Pin" for n in range(100)}
    )
    listed = me.admissible()
    assert len(listed) == admitting.MOST_COMMANDS
    assert {"go north", "shake box-0", "get box-0", "wait"} <= {*listed}
