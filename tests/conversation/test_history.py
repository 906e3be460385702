"""A world's conversation settings and artifacts are part of its history."""

import json
import shutil

import pytest

import moollm_nb
from moollm_nb import CommandError
from tests.releases import STORED
from tests.worlds import do, files_of, refused


def setup_of(room):
    return room.settings, room.situation, room.time, room.adjourned, room.artifacts


def owl_says(me, reply, line="say well?"):
    me.agent("owl")(lambda cue: reply if cue.sender == "guest" else None)
    me.do(line)


def from_the_garden(me):
    parlour = me.conversation
    me.do("south")
    parlour.configure(max_turns=2)
    me.do("north")


CHANGES = {
    "setting": lambda me: me.do("conversation turn_mode directed"),
    "moderator": lambda me: me.do("conversation moderator hare"),
    "situation": lambda me: me.do('conversation situation "Rain"'),
    "time": lambda me: me.do("conversation time 9:30"),
    "adjourn": lambda me: me.do("adjourn"),
    "publish": lambda me: me.do('publish "the plan" --transient Meet  at nine'),
    "replace": lambda me: me.do("publish first uno"),
    "delete": lambda me: me.do("publish first"),
    "private": lambda me: me.do("publish first --to owl,hare Under the oak"),
    "several": lambda me: me.conversation.configure(begin="", max_turns=0, moderator="Hare"),
    "lines": lambda me: setattr(me.conversation, "situation", " Fog.\n\n# Café\u2028{x}"),
    "flags": lambda me: me.conversation.publish("it's", "--to owl x", by="hare"),
    "order": lambda me: setattr(me.conversation, "artifacts", me.conversation.artifacts[::-1]),
    "agent": lambda me: owl_says(me, "PUBLISH second: dos"),
    "whisper": lambda me: owl_says(me, "PUBLISH diary: dull", "whisper owl well?"),
    "preamble": lambda me: owl_says(me, "<mood>grim</mood>\n<sky>dark</sky>\nHm."),
}


@pytest.fixture
def me(salon):
    do(salon, "publish first one; publish second two")
    return salon


@pytest.mark.parametrize("change", CHANGES.values(), ids=CHANGES)
def test_a_change_is_undone_redone_and_restored(me, change):
    room = me.conversation
    before = setup_of(room)
    change(me)
    after = setup_of(room)
    assert after != before
    me.do("checkpoint changed")
    for line, expected in [("undo", before), ("redo", after), ("undo", before)]:
        me.do(line)
        assert setup_of(room) == expected
    me.do("restore changed")
    assert setup_of(room) == after


@pytest.mark.parametrize("change", [*CHANGES.values(), from_the_garden], ids=[*CHANGES, "afar"])
def test_a_transcript_makes_the_change_again(me, change, tmp_path):
    change(me)
    cell = me.do("transcript").value
    assert me.do("transcript").value == cell
    with moollm_nb.play("salon", into=tmp_path / "again") as again:
        for line in cell.splitlines()[1:]:
            again.do(line)
        assert setup_of(again.conversation) == setup_of(me.conversation)
        assert again.do("history").value == me.do("history").value


def test_a_plain_command_is_journalled_as_it_is_typed(salon):
    lines = ["conversation max_turns 3", "publish plan dig", "publish plan", "adjourn", "resume"]
    do(salon, "; ".join(lines))
    assert salon.do("history").value == lines


def test_words_and_spending_stay_when_a_models_artifact_is_undone(voiced, service):
    service.will_say("Noted.\nPUBLISH plan: climb")
    do(voiced, "conversation turn_mode directed; say @owl well?")
    room = voiced.conversation
    before = room.cost, room.transcript
    assert voiced.do("undo").text == "Undid: publish plan by owl [in parlour]"
    assert (room.artifacts, room.cost.calls) == ([], 1)
    assert (room.cost, room.transcript) == before


def test_another_player_sees_nothing_of_a_private_artifact(salon, players):
    do(salon, "publish hoard --to owl oak; publish hoard --to owl elm; undo; redo; publish hoard")
    owl_says(salon, "PUBLISH hoard: oak", "whisper owl well?")
    players.append(bob := moollm_nb.open_world(salon.world.root, player="bob"))
    steps = (f"{verb} {number}" for verb in ("diff", "timeline") for number in range(1, 7))
    shown = " ".join(bob.do(line).text for line in ("history", "transcript", *steps))
    assert "private artifact" in shown
    assert not any(word in shown for word in ("hoard", "oak", "elm"))


