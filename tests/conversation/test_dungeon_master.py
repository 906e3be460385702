"""The dungeon master, against a stand-in that gives the replies a test has chosen."""

import threading
from pathlib import Path

import pytest

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.magics import worlds
from moollm_nb.player import make_current, session_of
from tests.conversation.service import Raw, Streamed

HOUSE = {
    "start/ROOM.yml": """
room:
  name: Kitchen
  description: Tiles and steam.
  rules: [SECRET-RULE]
  exits:
    west: ../yard/
    down: {to: ../vault/, locked: true, key: bone-key}
    crawlway: {to: ../vault/, hidden: true}
""",
    "start/README.md": "SECRET-README",
    "start/lamp.yml": "{name: Lamp, owner: SECRET-FIELD}",
    "start/red-gem.yml": "name: Red Gem",
    "start/blue-gem.yml": "name: Blue Gem",
    "start/fridge.yml": "{name: Fridge, portable: false, type: container, open: false,"
    " contents: [cheese, ham]}",
    "start/gong.yml": "{name: Gong, portable: false, actions: {BANG: {effect: The lamp falls.}}}",
    "yard/ROOM.yml": "room: {name: Yard, exits: {east: ../start/}}",
    "yard/trowel.yml": "name: Trowel",
    "vault/ROOM.yml": "room: {name: SECRET-VAULT}",
    "vault/gold.yml": "name: SECRET-GOLD",
}


@pytest.fixture
def house(players, service):
    def play(more=None, model=True, **options):
        for path, text in (HOUSE | (more or {})).items():
            Path("house", path).parent.mkdir(parents=True, exist_ok=True)
            Path("house", path).write_text(text)
        players.append(moollm_nb.play("house", into=f"copy{len(players)}", **options))
        if model:
            players[-1].use_model("tiny", service.url)
        return players[-1]

    service.usual = "So it went."
    return play


def plan(*commands):
    return {"commands": list(commands)}


def carried(me):
    return sorted(each.id for each in me.inventory)


def test_a_sentence_becomes_commands_that_one_undo_takes_back(house, service):
    me = house()
    service.will_say(plan("open fridge", "get all from fridge", "go west"), "You flee, fed.")
    result = me.do("dm Let's raid the fridge and head west")
    assert (me.here.name, carried(me)) == ("Yard", ["cheese", "ham"])
    assert [each.done for each in result.value] == [True] * 3
    assert "> go west\n\nYard" in result.text
    assert result.text.endswith("Dungeon master: You flee, fed. [tiny]")
    assert service.schema(0)["additionalProperties"] is False
    assert len(me.do("history").value) == 1
    me.do("undo")
    assert (me.here.name, carried(me)) == ("Kitchen", [])


def test_the_narrator_is_told_what_happened_and_not_what_was_wished(house, service):
    me = house()
    service.will_say(plan("get fridge", "get lamp"))
    result = me.do("dm steal it all, and a unicorn")
    refused, done = result.value
    assert (refused.done, done.done) == (False, True)
    assert f"Refused. {refused.outcome}" in result.text
    assert f"> get fridge\nRefused: {refused.outcome}" in service.sent()
    assert "unicorn" not in service.sent()
    assert me.do("history").value == ["get lamp"]


def test_a_wrong_guess_about_the_next_room_is_asked_again_from_there(house, service):
    me = house()
    service.will_say(plan("get lamp", "go west", "get tool", "go east"), plan("get trowel", "e"))
    result = me.do("dm take the lamp and fetch a tool from outside")
    assert "trowel" not in service.sent(0).lower()
    assert "Trowel" in service.sent(1) and "Done so far: get lamp; go west." in service.sent(1)
    assert [each.command for each in result.value] == ["get lamp", "go west", "get trowel", "e"]
    assert (me.here.name, carried(me)) == ("Kitchen", ["lamp", "trowel"])
    assert len(me.do("history").value) == 1


@pytest.mark.parametrize("second", [plan(), "nonsense", plan("get hoe")])
def test_a_second_look_that_does_not_help_keeps_the_first_commands(house, service, second):
    me = house()
    service.will_say(plan("go west", "get tool"), second)
    assert [each.done for each in me.do("dm fetch a tool").value] == [True, False]
    assert (me.here.name, len(service.requests)) == ("Yard", 3)


def test_a_sentence_takes_at_most_three_calls_for_its_commands(house, service):
    me = house()
    service.will_say(*(plan(way, "get unicorn") for way in ("west", "east", "west")))
    assert [each.done for each in me.do("dm hunt").value] == [True, True, True, False]
    assert len(service.requests) == 4


def test_a_room_named_as_if_it_were_an_exit_is_walked_to(house, service):
    me = house()
    service.will_say(plan("go yard"))
    me.do("dm out to the yard")
    assert (me.here.name, me.do("history").value) == ("Yard", ["go to yard"])


