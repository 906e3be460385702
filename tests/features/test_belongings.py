"""READ, EAT, DRINK, WEAR and BUY, in a small inn and in the real worlds."""

import pytest

import moollm_nb
from moollm_nb.player import session_of
from tests.worlds import do, files_of, ids, refused

INN = {
    "player.yml": "name: Pat\nlocation: inn/\ngold: 5  # savings\nstacks: {token: 2, bun: 2}\n",
    "inn/ROOM.yml": "name: Inn\nexits: {down: ../cellar/}\n",
    "cellar/ROOM.yml": "name: Cellar\nlighting: none\n",
    "inn/menu.yml": """
        name: Menu
        text: "You have {player.gold} gold.\\nNo {credit}."
        menu:
          - Ale (1 gold)
          - {name: Straw Hat, price: 3 coins, description: It keeps the sun off.}
          - {name: Ride, price: 2, currency: tokens}
          - {name: Blue Milk, cost: 1 credit}
          - {name: Pale Tea, price: free}
          - {name: Dark Tea, price: 1}
          - {name: Statue, price: 1, portable: false}
    """,
    "inn/ada.yml": "character: {name: Ada}\n",
    "inn/ada.inventory/ring.yml": "name: Ring\nprice: 2\n",
    "inn/spell.yml": "name: Spellbook\nspells: {fire: {cost: 1}}\n",
    "inn/letter.txt": "Dear {player.name},\nCome home.\n",
    "inn/rules.md": "# Rules\n\nPay {player.gold}.\n",
    "inn/diary.yml": "name: Diary\nlocked: true\ncontents: I did it.\n",
    "inn/note.yml": "name: Note\ncontents: Back soon.\n",
    "inn/larder.yml": "name: Larder\ncontents: [Jar of Jam, Jam Spoon, Painting of a Pear]\n",
    "inn/gruel.yml": "name: Gruel\ntags: [food]\neffect: You grow wings.\n",
    "inn/wax.yml": "name: Wax Banana\nedible: false\n",
    "inn/cloak.yml": "name: Cloak\n",
    "inn/tart.yml": "name: Tart\nactions: {EAT: {response: Sharp.}}\n",
    "inn/cake.yml": "name: Cake\nbites: 0\nactions: {EAT: {do: [{add: {bites: 1}}]}}\n",
    "inn/tap.yml": "name: Tap\ntype: fixture\nactions: {DRINK: {response: Cold.}}\n",
    "inn/bell.yml": """
        name: Bell
        description: Brass.
        actions: {RING: {guard: cloak.worn, response: Ding.}}
        methods: {POLISH: {response: It shines.}, EXAMINE: {response: No.}, GET: {guard: "1 > 2"}}
    """,
}


@pytest.fixture
def me(make_world):
    return make_world(INN)


def fields_of(me):
    return session_of(me).read(lambda turn: turn.actor.data)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("menu", "You have 5 gold.\nNo {credit}."),
        ("menu", "3 coins"),
        ("letter", "Dear Pat,\nCome home."),
        ("rules", "Pay 5."),
        ("note", "Back soon."),
        ("bell", "Brass."),
    ],
)
def test_reading(me, name, shown):
    assert shown in str(me.do(f"read {name}"))


def test_what_cannot_be_read(me):
    assert refused(me, "read diary") == "Diary is locked."
    assert "nothing to read" in refused(me, "read cloak")
    assert "empty" not in str(me.do("open note"))
    do(me, "get note; down")
    assert "too dark" in refused(me, "read note")


def test_eating_uses_food_up_and_claims_no_effect(me):
    before = files_of(me.world.root)
    assert "not carried out: You grow wings." in str(me.do("eat gruel"))
    assert str(me.do("eat from larder")) == "You eat Jar of Jam."
    assert "nothing to eat" in refused(me, "eat from larder")
    assert 'no "gruel"' in refused(me, "eat gruel")
    me.do("eat bun")
    assert fields_of(me)["stacks"]["bun"] == 1
    me.do("undo 3")
    assert files_of(me.world.root) == before


@pytest.mark.parametrize(
    "line", ["eat spoon", "eat painting", "eat banana", "eat ada", "drink gruel", "wear gruel"]
)
def test_what_is_not_food_or_clothing_is_refused(me, line):
    assert refused(me, line).startswith("You cannot")


def test_a_missing_apple_is_a_plain_refusal(me):
    assert refused(me, "eat apple").startswith('There is no "apple" here.')


def test_a_things_own_action_comes_first(me):
    do(me, "eat cake; eat cake")
    assert (me.world.root / "inn/cake.yml").read_text().count("bites: 2") == 1
    assert "Sharp." in str(me.do("eat tart"))
    assert "Cold." in str(me.do("drink tap"))
    assert "Cold." in str(me.do("drink from tap"))
    assert {"cake", "tart", "tap"} <= set(ids(me.here.things))


def test_in_a_game_food_whose_action_is_only_words_is_eaten_too(me, tmp_path):
    with moollm_nb.play(me.world.root, into=tmp_path / "game", game=True) as game:
        assert "Sharp." in str(game.do("eat tart")) and "Cold." in str(game.do("drink tap"))
        assert {"tart", "tap"} & set(ids(game.here.things)) == {"tap"}


def test_a_rooms_rule_comes_first(make_world):
    rule = "{do: [{add: {served: 1}}]}"
    me = make_world(
        {
            "ROOM.yml": f"name: Hall\nserved: 0\nactions: {{EAT: {rule}}}\n",
            "pie.yml": "name: Pie\n",
        }
    )
    me.do("eat pie")
    assert (me.here.data["served"], ids(me.here.things)) == (1, ["pie"])


