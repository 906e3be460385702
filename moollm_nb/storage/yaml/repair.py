"""Nearly-YAML, read as its author meant it.

A repair is made in memory only. It keeps every line in its place and changes the length of nothing
but indentation, so that a place in the repaired text can be found again in the file.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

from moollm_nb.storage.yaml import whitespace
from moollm_nb.storage.yaml.loading import FILLER, Fault, PastLimit, Problem, hide, load

# Work is counted in characters parsed, over all the attempts on one file.
MAX_REPAIR_WORK = 30_000_000
_COST_OF_AN_ATTEMPT = 1500
_COST_OF_A_LINE = 40
_LONGEST_LINE = 10_000
_LINES_TO_LOOK_BACK = 30

_QUOTED = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^']|'')*+')"""
_LINE = re.compile(
    rf"""(?P<lead>\ *+(?:-\ +)*+)
         (?P<key>(?:{_QUOTED}\ *|\[[^][]*\]|[^"'\[{{\#](?:(?!\ \#).)*?):(?:\s+|$))?
         (?P<value>(?:(?<!\w)"[^"]*"|^'[^']*'|.)*?)
         (?P<comment>(?:(?<!\s)\s+\#.*|(?<!\s)\s*|(?<=\s)\#.*|)$)""",
    re.VERBOSE,
)
_FENCE = re.compile(r"^```(?=[\w ]*$)", re.MULTILINE)
_ESCAPED_PAIR = re.compile(r"\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}")
_SIGNS = "\"'*&!@`%|>[]{},?-:"
_SIGN_IN_FLOW = re.compile(r"(?:(?<=[\[{,])|(?<=[,:] ))[*@`%]|(?<=\w)\?")
_COLON_OR_HASH = re.compile(r":(?=\s|$)|(?<=\s)#")


@dataclass(frozen=True)
class Repair:
    """A text as mended so far, what was done to it, and the fault that remains, if any."""

    text: str
    problems: list[Problem]
    fault: Fault | None


