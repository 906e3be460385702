"""A still picture of a pie menu."""

from __future__ import annotations

from math import cos, radians, sin
from textwrap import wrap

from moollm_nb.commands.reply import Menu
from moollm_nb.render.html import block_html, picture_html
from moollm_nb.render.shapes import (
    CARD,
    EDGE,
    GOLD,
    GOLD_CARD,
    GREY,
    canvas,
    fit,
    label,
    tag,
    width_of,
)
from moollm_nb.render.slices import Slice, arrange
from moollm_nb.render.text import block_text, one_line, shorten

HUB, RIM = 50, 104
_POINTS = ("N", "NE", "E", "SE", "S", "SW", "W", "NW")
_SIZE = 14
_WIDEST_LABEL = 160


@block_html.register
def _menu(menu: Menu) -> str:
    return f"<div>{picture_html(pie_svg(menu), one_line(block_text(menu), 2000))}</div>"


def pie_svg(menu: Menu) -> str:
    """Draw the outer ring of a menu."""
    ring = {each.direction: each for each in arrange(menu.choices)}
    wedges = [_wedge(direction, ring.get(direction)) for direction in range(8)]
    return canvas(-350, -150, 700, 300, *wedges, _hub(menu.title), *map(_label, ring.values()))


def _wedge(direction: int, held: Slice | None) -> str:
    def corner(radius: int, side: int) -> str:
        x, y = _point(45 * direction + 21.3 * side, radius)
        return f"{x:.1f} {y:.1f}"

    inner = HUB + 4
    outline = (
        f"M{corner(inner, -1)}L{corner(RIM, -1)}A{RIM} {RIM} 0 0 1 {corner(RIM, 1)}"
        f"L{corner(inner, 1)}A{inner} {inner} 0 0 0 {corner(inner, -1)}Z"
    )
    if held is None or not held.choice.enabled:
        return tag("path", d=outline, fill=GREY, fill_opacity="0.12")
    wedge = tag("path", d=outline, fill=GOLD if held.choice.default else EDGE, fill_opacity="0.75")
    is_a_way = held.choice.bearing == 45 * direction and held.choice.icon != "🔒"
    icon = _POINTS[direction] if is_a_way else held.choice.icon
    return wedge + label(icon, *_point(45 * direction, 80), 13 if icon[:1].isalnum() else 22)


def _hub(title: str) -> str:
    lines = wrap(one_line(title), 13, max_lines=3, placeholder="…", break_long_words=False)
    widest = max((width_of(line, 1) for line in lines), default=1)
    size = max(8.0, min(12.0, (2 * HUB - 11) / max(widest, 1)))  # Shrink a word before cutting it.
    top = -7.5 * (len(lines) - 1)
    words = [
        label(fit(line, 2 * HUB - 10, size), 0, top + 15 * row, size, font_weight="bold")
        for row, line in enumerate(lines)
    ]
    return tag("g", tag("circle", r=HUB, fill=CARD, stroke=EDGE), *words)


def _label(held: Slice) -> str:
    """Draw a slice's label. Labels lie in five rows and grow outward, so no two can meet."""
    choice = held.choice
    words = ("★ " if choice.default else "") + _whole_words(choice.label)
    words += "" if choice.score is None else f" · {choice.score:.4g}"
    words += " ›" if held.submenu else ""
    width = width_of(words, _SIZE) + 24
    x, y = _point(45 * held.direction, RIM + 22)
    if held.direction % 4:
        x += (width / 2 - (2 if held.direction % 2 else 12)) * (1 if x > 0 else -1)
    fill, stroke = (GOLD_CARD, GOLD) if choice.default else (CARD, EDGE)
    pill = tag(
        "rect", x=x - width / 2, y=y - 14, width=width, height=28, rx=14, fill=fill, stroke=stroke
    )
    return tag("g", pill, label(words, x, y, _SIZE), opacity=None if choice.enabled else "0.55")


def _whole_words(words: str) -> str:
    """Cut a label to fit, between words if any whole word fits."""
    return shorten(words, len(fit(words, _WIDEST_LABEL, _SIZE)))


def _point(bearing: float, radius: float) -> tuple[float, float]:
    return radius * sin(radians(bearing)), -radius * cos(radians(bearing))
