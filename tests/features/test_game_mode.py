"""Game mode: time passes, an author's verbs are refused, and nothing is given away."""

import re
import textwrap
from base64 import b64decode
from contextlib import suppress

import pytest

import moollm_nb
from moollm_nb import CommandError
from moollm_nb.player import session_of
from moollm_nb.rules import clock
from moollm_nb.widgets.map import MapView
from tests.vocabulary import VOCABULARY

# Whatever the character cannot know at the start has "zq" in it.
MANOR = {
    "ADVENTURE.yml": "adventure: {goals: [{when: has(zqgem)}]}",
    "start/README.md": "The answer is zqreadme.",
    "start/ROOM.yml": """
        room:
          name: Hall
          solution: zqroomfield
          rules: [zqrule]
          exits:
            north: ../zqstudy/
            down: ../cellar/
            east: {to: ../zqvault/, locked: true, lock: {key: zqkey}, note: zqexitfield}
            west: ../zqnowhere/
    """,
    "start/chest.yml": """
        name: Chest
        locked: true
        lock: {key: zqkey}
        combination: zqcode
        tags: [zqtag]
        contents: [zqgem]
        actions:
          FORCE: {guard: has(zqcrowbar), score: 91}
          KNOCK: {score: 77, score_if: has(zqstick), effect: zqeffect}
    """,
    "start/box.yml": "{name: Box, open: false, contents: [zqbutton]}",
    "start/torn.yml": "# zqcomment\n",
    "start/lever.yml": "{name: Lever, actions: {PULL: {do: [wait, get lamp, drop lamp]}}}",
    "start/spade.yml": "{name: Spade, actions: {DIG: {response: You turn the soil.}}}",
    "start/lamp.yml": """
        name: Lamp
        type: light_source
        oil: 4
        consumption: {per_move: 1}
        warnings: [{threshold: 2, message: It gutters.}]
    """,
    "start/butler.yml": "character: {name: Butler, inventory: [zqknife], motive: zqmotive}",
    "zqstudy/ROOM.yml": """
        room: {name: Zqstudy, on_tick: A clock ticks., exits: {south: ../start/, up: ../zqattic/}}
    """,
    "zqstudy/will.yml": "{name: Zqwill, actions: {SNIFF: {score: 50}}}",
    "zqattic/ROOM.yml": "room: {name: Zqattic, exits: {down: ../zqstudy/}}",
    "zqattic/cat.yml": "character: {name: Zqcat, autonomous: true, interests: [sniff]}",
    "zqvault/ROOM.yml": "room: {name: Zqvault}",
    "cellar/ROOM.yml": "room: {name: Cellar, lighting: none, exits: {up: ../start/}}",
    "cellar/bone.yml": "name: Zqbone",
}


@pytest.fixture
def manor(tmp_path):
    for name, text in MANOR.items():
        (file := tmp_path / "manor" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text))
    return tmp_path / "manor"


@pytest.fixture
def me(manor):
    with moollm_nb.play(manor, game=True) as player:
        yield player


def tick_of(player):
    return session_of(player).read(clock.now)


def shown(player, line):
    try:
        result = player.do(line)
    except (CommandError, AssertionError) as refusal:
        return str(refusal)
    html = re.sub(r"base64,([\w+/=]+)", lambda at: b64decode(at[1]).decode(), result._repr_html_())
    return result.text + html


def test_a_move_takes_one_tick_in_its_own_step(me):
    for line in ("look", "x chest", "i", "help", "score", "goals", "pie", "zoom out", "console"):
        me.do(line)
    for line in ("east", "get moon", "force chest", "tick"):
        with pytest.raises(CommandError):
            me.do(line)
    assert tick_of(me) == 0
    for moves, line in enumerate(("pull lever", "get lamp", "z", "say hello", "north"), start=1):
        me.do(line)
        assert tick_of(me) == moves
    me.do("undo")
    assert (tick_of(me), me.here.name) == (4, "Hall")
    assert me.do("score").text == "Your score is 0, in 4 moves."


def test_only_what_happens_here_is_told(me):
    told = me.do("north").text
    assert "A clock ticks." in told
    assert "Zqcat arrives." in told
    assert "Zqcat: SNIFF Zqwill." in me.do("wait").text
    me.do("south")
    assert me.do("wait").text == "Time passes."


@pytest.mark.parametrize(
    "line",
    [
        *("set me.score 100", "flag won", "as butler", "zoom in zqvault", "dig up Loft"),
        *("create key", "describe chest as Open.", "tag box @x", "diff", "lint", "why chest"),
        *("expect chest.locked", "context", "needs", "tick 5", "prompt butler", "select pen"),
        *("get ../zqstudy/will", "x ../zqstudy/will", "go to zqattic", "enter zqstudy"),
        *("get zqbutton", "x box/zqbutton", "zoom out zqstudy"),
    ],
)
def test_what_only_an_author_can_do_is_refused(me, line):
    me.do("get spade" if line == "diff" else "get lamp")
    if line.startswith("dig"):
        me.do("down")
    with pytest.raises(CommandError):
        me.do(line)


def test_a_world_may_use_an_authors_word_for_an_action(me):
    assert "You turn the soil." in me.do("dig").text
    with pytest.raises(CommandError, match="SET is an author's command"):
        me.do("set chest.locked false")


def test_a_users_command_must_be_a_characters_or_only_read(me):
    me.command("count")(lambda turn: str(len(turn.here.things)))
    me.command("cheat")(lambda turn: me.do("set chest.locked false").text)
    me.command("pick lock", character=True)(lambda turn: me.do("set chest.locked false").text)
    assert me.do("count").text == "6"
    with pytest.raises(CommandError, match="character=True"):
        me.do("cheat")
    assert tick_of(me) == 0
    me.do("pick lock")
    assert tick_of(me) == 1
    assert "zqgem" in me.do("x chest").text


