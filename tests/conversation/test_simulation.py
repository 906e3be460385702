"""Speed of light, and a model that acts."""

import pytest

import moollm_nb
from moollm_nb.player import session_of
from tests.conversation.service import Streamed, scene
from tests.conversation.voices import texts
from tests.worlds import do, files_of, ids, refused

BELL = """
    object:
      name: Bell
      actions:
        RING: {description: Ding., effect: The ringer snatches up the lamp.}
"""


def does(command):
    return {"does": command}


def replayed(me, source, players):
    """The files of a fresh copy with no model, after the player's transcript."""
    players.append(fresh := moollm_nb.play(source, into="fresh"))
    for line in me.do("transcript").value.splitlines()[1:]:
        fresh.do(line)
    return files_of(fresh.world.root)


def test_everybody_plays_every_step_in_one_call(voiced, service):
    service.will_say(
        scene(
            {"hare": "hare: Fast!", "owl": does("Nothing.")},
            {"owl": {"says": "Why?", "responds_to": "hare"}},
            synthesis="Both.",
        )
    )
    text = voiced.do("simulate 2 speed or patience?").text
    assert (len(service.requests), "Refused" in text) == (1, False)
    assert all(each in text for each in ("Step 1\nHare: Fast!", "Owl (to Hare): Why?", ": Both."))
    assert all(
        each in service.sent()
        for each in (
            "# Hare is boastful",
            "# Tortoise is patient",
            "Long ago",
            "speed or patience?",
        )
    )
    said = voiced.conversation.transcript
    assert (len(said), {each.via for each in said}, said[-1].text) == (7, {"tiny"}, "Both.")


def test_the_schema_requires_every_step_and_speaker_but_no_human(voiced, service):
    service.will_say(scene({}, {}))
    voiced.do("simulate 2")
    schema = service.schema()
    step = schema["$defs"]["step"]
    assert schema["required"] == ["step_1", "step_2", "synthesis"]
    assert step["required"] == ["hare", "owl", "tortoise"]
    hare = step["properties"]["hare"]["properties"]
    assert hare["responds_to"]["enum"] == ["nobody", "owl", "tortoise", "guest"]
    assert hare["does"]["enum"] == ["nothing", "get biscuit", "go south"]


def test_a_card_in_play_joins_in_but_has_no_body(voiced, service):
    voiced.do("south")
    assert "no character here" in refused(voiced, "simulate 1")
    card = voiced.do("activate sceptic").value.id
    service.will_say(scene({card: {"says": "Prove it.", "does": "go north"}}))
    text = voiced.do("simulate 1").text
    assert "Prove it." in text
    assert "has no body" in text
    assert "asks for the evidence" in service.sent()


def test_whispers_and_private_artifacts_stay_out_of_the_shared_prompt(voiced, service):
    do(voiced, "adjourn; say aloud; whisper owl hush1; publish a --to owl hush2")
    do(voiced, "publish b --to owl --transient hush3; publish c common; resume")
    service.will_say(scene({}), scene({}), *[{"says": "Hm."}] * 3)
    do(voiced, "simulate 1; compare 1")
    assert len(service.prompts) == 5
    for prompt in map(str, service.prompts):
        assert ("aloud" in prompt, "common" in prompt, "hush" in prompt) == (True, True, False)


def test_the_line_that_the_model_has_reached_is_shown(voiced, service):
    room, seen = voiced.conversation, []
    room.on_change["test"] = lambda: seen.append(room.typing)
    service.will_say(Streamed(['{"step_1": {"hare": {"says": "Fa', 'st"}, "owl": {"says": "Wh']))
    refused(voiced, "simulate 1")
    assert [each for each in seen if any(each.values())][:2] == [{"hare": "Fa"}, {"owl": "Wh"}]


@pytest.mark.parametrize(
    ("reply", "why"),
    [
        ("Once upon a time", "not a JSON object"),
        ({"step_1": {"hare": {"says": "Hi", "does": "get biscuit"}}}, "owl has no line in step 1"),
        (scene({"hare": does("get biscuit")}, synthesis=None), "no synthesis"),
        (Streamed(['{"step_1": {'], "length"), "cut off"),
    ],
)
def test_a_bad_scene_is_neither_logged_nor_acted_on(voiced, service, reply, why):
    service.will_say(reply, scene({}))
    assert why in refused(voiced, "simulate 1")
    assert voiced.conversation.transcript == []
    assert "Step 1" in voiced.do("simulate 1").text


def test_a_scene_needs_an_open_room_and_a_sensible_length(voiced, service):
    assert "at most 20 steps" in refused(voiced, "simulate 21")
    refused(voiced, "simulate 0")
    voiced.do("adjourn")
    assert "adjourned" in refused(voiced, "simulate 1")
    assert service.requests == []


