from moollm_nb.commands.reply import Plot, Table
from tests.experiments.garden import BERRIES, garden, sweep


def blocks(result, kind):
    return [each for each in result._shown._reply.blocks if isinstance(each, kind)]


def test_a_line_is_the_mean_and_a_band_the_range_over_seeds(tmp_path):
    result = sweep(garden(tmp_path), seeds=range(4), record=BERRIES | {"place": "room"})
    (plot,) = blocks(result, Plot)  # Text cannot be plotted.
    by_tick = result.only(rain=4).to_frame().groupby("tick").berries
    assert [name for name, _ in plot.series] == ["rain=1", "rain=4"]
    assert plot.series[1][1] == tuple(by_tick.mean().items())
    assert plot.bands[1] == tuple(by_tick.agg(["min", "max"]).itertuples(name=None))
    _, low, high = plot.bands[1][-1]
    ending = f"{by_tick.mean()[6]:.3g} ({low:g} to {high:g})"
    assert blocks(result, Table)[0].rows[1] == ("4", ending, "bed") and ending in repr(result)


def test_with_nothing_recorded_the_mean_needs_are_plotted(tmp_path):
    result = sweep(garden(tmp_path), ticks=2, vary=None, record=None)
    assert [(each.measure, each.series) for each in blocks(result, Plot)] == [
        ("mean hunger", (("", ((0, 6), (1, 5), (2, 6))),))
    ]
    assert result.rows[0] == {"seed": 0, "tick": 0}
    assert "Nothing was recorded" in repr(sweep("blank", vary=None, record=None))


def test_many_combinations_are_cut_short_with_a_note(tmp_path):
    result = sweep(garden(tmp_path), ticks=0, seeds=[0], vary={"room": range(25)})
    assert len(blocks(result, Plot)[0].series) == 24 and "first 24 of 25" in repr(result)
