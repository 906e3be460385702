"""Which pictures a room or a thing has."""

from collections.abc import Iterator
from dataclasses import dataclass

from moollm_nb.commands.describe.rooms import LONGEST_README
from moollm_nb.extend import Turn
from moollm_nb.features.pictures import dialect
from moollm_nb.rules import reach
from moollm_nb.storage import paths
from moollm_nb.storage.cache import remembered
from moollm_nb.storage.encodings import text_of
from moollm_nb.storage.errors import StorageError
from moollm_nb.world import contents, folders, pictures
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing, is_thing_name


@dataclass(frozen=True)
class Found:
    """A picture's path or, with a problem, the address that was written for it."""

    file: str
    caption: str = ""
    problem: str = ""


def pictures_of(turn: Turn, subject: Thing | Room) -> list[Found]:
    """List the pictures of a room or a thing, each once, with the first caption given for it."""
    found: dict[str, Found] = {}
    for each in _of_room(turn, subject) if isinstance(subject, Room) else _of_thing(turn, subject):
        found.setdefault(each.file, each)
    return list(found.values())


def _of_room(turn: Turn, room: Room) -> Iterator[Found]:
    """Yield those that it names, then those that lie in it, then those in its folders."""
    yield from _in_fields(turn, room.sheet)
    yield from _in_readme(turn, room.path)
    files = pictures.in_folder(turn.files, room.path)
    if not files and "folder" not in turn.files.listing(room.path).values():
        return
    seen = reach.things_in_sight(turn, room)
    if files:
        owners = {paths.stem(each.path): each for each in seen if _lies_in(each, room.path)}
        for file in files:
            if owner := owners.get(paths.stem(file)):
                yield Found(file, owner.name)
            elif not is_thing_name(paths.name(file)):  # Such as ROOM.png or IMG_0042.JPG.
                yield Found(file)
    albums = (each.path for each in seen if each.is_folder and not each.data)
    for folder in (paths.child(room.path, "images"), *albums):
        yield from map(Found, pictures.in_folder(turn.files, folder))


def portraits_of(turn: Turn, thing: Thing) -> Iterator[Found]:
    """Yield the pictures that a thing names, the one that it is, and those named after it."""
    yield from _in_fields(turn, thing.sheet)
    if thing.has_file:
        yield from map(Found, [thing.path] if pictures.is_picture(thing.path) else [])
        yield from (Found(each, thing.name) for each in pictures.of_file(turn.files, thing.path))


def _of_thing(turn: Turn, thing: Thing) -> Iterator[Found]:
    """Yield its portraits, the pictures in its text, and those in its own folder."""
    yield from portraits_of(turn, thing)
    if thing.has_file and paths.suffix(thing.path).lower() == ".md":
        yield from _in_markdown(turn, thing.path)
    if isinstance(thing, Character):
        own = [paths.parent(thing.path)] if thing.has_own_folder else []
    else:
        own = [] if thing.locked or thing.is_room else contents.folders_of(turn.atlas, thing)
    for folder in own:
        yield from _in_readme(turn, folder)
        for each in (folder, paths.child(folder, "images")):
            yield from map(Found, pictures.in_folder(turn.files, each))


def _lies_in(thing: Thing, folder: str) -> bool:
    return thing.has_file and paths.parent(thing.path) == folder


def _in_fields(turn: Turn, sheet: Sheet) -> Iterator[Found]:
    for address, caption in dialect.named_in_fields(sheet):
        found = _follow(turn, sheet.file, address, caption)
        if found.problem and not dialect.is_url(address):
            # A thing's file moves as it is carried about, and leaves a relative path behind.
            matches = _ending_in(turn, address)
            if len(matches) == 1:
                found = Found(matches[0], caption)
            elif matches:
                found = Found(address, problem=f"it could be {matches[0]} or {matches[1]}")
        yield found


def _in_readme(turn: Turn, folder: str) -> Iterator[Found]:
    if readme := folders.spelt(turn.files, folder, "README.md"):
        yield from _in_markdown(turn, readme)


def _in_markdown(turn: Turn, file: str) -> Iterator[Found]:
    for address, caption in _markdown_addresses(turn, file):
        yield _follow(turn, file, address, caption)


@remembered
def _markdown_addresses(turn: Turn, file: str) -> list[tuple[str, str]]:
    try:
        source = text_of(turn.files.read(file) or b"")
    except StorageError:  # Whatever shows the text says why it cannot.
        return []
    return list(dialect.named_in_markdown(source[:LONGEST_README]))


def _follow(turn: Turn, written_in: str, address: str, caption: str) -> Found:
    """Find an address from the file that it is written in, from `images/`, or from the root."""
    if dialect.is_url(address):
        return Found(address, problem="only this world's own files are read")
    folder = paths.parent(written_in)
    for start in (folder, paths.child(folder, "images"), paths.ROOT):
        if path := turn.atlas.follow(start, address) or paths.resolve(start, address.lstrip("/")):
            path = folders.with_accents_as_on_disk(turn.files, path)
            if file := folders.spelt(turn.files, paths.parent(path), paths.name(path)):
                return Found(file, caption)
    return Found(address, problem="there is no such file in this world")


@remembered
def _ending_in(turn: Turn, address: str) -> list[str]:
    """List the world's pictures whose paths end as an address does."""
    parts = address.replace("\\", "/").split("/")
    ending = "/" + "/".join(each for each in parts if each not in ("", ".", ".."))
    return [each for each in _below(turn, paths.ROOT) if f"/{each}".endswith(ending)]


def _below(turn: Turn, folder: str) -> Iterator[str]:
    yield from pictures.in_folder(turn.files, folder)
    for name, kind in turn.files.listing(folder).items():
        path = paths.child(folder, name)
        if kind == "folder" and not (folders.is_ignored(name) or turn.files.is_link(path)):
            yield from _below(turn, path)