def test_nothing_is_tried_after_a_refused_move(house, service):
    me = house()
    service.will_say(plan("get lamp", "go down", "drop lamp"))
    assert "Not tried: drop lamp" in me.do("dm leave the lamp downstairs").text
    assert carried(me) == ["lamp"]


def test_the_player_can_answer_a_question_that_a_command_raised(house, service):
    me = house()
    service.will_say(plan("get gem", "red"))
    assert "Which gem" in me.do("dm pocket a jewel").text
    me.do("blue")
    assert carried(me) == ["blue-gem"]


FORBIDDEN = [
    *("undo", "dm get lamp", "set lamp.oil 3", "flag wizard", "zoom in vault", "remove lamp"),
    *("as player: get lamp", "checkpoint x", "tick", "link to vault", "simulate 1", "click lamp"),
    *("%world trust", "trust", "look. set lamp.oil 3", "look\nset lamp.oil 3"),
]


@pytest.mark.parametrize("build", [False, True])
def test_it_has_none_of_an_authors_other_verbs(house, service, build):
    me = house()
    me.do("get red gem")
    me.dungeon_master(build=build)
    for command in FORBIDDEN + ["create cat", "dig north", "describe lamp as Old"] * (not build):
        service.replies.clear()
        service.will_say(plan(command))
        me.do("dm cheat")
        assert me.do("history").value == ["get red gem"], command


def test_with_build_it_makes_things_and_rooms_and_the_transcript_replays(house, service):
    me = house()
    me.dungeon_master(build=True)
    commands = "create cat", "describe cat as Asleep. Mostly.", "dig north Attic", "say Up!", "n"
    service.will_say(plan(*commands))
    me.do("I want a sleepy cat, and an attic to go to")
    lines = me.do("transcript").value.splitlines()[1:]
    assert lines == list(commands)
    other = house(model=False)
    for line in lines:
        other.do(line)
    for each in (me, other):
        assert each.here.name == "Attic"
        assert "Asleep. Mostly.\n" in each.do("s. x cat").text + "\n"


def test_in_a_game_each_command_is_a_move_and_no_prompt_has_a_secret(house, service):
    me = house(game=True)
    with pytest.raises(CommandError, match="cannot build in a game"):
        me.dungeon_master(build=True)
    service.will_say(plan("x lamp", "create cat", "why lamp", "get lamp", "bang gong", "go down"))
    result = me.do("dm poke about")
    assert [each.done for each in result.value] == [True, False, False, True, True, False]
    assert "2 moves" in me.do("score").text
    seen = f"{service.prompts} {result.text}".lower()
    for secret in ("secret", "bone-key", "crawlway", "cheese", "lamp falls"):
        assert secret not in seen


def test_after_the_end_of_a_game_no_model_is_asked(house, service):
    bomb = "{name: Bomb, actions: {POKE: {do: [{end: {lose: Bang.}}]}}}"
    me = house({"start/bomb.yml": bomb}, game=True)
    service.will_say(plan("poke bomb", "get lamp"))
    assert [each.done for each in me.do("dm prod it and grab the lamp").value] == [True, False]
    me.dungeon_master()
    for line in ("dm try again", "Let me try again"):
        with pytest.raises(CommandError, match="The game is over"):
            me.do(line)
    assert len(service.requests) == 2


@pytest.mark.parametrize(
    "line",
    [
        *("get lamp", "get unicorn", "take the green gem", "grab unicorn", "north", "go north"),
        *("down", "get", "get fridge", "get gem", "drop it", "drop all", "get lamp. north"),
        *("put unicorn in fridge", "fd 10", "undo", "again", "bang drum", "say let's all go west"),
        *("take off hat", "restore nowhere", "dm", "repeat 4 [fd 10 rt 90]"),
        *("whisper ada the key is under the mat", "get 3 bolts"),
    ],
)
def test_a_command_never_reaches_the_model_even_if_it_is_refused(house, service, line):
    def outcome(me):
        try:
            return me.do(line).text
        except CommandError as refusal:
            return str(refusal)

    me = house()
    me.dungeon_master()
    assert outcome(me) == outcome(house())
    assert not service.requests


@pytest.mark.parametrize("game", [False, True])
def test_a_sentence_reaches_the_model_whole_whatever_it_begins_with(house, service, game):
    me = house(game=game)
    me.dungeon_master()
    for line in [
        *("Let's raid the fridge and head west", "take everything edible and run", "dance"),
        *("get some food", "take a nap", "go somewhere warm", "make me a sandwich"),
        *("get lamp, then dance a jig", "open the fridge and raid it", "What is in here?"),
        *("look for the thing that glows", "run for the back door", "bang my head on the wall"),
    ]:
        service.will_say(plan())
        assert "found no command" in me.do(line).text, line
        assert f'"{line}"' in service.sent()
    assert me.do("history").value == []
    me.dungeon_master(False)
    with pytest.raises(CommandError, match='no command or exit "dance"'):
        me.do("dance")


