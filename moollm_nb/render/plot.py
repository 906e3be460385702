"""A line chart of some levels over time."""

from collections.abc import Iterator

from moollm_nb.commands.reply import Plot
from moollm_nb.render.html import block_html, picture_html
from moollm_nb.render.prose import escaped
from moollm_nb.render.text import block_text, one_line

WIDTH, HEIGHT, LEFT, TOP = 420, 160, 40, 34
INK = "#7d8696"  # Reads on a light page and on a dark one.
COLOURS = ("#3d86d8", "#e0812f", "#2e9e6f", "#d0506a", "#9a6bd6", "#1f9ba8", "#b08d1a", "#8892aa")


@block_text.register
def _text(block: Plot) -> str:
    return block.title


@block_html.register
def _html(block: Plot) -> str:
    height = TOP + max(HEIGHT + 36, 18 * len(block.series))
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 150}" height="{height}" '
        f'font-family="sans-serif" font-size="12" fill="{INK}">{"".join(_parts(block))}</svg>'
    )
    return f"<div>{picture_html(svg, block.title)}</div>"


def _parts(block: Plot) -> Iterator[str]:
    ticks = [tick for _, points in block.series for tick, _ in points]
    first, span = min(ticks), max(max(ticks) - min(ticks), 1)

    def at(tick: float, level: float) -> tuple[float, float]:
        share = min(max(level / block.top, 0), 1)
        return round(LEFT + WIDTH * (tick - first) / span, 1), round(TOP + HEIGHT * (1 - share), 1)

    yield f'<text x="{LEFT}" y="18" font-size="14" font-weight="bold">{escaped(block.title)}</text>'
    for level in (0, block.top / 2, block.top):
        _, y = at(first, level)
        yield f'<path d="M{LEFT} {y}h{WIDTH}" stroke="{INK}" stroke-opacity="0.3"/>'
        yield f'<text x="{LEFT - 6}" y="{y + 4}" text-anchor="end">{level:g}</text>'
    for tick, anchor in ((first, "start"), (first + span, "end")):
        x, y = at(tick, 0)
        yield f'<text x="{x}" y="{y + 18}" text-anchor="{anchor}">tick {tick}</text>'
    for index, (name, points) in enumerate(block.series):
        colour, line = COLOURS[index % len(COLOURS)], [at(*point) for point in points]
        path = " ".join(f"{x},{y}" for x, y in line)
        yield f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="2"/>'
        yield f'<circle cx="{line[-1][0]}" cy="{line[-1][1]}" r="3" fill="{colour}"/>'
        x, y = LEFT + WIDTH + 14, TOP + 8 + 18 * index
        yield f'<text x="{x}" y="{y}" fill="{colour}">● {escaped(one_line(name, 18))}</text>'
