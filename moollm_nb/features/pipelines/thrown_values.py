"""Flow: a notebook's values are thrown as files, and written into a transcript's lines."""

import base64
import json
import zlib
from contextlib import suppress

from moollm_nb.commands import hooks
from moollm_nb.commands.parsing import LONGEST_LINE
from moollm_nb.extend import CommandError, Reply, Text, Turn, command
from moollm_nb.features.pipelines import payloads
from moollm_nb.rules import parcels, ways
from moollm_nb.storage import paths
from moollm_nb.storage.changes import Create, Move
from moollm_nb.storage.steps import Step
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import offer
from moollm_nb.world.exits import Exit

LONGEST_READABLE = 2000  # In bytes. A longer value is compressed.
VALUE_SUFFIXES = (".json", ".txt", payloads.TABLE, ".npy", ".png", ".bin")


@command("throw-value NAME EXIT as WORD TEXT")
def throw_value(turn: Turn, name: str, way: Exit, suffix: str, written: str) -> Reply:
    """Throw a Python value that is written out in the line. TRANSCRIPT writes this for you."""
    if suffix not in VALUE_SUFFIXES:
        raise CommandError(f'A value cannot be "{suffix}".{offer("It can be", VALUE_SUFFIXES)}')
    return Reply(f"{name} landed in {deliver(turn, name, suffix, _content(written), way)}.")


def deliver(turn: Turn, name: str, suffix: str, content: bytes, through: Exit) -> str:
    """Send an encoded value through an exit, and say where it landed."""
    room = ways.beyond(turn, through)
    file = turn.files.free_path(room.inbox, values.slug(name) or "value", suffix) + suffix
    turn.files.write(file, content)
    trail = ((turn.here.path, f"thrown {through.name}"),)
    parcels.replace(turn, file, parcels.Parcel(paths.name(file), trail))
    return file


@hooks.transcript_line
def line_with_value(turn: Turn, step: Step) -> str | Text | None:
    """Write a step that threw a Python value as a line that holds the value."""
    if not step.command.startswith("throw ") or any(isinstance(c, Move) for c in step.changes):
        return None
    for change in step.changes:
        suffix, is_ours = payloads.split_name(change.path)[1], change.path.startswith(paths.HOME)
        if isinstance(change, Create) and suffix in VALUE_SUFFIXES and not is_ours:
            value = _written(turn.files.load(change.content))
            line = f"throw-value {step.command.removeprefix('throw ')} as {suffix} {value}"
            too_big = (
                f'The value in "{step.command}" is too big for a cell, so it needs a variable.'
            )
            return line if len(line) <= LONGEST_LINE else Text(too_big, "warning")
    return None


def _written(content: bytes) -> str:
    """Write a file's content on one line: readable if it is short text, else compressed."""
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
