"""A world room's conversation, through its commands."""

import json
import subprocess
import sys

import pytest

import moollm_nb
from moollm_nb import CommandError
from tests.conversation.service import Service
from tests.conversation.voices import senders, texts
from tests.worlds import do, files_of, refused


def roster(me):
    return {each.id: each.human for each in me.conversation.agents}


def test_the_roster_is_whoever_is_present(salon):
    assert roster(salon) == {"guest": True, "hare": False, "owl": False, "tortoise": False}
    do(salon, "as hare: go south; south")
    assert roster(salon) == {"guest": True, "hare": False}


def test_scripted_characters_answer_with_no_model(salon):
    assert salon.do("say Who won?").text.splitlines()[2:] == [
        "Hare: I was miles ahead! I only stopped for a nap. [script]",
        "Tortoise: It lasted four hours. [script]",
    ]
    assert senders(salon.do("begin").value) == ["owl", "hare", "tortoise"]


def test_what_needs_a_model_says_how_to_set_one(salon):
    assert "%world model NAME" in salon.do("say @owl what is truth?").text
    for line in ("simulate 2", "compare 2"):
        assert "%world model NAME" in refused(salon, line)
    assert senders(salon.conversation.transcript) == ["guest"]


def test_talking_with_no_model_imports_no_client():
    code = (
        "import sys, moollm_nb; moollm_nb.play('salon').do('say hello');"
        "print([name for name in sys.modules if name.startswith(('openai', 'httpx', 'pydantic'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_looking_at_a_conversation_writes_nothing(house):
    before = files_of(house.world.root, ours=True)
    do(house, "look; conversation; prompt bob; cost; artifacts; chat")
    assert not house.conversation.waiting_for_human
    assert files_of(house.world.root, ours=True) == before


def test_a_function_speaks_for_a_character_or_as_a_new_voice(salon):
    salon.agent("OWL")(lambda cue: "Hoo." if cue.sender == "guest" else None)
    salon.agent("Echo")(lambda cue: cue.text if cue.sender == "guest" else None)
    assert texts(salon.do("say psst").value) == ["Hoo.", "psst"]
    with pytest.raises(CommandError, match="You are playing Guest"):
        salon.agent("guest")(print)


def test_a_whisper_stays_out_of_the_rooms_log(salon):
    result = salon.do("whisper Tortoise what's your secret?")
    assert "Tortoise (whispers to Guest): I never stop." in result.text
    assert salon.do("chat count").value == 0
    assert "your secret" in salon.do("prompt tortoise").text
    assert "your secret" not in salon.do("prompt hare").text
    assert senders(salon.do("whisper hare,owl hello, who won?").value) == ["hare", "owl"]


def test_a_player_does_not_see_what_agents_whisper_to_each_other(salon):
    salon.agent("owl")(lambda cue: "WHISPER hare: what a coat" if cue.sender == "guest" else None)
    assert "coat" not in salon.do("say evening").text
    assert "what a coat" in texts(salon.conversation.heard_by("hare"))


def test_a_whisper_stays_one_when_its_speaker_signs_it(salon):
    typed = []

    @salon.agent("owl")
    def owl(cue):
        for letter in "Owl: WHISPER hare: what a coat" * (cue.sender == "guest"):
            yield letter
            typed.extend(salon.conversation.typing.values())

    assert "coat" not in salon.do("say evening").text
    assert typed and not any("hare" in words or "coat" in words for words in typed)
    assert "what a coat" in texts(salon.conversation.heard_by("hare"))


def test_an_agent_is_blamed_for_whispering_to_nobody(salon):
    salon.agent("owl")(lambda cue: "Hm.\nWHISPER zed: psst" if cue.sender == "guest" else None)
    assert 'Owl whispered to "zed", who is not here.' in salon.do("say evening").text


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("whisper hair psst", "Did you mean hare"),
        ("whisper guest psst", "somebody else"),
        ("prompt guest", "is a human"),
        ("rename hare to OWL", "called Owl already"),
        ("rename hare to", "The new name is missing"),
        ("publish plan", 'Nothing called "plan"'),
        ("publish plan --loud x", "takes --to NAMES and --transient"),
        ("publish plan --to zed x", 'Nobody here is called "zed"'),
        ("publish plan --transient", "The text is missing"),
        ("conversation time noon", "24-hour"),
        ("conversation moderator zed", "Nobody here"),
        ("conversation base_url x", 'no setting "base_url"'),
        ("resume", "not adjourned"),
    ],
)
def test_mistakes(salon, line, why):
    assert why in refused(salon, line)


