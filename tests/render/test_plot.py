import math
from xml.etree.ElementTree import fromstring

import pytest

from moollm_nb.commands.reply import Plot
from moollm_nb.render.plot import HEIGHT, LEFT, TOP, WIDTH, plot_svg
from moollm_nb.render.text import block_text


def drawn(*levels, **more):
    return fromstring(plot_svg(Plot("A <plot>", (("a & b", tuple(enumerate(levels))),), **more)))


def shapes(svg, kind="polyline"):
    lists = (each.get("points").split() for each in svg.iterfind(f"{{*}}{kind}"))
    return [[tuple(map(float, point.split(","))) for point in each] for each in lists]


def level_labels(svg):
    return [each.text for each in svg.iterfind("{*}text[@text-anchor='end']")]


@pytest.mark.parametrize(
    ("levels", "labels"),
    [
        ((-7, 12), "-10 -5 0 5 10 15"),
        ((0.3, 0.7), "0.3 0.4 0.5 0.6 0.7"),
        ((4, 4), "0 1 2 3 4"),
        ((0,), "0 0.2 0.4 0.6 0.8 1"),
        ((math.nan,), "0 0.2 0.4 0.6 0.8 1"),
    ],
)
def test_the_scale_fits_the_levels_in_round_steps(levels, labels):
    assert level_labels(drawn(*levels)) == labels.split()


def test_a_given_top_fixes_the_scale():
    assert shapes(drawn(5, 99, top=10)) == [[(LEFT, TOP + HEIGHT / 2), (LEFT + WIDTH, TOP)]]


def test_a_band_is_drawn_and_is_inside_the_scale():
    svg = drawn(2, 2, bands=(((0, 0, 4), (1, 2, 2)),), measure="food")
    middle = (LEFT + WIDTH, TOP + HEIGHT / 2)
    assert shapes(svg, "polygon") == [[(LEFT, TOP + HEIGHT), middle, middle, (LEFT, TOP)]]
    assert {"food", "tick", "a & b", "A <plot>"} <= set(svg.itertext())


def test_a_line_is_broken_where_there_is_no_level():
    assert list(map(len, shapes(drawn(1, 2, math.nan, 3, math.inf)))) == [2, 1]


def test_the_text_form_has_a_row_of_bars_for_each_line():
    series = (("up", tuple(enumerate([0, 3, math.nan, 10]))), ("flat", ((0, 10),)))
    assert block_text(Plot("Food", series, measure="food")).splitlines() == [
        *("Food, from 0 to 10", "up   ▁▃ █", "flat █")
    ]


def test_a_long_line_is_thinned_and_keeps_its_spike():
    (line,) = shapes(drawn(*[0] * 5003, 10, *[0] * 5000))
    assert len(line) <= 2 * (WIDTH + 1) and min(y for _, y in line) == TOP
