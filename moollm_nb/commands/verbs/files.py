"""Building: writing a whole file of the world, as `%%world_file` does."""

import json
from contextlib import suppress

from moollm_nb.commands import slots
from moollm_nb.commands.parsing import LONGEST_LINE
from moollm_nb.commands.reply import Reply
from moollm_nb.commands.verbs.building import table_of
from moollm_nb.commands.vocabulary import Slot, command
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import file_names, paths
from moollm_nb.world import folders
from moollm_nb.world.errors import CommandError
from moollm_nb.world.lint import lint

FILE = Slot("FILE", slots.WORD.read, most_words=1)
CONTENT = Slot("CONTENT", slots.TEXT.read, most_words=None, label='"TEXT"')


@command("write-file FILE CONTENT", builds=True)
def write_file(turn: Turn, written: str, quoted: str) -> Reply:
    """Write a file, by its path from the root, and lint it. The text is a JSON string."""
    if turn.game:
        raise CommandError("A file cannot be written in game mode. Play without --game to build.")
    file, content = _path_of(turn, written), _content_of(quoted)
    before = turn.files.read(file) if turn.files.kind(file) == "file" else None
    if content != before:
        turn.files.write(file, content)
    done = "Wrote" if before is None else "Kept" if content == before else "Replaced"
    places = {file, *(f"{each}/" for each in paths.ancestors(file))}
    found = [each for each in lint(turn.atlas, turn.world.rule_words) if each.path in places]
    return Reply(f"{done} {file}.", table_of(found), value=found)


def line_that_writes(file: str, text: str) -> str:
    """Return the command that writes a file. It is one line, so that TRANSCRIPT can hold it."""
    if '"' in file:
        raise CommandError("The name of a file cannot have a quotation mark in it.")
    literal = json.dumps(text, ensure_ascii=False)
    escaped = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in literal)
    if len(line := f'write-file "{file}" {escaped}') > LONGEST_LINE:
        raise CommandError(f"A file from a cell may have at most {LONGEST_LINE:,} characters.")
    return line


def _path_of(turn: Turn, written: str) -> str:
    file = paths.resolve(paths.ROOT, written)
    if file is None or written.startswith("~") or ":" in written:
        raise CommandError(f"{written} is outside the world. Give a path from its root.")
    if file == paths.ROOT or written.endswith(("/", "\\")):
        raise CommandError(f"{written} is a folder. Name a file in it, such as ROOM.yml.")
    for part in file.lower().split("/"):
        if (name := part.rstrip(". ")) in (paths.HOME, ".git"):
            raise CommandError(f"{written} is in {name}, which is not part of the world.")
    file = folders.with_accents_as_on_disk(turn.files, file)
    for path in (file, *paths.ancestors(file))[:-1]:
        _check_is_portable(turn, path)
    return file


def _check_is_portable(turn: Turn, path: str) -> None:
    """Refuse a new name with which the world would not open on Windows or macOS."""
    name, names = paths.name(path), turn.files.listing(paths.parent(path))
    if name in names:
        return
    if name != (allowed := file_names.portable(name)):
        raise CommandError(f"Windows allows no file called {name!r}. It would allow {allowed!r}.")
    for other in names:
        if file_names.folded(other) == file_names.folded(name):
            raise CommandError(f"To Windows and macOS, {name} is {other}. Write it that way.")


def _content_of(quoted: str) -> bytes:
    with suppress(ValueError):
        if quoted.startswith('"'):
            return str(json.loads(quoted)).encode()
    raise CommandError('The text must be Unicode, written as a JSON string: "name: Lamp\\n".')