class Attempts:
    """Trial parses, counted so that a hopeless file is given up quickly."""

    def __init__(self) -> None:
        self.work = 0

    def fault_in(self, text: str) -> Fault | None:
        """Why this text does not parse, or None if it does."""
        try:
            load(text)
        except Fault as fault:
            self._spend(text, fault)
            return fault
        self._spend(text, None)
        return None

    def _spend(self, text: str, fault: Fault | None) -> None:
        lines = text.count("\n") + 1
        parsed = min(fault.row + 1, lines) if fault else lines
        self.work += _COST_OF_AN_ATTEMPT + lines + parsed * (_COST_OF_A_LINE + len(text) // lines)
        if self.work > MAX_REPAIR_WORK:
            raise PastLimit(0, "there are too many mistakes to mend within the repair limit")


def repair(text: str, attempts: Attempts) -> Repair:
    """The best reading of a text: it parses, or gets furthest, with the fewest changes."""
    text, controls = whitespace.without_controls(text)
    text, fences = _without_fences(text)
    readings = []
    for tab in (None, 4, 2, 8) if re.search(r"^ *\t", text, re.MULTILINE) else (None,):
        spaced, margins = whitespace.with_plain_margins(text, tab)
        mended = mend_lines(spaced, attempts)
        readings.append(
            Repair(mended.text, controls + fences + margins + mended.problems, mended.fault)
        )
        if not mended.fault and not mended.problems:
            return readings[-1]
    return min(readings, key=_badness)


def _without_fences(text: str) -> tuple[str, list[Problem]]:
    """YAML pasted with its Markdown fence, which is read as a comment."""
    if not (fence := _FENCE.search(text)):
        return text, []
    line = text.count("\n", 0, fence.start()) + 1
    return _FENCE.sub("#``", text), [Problem("repaired", line, "a Markdown fence; left out")]


def _badness(reading: Repair) -> tuple[int, int]:
    return (1, -reading.fault.row) if reading.fault else (0, len(reading.problems))


def mend_lines(text: str, attempts: Attempts) -> Repair:
    """Mend one blamed line after another, for as long as each gets the parser further."""
    lines, problems = text.split("\n"), []
    fault = attempts.fault_in(text)
    while fault:
        for row, line, cause in _suspects(lines, fault, attempts):
            trial = [*lines[:row], line, *lines[row + 1 :]]
            later = attempts.fault_in("\n".join(trial))
            if not later or later.row > fault.row:
                problems.append(Problem("repaired", row + 1, f"{cause}; read as text"))
                lines, fault = trial, later
                break
        else:
            break
    return Repair("\n".join(lines), problems, fault)


def _suspects(lines: list[str], fault: Fault, attempts: Attempts) -> Iterator[tuple[int, str, str]]:
    """Other spellings for the blamed line, and for earlier ones that may have left a quote open."""
    blamed = min(fault.row, len(lines) - 1)
    yield from _drawing(lines, blamed)
    for row in range(blamed, max(blamed - _LINES_TO_LOOK_BACK, -1), -1):
        line = lines[row]
        if len(line) <= _LONGEST_LINE and attempts.fault_in(line):
            for spelling, cause in _spellings(line):
                if spelling != line and not attempts.fault_in(spelling.removesuffix(",")):
                    yield row, spelling, cause


def _drawing(lines: list[str], blamed: int) -> Iterator[tuple[int, str, str]]:
    """Mend a drawing under a `|`, whose first line sets the margin but is not the leftmost."""
    margin = indent_of(lines[blamed])
    if re.match(r" *(?:[\w-]+:(?: |$)|- |$)", lines[blamed]):
        return
    first = blamed
    for row in range(blamed - 1, -1, -1):
        if not lines[row].strip():
            continue
        if indent_of(lines[row]) >= margin:
            first = row
            continue
        line, extra = lines[first], indent_of(lines[first]) - margin
        if extra > 0 and re.search(r" [|>][-+]?(?: +#.*| *)$", lines[row]):
            spelling = line[:margin] + hide(" " * extra) + line[margin + extra :]
            yield first, spelling, "the first line under | is indented more than a later one"
        return


def indent_of(line: str) -> int:
    """The number of spaces that a line starts with."""
    return len(line) - len(line.lstrip(" "))


def _spellings(line: str) -> Iterator[tuple[str, str]]:
    """Options to read a faulty line, the gentlest first, each with what was wrong."""
    if not (parts := _LINE.match(line)) or parts["value"].startswith("\t"):
        return
    lead, key, value, comment = (part or "" for part in parts.groups())
    if "\t" in line:
        yield line.replace("\t", " "), "a tab between words"
    yield _ESCAPED_PAIR.sub(_as_one_character, line), "a character is escaped in halves, as in JSON"
    if key.startswith(tuple("*&!@`%|>")):
        cause, key = f"a key starts with {key[0]}", hide(key[0]) + key[1:]
        yield lead + key + value + comment, cause
    if re.fullmatch(_QUOTED, value):
        value = re.sub(r'\\\\|\\"|(\\)', lambda pair: hide(pair[1]) if pair[1] else pair[0], value)
        yield lead + key + value + comment, "a backslash inside double quotes"
        return
    if value.startswith(("[", "{")):
        signs_hidden = _SIGN_IN_FLOW.sub(lambda sign: hide(sign[0]), value)
        yield lead + key + signs_hidden + comment, "an item in brackets needs quotes"
        if not _closes_early(value):
            return  # A list or map gone wrong is not a sentence.
    if value:
        yield lead + key + _as_text(value) + comment, _cause(value)


def _as_one_character(pair: re.Match[str]) -> str:
    return str(json.loads(f'"{pair[0]}"')).ljust(len(pair[0]), FILLER)


def _closes_early(value: str) -> bool:
    """Whether words follow the bracket that closes the first, as in `[OPEN] all night`."""
    depth = 0
    for bracket in re.finditer(r"[][{}]", value):
        depth += 1 if bracket[0] in "[{" else -1
        if depth == 0:
            return bool(value[bracket.end() :].strip(" ,]}"))
    return False


def _as_text(value: str) -> str:
    first = hide(value[0]) if value[0] in _SIGNS else value[0]
    return first + _COLON_OR_HASH.sub(lambda sign: hide(sign[0]), value[1:])


def _cause(value: str) -> str:
    if re.match(_QUOTED, value):
        return "text follows a closing quote"
    if value[0] in "\"'":
        return "a quote is never closed"
    if value[0] in _SIGNS:
        return f"an unquoted value starts with {value[0]}"
    return 'an unquoted value contains ": "'
