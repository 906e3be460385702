"""Invisible characters that upset YAML, made harmless without moving any line."""

import re
from collections.abc import Iterator

from moollm_nb.storage.yaml.loading import Problem, hide

ODD_SPACES = "\xa0\u2002\u2003\u2007\u2009\u202f\u3000"
NO_WIDTH = "\u200b\ufeff"
_CONTROLS = "\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f\ufffe\uffff"
# YAML 1.1 ends a line at these; editors, and so our line numbers, do not.
_FALSE_LINE_ENDS = "\x85\u2028\u2029"

_CONTROL = re.compile(f"[{_CONTROLS}]")
_LEADING_CONTROLS = re.compile(f"^[{_CONTROLS}]+", re.MULTILINE)
_MARGIN = re.compile(f"[ \t{ODD_SPACES}{NO_WIDTH}]*")
_ODD_GAP = re.compile(rf"^(?:- +)*(?:-|[\w-]+:)[{ODD_SPACES}]+")
_OPENS_PROSE = re.compile(
    r"((?:-\s+)*)([^#].*?:\s+)?(?:[&!]\S*\s+)*[|>]([-+1-9]{0,2})(?:\s+#.*|\s*)"
)


def needs_care(text: str) -> bool:
    """Whether the text has characters that the parser would misread without complaint."""
    suspects = ODD_SPACES + NO_WIDTH + _FALSE_LINE_ENDS
    return not text.isascii() and any(character in text for character in suspects)


def without_controls(text: str) -> tuple[str, list[Problem]]:
    """The text with control characters read as spaces, or as nothing where they begin a line."""
    for character in _FALSE_LINE_ENDS:
        text = text.replace(character, hide(character))
    if not (first := _CONTROL.search(text)):
        return text, []
    line = text.count("\n", 0, first.start()) + 1
    problem = Problem("repaired", line, f"control character U+{ord(first[0]):04X}; read as a space")
    return _CONTROL.sub(" ", _LEADING_CONTROLS.sub("", text)), [problem]


def with_plain_margins(text: str, tab: int | None) -> tuple[str, list[Problem]]:
    """The text indented by plain spaces. Tabs stop every `tab` columns, or are left alone."""
    before = text.split("\n")
    after = list(_plain_margins(before, tab))
    for row, (old, new) in enumerate(zip(before, after, strict=True)):
        if old != new:
            what = "a tab" if tab and "\t" in _margin(old) else "a non-breaking or unusual space"
            problem = Problem("repaired", row + 1, f"{what} in the indentation; read as spaces")
            return "\n".join(after), [problem]
    return text, []


def _plain_margins(lines: list[str], tab: int | None) -> Iterator[str]:
    """Yield each line with a plain margin. Prose under a `|` or `>` keeps its own spaces."""
    opener: int | None = None
    prose: int | None = None
    for line in lines:
        margin = _margin(line)
        spaces, words = _as_spaces(margin, tab), line[len(margin) :]
        if opener is not None and (not words or len(spaces) >= (prose or opener + 1)):
            if words and not prose:
                plain = len(margin) - len(margin.lstrip(" "))
                prose = plain if plain > opener else len(spaces)
            yield _up_to_column(prose, margin, tab) + words if prose else spaces
            continue
        words = _ODD_GAP.sub(lambda gap: _as_spaces(gap[0], None), words)
        opener = prose = None
        if ("|" in words or ">" in words) and (header := _OPENS_PROSE.fullmatch(words[:500])):
            opener = len(spaces) + (len(header[1]) if header[2] else header[1].rfind("-"))
            if digit := header[3].strip("+-"):
                prose = opener + int(digit)
        yield spaces + words


def _margin(line: str) -> str:
    margin = _MARGIN.match(line)
    return margin[0] if margin else ""


def _as_spaces(margin: str, tab: int | None) -> str:
    spaces = margin.translate(_TO_SPACES)
    return spaces.expandtabs(tab) if tab else spaces


def _up_to_column(column: int, margin: str, tab: int | None) -> str:
    spaces = ""
    for index, character in enumerate(margin):
        if len(spaces) >= column:
            return spaces + margin[index:]
        spaces = _as_spaces(spaces + character, tab)
    return spaces


_TO_SPACES = str.maketrans(ODD_SPACES, " " * len(ODD_SPACES), NO_WIDTH)
