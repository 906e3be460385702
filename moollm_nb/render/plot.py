"""A line chart of some levels over time."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from moollm_nb.commands.reply import Plot
from moollm_nb.render.html import block_html, picture_html
from moollm_nb.render.prose import escaped
from moollm_nb.render.text import block_text, one_line

WIDTH, HEIGHT, LEFT, TOP = 420, 160, 68, 34
LONGEST_NAME = 48  # Characters, in the legend.
INK = "#7d8696"  # Reads on a light page and on a dark one.
COLOURS = ("#3d86d8", "#e0812f", "#2e9e6f", "#d0506a", "#9a6bd6", "#1f9ba8", "#b08d1a", "#8892aa")
DASHES = ("none", "6 3", "2 3")  # For when the colours run out.
BARS, MOST_BARS = "▁▂▃▄▅▆▇█", 61

Point = tuple[float, float]


@dataclass(frozen=True)
class _Axis:
    """A range of values, and the round ones in it that are worth a label."""

    low: float
    high: float
    marks: list[float]

    def share(self, value: float) -> float:
        return min(max((value - self.low) / (self.high - self.low), 0), 1)


@block_text.register
def _text(block: Plot) -> str:
    """Draw each line as a row of bars. A plot with no `measure` comes with a table instead."""
    if not block.measure:
        return block.title
    axis, indent = _level_axis(block), max((len(name) for name, _ in block.series), default=0)
    lines = [f"{one_line(block.title)}, from {axis.low:g} to {axis.high:g}"]
    for name, points in block.series:
        levels = (level for _, level in points[:: math.ceil(len(points) / MOST_BARS) or 1])
        bars = (BARS[round(7 * axis.share(n))] if math.isfinite(n) else " " for n in levels)
        lines.append(f"{one_line(name):{indent}} {''.join(bars)}")
    return "\n".join(lines)


@block_html.register
def _html(block: Plot) -> str:
    return f"<div>{picture_html(plot_svg(block), block.title)}</div>"


def plot_svg(block: Plot) -> str:
    """Draw a plot, with its title, axes and legend, as an SVG document."""
    longest = max((len(name) for name, _ in block.series), default=0)
    width = LEFT + WIDTH + 50 + 7 * min(longest, LONGEST_NAME)
    height = TOP + max(HEIGHT + 42, 18 * len(block.series))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="{INK}">'
        f"{''.join(_parts(block))}</svg>"
    )


def _parts(block: Plot) -> Iterator[str]:
    across, upright = _time_axis(block), _level_axis(block)

    def at(tick: float, level: float) -> Point:
        x, y = LEFT + WIDTH * across.share(tick), TOP + HEIGHT * (1 - upright.share(level))
        return round(x, 1), round(y, 1)

    title = escaped(one_line(block.title, 56))
    yield f'<text x="{LEFT}" y="18" font-size="14" font-weight="bold">{title}</text>'
    yield from _axes(across, upright, block.measure)
    for index, band in enumerate(block.bands):
        for part in _unbroken(band):
            edges = [_thinned(at(each[0], each[edge]) for each in part) for edge in (1, 2)]
            shape, colour = _listed(edges[0] + edges[1][::-1]), COLOURS[index % len(COLOURS)]
            yield f'<polygon points="{shape}" fill="{colour}" fill-opacity="0.2"/>'
    for index, (name, points) in enumerate(block.series):
        turns, colour = index // len(COLOURS), COLOURS[index % len(COLOURS)]
        pen = f'stroke="{colour}" stroke-width="2" stroke-dasharray="{DASHES[turns % len(DASHES)]}"'
        for part in _unbroken(points):
            line = _thinned(at(*point) for point in part)
            yield f'<polyline points="{_listed(line)}" fill="none" stroke-linejoin="round" {pen}/>'
            yield f'<circle cx="{line[-1][0]}" cy="{line[-1][1]}" r="2.5" fill="{colour}"/>'
        x, y, words = LEFT + WIDTH + 14, TOP + 8 + 18 * index, one_line(name, LONGEST_NAME)
        yield f'<path d="M{x} {y - 4}h20" {pen}/>' if name else ""
        yield f'<text x="{x + 26}" y="{y}" fill="{colour}">{escaped(words)}</text>'


def _axes(across: _Axis, upright: _Axis, measure: str) -> Iterator[str]:
    bottom = TOP + HEIGHT
    for level in upright.marks:
        y = round(bottom - HEIGHT * upright.share(level), 1)
        yield f'<path d="M{LEFT} {y}h{WIDTH}" stroke="{INK}" stroke-opacity="0.3"/>'
        yield f'<text x="{LEFT - 6}" y="{y + 4}" text-anchor="end">{level:g}</text>'
    for tick in across.marks:
        x = round(LEFT + WIDTH * across.share(tick), 1)
        yield f'<path d="M{x} {bottom}v4" stroke="{INK}"/>'
        yield f'<text x="{x}" y="{bottom + 17}" text-anchor="middle">{tick:.0f}</text>'
    yield f'<text x="{LEFT + WIDTH / 2}" y="{bottom + 34}" text-anchor="middle">tick</text>'
    turned = f'transform="translate(14 {TOP + HEIGHT / 2}) rotate(-90)"'
    yield f'<text {turned} text-anchor="middle">{escaped(one_line(measure, 30))}</text>'


def _time_axis(block: Plot) -> _Axis:
    ticks = [tick for _, points in block.series for tick, _ in points] or [0]
    first, last = min(ticks), max(max(ticks), min(ticks) + 1)
    return _Axis(first, last, _multiples(max(_round_step(last - first), 1), first, last))


def _level_axis(block: Plot) -> _Axis:
    if block.top:
        return _Axis(0, block.top, [0, block.top / 2, block.top])
    lines = (*(points for _, points in block.series), *block.bands)
    levels = [each for line in lines for point in line for each in point[1:] if abs(each) < 1e300]
    low, high = min(levels, default=0), max(levels, default=0)
    if high - low <= max(abs(high) * 1e-5, 1e-300):  # A flat line is shown against zero.
        low, high = (min(low, 0), max(high, 0)) if abs(high) > 1e-300 else (0, 1)
    step = _round_step(high - low)
    low, high = math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step
    return _Axis(low, high, _multiples(step, low, high))


def _round_step(span: float) -> float:
    """Return 1, 2 or 5 times a power of ten, so that it divides a span into at most six parts."""
    unit = 10.0 ** math.floor(math.log10(span / 6))
    return next(unit * each for each in (1, 2, 5, 10, 20) if unit * each * 6 >= span)


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [
        n * step for n in range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
    ]


def _unbroken(points: Iterable[tuple[float, ...]]) -> list[list[tuple[float, ...]]]:
    """Divide a line at its gaps."""
    parts = groupby(points, key=lambda point: all(map(math.isfinite, point)))
    return [list(part) for is_known, part in parts if is_known]


def _thinned(points: Iterable[Point]) -> list[Point]:
    """Keep the highest and lowest point of each column of pixels, so that no spike is lost."""
    kept: list[Point] = []
    for _, found in groupby(points, key=lambda point: int(point[0])):
        column = sorted(found, key=lambda point: point[1])
        kept += sorted({column[0], column[-1]})
    return kept


def _listed(points: list[Point]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)
