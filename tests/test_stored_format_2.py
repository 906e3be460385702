"""What users stored in format 2 opens, whole, in every later release.

Never edit or remake what is in tests/stored/format-2/. Its recordings are in release-2/.
"""

import hashlib
import json
import shutil

import pytest

import moollm_nb
from moollm_nb.cli import main
from tests.worlds import do, files_of, ids


@pytest.fixture
def stored(checkout):
    return checkout / "tests/stored/format-2"


@pytest.fixture
def me(stored, tmp_path, players):
    root = shutil.copytree(stored / "played", tmp_path / "played")
    (root / "characters/barker.inventory").mkdir()  # git keeps no empty folder.
    players.append(moollm_nb.open_world(root))
    return players[-1]


def test_the_world_is_as_it_was_left(me):
    assert me.score == 6
    assert [(thing.id, thing.data["worn"]) for thing in me.inventory] == [("straw-hat", True)]
    me.do("expect told and params.luck == 1")
    assert "10 20" in do(me, "ride turtle; print :sizes").text


def test_what_was_set_to_happen_later_still_does(me):
    assert "rosette" not in ids(me.here.things)
    assert "tick 4" in me.do("tick 2").text
    assert "rosette" in ids(me.here.things)


def test_its_chat_settings_and_artifacts_can_be_read(me):
    assert "Good day, José." in me.do("chat").text
    assert "Fog." in me.do("conversation").text
    assert me.conversation.artifact("plan").body == "Spin the wheel."


def test_its_journal_can_be_redone_and_leads_back_to_every_first_byte(me, stored):
    assert "create cup" in me.do("redo").text
    me.do("restore dusk")
    assert me.score == 1
    me.do("restore start")
    files = {path: raw for path, raw in files_of(me.world.root).items() if raw is not None}
    sums = {path: hashlib.sha256(raw).hexdigest()[:16] for path, raw in files.items()}
    assert sums == json.loads((stored / "before-play.json").read_text())


def test_a_game_goes_on_from_where_it_was_left(stored, tmp_path):
    with moollm_nb.open_world(shutil.copytree(stored / "game", tmp_path / "game"), game=True) as me:
        assert "20 of 100, in 10 moves" in me.do("score").text
        me.do("up. give spectacles to prewitt")
        assert me.score > 20


def test_a_played_copy_is_graded(stored, tmp_path):
    world = stored.parent / "release-2/worlds/mystery"
    assert main(["grade", str(world), str(stored / "game"), "--csv", "grades.csv"]) == 0
    assert (tmp_path / "grades.csv").read_text("utf-8-sig").splitlines()[1].split(",")[1] == "20"
