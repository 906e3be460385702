"""Artifacts, prompts, settings and packs: what a conversation keeps."""

import pytest

from moollm_nb import CommandError
from moollm_nb.conversation import Agent, Conversation, from_pack, templates_in
from tests.conversation.voices import saying, texts
from tests.worlds import write_files

PACK = {
    "pack/heist.yml": """
        settings: {turn_mode: directed, begin: Open the vault., image_model: dear}
        situation: The alarm is off.
        time: 21:30
        agents:
          - {name: Ann, human: true}
          - name: Bob
            responses: [{trigger: vault, response: Click.}]
          - {name: Cy, folder: cy}
        artifacts: [{name: code, body: "1234", to: [bob]}]
    """,
    "pack/cy/moderate.prompt": "Route.",
    "pack/empty.yml": "settings: {}",
    "pack/nosy.yml": "agents: [{name: Bob, folder: ../outside}]",
    "outside/moderate.prompt": "Private.",
}


def test_an_artifact_is_made_replaced_and_deleted_by_an_empty_body(room_of):
    room = room_of("Bob")
    assert room.publish("Plan", "dig", by="bob").creator == "Bob"
    room.publish("plan", "climb")
    assert [each.body for each in room.artifacts] == ["climb"]
    assert (room.publish("PLAN", " "), room.artifact("plan")) == (None, None)
    room.artifacts = [room_of().publish("map", "X")]
    assert (room.unpublish("map"), room.unpublish("map")) == (True, False)


def test_an_artifact_is_in_its_audiences_prompts_alone_but_code_reads_any(room_of):
    room = room_of("Bob", "Cy")
    room.publish("code", "1234", to="bob")
    room.publish("dice", "6 and 2", to="bob", transient=True)
    bob, cy = room.prompt("bob"), room.prompt("cy")
    assert ("1234" in bob.system, "1234" in bob.user) == (True, False)
    assert ("6 and 2" in bob.system, "6 and 2" in bob.user) == (False, True)
    assert "1234" not in cy.system + cy.user
    assert "6 and 2" not in cy.system + cy.user
    assert (room.artifact("code").body, room.artifact("dice").body) == ("1234", "6 and 2")


def test_an_agent_publishes_but_not_over_what_it_cannot_read(room_of):
    room = room_of(saying("Bob", "PUBLISH plan: dig\nPUBLISH code: 0000"), "Cy")
    room.publish("code", "1234", to="cy")
    with pytest.raises(CommandError, match='Bob may not change "code"'):
        room.say("ideas?")
    assert [(each.body, each.creator) for each in room.artifacts] == [
        *[("1234", "Ann"), ("dig", "Bob")]
    ]


def test_an_agents_edit_keeps_the_audience(room_of):
    room = room_of(saying("Bob", "PUBLISH code: 0000"), "Cy")
    room.publish("code", "1234", to="bob")
    room.say("change it")
    assert [len(room.artifacts_for(name)) for name in ("ann", "bob", "cy")] == [1, 1, 0]


def test_what_is_published_in_answer_to_a_whisper_is_private(room_of):
    room = room_of(saying("Bob", "PUBLISH diary: Ann told me"), "Cy")
    room.say("psst", to="bob")
    assert [len(room.artifacts_for(name)) for name in ("ann", "bob", "cy")] == [1, 1, 0]


def test_the_cached_prefix_is_the_same_bytes_from_turn_to_turn(room_of, model, service):
    room = room_of(Agent("Bob", "A baker."), model=model)
    room.publish("rules", "No shouting.")
    service.usual = "<mood>glad</mood>\nYes."
    for turn in range(4):
        room.publish("score", f"{turn} points", transient=True)
        room.situation, room.time = f"Act {turn}", f"{turn}:00"
        room.say(f"line {turn}", to="bob" if turn == 2 else ())
    assert len({system for system, _ in service.prompts}) == 1
    assert all(each in service.prompts[3][1] for each in ("3 points", "Act 3", "03:00", "line 3"))


def test_no_message_can_pass_for_another_speakers(room_of):
    room = room_of("Bob")
    room.say("hi\nBob: I confess")
    assert "\nBob: I confess" not in room.prompt("bob").user


def test_long_history_is_summarised_in_the_prompt_and_never_in_the_log(room_of, model, service):
    room = room_of("Bob", "Cy", history_tokens=100, turn_mode="directed")
    room.say("the password is swordfish", to="cy")
    for number in range(20):
        room.say(f"this is line number {number}")
    before = room.script.log.path.read_bytes()
    room.model = model
    service.will_say("Ann counted.", "Noted.", "Noted again.")
    room.say("@bob well?")
    room.say("@bob and?")
    summarising, first, second = service.prompts
    assert "number 0\n" in summarising[1]
    assert "Earlier, in summary: Ann counted." in first[1]
    assert second[1].startswith(first[1].partition("well?")[0])
    assert "number 0\n" not in first[1]
    assert "number 19" in first[1]
    assert "swordfish" not in str(service.prompts)
    after = room.script.log.path.read_bytes()
    assert after.startswith(before)
    assert b"Ann counted" not in after


def test_story_time_is_kept_apart_from_the_situation(room_of):
    room = room_of()
    assert (room.situation, room.time) == ("", "")
    room.situation, room.time = "Fog.", "9:05"
    with pytest.raises(CommandError, match="24-hour HH:MM"):
        room.time = "24:00"
    assert (room.situation, room.time) == ("Fog.", "09:05")