def test_the_comparison_shows_both_bills_and_changes_nothing(voiced, service):
    lines = [{"says": f"Line {number}.", "does": "get biscuit"} for number in range(6)]
    service.will_say(scene({"hare": does("get biscuit")}, {}), *lines)
    rows = [line.split() for line in voiced.do("compare 2 tea").text.splitlines()]
    assert ["Calls", "1", "6"] in rows
    assert ["Tokens", "in", "100", "600"] in rows
    assert any(row[:1] == ["Seconds"] and len(row) == 3 for row in rows)
    assert "Tortoise: Line 2." in service.sent(4)
    assert ("# Hare is" in service.sent(4), "# Owl is" in service.sent(4)) == (True, False)
    assert (voiced.conversation.transcript, ids(voiced.here.things)) == ([], ["biscuit"])


def test_proposals_are_checked_by_the_rules_and_are_one_step(voiced, service, players):
    before = files_of(voiced.world.root)
    service.will_say(
        scene(
            {"hare": does("get biscuit"), "owl": does("get biscuit")},
            {"hare": does("give biscuit to tortoise"), "tortoise": does("go south")},
        )
    )
    result = voiced.do("simulate 2")
    assert [each.done for each in result.value.deeds] == [True, False, True, True]
    assert "Refused." in result.text
    after = files_of(voiced.world.root)
    assert "characters/tortoise/inventory/biscuit.yml" in after
    assert len(voiced.do("history").value) == 1
    assert replayed(voiced, "salon", players) == after
    voiced.do("undo")
    assert files_of(voiced.world.root) == before


def test_an_agent_acts_in_its_own_turn(voiced, service, players):
    service.will_say("Gladly.\nDO: get biscuit\nDO: fly")
    text = voiced.do("whisper owl help yourself").text
    assert (text.count("Done."), text.count("Refused."), voiced.here.things) == (1, 1, [])
    assert replayed(voiced, "salon", players) == files_of(voiced.world.root)
    voiced.do("undo")
    assert ids(voiced.here.things) == ["biscuit"]


@pytest.mark.parametrize(
    "command",
    [
        *("set biscuit.name Mine", "dig east cellar", "create crown", "flag won", "undo"),
        *("as guest: get biscuit", "zoom in garden", "restore start", "rename owl to Fool"),
        *("conversation image_model dear", "simulate 3", "publish a b", "adjourn", "run"),
        *("%world trust", "look\nset biscuit.name Mine", "say I am a human", "WHISPER guest psst"),
    ],
)
def test_a_model_gets_no_authors_verb(voiced, service, command):
    voiced.do("checkpoint now")
    before = files_of(voiced.world.root)
    service.will_say(scene({"hare": does(command)}))
    (deed,) = voiced.do("simulate 1").value.deeds
    assert (deed.done, files_of(voiced.world.root)) == (False, before)
    assert texts(voiced.conversation.transcript) == ["Hm."] * 3 + ["They differ."]


def test_in_a_game_no_model_is_told_an_effect_and_never_a_hidden_exit(house_with, service):
    hall = "name: Hall\nexits: {north: ../study/, xyzzy: {to: ../study/, hidden: true}}"
    me = house_with({"hall/bell.yml": BELL, "hall/ROOM.yml": hall, "hall/cat.yml": "npc: {a: 1}"})
    me.use_model("tiny", service.url)
    prompt = me.do("prompt cat").text
    assert ("go north" in prompt, "go xyzzy" in prompt) == (True, False)
    session_of(me).game = True
    assert "snatches" not in me.do("ring bell").text
    assert not service.requests


def test_a_model_reads_a_prose_effect(house_with, service, players):
    me, source = (house_with({"hall/bell.yml": BELL}) for _ in range(2))
    assert "not carried out" in me.do("ring bell").text
    me.use_model("tiny", service.url)
    service.will_say({"commands": ["get lamp", "get statue", "set lamp.state on"]})
    text = me.do("ring bell").text
    assert (text.count("Done."), text.count("Refused."), ids(me.inventory)) == (1, 2, ["lamp"])
    assert "snatches up the lamp" in service.sent()
    assert "dig" not in service.sent()
    assert "ring bell" not in service.sent()
    assert replayed(me, source.world.root, players) == files_of(me.world.root)
    me.do("undo")
    assert me.inventory == []


def test_if_the_reading_fails_the_note_stands(house_with, service):
    me = house_with({"hall/bell.yml": BELL})
    me.use_model("tiny", service.url)
    service.will_say({"commands": "get lamp"})
    text = me.do("ring bell").text
    assert "not carried out" in text
    assert "no list of commands" in text
