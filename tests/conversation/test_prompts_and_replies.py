"""What may go in a prompt, how a reply is read and retold, and recordings whose prompts differ."""

import json
from pathlib import Path

import pytest

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.conversation import Agent, Model, from_pack, recordings, utterances
from moollm_nb.features.conversation.third_person import retold
from tests.conversation.service import Streamed, scene
from tests.conversation.voices import saying, texts
from tests.platforms import skip_without
from tests.worlds import do, refused, write_files

SECRETS = {".env": "hunter2", ".aws/keys": "hunter2", ".vault.yml": "password: hunter2"}
LINKS = {"hall/notes.md": "../.env", "hall/cloud": "../.aws", "hall/twice.md": "notes.md"}


def with_secrets(root, links):
    skip_without("symlinks")
    write_files(root, SECRETS)
    for name, target in links.items():
        (root / name).symlink_to(target)
    return root


@pytest.mark.parametrize(
    "written",
    [
        *("../.env", "$ADVENTURE/.env", "..\\.env", "x/../../.aws/keys", "../.e*", "../*"),
        *("notes.md", "twice.md", "cloud/keys", "@lib/.env", "@lib/hall/notes.md"),
    ],
)
def test_no_hidden_file_is_in_a_prompt(tmp_path, players, written):
    room = {"name": "Hall", "working_set": [written, "open.md"]}
    files = {"hall/ROOM.yml": json.dumps({"room": room}), "hall/open.md": "Welcome."}
    write_files(root := tmp_path / "source", files | {"hall/cat.yml": "character: {name: Cat}"})
    with_secrets(root, LINKS)
    players += [moollm_nb.play(root, into="copy"), moollm_nb.open_world(root)]
    for me in players[-2:]:
        me.mount("lib", root)
        for each in (me, me.fork()):
            shown = each.do("prompt cat").text + each.do("context").text
            assert ("Welcome." in shown, "hunter2" in shown) == (True, False)


def test_a_character_brings_no_hidden_file_to_a_prompt(tmp_path, players, service):
    room = "room: {name: Hall, npcs: [{name: Ghost, prototype: ../.vault.yml}]}"
    files = {"hall/ROOM.yml": room, "hall/cat/CHARACTER.yml": "character: {name: Cat}"}
    write_files(root := tmp_path / "source", files)
    players.append(
        me := moollm_nb.open_world(with_secrets(root, {"hall/cat/moderate.prompt": "../../.env"}))
    )
    me.use_model("tiny", service.url)
    service.will_say({"next": "Ghost"})
    do(me, "conversation turn_mode directed; say hello")
    assert ("name: Ghost" in service.sent(), "hunter2" in str(service.prompts)) == (True, False)


def test_a_pack_brings_no_hidden_file_to_a_prompt(tmp_path):
    files = {"a.yml": "agents: [{name: Bob, folder: bob}]", "bob/x": ""}
    write_files(pack := tmp_path / "pack", files | {"b.yml": "agents: [{name: B, folder: .aws}]"})
    with_secrets(pack, {"bob/moderate.prompt": "../.env"})
    assert from_pack(pack, "a").agent("bob").moderate_prompt == ""
    assert Agent("Bob", folder=pack / "bob").moderate_prompt == ""
    with pytest.raises(CommandError, match=r"\.aws is hidden"):
        from_pack(pack, "b")


@pytest.mark.parametrize(
    ("reply", "body", "words"),
    [
        ("Here.\nPUBLISH plan:\n1. Dig\n\n2. Run", "1. Dig\n\n2. Run", ["Here."]),
        ("PUBLISH plan: \r\n\r\n  - Dig\r\n    deep\r\n", "- Dig\n  deep", []),
        ("PUBLISH plan:\nDig\nPUBLISH other: x\nDone.", "Dig", ["Done."]),
        ("PUBLISH plan:\nDig\nPASS", "Dig", []),
        ("PUBLISH plan: Dig\nDone.", "Dig", ["Done."]),
        ("Gone.\nPUBLISH plan:\n\n", None, ["Gone."]),
        ("PUBLISH plan:\nPUBLISH other: x", None, []),
    ],
)
def test_the_text_of_an_artifact_may_be_on_later_lines(room_of, reply, body, words):
    room = room_of(saying("Bob", reply))
    room.publish("plan", "old")
    assert texts(room.say("well?")) == words
    assert getattr(room.artifact("plan"), "body", None) == body


def test_any_order_may_have_its_text_on_the_next_line():
    read = utterances.read("DO:\nget lamp\nPICTURE:\n\na cat\nWHISPER ann:\nDO: go up\nHi.", "Bob")
    assert [each.text for each in read.orders] == ["get lamp", "a cat", "", "go up"]
    assert read.words == "Hi."


def test_a_scene_streams_with_no_escapes(voiced, service):
    room, seen, words = voiced.conversation, [], 'A "café"\n\\ 🐇!'
    room.on_change["test"] = lambda: seen.append(room.typing.get("hare", ""))
    service.will_say(Streamed(list(json.dumps(scene({"hare": words})))))
    voiced.do("simulate 1")
    assert set(seen) == {words[:end] for end in range(len(words) + 1)}


