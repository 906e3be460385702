"""History: a player's steps, written as a cell that takes them again."""

import base64
import json
import zlib
from contextlib import suppress

from moollm_nb.commands.parsing import LONGEST_LINE
from moollm_nb.commands.registry import command
from moollm_nb.commands.reply import Code, Reply, Text
from moollm_nb.commands.scripts import commands_in
from moollm_nb.rules import history
from moollm_nb.rules.transcript import VALUE_SUFFIXES, steps_so_far, throw_again, thrown_value
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError, offer
from moollm_nb.world.exits import Exit

LONGEST_READABLE = 2000  # In bytes. A longer value is compressed.


class Cell(str):
    """The text of a notebook cell. The magics add it to the notebook."""


@command("transcript")
def transcript(turn: Turn) -> Reply:
    """Write what you have done, clicks included, as a cell that does it again from the start."""
    lines, notes = [], []
    for step in steps_so_far(turn):
        line = _as_one_command(step.command)
        if thrown := thrown_value(turn, step):
            whole = (
                f"throw-value {line.removeprefix('throw ')} as {thrown[0]} {_written(thrown[1])}"
            )
            if len(whole) <= LONGEST_LINE:
                line = whole
            else:
                notes.append(
                    f'The value in "{line}" is too big for a cell, so it needs a variable.'
                )
        lines.append(line)
    cell = Cell("\n".join([f"%%room --from {history.START}", *(lines or ["look"])]))
    others = {step.player for step in turn.atlas.store.steps()} - {history.player_id(turn)}
    if others:
        notes.append(f"It leaves out what was done by {', '.join(sorted(others))}.")
    return Reply(Code(cell), *(Text(note, "warning") for note in notes), value=cell)


@command("throw-value NAME EXIT as WORD TEXT")
def throw_value(turn: Turn, name: str, way: Exit, suffix: str, written: str) -> Reply:
    """Throw a notebook's value again. TRANSCRIPT writes this, with the value in the line."""
    if suffix not in VALUE_SUFFIXES:
        raise CommandError(f'A value cannot be "{suffix}".{offer("It can be", VALUE_SUFFIXES)}')
    return Reply(f"{name} landed in {throw_again(turn, name, suffix, _content(written), way)}.")


def _written(content: bytes) -> str:
    """A file's content on one line: readable if it is short text, and otherwise compressed."""
    with suppress(UnicodeDecodeError):
        if len(content) <= LONGEST_READABLE:
            return f"text:{json.dumps(content.decode())}"
    return f"zlib:{base64.b64encode(zlib.compress(content)).decode()}"


def _content(written: str) -> bytes:
    form, _, data = written.partition(":")
    with suppress(ValueError, zlib.error):
        if form == "text" and data.startswith('"'):
            return str(json.loads(data)).encode()
        if form == "zlib":
            return zlib.decompress(base64.b64decode(data, validate=True))
    raise CommandError(
        'The value is damaged. It should be text:"…" or zlib:…, as TRANSCRIPT wrote.'
    )


def _as_one_command(text: str) -> str:
    """Text given from Python may have line breaks, where a cell would begin another command."""
    lines = text.splitlines()
    are_proposals = all(line.startswith("as ") for line in lines)  # A model's, a command each.
    is_divided = len(list(commands_in(lines))) > 1
    return " ".join(lines) if is_divided and not are_proposals else text