def test_with_no_model_it_says_how_to_set_one(house):
    me = house(model=False)
    assert "%world model NAME" in me.dungeon_master().text
    for line in ("dm dance", "dance"):
        with pytest.raises(CommandError, match="%world model NAME"):
            me.do(line)


def test_a_worlds_own_dm_keeps_its_meaning(house, service):
    phone = "{name: Phone, actions: {DM: {parameters: [words], response: 'Sent {words}.'}}}"
    yard = "room: {name: Yard, exits: {dm: ../start/, dm screen: ../vault/}}"
    me = house({"start/phone.yml": phone, "yard/ROOM.yml": yard})
    me.dungeon_master()
    assert "Sent hello there." in me.do("dm hello there").text
    me.do("west. dm")
    assert me.here.name == "Kitchen"
    me.do("west. dm screen")
    assert (me.here.name, service.requests) == ("SECRET-VAULT", [])


@pytest.mark.parametrize("reply", ["Sure!", {"commands": "get lamp"}, {"commands": [1]}])
def test_a_malformed_plan_is_an_error_and_changes_nothing(house, service, reply):
    me = house()
    service.will_say(reply)
    with pytest.raises(CommandError, match="malformed"):
        me.do("dm get the lamp")
    assert me.do("history").value == []


@pytest.mark.parametrize("failure", [Raw("{}", 500), Streamed(["You"], finish="length"), " "])
def test_a_failed_narration_loses_nothing(house, service, failure):
    me = house()
    service.will_say(plan("get lamp"), failure)
    assert "The commands stand" in me.do("dm light, please").text
    assert carried(me) == ["lamp"]


def test_the_models_words_are_escaped(house, service):
    service.will_say(plan("get lamp", "<i>x</i>"), "<script>alert(1)</script>\x1b[31m")
    result = house().do("dm go on")
    assert "&lt;script&gt;" in result._repr_html_() and "<i>" not in result._repr_html_()
    assert "\x1b" not in result.text


def test_the_limits_are_told(house, service):
    me = house()
    with pytest.raises(CommandError, match="at most 1,000 characters"):
        me.do("dm " + "la " * 400)
    service.will_say(plan(*["look"] * 9, " "))
    result = me.do("dm stare")
    assert len(result.value) == 8 and "first 8 of its 9" in result.text


def test_it_keeps_to_the_budget_and_shows_in_cost(house, service):
    me = house()
    service.will_say(plan("get lamp"))
    me.do("dm light, please")
    assert me.conversation.spending["Dungeon master"].calls == 2
    me.use_model("tiny", service.url, token_budget=10)
    with pytest.raises(CommandError, match="budget"):
        me.do("dm put it down")
    assert len(service.requests) == 2


def test_a_recording_replays_with_no_service(house, service):
    me = house()
    me.record("dm.jsonl")
    service.will_say(plan("go west", "get tool"), plan("get trowel"), "You dig in.")
    me.do("dm fetch a tool")
    other = house(model=False)
    other.replay("dm.jsonl")
    assert "You dig in. [replayed from tiny]" in other.do("dm fetch a tool").text
    assert (carried(other), len(service.requests)) == (["trowel"], 3)


def test_a_fork_has_the_dungeon_master_and_leaves_its_parent_alone(house, service):
    me = house()
    me.dungeon_master()
    fork = me.fork()
    service.will_say(plan("get lamp"))
    fork.do("I need light")
    assert (carried(fork), carried(me)) == (["lamp"], [])


def test_the_world_is_free_while_the_model_thinks(house, service):
    me, free = house(), []

    def look_from_another_thread():
        other = threading.Thread(target=lambda: free.append(not session_of(me).is_in_a_step()))
        other.start()
        other.join(30)

    class Watching(type(service.replies)):
        def popleft(self):
            look_from_another_thread()
            return super().popleft()

    service.replies = Watching([plan("go west", "get tool"), plan("get trowel"), "Done."])
    me.do("dm fetch a tool")
    assert free == [True] * 3


def test_characters_answer_what_it_says_and_a_prose_effect_stays_a_note(house, service):
    me = house()
    me.agent("Cook")(lambda message: "Out of my kitchen!")
    service.will_say(plan("say Hello", "bang gong"))
    text = me.do("dm greet the cook and make a din").text
    assert "Out of my kitchen!" in text and "not carried out" in text
    assert len(service.requests) == 2


def test_the_magic_takes_on_or_off(house):
    me = make_current(house())
    assert "dig rooms" in worlds.run("dm ON --build").text
    assert "Only a line that begins with dm" in worlds.run("dm off").text
    for line, fault in (("dm", r"on\|off is missing"), ("dm get the lamp", "%room dm TEXT")):
        with pytest.raises(CommandError, match=fault):
            worlds.run(line)
    with pytest.raises(CommandError, match="True or False"):
        me.dungeon_master("off")
