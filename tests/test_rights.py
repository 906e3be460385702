"""A session without an author's rights gives a character's commands, and those that just read."""

from contextlib import suppress

import pytest

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.cli.acting import open_from_outside
from moollm_nb.commands import lines
from moollm_nb.player import session_of
from tests.vocabulary import VOCABULARY
from tests.worlds import HOUSE, files_of, write_files

MORE = {
    "people/bob.yml": "character: {name: Bob, location: hall/, needs: {fun: 5}}\n",
    "ADVENTURE.yml": """
        adventure: {goals: {shine: {when: has(coin), hints: [Go down.]}}, parameters: {crowd: 2}}
        player: {character: people/ann/}
    """,
    "hall/turtle.yml": "name: Turtle\ntype: turtle\n",
    "hall/spade.yml": "name: Spade\nactions: {DIG: {do: [{say: Only stones.}]}}\n",
    "hall/wand.yml": "name: Wand\nactions: {WAVE: {parameters: spell, do: ['{spell}']}}\n",
}
READINGS = """
    floor; console; logistics; zoom out all; zoom out; conversation; artifacts; prompt bob; cost;
    params; expect 1 > 0; goals; hint; needs; history; diff; timeline 0; pie; chat; chat grep a;
    chat count; chat ids; chat active; chat path; help; lint; transcript
"""


@pytest.fixture
def root(tmp_path):
    return write_files(tmp_path / "house", HOUSE | MORE)


@pytest.fixture
def guest(root):
    with open_from_outside(str(root), None, 0, game=False, author=False) as me:
        yield me


@pytest.mark.parametrize(
    "line",
    [
        *("dig west", "set lamp.oil 3", "zoom in vault", "tick", "undo", "restore start"),
        *("as bob", "as bob: north", "checkpoint a", "flag x", 'write-file a.yml "b: 1"'),
        *("run", "run live", "param crowd 3", "select pen", "click lamp", "remove all"),
        *("simulate 1", "illustrate", "adjourn", "conversation time 10:00", "publish a b"),
        *("remove lamp and statue", "SET lamp.oil 3 # a comment", "tick. north"),
    ],
)
def test_an_authors_command_is_refused_and_changes_nothing(guest, root, line):
    guest.do("get spade")
    before = files_of(root, ours=True)
    for typed in (line, "again"):
        with pytest.raises(CommandError, match="--author"):
            guest.do(typed)
    assert files_of(root, ours=True) == before


def test_a_line_stops_at_an_authors_command(guest, root):
    result = guest.do("get lamp. remove it. north")
    assert "REMOVE is an author's command" in str(result.value)
    assert (guest.here.path, [each.id for each in guest.inventory]) == ("hall", ["lamp"])


@pytest.mark.parametrize(
    "line", ["wave wand tick", "repeat 1 [tick]", "run [tick]", "to f tick end f"]
)
def test_a_worlds_action_or_logo_is_no_way_round(guest, root, line):
    guest.do("ride turtle")
    before = files_of(root, ours=True)
    with pytest.raises(CommandError):
        guest.do(line)
    assert files_of(root, ours=True) == before


def test_a_world_may_use_an_authors_word_and_a_rider_may_draw(guest):
    assert "Only stones." in guest.do("dig spade").text
    guest.do("ride turtle")
    assert guest.do("print 6 * 7").text.startswith("42\n")


def test_every_command_that_is_said_to_read_writes_nothing(guest, root):
    guest.do("get lamp")
    before, given = files_of(root, ours=True), set()
    for line in READINGS.split(";"):
        reading = session_of(guest).read(lambda turn, e=line: lines.interpreter.reading(turn, e))
        given.add(reading.command.run)
        guest.do(line)
    assert files_of(root, ours=True) == before
    assert given == {each.run for each in VOCABULARY.commands if each.reads}


def test_a_new_command_is_an_authors_until_it_says_otherwise(guest):
    called = []
    guest.command("launch")(lambda turn: called.append(1))
    for me in (guest, guest.fork()):
        with pytest.raises(CommandError, match="LAUNCH is an author's command"):
            me.do("launch")
    assert called == []


def test_help_lists_only_what_is_allowed(guest):
    listed = guest.do("help").text
    assert "zoom out" in listed and "get THING" in listed
    assert "zoom in" not in listed and "undo" not in listed


def test_even_an_author_cannot_use_a_model(root, monkeypatch):
    monkeypatch.setenv("MOOLLM_IMAGE_MODEL", "painter")
    with open_from_outside(str(root), None, 0, game=False, author=True) as me:
        with pytest.raises(CommandError, match="only in a notebook"):
            me.do("conversation image_model painter")
        with suppress(CommandError):
            me.do('conversation-set [["settings", "image_model", "painter"]]')
        assert "floor plan" in me.do("illustrate").text
        with pytest.raises(CommandError, match="model"):
            me.do("simulate 1")


def test_the_first_command_in_a_world_runs_once_and_can_be_undone(root):
    before, calls = files_of(root), []
    with moollm_nb.open_world(root) as me:

        @me.command("stroll")
        def stroll(turn):
            calls.append(me.do("north"))

        me.do("stroll")
        assert (len(calls), me.here.path) == (1, "study")
        me.do("undo")
    assert files_of(root) == before
