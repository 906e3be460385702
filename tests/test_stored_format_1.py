"""What users stored with a release opens, whole, in every later one.

Never edit or remake what is in tests/stored/format-1/. A new format gets a folder of its own.
"""

import hashlib
import json
import shutil

import pytest

import moollm_nb
from tests.worlds import do, files_of, ids


@pytest.fixture
def stored(checkout):
    return checkout / "tests/stored/format-1"


@pytest.fixture
def me(stored, tmp_path, players):
    players.append(moollm_nb.open_world(shutil.copytree(stored / "played", tmp_path / "played")))
    return players[-1]


def test_the_game_is_as_it_was_left(me):
    assert ids(me.inventory) == ["chalk", "lamp", "tower-key", "umbrella", "biscuit"]
    assert [room.path for room in me.stack] == ["jetty", "hall", "workshop"]
    assert "chalk" not in ids(me.here.things)
    assert me.do("goals").value == {"light": True, "key": True, "tower": False}
    assert "brave" in me.do("flag").text
    assert "4.5" in me.do("needs mizzen").text
    assert "4 lines" in me.do("floor").text
    assert "Pen ready" in me.do("click turtle").text
    assert "tick 4" in me.do("tick").text
    assert "workshop" in me.do("trace blueprint").text
    assert "cove" in do(me, "west; down").text


def test_its_chat_whispers_and_artifacts_can_be_read(me):
    assert "Mind the stairs" in do(me, "west; chat").text
    assert [line.text[:12] for line in me.conversation.transcript] == [
        "Good evening",
        "Good evening",
        "Where is the",
        "The tower is",
    ]
    assert me.conversation.artifact("plan").body == "Climb the tower."


def test_its_journal_can_be_redone_and_transcribed(me):
    assert "create cup" in me.do("redo").text
    lines = me.do("transcript").value.splitlines()
    assert "repeat 3 [fd 40 rt 120]" in lines and lines[-2:] == ["dig north Annexe", "create cup"]
    assert do(me, "restore hall; look").value.path == "hall"


def test_its_journal_leads_back_to_every_first_byte(me, stored):
    me.do("restore start")
    files = {path: raw for path, raw in files_of(me.world.root).items() if raw is not None}
    sums = {path: hashlib.sha256(raw).hexdigest()[:16] for path, raw in files.items()}
    assert sums == json.loads((stored / "before-play.json").read_text())


def test_a_recording_replays(stored):
    with moollm_nb.play(stored / "salon") as me:
        me.replay(stored / "recording.jsonl")
        compared = do(me, "enter meadow; compare 2 getting ready for winter")
        assert "I am stockpiling food" in compared.text
        assert "Go west, go west" in me.do("simulate 2 how to spend the last warm day").text


def test_a_thrown_table_comes_back(me, stored):
    inbox = me.world.root / "workshop/inbox"
    inbox.mkdir()
    shutil.copy(stored / "sales.table.json", inbox)
    sales = me.do("next").value
    assert sales.to_dict("list") == {"cups": [3, 5], "price": [0.1, 2 / 3]}
    assert (sales.index.name, list(sales.index), sales.cups.dtype) == (
        "drink",
        ["tea"] * 2,
        "int16",
    )
