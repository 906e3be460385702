"""Logo's graphics words, and what they leave in floor.svg and in the turtle's file."""

from itertools import pairwise
from math import dist
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moollm_nb.features.floor import drawing, flooding, reversing
from moollm_nb.features.floor.rendering import floor_svg
from moollm_nb.features.floor.strokes import Stroke
from moollm_nb.features.turtle.logo.turtle import Turtle
from tests.worlds import do, files_of, refused

EVERYTHING = """setbg 1 ht wrap setpalette 20 [10 20 30] setpc 20 setlabelheight 30 label [Hi there]
    filled 4 [repeat 3 [fd 50 rt 120]] wait 30 circle 20 fd 500 pe bk 10 px bk 50"""


@pytest.fixture
def me(house):
    do(house, "create turtle; ride turtle")
    return house


def plan(me):
    return me.do("floor").value


def lines(me):
    return [each.points for each in plan(me).strokes]


def printed(me, program):
    return me.do(program).text.partition("The turtle")[0].strip()


def floor_file(me):
    return me.world.root / "hall/floor.svg"


@pytest.mark.parametrize(
    ("program", "shown"),
    [
        ("setx 30 sety -40 show pos", "[30 -40]"),
        ("setpos [10 -20] show ycor", "-20"),
        ("show towards [10 0]", "90"),
        ("show towards [-5 -5]", "225"),
        ("bk 10 fd 10 show towards [0 0]", "0"),
        ("show shownp", "true"),
        ("ht show shown?", "false"),
        ("pu show pendownp", "false"),
        ("pu pe show pen", "[pendown erase [2 2] [91.4 27 37.6]]"),
        ("px pu pd show penmode", "reverse"),
        ('setpc 3 make "p pen setpc 1 pu setpen :p show pen', "[pendown paint [2 2] 3]"),
        ("setpc 4 setpc pencolor + 1 show pc", "5"),
        ("setpc [50 0 99] show pencolor", "[50 0 99]"),
        ("setpc [255 0 51] show pencolor", "[100 0 20]"),
        ("setpc navy show pencolor", "navy"),
        ("setpc tan show pencolor", "9"),
        ("setpensize [5 5] show pensize", "[5 5]"),
        ("show palette 6", "[100 100 0]"),
        ("setpalette 40 [1 2 3] show palette 40", "[1 2 3]"),
        ("show background", "7"),
        ('fence catch "error [fd 999] show pos', "[0 0]"),
        ("fence show turtlemode", "fence"),
        ("setlabelheight 20 show labelsize", "[12 20]"),
        ("fullscreen splitscreen textscreen cleartext fs ss ts ct show pos", "[0 0]"),
    ],
)
def test_the_turtle_reports_on_itself(me, program, shown):
    assert printed(me, program) == shown


def test_settings_last_in_the_turtles_file(me):
    me.do("pe ht wrap setlabelheight 9 setpalette 9 [0 0 100] setbg 0")
    me.do("setpalette 30 [100 0 0]")
    kept = (me.world.root / "hall/turtle.yml").read_text()
    assert all(each in kept for each in ("pen_mode: erase", "shown: false", "edges: wrap"))
    asked = "show penmode show shownp show turtlemode show palette 9 show labelsize show bg"
    assert printed(me, asked).split("\n") == ["erase", "false", "wrap", "[0 0 100]", "[5.4 9]", "0"]
    assert "turtle" not in me.do("lint").text


def test_it_all_undoes_and_is_the_same_in_a_fork(me):
    before, fork = files_of(me.world.root), me.fork()
    fork.do(EVERYTHING)
    assert files_of(me.world.root) == before
    me.do(EVERYTHING)
    assert plan(me) == plan(fork)
    ElementTree.fromstring(floor_file(me).read_bytes())
    assert plan(me).backdrop is None
    me.do("undo")
    assert files_of(me.world.root) == before


def test_an_arc_runs_clockwise_around_a_turtle_that_stays(me):
    now = me.do("rt 90 arc 90 50 pu circle 9 pd circle 30").value
    arc, circle = lines(me)
    assert (arc[0], arc[-1], now.x, now.y, now.heading) == ((50, 0), (0, -50), 0, 0, 90)
    assert circle[0] == circle[-1]
    assert {round(dist(each, (0, 0))) for each in circle} == {30}


def test_filled_closes_its_polygon_and_lies_under_its_labels(me):
    me.do('pu filled "gold [fd 50 label "A setxy 50 50] filled 1 [circle 10]')
    shape, label, disc = plan(me).strokes
    assert (shape.fill, shape.points) == ("gold", ((0, 0), (0, 50), (50, 50), (0, 0)))
    assert (label.text, disc.fill, len(disc.points)) == ("A", "blue", 73)
    do(me, "select eraser; click 0,20")
    assert plan(me).strokes == (label, disc)


def is_inside(outline, x, y):
    crossed = [
        ax + (y - ay) * (bx - ax) / (by - ay)
        for (ax, ay), (bx, by) in pairwise(outline)
        if (ay > y) != (by > y)
    ]
    return sum(each > x for each in crossed) % 2 == 1


