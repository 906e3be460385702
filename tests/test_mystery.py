"""The bundled mystery can be won, can be lost in each way, and keeps its secrets."""

import pytest

import moollm_nb
from tests.worlds import files_of, ids

TESTIMONY = [
    "west. read book. ask marlow about weather. east",
    "north. get lantern. east. search crumbs. west. south",
    "up. give spectacles to prewitt. down",
    "north. ask cook about cake",
]
PLATE = [
    "north. follow tracks. pour kettle. take key. unlock door. turn on lantern",
    "north. search straw. south. south. south. east",
]
PROOF = ["search screen"]


@pytest.fixture
def me(tmp_path):
    with moollm_nb.play("mystery", into=tmp_path / "mystery", game=True) as player:
        yield player


def play(me, *lines):
    return "\n".join(me.do(line).text for line in lines)


@pytest.mark.parametrize("in_memory", [False, True])
def test_it_is_won_with_the_plate_and_the_proof(me, in_memory):
    me = me.fork() if in_memory else me
    play(me, *TESTIMONY, *PLATE, *PROOF)
    assert (me.outcome, me.score) == (None, 75)
    assert "DISCOVERER INES MARLOW" in me.do("accuse professor").text
    assert (me.outcome, me.score) == ("win", 100)


@pytest.mark.parametrize(
    "lines, ending",
    [
        (["west", "accuse marlow"], "her boots were dry"),
        (["up", "accuse prewitt"], "half a plum cake"),
        (["north", "accuse cook"], "gives notice"),
        ([*TESTIMONY, *PLATE, "give plate to venn"], "brittle sort of evidence"),
        (["wait"] * 120, "strikes noon"),
    ],
)
def test_it_is_lost_by_a_wrong_move_or_at_noon_and_undo_gives_another_chance(me, lines, ending):
    assert ending in " ".join(play(me, *lines).split())
    assert me.outcome == "lose"
    me.do("undo")
    assert me.outcome is None


def test_a_right_guess_is_not_enough(me):
    assert "Find the plate" in play(me, "east", "accuse venn")
    assert "a better reason" in me.do("search screen").text
    assert "Can you show" in play(me, "west", *TESTIMONY, *PLATE, "accuse venn")
    assert me.outcome is None


def test_a_cold_kettle_melts_nothing_and_can_be_heated_again(me):
    assert "gone cold" in play(me, *TESTIMONY, *["wait"] * 8)
    assert "takes hot water" in play(me, "north", "pour kettle")
    assert "key" not in ids(me.here.things)
    play(me, "south", "heat kettle", "north", "pour kettle")
    assert "key" in ids(me.here.things)


def test_looking_gives_nothing_away(me):
    seen = play(me, "east", "examine venn", "examine screen", "pie screen", "talk to venn")
    assert not [word for word in ("slipper", "MARLOW", "gout", "saw_tracks") if word in seen]


def test_the_story_is_told_in_the_authors_words(me):
    assert "January 1907" in me.do("look").text
    assert play(me, "west", "read book").count("READ") == 0
    assert "January 1907" not in me.do("east").text
    play(me, "north. east")
    found = me.do("search crumbs").text
    assert found.startswith("Behind the tin") and "appears" not in found


def test_the_watch_tells_the_time(me):
    assert "118 minutes" in play(me, "wait", "wait", "look", "examine watch")


def test_lint_finds_nothing_before_play_or_after(tmp_path):
    with moollm_nb.play("mystery", into=tmp_path / "mystery") as author:
        assert author.do("lint").value == []
        play(author, *TESTIMONY, *PLATE, *PROOF)
        assert author.do("lint").value == []


def test_him_is_never_miss_marlow(me):
    play(me, "w. talk to marlow", "e. u")
    assert "Dr Prewitt" in me.do("talk to him").text
    with pytest.raises(moollm_nb.CommandError, match="Miss Marlow, who is not"):
        me.do("talk to her")


def test_the_score_is_out_of_all_that_can_be_won(me):
    assert "0 of 100" in me.do("score").text


def test_a_whole_game_replays_from_its_transcript(me, tmp_path):
    with moollm_nb.play("mystery", into=tmp_path / "again", game=True) as other:
        play(me, *TESTIMONY, *PLATE, *PROOF, "accuse professor")
        won, (_, *lines) = files_of(me.world.root), me.do("transcript").value.splitlines()
        play(other, *lines)
        assert (other.outcome, other.score, files_of(other.world.root)) == ("win", 100, won)
    play(me, "restore start", *lines)
    assert (me.outcome, files_of(me.world.root)) == ("win", won)


def test_the_only_person_here_is_the_one_asked(me):
    assert "Forty years" in play(me, "east", "ask about the comet")
    me.do("west. north")
    with pytest.raises(moollm_nb.CommandError, match="ask CHARACTER about"):
        me.do("ask about cake")


def test_zoom_in_is_refused_by_name(me):
    with pytest.raises(moollm_nb.CommandError, match="ZOOM IN is an author's command"):
        me.do("zoom in dome")
