"""Finding the commands in what a student hands in. Nothing in it is run."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

import msgspec

from moollm_nb.rules.history.transcript import steps_that_stand
from moollm_nb.storage.steps import History
from moollm_nb.storage.store import JOURNAL
from moollm_nb.world.errors import CommandError

LARGEST_SUBMISSION = 50 * 2**20  # Bytes of a notebook, or of a copy's journal.

_LINE_MAGIC = re.compile(r"^[ \t]*(?:[\w.]{1,80} *= *)?%(\w+)(.*)", re.MULTILINE)
_CELL_MAGIC = re.compile(r"\s*%%(\w+)(.*)")
_VERBS = {"room": "", "look": "look", "say": "say", "throw": "throw", "zoom_in": "zoom in"}

Script = list[str]  # Lines that were given together. One command may run over several.


class _Cell(msgspec.Struct):
    cell_type: Literal["code", "markdown", "raw"]
    source: str | list[str] = ""


class _Notebook(msgspec.Struct):
    cells: list[_Cell]


def scripts_in(submission: Path) -> list[Script]:
    """Return the commands of a notebook or a played copy. If it is neither, raise CommandError."""
    if not submission.is_dir():
        return _in_notebook(_read(submission))
    if not (submission / JOURNAL).exists():
        raise CommandError(f"It has no {JOURNAL}, so it has not been played, or that was left out.")
    return _in_journal(_read(submission / JOURNAL))


def _read(file: Path) -> bytes:
    if not file.is_file():
        raise CommandError("There is no such file or folder.")
    if file.stat().st_size > LARGEST_SUBMISSION:
        raise CommandError(f"{file.name} is over the limit of {LARGEST_SUBMISSION >> 20} MB.")
    return file.read_bytes()


def _in_journal(raw: bytes) -> list[Script]:
    history = History.of(raw.split(b"\n")[:-1])  # A last line with no end was never carried out.
    for flaw in history.flaws[:1]:
        raise CommandError(f"Its journal breaks off at line {flaw.line}: {flaw.cause}.")
    if len(players := {step.player for step in history.steps}) > 1:
        raise CommandError(f"Several people have played it: {', '.join(sorted(players))}.")
    return [step.command.splitlines() for step in steps_that_stand(history.steps)]


def _in_notebook(raw: bytes) -> list[Script]:
    """Read the magics from the top. Only those after the last `%world play` count."""
    try:
        cells = msgspec.convert(json.loads(raw), _Notebook).cells  # An output may hold a NaN.
    except (ValueError, RecursionError) as error:
        raise CommandError(f"It is not a notebook: {error}.") from None
    scripts: list[Script] = []
    for source in ("".join(each.source) for each in cells if each.cell_type == "code"):
        for magic, line, *rest in _magics_in(source):
            if magic == "world" and line.split()[:1] == ["play"]:
                scripts = []
            elif magic in _VERBS:
                line = re.sub(r"^--from[ =]", "restore ", line)
                scripts.append([f"{_VERBS[magic]} {line}", *rest])
    return scripts


def _magics_in(source: str) -> Iterator[list[str]]:
    """Yield each magic's name, the rest of its line, and for a cell magic its other lines."""
    if (found := _CELL_MAGIC.match(source)) and found[1] in ("room", "world_file"):
        yield [found[1], found[2].strip(), *source[found.end() :].splitlines()]
    else:
        yield from ([name, line.strip()] for name, line in _LINE_MAGIC.findall(source))
