from contextlib import suppress
from math import dist
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moollm_nb import CommandError
from moollm_nb.commands.scripts import commands_in
from moollm_nb.features.floor import drawing
from moollm_nb.features.turtle.logo import compiler, reading
from moollm_nb.features.turtle.logo.graphics import Turtle
from moollm_nb.features.turtle.logo.machine import Machine
from moollm_nb.player import session_of
from tests.vocabulary import VOCABULARY
from tests.worlds import do, files_of, ids, refused

TURTLE = """
    turtle:
      position: {x: 100, y: 100}
      heading: 90  # degrees
      pen_down: true
      pen_color: "#e94560"
"""
KOCH = """
    to koch :side :depth
      if :depth = 0 [fd :side stop]
      koch :side / 3 :depth - 1 lt 60 koch :side / 3 :depth - 1 rt 120  ; the peak
      koch :side / 3 :depth - 1 lt 60 koch :side / 3 :depth - 1
    end
"""


@pytest.fixture
def me(house_with):
    player = house_with({"hall/turtle.yml": TURTLE})
    player.do("ride turtle")
    return player


def floor(me):
    raw = (me.world.root / me.here.path / "floor.svg").read_bytes()
    assert ElementTree.fromstring(raw).tag == "{http://www.w3.org/2000/svg}svg"
    return list(drawing.read(raw).strokes)


def test_state_lives_in_the_turtles_file(me):
    do(me, "FORWARD 100; RIGHT 90; fd 50 pu; back 10; pencolor blue")
    assert (me.world.root / "hall/turtle.yml").read_text() == (
        "turtle:\n  position: {x: 200, y: 60}\n  heading: 180  # degrees\n  pen_down: false\n"
        '  pen_color: "blue"\n  rider: ann\n'
    )
    assert [each.points for each in floor(me)] == [
        ((100, 100), (200, 100)),
        ((200, 100), (200, 50)),
    ]


def test_the_pen_draws_only_while_it_is_down(me):
    me.do("pu home pd fd 10 setpc 4 setxy 10 -20 pu fd 5 pd fd 5")
    assert [(each.colour, each.points) for each in floor(me)] == [
        ("#e94560", ((0, 0), (0, 10))),
        ("red", ((0, 10), (10, -20))),
        ("red", ((10, -15), (10, -10))),
    ]
    me.do("clean")
    assert floor(me) == []


def test_a_koch_curve(me):
    [(_, definition), (_, call)] = commands_in([*KOCH.splitlines(), "koch 270 3"], VOCABULARY)
    me.do(definition)
    me.do(call)
    [curve] = floor(me)
    assert len(curve.points) == 4**3 + 1
    assert dist(curve.points[0], curve.points[-1]) == pytest.approx(270)


def test_a_flower_is_one_step_and_a_spiral_may_be_long(me):
    before = files_of(me.world.root)
    me.do("repeat 12 [repeat 4 [fd 40 rt 90] rt 30]")
    assert len(floor(me)[0].points) == 49
    me.do("undo")
    assert files_of(me.world.root) == before
    me.do("to spiral :n if :n < 900 [fd :n / 4 rt 91 spiral :n + 1] end spiral 0")
    assert len(floor(me)[0].points) == 901


def test_procedures_can_output(me):
    program = "to fact :n if :n < 2 [op 1] output :n * fact :n - 1 end print (fact 5) + 2 * -3"
    assert me.do(program).text.startswith("114")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("repeat 999999999 [fd 1]", "1,000,000 steps"),
        ("repeat 300000 [fd 1 rt 1]", "200,000 lines"),
        ("to loop fd 1 loop end loop", "1,000 calls deep"),
        ("fd 10 forwrd 5", "Did you mean forward?"),
        ("repeat 4 [fd 10", "] is missing"),
        ("fd 1 / 0", "cannot be done"),
        ("fd 1e9", "from the centre"),
        ("fd :side", ":side has no value"),
        ("pencolor <b>", "not one"),
        ("pencolor bleu", "Did you mean blue?"),
        ("fd random 0", "from 1 up"),
        ("fd sqrt -1", "from 0 up"),
        ("to a to b end end", "END has no TO"),
        ("get turtle", "Ann is riding"),
    ],
)
def test_a_bad_program_leaves_the_world_as_it_was(me, line, message):
    assert message in refused(me, line)