def test_a_scene_names_who_did_each_thing(voiced, service):
    commands = ["get biscuit", "get biscuit", "drop hat", "give biscuit to owl", "i", "go south"]
    service.will_say(scene(*({"hare": {"does": each}} for each in commands)))
    outcomes = [each.outcome for each in voiced.do("simulate 6").value.deeds]
    assert outcomes[:5] == [
        *("Hare takes Biscuit.", "Hare already has Biscuit."),
        'Hare does not carry "hat". Hare carries: biscuit.',
        *("Hare gives Biscuit to Owl.", "Hare carries nothing."),
    ]
    assert "You" not in outcomes[5]


@pytest.mark.parametrize(
    ("said", "told"),
    [
        ("You are not wearing Hat.", "Hare is not wearing Hat."),
        ("Tea costs 2, and you have no gold.", "Tea costs 2, and Hare has no gold."),
        ("It needs Key, which you do not carry.", "It needs Key, which Hare does not carry."),
        ("It is too dark. You need a light.", "It is too dark. Hare needs a light."),
        ("You cannot wear it. You could embark.", "Hare cannot wear it. Hare could embark."),
        ("You quickly brush your fur.", "Hare quickly brushes Hare's fur."),
        ("Turtle comes with you. You're off.", "Turtle comes with Hare. Hare is off."),
        ("You buy Thank You Card.", "Hare buys Thank You Card."),
        ('No "you go". Did you mean east?', 'No "you go". Did you mean east?'),
    ],
)
def test_a_reply_is_retold_in_the_third_person(said, told):
    assert retold(said, "Hare") == told


@pytest.mark.parametrize("typed", ["say and quickly", "get biscuit"])
def test_a_recording_replays_though_somebody_typed_during_a_reply(voiced, service, players, typed):
    players.append(bob := moollm_nb.open_world(voiced.world.root))
    room = voiced.conversation

    def cut_in(body):
        room.script.log.send("and quickly", agent="guest") if "say" in typed else bob.do(typed)
        return "One."

    do(voiced, "conversation max_turns 0")
    voiced.record("takes.jsonl")
    service.will_say(cut_in, "Two.", "Three.")
    live = texts(voiced.do("say Well?").value)
    players.append(me := moollm_nb.play("salon", into="again"))
    me.replay("takes.jsonl")
    again = do(me, "conversation max_turns 0; say Well?")
    assert texts(again.value) == live == ["One.", "Two.", "Three."]
    assert again.text.count(recordings.BY_ORDER) == 2


def test_a_later_version_serves_a_recording_by_speaker_and_order(
    room_of, model, service, monkeypatch
):
    service.will_say("B1", "C1", "B2", "Heads.")
    live = room_of("Bob", "Cy", model=model.record("takes.jsonl"))
    for name in ("bob", "cy", "bob"):
        live.say("hi", to=name)
    live.ask(live.agent("bob"), "Toss.")
    monkeypatch.setattr(recordings, "VERSION", recordings.VERSION + 1)
    room = room_of("Bob", "Cy", model=Model().replay("takes.jsonl"))
    said = [room.say(*line, to=to)[0] for *line, to in [("hi", "bob"), ("o", "bob"), ("o", "cy")]]
    assert [(each.text, "order" in each.via) for each in said] == [("B1", 0), ("B2", 1), ("C1", 1)]
    with pytest.raises(CommandError, match="not in the recording"):
        room.say("more", to="bob")
    with pytest.raises(CommandError, match="not in the recording"):
        room.ask(room.agent("bob"), "Roll.")


def test_the_first_releases_recording_outlives_its_prompts(salon, checkout):
    salon.replay(checkout / "tests/stored/format-1/recording.jsonl")
    compared = do(salon, "enter meadow; conversation time 9:00; compare 2 winter").text
    played = salon.do("simulate 2 the last warm day").text
    assert ("I am stockpiling food" in compared, "Go west, go west" in played) == (True, True)
    assert all(recordings.BY_ORDER in each for each in (compared, played))
    assert "not in the recording" in refused(salon, "simulate 2")


def test_the_first_version_names_a_speaker_only_in_the_prompt(room_of):
    request = {"system": "You are Bob, in a conversation.\n\nOld words.", "user": "Ann: hi"}
    take = {
        "request": request,
        "answer": {"model": "tiny", "text": "Hello.", "usage": {"calls": 1}},
    }
    Path("old.jsonl").write_text(f'{{"moollm_recording":1}}\n{json.dumps(take)}\n')
    assert texts(room_of("Bob", model=Model().replay("old.jsonl")).say("hi")) == ["Hello."]


def test_a_recording_from_a_later_version_is_refused():
    Path("new.jsonl").write_text('{"moollm_recording":999}\n{}\n')
    with pytest.raises(CommandError, match="a later version"):
        Model().replay("new.jsonl")
