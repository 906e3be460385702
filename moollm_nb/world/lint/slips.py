"""Slips that are valid YAML, and would otherwise be passed over in silence."""

import re
from collections.abc import Iterator
from contextlib import suppress

from moollm_nb.chat.records import record_of
from moollm_nb.storage import paths
from moollm_nb.storage.documents import Keys
from moollm_nb.world import folders, values
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.lint.finding import Finding
from moollm_nb.world.sheets import Sheet, read_sheet

_LOGS = f"{paths.HOME}/chat"
_LOG_BYTES_READ = 2**20
_KEYS = {
    *("name", "description", "type", "exits", "objects", "contents", "location", "home"),
    *("portable", "actions", "advertisements", "stacks", "inherits", "needs", "tags", "goals"),
}
_NUMBERS = ("stack_limit", "batch_size", "context_budget", "heading", "pen_width")
_MAPS_OF_NUMBERS = ("stacks", "world_position", "position", "needs")
_PUNCTUATED_NUMBER = re.compile(r"[-+−–]?\d[\d,.'’_\s]*")
_NEARLY_YAML = re.compile(r"(.+\.ya?ml)(?:\.txt|\.ya?ml)", re.IGNORECASE)


def misnamed_files(atlas: Atlas) -> Iterator[Finding]:
    for folder in atlas.world.census.folders():
        names = {} if folders.is_queue(folder) else atlas.files.listing(folder)
        for name in names:
            file = paths.child(folder, name)
            if not values.is_unicode(name):
                message = "Its name is not in UTF-8, so no command can move it or go into it."
                yield Finding(
                    "MISNAMED_FILE", "WARNING", ascii(file)[1:-1], 1, message, "Rename it."
                )
            elif (meant := _name_meant(name)) and meant not in names:
                message = f"It is not read as {meant}, because of its name."
                yield Finding(
                    "MISNAMED_FILE", "WARNING", file, 1, message, f"Rename it to {meant}."
                )


def unread_fields(atlas: Atlas) -> Iterator[Finding]:
    for file in atlas.world.census.yaml_files():
        sheet = read_sheet(atlas.files, file)
        for key in sheet.fields:
            if key.istitle() and key.lower() in _KEYS and key.lower() not in sheet.fields:
                yield _unread(sheet, (key,), f'"{key}" has a capital', f"Write {key.lower()}.")
        for keys in _places_for_numbers(sheet):
            written = values.text(values.dig(sheet.fields, *keys))
            if _PUNCTUATED_NUMBER.fullmatch(written) and values.number(written) is None:
                mend = "Write it as in 1500, 2.5 or -3."
                yield _unread(sheet, keys, f'"{written[:40]}" is not a plain number', mend)


def unread_chat(atlas: Atlas) -> Iterator[Finding]:
    """Readers pass over what is not a record, which is how a log that was edited goes quiet."""
    for name in atlas.files.listing(_LOGS):
        file = f"{_LOGS}/{name}"
        if not name.endswith(".log") or atlas.files.kind(file) != "file":
            continue
        with suppress(OSError), open(atlas.files.locate(file), "rb") as log:
            *lines, last = log.read(_LOG_BYTES_READ).split(b"\n")
            lines = lines or [last] * (b"\r" in last or b"\0" in last)  # Else it is being written.
            if faulty := [
                n for n, line in enumerate(lines, 1) if line.strip() and not record_of(line)
            ]:
                message = "This line is not a JSON object in UTF-8, so it is passed over."
                mend = "Save the log as UTF-8, with one record a line."
                yield Finding("UNREAD_CHAT", "WARNING", file, faulty[0], message, mend)


def _name_meant(name: str) -> str:
    """Some editors add `.txt` to whatever they save."""
    if found := _NEARLY_YAML.fullmatch(name):
        return found[1]
    if name.lower() in (".meta.yml", ".meta.yaml", "_meta.yml"):
        return ".meta.yml"
    is_container = paths.stem(name) == "CONTAINER" and paths.suffix(name) in (".YML", ".YAML")
    return "CONTAINER.yml" if is_container else ""


def _places_for_numbers(sheet: Sheet) -> Iterator[Keys]:
    yield from ((key,) for key in _NUMBERS if key in sheet.fields)
    for key in _MAPS_OF_NUMBERS:
        for part, value in values.mapping(sheet.fields.get(key)).items():
            yield (key, part, "count") if isinstance(value, dict) else (key, part)


def _unread(sheet: Sheet, keys: Keys, cause: str, mend: str) -> Finding:
    message = f"{cause}, so the field is passed over."
    return Finding("UNREAD_FIELD", "WARNING", sheet.file, sheet.line_of(*keys), message, mend)