def test_an_interrupt_leaves_the_world_as_it_was(me, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    before = files_of(me.world.root, ours=True)
    monkeypatch.setattr(Machine, "spend", interrupt)
    with pytest.raises(KeyboardInterrupt):
        me.do("fd 10 repeat 2 [fd 10]")
    assert files_of(me.world.root, ours=True) == before


def test_the_turtle_goes_with_its_rider(me):
    assert "comes with you" in me.do("ENTER door-north").text
    do(me, "into nook; fd 10; dismount; back")
    assert ids(me.world.rooms["study/nook"].things) == ["turtle"]
    assert "not riding" in refused(me, "fd 10")


@pytest.mark.parametrize(
    ("program", "printed"),
    [
        ("print 1000 * 3628.8", "3628800"),
        ("print 100.1 - 100 print 0 * -1", "0.1 0"),
        ("print round 2.5 print round -0.5 print round 1.4", "3 -1 1"),
        ("print remainder -7 2 print remainder 7 -2", "-1 1"),
        ("home rt 90 fd 100 print ycor = 0 print cos 90 print sin 30", "true 0 0.5"),
        ('print "Hello print "Hello = "hello', "Hello true"),
        ('ifelse "false [print 1] [print 2]', "2"),
        ("to f repeat 5 [if repcount = 2 [stop]] end repeat 3 [f print repcount]", "1 2 3"),
    ],
)
def test_sums_come_out_as_in_logo(me, program, printed):
    assert me.do(program).text.partition("The turtle")[0].split() == printed.split()


def test_each_roll_is_new_and_undo_takes_it_back(me):
    rolls = [me.do("print random 1000000").text for _ in range(3)]
    assert len(set(rolls)) == 3
    assert do(me, "undo 2; print random 1000000").text == rolls[1]


def test_the_turtle_says_what_it_leaves_out(me):
    assert "Only the first 200" in me.do("repeat 300 [print repcount]").text
    assert "FLAG is still the command" in me.do("to flag fd 10 end").text


def test_a_turtle_is_still_one_where_it_meets_another(house_with):
    me = house_with({"hall/turtle.yml": "position: [10, 20]", "study/turtle.yml": "name: Other"})
    now = do(me, "ride turtle; north; fd 1").value
    assert (now.x, now.y) == (10, 21)


def test_an_authors_drawing_is_kept(me):
    art = b'<svg xmlns="http://www.w3.org/2000/svg"><!-- rug --><circle r="9"/></svg>'
    (me.world.root / "hall/floor.svg").write_bytes(art)
    assert do(me, "fd 10") and len(floor(me)) == 1
    assert drawing.read((me.world.root / "hall/floor.svg").read_bytes()).backdrop == art
    me.do("clean")
    assert (me.world.root / "hall/floor.svg").read_bytes() == art


WORDS = """fd rt repeat if to end f :x [ ] ( ) - * / = 2 -1 1e308 " "a #f
    sqrt random stop op setpc make print"""


@given(st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join) | st.text(max_size=20))
def test_logo_raises_only_our_own_errors(program):
    turtle = Turtle((0.0, 0.0), 0.0, True, "red", 2)
    with suppress(CommandError):
        words, procedures = reading.read(program)
        compiler.run(words, {each.name: each for each in procedures}, Machine(turtle))
    assert 0 <= turtle.heading <= 360


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("forea", ["foreach"]),
        ("SETLABELH", ["setlabelheight"]),
        ("repeat 4 [forea", ["[foreach"]),
        ("repeat 4 [fd 10 spi", ["spiral"]),
        ("arc 90 (sqr", ["(sqrt"]),
        ("spiral repc", ["repcount"]),
        ("to star :n forea", ["foreach"]),
        ("butf", []),  # It reports a value, so no line begins with it.
        ('print "forea', []),
        ("fd ", []),
        ("get forea", []),
    ],
)
def test_tab_completes_logo_for_a_rider(me, line, offered):
    me.do("to spiral :n fd :n end")
    assert session_of(me).complete(line)[1] == offered
    me.do("dismount")
    assert session_of(me).complete(line)[1] == []
