"""The pieces of an SVG picture.

A picture in a saved notebook cannot see the theme, so its colours are chosen to suit both: dark
text only on a solid fill, and mid greys for whatever lies straight on the page.
"""

from __future__ import annotations

import unicodedata

from moollm_nb.render.prose import escaped
from moollm_nb.render.text import one_line

INK = "#1f2633"
QUIET = "#566178"
GREY = "#808aa0"
CARD = "#eef3fb"
EDGE = "#9db2d3"
GOLD = "#e8a317"
GOLD_CARD = "#ffe9ad"
ALARM = "#e0564f"

_FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"
_EMS = dict.fromkeys("ijl.,:;'!|I ", 0.29) | dict.fromkeys("ftr-/()", 0.38)
_EMS |= dict.fromkeys("mwMW@%…—", 0.95)


def tag(name: str, *markup: str, **attributes: object) -> str:
    """Wrap safe markup in an element. `class_` gives class, and `font_size` font-size."""
    written = "".join(
        f' {key.strip("_").replace("_", "-")}="{_written(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{''.join(markup)}</{name}>"


def label(words: str, x: float, y: float, size: float, **attributes: object) -> str:
    """Draw a line of text, centred on a point unless `text_anchor` says otherwise."""
    attributes = {"text_anchor": "middle", "fill": INK} | attributes
    return tag("text", escaped(words), x=x, y=y + 0.35 * size, font_size=size, **attributes)


def canvas(x: float, y: float, width: float, height: float, *markup: str) -> str:
    return tag(
        "svg",
        *markup,
        xmlns="http://www.w3.org/2000/svg",
        viewBox=" ".join(map(_written, (x, y, width, height))),
        width=width,
        height=height,
        font_family=_FONT,
    )


def width_of(words: str, size: float) -> float:
    """Estimate how wide text will be. Fonts vary, so this errs on the wide side."""
    return size * sum(map(_ems, words))


def fit(words: str, width: float, size: float) -> str:
    """Cut text short to fit a width."""
    line = one_line(words, 200)
    limit = len(line)
    while limit > 1 and width_of(one_line(line, limit), size) > width:
        limit -= 1
    return one_line(line, limit)


def _ems(character: str) -> float:
    if character in _EMS:
        return _EMS[character]
    if unicodedata.category(character) in ("Mn", "Cf"):
        return 0
    if unicodedata.east_asian_width(character) in "WF" or ord(character) >= 0x2600:
        return 1.25
    return 0.74 if character.isupper() else 0.59


def _written(value: object) -> str:
    return f"{round(value, 1):g}" if isinstance(value, float) else escaped(str(value))
