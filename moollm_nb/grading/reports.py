"""Grades as a table to read, and as rows for a spreadsheet."""

import csv
import re
from collections.abc import Sequence
from typing import TextIO

from moollm_nb.commands.reply import Reply, Table
from moollm_nb.grading.grades import Grade
from moollm_nb.render.text import as_text, one_line

MOST_REFUSED = 100  # That a row lists. The rest are counted.
_OURS = ("submission", "score", "outcome", "moves", "refused", "problem")
_LOOKS_LIKE_A_VALUE = re.compile(r"[\d\s.,:/%e-]*\d[\s%]*|true|false", re.IGNORECASE)


def as_table(grades: Sequence[Grade], goals: Sequence[str]) -> str:
    """Return a row for each grade, and under them each one's problem or first refused lines."""
    rows = tuple((*map(str, _row(each, goals)), str(len(each.refused) or "")) for each in grades)
    table = as_text(Reply(Table(tuple(_headings(goals)[:-1]), rows)))
    notes = [
        one_line(f"{each.submission}: {each.problem or 'Refused: ' + _refused(each, 5, '; ')}")
        for each in grades
        if each.problem or each.refused
    ]
    return "\n".join([table, *[""] * bool(notes), *notes])


def write_csv(file: TextIO, grades: Sequence[Grade], goals: Sequence[str]) -> None:
    rows = ([*_row(e, goals), _refused(e, MOST_REFUSED, "\n"), e.problem] for e in grades)
    writer = csv.writer(file)
    writer.writerow(map(_kept_as_text, _headings(goals)))
    writer.writerows(map(_kept_as_text, row) for row in rows)


def _headings(goals: Sequence[str]) -> list[str]:
    return [*_OURS[:3], *(f"goal {id}" if id in _OURS else id for id in goals), *_OURS[3:]]


def _row(grade: Grade, goals: Sequence[str]) -> list[object]:
    met = [{True: "yes", False: "no", None: ""}[grade.goals.get(id)] for id in goals]
    row = [grade.submission, grade.score, grade.outcome, *met, grade.moves]
    return ["" if each is None else each for each in row]


def _refused(grade: Grade, most: int, separator: str) -> str:
    more = [f"and {len(grade.refused) - most:,} more"] if len(grade.refused) > most else []
    return separator.join([*(one_line(each, 200) for each in grade.refused[:most]), *more])


def _kept_as_text(cell: object) -> object:
    """Put an apostrophe before text that a spreadsheet would read as a formula, number or date."""
    if not isinstance(cell, str):
        return cell
    is_a_formula = cell.lstrip()[:1] in tuple("=+-@") or cell[:1] in tuple("\t\r")
    return f"'{cell}" if is_a_formula or _LOOKS_LIKE_A_VALUE.fullmatch(cell) else cell