def test_a_sellers_own_rule_does_the_selling(make_world):
    host = "character: {name: Ada, served: 0, actions: {ORDER: {do: [{add: {served: 1}}]}}}\n"
    me = make_world(INN | {"inn/ada.yml": host})
    me.do("order ale")
    assert "served: 1" in (me.world.root / "inn/ada.yml").read_text()
    assert fields_of(me)["gold"] == 5


def test_an_action_still_takes_more_words(me, adventure3):
    me.do("eat cake with gusto")
    assert "bites: 1" in (me.world.root / "inn/cake.yml").read_text()
    do(adventure3, "get lamp; light lamp; zoom in maze/room-j")
    assert "Refills lamp to 400 oil" in str(adventure3.do("buy oil"))


def test_a_pronoun_means_what_was_bought(me):
    do(me, "buy hat; wear it; order ale; drink it")
    assert "Straw Hat (worn)" in str(me.do("inventory"))
    assert "ale" not in ids(me.inventory)


def test_wearing_marks_a_thing_until_it_is_taken_off_or_dropped(me):
    assert "cloak.worn" in refused(me, "ring bell")
    me.do("wear cloak")
    assert "Cloak (worn)" in str(me.do("inventory"))
    assert "Ding." in str(me.do("ring bell"))
    assert "already wear" in refused(me, "put on cloak")
    me.do("take off cloak")
    assert "not wearing" in refused(me, "take cloak off")
    do(me, "put cloak on; drop cloak; get cloak")
    assert "cloak.worn" in refused(me, "ring bell")


def test_buying_pays_and_hands_over(me):
    assert str(me.do("order an ale")) == "You buy Ale for 1 gold. You have 4 gold left."
    do(me, "buy hat from menu; wear hat; drink ale; buy ride; buy pale tea")
    assert "gold: 1  # savings" in (me.world.root / "player.yml").read_text()
    assert set(ids(me.inventory)) == {"straw-hat", "ride", "pale-tea", "bun"}


def test_buying_several_and_from_somebodys_pocket(me):
    do(me, "buy 3 ales; buy ring from ada")
    assert {"ale", "ale-2", "ale-3", "ring"} <= set(ids(me.inventory))
    assert fields_of(me)["gold"] == 0
    assert "for sale" in refused(me, "buy ring")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("buy blue milk", "you have no credit"),
        ("buy 2 hats", "costs 6 coins, and you have 5 gold"),
        ("buy tea", "Which tea: pale-tea or dark-tea?"),
        ("buy fire", 'No "fire" is for sale'),
        ("buy statue", "cannot be carried"),
        ("buy 101 pale tea", "at most 100"),
    ],
)
def test_a_purchase_that_is_refused_costs_nothing(me, line, cause):
    assert cause in refused(me, line)


def test_a_fork_shops_without_touching_the_disk(me):
    before, fork = files_of(me.world.root, ours=True), me.fork()
    do(fork, "buy hat; wear hat; eat gruel")
    assert fields_of(fork)["gold"] == 2
    assert files_of(me.world.root, ours=True) == before


def test_methods_are_verbs_that_override_no_command(me):
    assert "It shines." in str(me.do("polish bell"))
    assert "Brass." in str(me.do("examine bell"))
    me.do("get bell")
    assert "bell" in ids(me.inventory)


@pytest.fixture(params=["adventure3", "adventure4"])
def adventurer(request):
    return request.getfixturevalue(request.param)


def test_an_ale_costs_a_coin(adventurer):
    do(adventurer, "zoom in pub; order an ale")
    assert fields_of(adventurer)["gold"] == 49
    assert "ale" in ids(adventurer.inventory)
    assert "GRUE PROBLEM — WILL PAY\nReward for proof" in str(adventurer.do("read notice board"))
    assert refused(adventurer, "eat apple").startswith('There is no "apple" here.')
    assert refused(adventurer, "eat fireplace") == "You cannot eat Fireplace."


def test_mothers_note_and_the_fridge(adventurer):
    adventurer.do("zoom in kitchen")
    assert "Dearest Bumblewick," in str(adventurer.do("read mother's note"))
    do(adventurer, "eat apple; get bread; eat bread; drink milk; drink sink; eat lunchbox")
    assert len(adventurer.do("open fridge").value) == 17
    assert {"sink", "lunchbox"} <= set(ids(adventurer.here.things))


def test_the_bar_serves_from_the_pubs_menu(adventure4):
    do(adventure4, "enter pub/bar; order mead from bartender")
    assert fields_of(adventure4)["gold"] == 48
    assert "you have no credits" in refused(adventure4, "order blue milk")


def test_the_pubs_stairs_lead_to_the_room_with_that_id(adventure4):
    adventure4.do("up")
    assert adventure4.here.path == "pub/rooms"


def test_a_bare_answer_says_what_to_eat_from_the_fridge(adventurer):
    adventurer.do("zoom in kitchen")
    assert "more than one thing to eat" in refused(adventurer, "eat from the fridge")
    assert "You eat Suspiciously Perfect Apple." in adventurer.do("apple").text


@pytest.mark.parametrize("game", [False, True])
def test_buying_eating_and_wearing_replay_to_the_same_files(make_world, game):
    me, other = make_world(INN, game=game), make_world(INN, game=game)
    do(me, "order an ale;drink it;buy straw hat then wear it;eat bun and gruel;eat from larder")
    for line in me.do("transcript").value.splitlines()[1:]:
        other.do(line)
    assert "straw-hat" in ids(other.inventory)
    assert files_of(other.world.root) == files_of(me.world.root)