def test_only_a_change_to_the_same_thing_blocks_an_undo(salon, players):
    players.append(hare := moollm_nb.open_world(salon.world.root, player="hare"))
    do(salon, "publish plan dig; publish map north; conversation max_turns 1")
    do(hare, "publish plan run; publish song la; conversation turn_mode directed")
    salon.do("undo 2")
    assert [each.body for each in salon.conversation.artifacts] == ["run", "la"]
    assert "hare has changed" in refused(salon, "undo")


def test_a_setting_gives_a_new_player_no_file(salon, players):
    before = files_of(salon.world.root)
    players.append(newcomer := moollm_nb.open_world(salon.world.root, player="zed"))
    do(newcomer, "conversation max_turns 1; publish plan dig; undo; redo")
    assert files_of(salon.world.root) == before


def test_a_rename_and_its_moderator_are_one_step(salon):
    salon.conversation.configure(moderator="Hare")
    do(salon, "rename hare to Harry; undo")
    room = salon.conversation
    assert (room.settings.moderator, room.agent("hare").name) == ("Hare", "Hare")


def test_a_change_inside_a_command_stands_or_falls_with_it(salon):
    @salon.command("note WORD")
    def note(turn, word):
        salon.conversation.publish("note", word)
        if word == "bad":
            raise CommandError("No.")

    salon.do("note good")
    refused(salon, "note bad")
    assert salon.conversation.artifact("note").body == "good"
    assert salon.do("history").value == ["note good"]


@pytest.mark.parametrize(
    "line",
    [
        *("publish plan", "publish plan Dig.", "publish new x", "resume"),
        *("conversation max_turns", "conversation situation", "conversation time 1:00"),
    ],
)
def test_undoing_the_first_change_to_format_1_state_loses_nothing(tmp_path, players, line):
    root = shutil.copytree(STORED / "format-1/played", tmp_path / "played")
    file = root / ".moollm/conversations/hall/state.json"
    state = json.loads(file.read_text())
    state["artifacts"]["aim"] = {"name": "aim", "body": "Up."}
    state |= {"settings": {"max_turns": 2}, "situation": "Fog.", "adjourned": True}
    file.write_text(json.dumps(state))
    players.append(me := moollm_nb.open_world(root))
    me.do("zoom in hall")
    room = me.conversation
    before = setup_of(room)
    assert (room.settings.max_turns, room.situation, room.adjourned) == (2, "Fog.", True)
    assert [each.name for each in room.artifacts] == ["plan", "aim"]
    me.do(line)
    after = setup_of(room)
    assert sum(was != now for was, now in zip(before, after, strict=True)) == 1
    do(me, "say hello; illustrate; undo")  # These write state.json.
    assert setup_of(room) == before
    me.do("redo")
    assert setup_of(room) == after


def test_a_play_copy_starts_afresh_and_a_fork_does_not(me, tmp_path):
    with moollm_nb.play(me.world.root, into=tmp_path / "copy") as copy:
        assert copy.conversation.artifacts == []
    fork = me.fork()
    fork.do("undo")
    assert [len(each.conversation.artifacts) for each in (fork, me)] == [1, 2]


@pytest.mark.parametrize(
    ("entries", "why"),
    [
        ([], "not a JSON list"),
        ([{"room": "nowhere", "key": "time"}], "nowhere"),
        ([{"room": "parlour", "key": "spent", "value": 1}], 'no "spent"'),
        ([{"room": "parlour", "key": "situation", "value": 1}], "Expected `str`"),
        ([{"room": "parlour", "key": "artifacts/x", "value": {}}], "missing required field"),
        ([{"room": "parlour", "key": "settings/max_turns", "value": -1}], "will not do"),
    ],
)
def test_a_damaged_transcript_line_changes_nothing(me, entries, why):
    before = files_of(me.world.root, ours=True)
    assert why in refused(me, f"conversation-set {json.dumps(entries)}")
    assert files_of(me.world.root, ours=True) == before


def test_a_damaged_record_is_named(me):
    (me.world.root / ".moollm/setups/parlour/artifacts%2Ffirst.json").write_text("{oops")
    assert "first.json is damaged" in refused(me, "artifacts")