@pytest.mark.parametrize(
    ("program", "inside", "outside"),
    [
        ("circle 50; fill", [(0, 0), (48, 0), (-34, 34)], [(51, 0), (36, 36)]),
        ("circle 50 circle 20; pu fd 30 fill", [(30, 0), (0, -48)], [(0, 0), (5, 15), (0, 52)]),
        ("setpensize 0.1 rt 31 repeat 3 [fd 90 rt 120] rt 30 fd 20 fill", [(45, 25)], [(-5, 0)]),
        ("circle 50 pe fd 60 pu home fill", [(0, 0), (190, 190)], []),
        ("circle 50 fill; cs circle 90 fill cs circle 99 fill", [(0, 95)], [(0, 101)]),
        ("circle 50 fill circle 900 fill", [(0, 0)], [(0, 60)]),
    ],
)
def test_fill_floods_as_far_as_the_lines(me, program, inside, outside):
    do(me, program)
    flood = plan(me).strokes[-1]
    assert (flood.fill, flood.width) == ("#e94560", 0)
    assert [each for each in inside + outside if is_inside(flood.points, *each)] == inside


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_label_stays_text(me, encoding):
    floor_file(me).write_text('<svg xmlns="http://www.w3.org/2000/svg">\n</svg>', encoding)
    me.do("pu label [<b>Café</b> &amp 🐢]")
    text = "<b>Café</b> &amp 🐢"
    assert [each.text for each in plan(me).strokes] == [text]
    for svg in (floor_file(me).read_text(encoding), floor_svg(plan(me))):
        assert text in ElementTree.fromstring(svg).itertext()
    me.do("clean")
    assert "text" not in floor_file(me).read_text(encoding)


def test_the_erasing_pen_follows_the_background_which_clean_keeps(me):
    do(me, "fd 50 pe bk 20; setbg navy")
    assert 'class="pen erase" stroke="navy"' in floor_file(me).read_text()
    assert floor_svg(plan(me)).count('"navy"') == 2
    me.do("cs")
    assert (plan(me).strokes, plan(me).background) == ((), "navy")
    me.do('setbg "none')
    assert "rect" not in floor_file(me).read_text()


@pytest.mark.parametrize(
    ("program", "left"),
    [
        ("fd 100; px bk 100", []),
        ("fd 100 bk 100; px fd 30", [((0, 30), (0, 100), (0, 30))]),
        ("fd 50; px fd 20 bk 40", [((0, 0), (0, 30))]),
        ("fd 50 pe bk 50; px fd 50", [((0, 0), (0, 50)), ((0, 50), (0, 0)), ((0, 0), (0, 50))]),
        ("rt 33 px circle 70; circle 70", []),
        ("rt 17.3 fd 91; px repeat 7 [bk 13]", []),
        ('px label "Hi; label "Hi', []),
    ],
)
def test_the_reversing_pen_removes_what_it_retraces(me, program, left):
    do(me, program)
    assert lines(me) == left


@given(st.lists(st.integers(-9, 9), min_size=2, max_size=12))
def test_reversing_leaves_what_was_crossed_an_odd_number_of_times(stops):
    _, left = reversing.settle([], [Stroke(tuple((x, 0) for x in stops), reverses=True)])

    def crossings(xs, at):
        return sum(min(pair) < at < max(pair) for pair in pairwise(xs))

    for at in (x + 0.5 for x in range(-9, 9)):
        drawn = sum(crossings([x for x, _ in each.points], at) for each in left)
        assert drawn == crossings(stops, at) % 2


def test_wrap_goes_on_from_the_opposite_wall(me):
    me.do("wrap fd 200 fd 50 rt 90 bk 650")
    assert lines(me) == [
        ((0, 0), (0, 200)),
        ((0, -200), (0, -150), (-200, -150)),
        ((200, -150), (-200, -150)),
        ((200, -150), (150, -150)),
    ]


@given(st.integers(0, 359), st.lists(st.integers(-2000, 2000), max_size=4))
def test_wrapping_loses_no_length_and_stays_inside(heading, steps):
    turtle = Turtle((0.0, 0.0), heading, True, "red", 2)
    turtle.set_edges("wrap")
    for step in steps:
        turtle.forward(step)
    pieces = [pair for each in turtle.strokes() for pair in pairwise(each.points)]
    assert sum(dist(*pair) for pair in pieces) == pytest.approx(sum(map(abs, steps)), abs=1e-3)
    assert all(abs(part) < 200.001 for pair in pieces for point in pair for part in point)


def test_a_hidden_turtle_is_listed_but_not_drawn(me):
    assert "moollm-is-turtle" in floor_svg(plan(me))
    me.do("hideturtle")
    assert "moollm-is-turtle" not in floor_svg(plan(me))
    assert "hidden" in me.do("floor").text


def test_a_taught_word_keeps_its_meaning(me):
    do(me, "to circle :side repeat 4 [fd :side rt 90] end; circle 10")
    assert len(lines(me)[0]) == 5


def test_an_authors_text_is_theirs():
    art = b'<svg><text x="1">Hi</text><text class="pen" style="fill:red">Ho</text></svg>'
    assert (drawing.read(art).backdrop, drawing.without_strokes(art)) == (art, art)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("fence fd 100 fd 101", "out of bounds"),
        ("setpos [1 2 3]", "two numbers"),
        ("setpos [a 2]", "needs a number"),
        ("setpc [1 2]", "red, green and blue"),
        ("setbg [0 0 300]", "from 0 to 100"),
        ("setpalette 3 [0 0 0]", "8 to 255"),
        ("setpensize [0 0]", "above 0"),
        ("setpen [1]", "list from PEN"),
        ("setlabelheight 0", "from 1 to 1,000"),
        ('label "' + "x" * 1001, "at most 1,000 characters"),
        ("filled 1 [filled 2 [fd 1]]", "inside another"),
        ("circle 1e9", "from the centre"),
        ("wait -1", "from 0 up"),
        ("wrap repeat 999 [fd 900000]", "200,000 lines"),
        ("px repeat 3000 [fd 9 pu bk 9 setx xcor + 1 pd]", "2,000,000 pairs"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(me, line, message):
    assert message in refused(me, line)


def test_filling_has_a_limit(me, monkeypatch):
    monkeypatch.setattr(flooding, "MOST_RUNS", 5000)
    assert "more than 5,000 runs" in refused(me, "repeat 9 [fill]")
