"""Faults in the files and folders themselves."""

from collections.abc import Iterator

from moollm_nb.storage import paths
from moollm_nb.storage.changes import Change, Create, Delete, Move, RemoveFolder
from moollm_nb.storage.yaml.documents import Keys
from moollm_nb.world import compass, folders
from moollm_nb.world.atlas import Atlas
from moollm_nb.world.dialects import inheritance, inline, values
from moollm_nb.world.dialects.sheets import Sheet, read_sheet
from moollm_nb.world.errors import did_you_mean
from moollm_nb.world.lint.finding import Finding

_YAML_FAULTS = {
    "broken": ("BROKEN_YAML", "Mend it: until then only part is read, and no command edits it."),
    "repaired": ("BROKEN_YAML", "Mend the line, most often by putting the whole value in quotes."),
    "duplicate": ("DUPLICATE_KEY", "Remove or rename one of them: only the last counts."),
}


def undeclared_directories(atlas: Atlas) -> Iterator[Finding]:
    # The first player's UNDO unmarks the players' folder, though others may be in it by then.
    created = (change.path for change in _played(atlas) if isinstance(change, Create))
    ours = {paths.parent(path) for path in created if paths.name(path) == ".meta.yml"}
    for folder in atlas.index.folders():
        if not (folder in ours or _is_declared(atlas, folder) or _is_exempt(atlas, folder)):
            yield Finding(
                "MISSING_TYPE_DECLARATION",
                "WARNING",
                f"{folder}/",
                1,
                "Nothing says what this directory is: it has no ROOM.yml or CHARACTER.yml.",
                "Add a ROOM.yml with a type, an OBJECT.yml for a container, or a .meta.yml.",
            )


def faulty_yaml(atlas: Atlas) -> Iterator[Finding]:
    index = atlas.index
    marked = (each for each in index.folders() if ".meta.yml" in atlas.files.listing(each))
    for file in (*index.yaml_files(), *(paths.child(each, ".meta.yml") for each in marked)):
        for problem in read_sheet(atlas.files, file).problems:
            type, suggestion = _YAML_FAULTS[problem.kind]
            is_error = problem.kind == "broken"
            message = problem.message[:1].upper() + problem.message[1:].rstrip(".") + "."
            yield Finding(
                type, "ERROR" if is_error else "WARNING", file, problem.line, message, suggestion
            )


def missing_listed_files(atlas: Atlas) -> Iterator[Finding]:
    """A file that play has moved away is not missing."""
    files = atlas.index.yaml_files()
    moved = {each.path for each in _played(atlas) if isinstance(each, Move | Delete | RemoveFolder)}
    carried = {
        paths.name(file) for file in files if folders.is_system(paths.name(paths.parent(file)))
    }
    anywhere = {paths.name(file) for file in (*files, *moved)}
    for file in files:
        sheet, folder = read_sheet(atlas.files, file), paths.parent(file)
        for key, written, at in _listed(sheet):
            path = atlas.follow(folder, written)
            travels = key not in ("objects", "working_set")
            if path in moved or paths.name(written) in (anywhere if travels else carried):
                continue
            if not (path and atlas.kind(path)):
                hint = did_you_mean(written, atlas.files.listing(folder)).strip()
                message = f"{key} lists {written}, which does not exist."
                mend = hint or "Create the file, or remove the entry."
                yield Finding(
                    "MISSING_LISTED_FILE",
                    "WARNING",
                    file,
                    sheet.document.line_of(at),
                    message,
                    mend,
                )


def _played(atlas: Atlas) -> Iterator[Change]:
    return (change for step in atlas.store.steps() for change in step.changes)


def _listed(sheet: Sheet) -> Iterator[tuple[str, str, Keys]]:
    for key in sheet.fields.keys() & {"objects", "contents", "contains", "inventory"}:
        for entry in inline.entries(sheet, key):
            if entry.file:
                yield key, entry.file, entry.thing.sheet.keys_to()
    for index, entry in enumerate(values.several(sheet.fields.get("working_set"))):
        if written := values.file_named(entry):
            yield "working_set", written, sheet.keys_to("working_set", index)


def _is_declared(atlas: Atlas, folder: str) -> bool:
    words = ("ROOM", "CHARACTER", "ADVENTURE", "OBJECT")
    return bool(
        any(folders.declaration(atlas.files, folder, word) for word in words)
        or inheritance.container_file(atlas.files, folder)
        or atlas.room(folder)
        or folders.is_twin(atlas.files, folder)
    )


def _is_exempt(atlas: Atlas, folder: str) -> bool:
    inside = (paths.child(folder, name) for name in atlas.files.listing(folder))
    if paths.name(folder) in compass.QUADRANTS and any(map(compass.cell_at, inside)):
        return True
    for each in (folder, *paths.ancestors(folder)):
        meta = read_sheet(atlas.files, paths.child(each, ".meta.yml")).fields
        is_marked = meta.get("type") == "system" or not values.yes(
            meta.get("requires_room_yml"), True
        )
        if is_marked or folders.is_system(paths.name(each)):
            return True
    return False