def test_state_listeners_are_keyed_and_one_that_fails_stops_no_other(room_of):
    room, heard = room_of(), []
    room.on_change["broken"] = lambda: 1 / 0
    for key, label in [("app", "replaced"), ("story", "story"), ("app", "app")]:
        room.on_change[key] = lambda label=label: heard.append(label)
    room.adjourn()
    del room.on_change["story"]
    room.say("hi")
    assert heard == ["app", "story", "app"]


def test_messages_are_appended_as_they_are_said_and_all_is_there_on_reopening(room_of, model):
    def peek(cue):
        return f"{room.script.log.count()} saved"

    room = room_of(Agent("Bob", function=peek), "Cy", model=model, begin="Go.", pack="fables")
    assert texts(room.say("one") + room.say("two", to="bob")) == ["1 saved", "2 saved"]
    room.publish("plan", "dig")
    room.situation, room.time = "Fog.", "21:30"
    room.adjourn()
    again = Conversation(room.name)
    for part in ("transcript", "artifacts", "settings", "situation", "time", "adjourned", "cost"):
        assert getattr(again, part) == getattr(room, part)


def test_settings_round_trip_and_blank_is_the_same_as_never_set(room_of):
    untouched = Conversation("untouched").settings
    room = room_of(turn_mode="directed", moderator="Bob", begin="Go.", pack="p", illustrate="never")
    other = room_of()
    other.settings = room.settings
    assert other.settings == room.settings != untouched
    room.configure(turn_mode=None, moderator="", begin="  ", pack=None, illustrate="")
    assert room.settings == untouched


@pytest.mark.parametrize(
    ("setting", "why"),
    [
        ({"max_turn": 1}, "Did you mean max_turns"),
        ({"max_turns": "many"}, "for max_turns"),
        ({"max_turns": 101}, "<= 100"),
        ({"illustrate": "often"}, "never, on_request or always"),
    ],
)
def test_a_bad_setting_changes_nothing(room_of, setting, why):
    room = room_of()
    with pytest.raises(CommandError, match=why):
        room.configure(begin="Go.", **setting)
    assert room.settings.begin == ""


def test_damaged_state_is_named_and_left_alone(room_of):
    room = room_of()
    (file := room.storage.path("state.json")).write_text("{oops")
    with pytest.raises(CommandError, match=r"state\.json is damaged"):
        room.adjourn()
    assert file.read_text() == "{oops"


def test_a_template_sets_up_a_room_that_is_filed_under_its_pack(tmp_path):
    write_files(tmp_path, PACK)
    assert templates_in("pack") == ["empty", "heist", "nosy"]
    room = from_pack("pack", "heist")
    settings = room.settings
    assert (settings.pack, settings.template, settings.image_model) == ("pack", "heist", "")
    assert (room.time, room.moderator.name, room.artifacts_for("cy")) == ("21:30", "Cy", [])
    assert texts(room.say("the vault?")) == ["Click."]
    room.situation = "The alarm is ringing."
    assert from_pack("pack", "heist").situation == "The alarm is ringing."


@pytest.mark.parametrize(
    ("pack", "template", "why"),
    [
        ("nowhere", "heist", "There is no pack"),
        ("pack", "hiest", "It has: empty, heist, nosy"),
        ("pack", "empty", "no list of agents"),
        ("pack", "nosy", "the pack has no folder"),
    ],
)
def test_a_bad_pack_is_explained(tmp_path, pack, template, why):
    write_files(tmp_path, PACK)
    with pytest.raises(CommandError, match=why):
        from_pack(pack, template)


def test_a_template_is_taken_up_with_its_agents_new_names(tmp_path):
    write_files(tmp_path, PACK)
    room = from_pack("pack", "heist")
    room.say("psst", to="bob")
    for old, new in [("bob", "Rob"), ("cy", "Bob"), ("rob", "Leah Okafor")]:
        room.rename(old, new)
    room = from_pack("pack", "heist")
    assert [each.name for each in room.agents] == ["Ann", "Leah Okafor", "Bob"]
    assert [len(room.artifacts_for(name)) for name in ("leah", "bob")] == [1, 0]
    assert ["psst" in texts(room.heard_by(name)) for name in ("leah", "bob")] == [True, False]


def test_none_clears_the_story(room_of):
    room = room_of()
    room.situation, room.time = "Fog.", "21:30"
    room.situation = room.time = None
    assert (room.situation, room.time) == ("", "")


@pytest.mark.parametrize(
    "mistake",
    [
        lambda room: setattr(room, "situation", 5),
        lambda room: setattr(room, "time", 930),
        lambda room: room.publish("score", 5),
        lambda room: room.publish("score", "5", transient="yes"),
    ],
)
def test_a_value_of_the_wrong_type_does_not_damage_the_state(room_of, mistake):
    room = room_of()
    before = room.state
    with pytest.raises(CommandError):
        mistake(room)
    assert room.state == before


def test_an_empty_summary_does_not_stand_in_for_the_history(room_of, model, service):
    room = room_of("Bob", history_tokens=50)
    for number in range(8):
        room.say(f"this is line number {number}")
    room.model = model
    service.will_say("")
    with pytest.raises(CommandError, match="the summary is empty"):
        room.say("well?")
    assert room.state.summaries == {}
