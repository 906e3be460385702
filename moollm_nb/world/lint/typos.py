"""Slips in how files are named and saved, which would otherwise be passed over in silence."""

import re
from collections.abc import Iterator
from contextlib import suppress

from moollm_nb.chat.records import record_of
from moollm_nb.storage import encodings, paths
from moollm_nb.storage.errors import StorageError
from moollm_nb.world import folders
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.dialects import stray_copies, values
from moollm_nb.world.errors import harmless
from moollm_nb.world.lint.finding import Finding
from moollm_nb.world.things import DECLARING_STEMS

_LOGS = f"{paths.HOME}/chat"
_LOG_BYTES_READ = 2**20
_TEXT_SUFFIXES = (".yml", ".yaml", ".card", ".md", ".txt", ".prompt")
_NEARLY_YAML = re.compile(r"(.+\.ya?ml)(?:\.txt|\.ya?ml)", re.IGNORECASE)


def misnamed_files(atlas: Atlas) -> Iterator[Finding]:
    for folder in atlas.index.folders():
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


def copied_declarations(atlas: Atlas) -> Iterator[Finding]:
    """Find copies of a declaration, and what a sync program left after a conflict."""
    for folder in atlas.index.folders():
        names = {} if folders.is_queue(folder) else atlas.files.listing(folder)
        for name, kind in names.items():
            original = stray_copies.original_of(name)
            stem = paths.stem(original) if paths.is_yaml(original) else ""
            declares = stem in DECLARING_STEMS or (
                original in names and stem.upper() in (*DECLARING_STEMS, "PLAYER", ".META")
            )
            if declares or (original and stray_copies.is_conflict(name)):
                path = paths.child(folder, name) + "/" * (kind == "folder")
                message = f"It is named like a copy of {original}, and does not take its place."
                keep = f"Move what you want to keep into {original}, and delete the copy."
                mend = keep if original in names else f"Rename it to {original}."
                yield Finding("STRAY_COPY", "WARNING", path, 1, message, mend)


def guessed_encodings(atlas: Atlas) -> Iterator[Finding]:
    """Find text that is not Unicode. Nothing in such a file says which alphabet it is in."""
    for folder in atlas.index.folders():
        names = {} if folders.is_queue(folder) else atlas.files.listing(folder)
        for name in names:
            if name.lower().endswith(_TEXT_SUFFIXES) and not name.startswith("._"):
                with suppress(StorageError):
                    yield from _not_utf8(atlas, paths.child(folder, name))


def unread_chat(atlas: Atlas) -> Iterator[Finding]:
    """Readers pass over what is not a record, which is how a log that was edited goes quiet."""
    for name in atlas.files.listing(_LOGS):
        file = f"{_LOGS}/{name}"
        if not name.endswith(".log") or atlas.files.kind(file) != "file":
            continue
        with suppress(StorageError):
            *lines, last = (atlas.store.files.read(file) or b"")[:_LOG_BYTES_READ].split(b"\n")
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


def _not_utf8(atlas: Atlas, file: str) -> Iterator[Finding]:
    raw = atlas.files.read(file) or b""
    try:
        raw.decode()
    except UnicodeDecodeError as error:
        if not encodings.holds_unicode(raw) and b"\0" not in raw:
            line = encodings.text_of(raw[: error.start]).count("\n") + 1
            read_as = values.line(encodings.text_of(raw).split("\n")[line - 1])[:60]
            message = f'The file is not UTF-8, so it is read as Western European: "{read_as}".'
            yield Finding("NOT_UTF8", "WARNING", file, line, harmless(message), "Save it as UTF-8.")