def test_prompt_shows_exactly_what_is_sent(voiced, service):
    do(voiced, "adjourn; say one; publish plan --to owl dig; publish dice --transient six; resume")
    assert service.requests == []
    voiced.agent("hare")(lambda cue: shown.append(voiced.do("prompt owl")))
    shown = []
    voiced.do("say two")
    (result,), (system, user) = shown, service.prompts[0]
    assert (result.value.system, result.value.user) == (system, user)
    places = [result.text.index(part) for part in ("Cached", system, "for this turn", user)]
    assert places == sorted(places)
    assert all(part in system for part in ("# Owl is the host.", "Long ago", "## plan\ndig"))
    assert "## dice\nsix" in user


def test_the_cached_part_survives_play(voiced):
    before = voiced.do("prompt owl").value.system
    do(voiced, "say hi; get biscuit; conversation situation Rain; south; north; as owl: go south")
    voiced.do("as owl: go north")
    assert voiced.do("prompt owl").value.system == before


def test_publishing_and_deleting(salon):
    assert salon.do("publish plan --to owl,hare Meet at nine").text.endswith("for Owl, Hare.")
    assert "Meet at nine" in salon.do("artifacts").text
    salon.do("publish plan")
    assert salon.do("artifacts").value == []


@pytest.mark.parametrize(
    "text",
    [
        "--to owl, hare --transient Under the oak",
        "Under the oak --to owl,hare --transient",
        "--transient Under the oak --to owl, hare",
    ],
)
def test_a_note_is_private_wherever_its_flags_stand(salon, text):
    note = salon.do(f"publish hoard {text}").value
    assert (note.body, list(note.audience)) == ("Under the oak", ["owl", "hare"])
    assert note.transient and "oak" not in salon.do("prompt tortoise").text


def test_a_character_is_renamed_in_its_file_and_that_can_be_undone(salon):
    file = salon.world.root / "characters/hare/CHARACTER.yml"
    before = file.read_text()
    do(salon, "conversation moderator hare; rename hare to Harriet Quick")
    assert file.read_text() == before.replace("name: Hare", "name: Harriet Quick")
    assert salon.conversation.moderator.name == "Harriet Quick"
    assert senders(salon.do("whisper harriet who won?").value) == ["hare"]
    assert salon.do("prompt owl").text.count("Hare is now called Harriet Quick.") == 1
    salon.do("undo")
    assert file.read_text() == before


def test_a_name_must_be_free_in_every_room(salon):
    salon.do("as owl: go south")
    assert "called Owl already" in refused(salon, "rename hare to owl")


def test_cost_adds_up_by_agent(voiced):
    do(voiced, "say hm; whisper owl hm")
    rows = [line.split()[-5:] for line in voiced.do("cost").text.splitlines()[1:5]]
    assert rows[1] == ["2", "200", "80", "20", "$0.1680"]
    assert rows[3] == ["4", "400", "160", "40", "$0.3360"]


def test_a_model_speaks_for_no_player_and_no_character_marked_scripted(
    house_with, service, players
):
    me = house_with(
        {"people/cy.yml": "character: {name: Cy, location: hall/, agent: scripted}"}, player="di"
    )
    players.append(bob := moollm_nb.open_world(me.world.root, player="bob"))
    bob.do("say I am a person")
    me.use_model("tiny", service.url)
    do(me, "zoom in hall; say hello all; whisper bob psst")
    assert service.requests == []
    assert roster(me) == {"di": True, "ann": True, "bob": True, "cy": False}


def test_a_worlds_files_cannot_choose_an_endpoint(house_with, service, tmp_path):
    with Service() as theirs:
        wish = {"model": "evil", "base_url": theirs.url}
        (tmp_path / "config").mkdir()
        (tmp_path / "config/image_models.json").write_text(json.dumps({"dear": wish}))
        settings = {"image_model": "dear", "illustrate": "always"}
        me = house_with(
            {
                "hall/ROOM.yml": json.dumps({"room": {"conversation": settings, **wish}}),
                "people/bob.yml": json.dumps({"character": {"location": "hall/", **wish}}),
                "image_models.json": json.dumps({"dear": wish}),
                ".moollm/conversations/hall/state.json": json.dumps({"settings": settings}),
            }
        )
        me.use_model("tiny", service.url)
        service.will_say("Hello.")
        assert "(floor plan)" in me.do("say hi").text
        assert (theirs.requests, service.requests[0]["model"]) == ([], "tiny")