def test_help_lists_only_what_works(me):
    listed = me.do("help").text
    assert "examine" in listed
    assert "undo" in listed
    assert not re.search(r"\b(set|dig|zoom in|lint|why|tick)\b", listed)


def what_leaks(player):
    """Try every verb on every word, and Tab after each, each in a fork of its own."""
    for verb in [*VOCABULARY.forms, "force", "knock", "east", "west", "go to", "zoom out"]:
        for rest in ("", "chest", "box/", "butler", "torn", "here", "east", "west", "nothing"):
            line = f"{verb} {rest}"
            with player.fork() as fork, suppress(CommandError):
                words = [session_of(fork).complete(each)[1] for each in (line, line + " ")]
                if "zq" in f"{words} {shown(fork, line)}".lower():
                    yield line


def test_nothing_is_given_away(me):
    assert [line for line in what_leaks(me) if not re.match("(open|search) box", line)] == []


def test_without_game_mode_all_of_that_is_shown_and_no_record_is_kept(manor):
    with moollm_nb.play(manor) as author:
        assert "zqcode" in shown(author, "x chest")
        author.do("north")
        assert tick_of(author) == 0
        kept = {each.name for each in (author.world.root / ".moollm").iterdir()}
        assert not kept & {"games", "visits", "world"}


def test_a_shut_box_shows_its_contents_once_it_is_opened(me):
    assert "It is shut." in me.do("x box").text
    me.do("open box")
    assert me.do("get zqbutton").value.id == "zqbutton"


def test_nothing_is_seen_in_the_dark(me):
    me.do("get lamp")
    me.do("down")
    for line in ("look", "x lamp", "x bone", "get bone", "pie", "floor", "stack", "zoom out"):
        assert "zq" not in shown(me, line).lower()
    assert "bone" not in session_of(me).complete("get ")[1]
    for _ in range(5):
        me.do("wait")
    assert me.outcome is None  # This cellar says nothing of grues.
    assert "Zqbone" in me.do("light lamp").text


def test_the_map_grows_and_a_click_walks(me):
    def mapped():
        return sorted(room.name for room in me.do("zoom out").value)

    assert mapped() == ["Hall"]
    me.do("north")
    me.do("up")
    assert mapped() == ["Hall", "Zqattic", "Zqstudy"]
    view = MapView(session_of(me))
    view.receive({"jump": "start"})
    view.close()
    assert "You go down, south." in view.answer
    assert "north (Zqstudy)" in me.do("look").text
    me.do("undo 2")
    assert mapped() == ["Hall", "Zqstudy"]


def test_a_transcript_replays_the_game(me, manor):
    for line in ("get lamp", "light lamp", "north", "z", "up", "go to start"):
        me.do(line)
    with moollm_nb.play(manor, game=True) as again:
        for line in me.do("transcript").value.splitlines()[1:]:
            again.do(line)
        for line in ("score", "look", "i"):
            assert again.do(line).text == me.do(line).text


def test_a_lamp_that_is_left_behind_burns_out_unseen(me):
    me.do("light lamp")
    assert "It gutters." in me.do("wait").text
    told = me.do("north").text + me.do("wait").text
    assert "goes out" not in told
    me.do("south")
    for line in ("light lamp", "use lamp"):
        with pytest.raises(CommandError, match="Lamp has no oil left"):
            me.do(line)


@pytest.mark.parametrize(
    ("name", "home", "oil", "warned_at"),
    [("adventure-3", "start", 22, [20, 10, 5, 0]), ("adventure-4", "garden", 7, [5, 0])],
)
def test_a_real_lamp_burns_down_and_a_real_grue_comes(real_worlds, name, home, oil, warned_at):
    with moollm_nb.play(real_worlds / name, player="tester") as author:
        for line in (f"zoom in {home}", "get lamp", f"set lamp.oil {oil}", "zoom in maze/room-a"):
            author.do(line)
        folder = author.save("saved")
    with moollm_nb.open_world(folder, player="tester", game=True) as me:
        me.do("light lamp")
        told = {left: me.do("wait").text for left in range(oil - 2, -1, -1)}
        assert [left for left, text in told.items() if text != "Time passes."] == warned_at
        assert "The lamp sputters." in told[5]
        assert "The lamp goes out." in told[0]
        assert "You are likely to be eaten by a grue." in told[0]
        with pytest.raises(CommandError, match="no oil"):
            me.do("light lamp")
        me.do("wait")
        assert me.outcome is None
        ending = me.do("wait").text
        assert ending.count("You have been eaten by a grue.") == 1
        assert "REINCARNATING" not in ending
        assert me.outcome == "lose"
        me.do("undo")
        assert me.outcome is None


@pytest.mark.parametrize("name", ["adventure-3", "adventure-4"])
def test_no_grue_comes_to_a_safe_room(real_worlds, name):
    with moollm_nb.play(real_worlds / name, player="tester") as author:
        author.do("zoom in maze/room-h")
        folder = author.save("saved")
    with moollm_nb.open_world(folder, player="tester", game=True) as me:
        assert "too dark" in me.do("look").text
        assert {me.do("wait").text for _ in range(3)} == {"Time passes."}


def test_each_command_of_a_line_is_a_move_and_the_line_is_one_step(me):
    me.do("get lamp. look. light lamp then north")
    assert tick_of(me) == 3
    me.do("undo")
    assert tick_of(me) == 0