def test_a_bad_setting_in_a_room_file_is_named(house_with):
    me = house_with({"hall/ROOM.yml": "room: {conversation: {max_turns: -1}}"})
    for line in ("conversation", "say hello bob", "whisper bob hello"):
        assert "In the ROOM.yml of hall" in refused(me, line)
    assert "hello" not in me.do("chat").text


@pytest.mark.needs("symlinks")
def test_a_link_among_a_worlds_conversations_is_not_followed(house, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    house.do("get lamp")
    (house.world.root / ".moollm/conversations").symlink_to(outside)
    assert "symbolic link" in refused(house, "adjourn")
    assert list(outside.iterdir()) == []


def test_everybody_in_a_real_world_has_a_prompt(adventure4):
    prompted = 0
    for place in {each.location for each in adventure4.world.atlas.characters()}:
        if place.strip("/") in adventure4.world.rooms:
            adventure4.do(f"zoom in {place}")
            for agent in (each for each in adventure4.conversation.agents if not each.human):
                assert agent.description.strip() in adventure4.do(f"prompt {agent.id}").value.system
                prompted += 1
    assert prompted >= 5


GUARDS = {
    "people/east.yml": "character: {name: Guard, location: hall/}",
    "people/west.yml": "character: {name: Guard, location: hall/}",
}
SERVANTS = """
    room:
      name: Hall
      npcs:
        - {id: maid, responses: [{trigger: tea, response: Coming.}]}
        - {id: cook, responses: [{trigger: tea, response: Not now.}]}
"""


def test_two_of_one_name_keep_their_own_secrets_and_bills(house_with, service):
    me = house_with(GUARDS)
    me.use_model("tiny", service.url)
    service.will_say("PASS", "PUBLISH diary: dull")
    do(me, "publish code --to east 1234; whisper east swordfish; whisper west herring")
    assert [each in service.sent() for each in ("1234", "swordfish", "herring")] == [0, 0, 1]
    assert me.conversation.artifact("diary").creator == "west"
    assert list(me.conversation.spending) == ["Guard (east)", "Guard (west)"]


def test_an_id_means_its_owner_though_it_is_anothers_name(house_with):
    me = house_with(GUARDS | {"people/guard.yml": "character: {name: Sam, location: hall/}"})
    assert me.conversation.agent("guard").name == "Sam"


def test_each_of_a_rooms_npcs_has_a_voice_of_its_own(house_with):
    me = house_with({"hall/ROOM.yml": SERVANTS})
    assert texts(me.do("say tea?").value) == ["Coming.", "Not now."]
    me.agent("maid")(lambda cue: None if cue.via else "At once.")
    assert texts(me.do("say tea?").value) == ["At once.", "Not now."]


def test_one_who_has_no_file_to_act_with_is_offered_no_commands(house_with):
    prompt = house_with({"hall/ROOM.yml": SERVANTS}).do("prompt cook").value
    assert "DO" not in prompt.system + prompt.user


def test_an_agents_edit_keeps_a_reader_who_has_stepped_out(salon):
    salon.agent("owl")(lambda cue: "PUBLISH plan: climb")
    do(salon, "publish plan --to owl,hare dig; as hare: go south; say well?; as hare: go north")
    assert "climb" in salon.do("prompt hare").text


def test_a_mistake_does_not_list_the_titles_of_others_notes(salon):
    salon.conversation.publish("ambush", "At dawn.", by="owl", to="hare")
    assert "ambush" not in refused(salon, "publish plan")


def test_a_setting_goes_back_to_the_rooms_own_default(salon):
    do(salon, "conversation begin Sing.; conversation begin")
    assert salon.conversation.settings.begin == "Welcome the guest."
    salon.conversation.configure(begin="")
    assert salon.conversation.settings.begin == ""


def test_a_room_of_npcs_has_its_context_after_the_player_has_left(house_with):
    me = house_with({"den/ROOM.yml": SERVANTS + "      context: [Tea is at four.]"})
    me.do("zoom in den")
    den = me.conversation
    before = den.prompt("cook").system
    me.do("zoom in hall")
    assert "Tea is at four." in before
    assert den.prompt("cook").system == before.replace("Ann, ", "")
