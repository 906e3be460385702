"""Looking: rooms, things and exits, as their files describe them."""

from collections.abc import Iterator, Mapping
from typing import Any

from moollm_nb.commands.registry import command
from moollm_nb.commands.reply import (
    Block,
    Code,
    Folded,
    Item,
    Listing,
    Markdown,
    Reply,
    Text,
    Title,
)
from moollm_nb.rules import actions, light, reach, ways
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.emit import to_yaml
from moollm_nb.storage.encodings import decode
from moollm_nb.world import contents, values
from moollm_nb.world.errors import CommandError
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.sheets import Sheet
from moollm_nb.world.things import Character, Thing

MOST_SHOWN = 20_000  # Characters of a file that is not YAML.
_SHOWN_ALREADY = ("name", "description", "examine")


@command("look|l [at] [ANYTHING]", character=True)
def look(turn: Turn, what: Thing | Exit | Room | None) -> Reply:
    """Describe the room, from its ROOM.yml and README.md. With a thing, examine that."""
    if isinstance(what, Thing | Exit):
        return examine(turn, what)
    return Reply(*view_of_room(turn), value=turn.here)


@command("examine|x [ANYTHING]", character=True, handling=True)
def examine(turn: Turn, what: Thing | Exit | Room | None) -> Reply:
    """Look closely at a thing, a character, an exit or the room, and show all its fields."""
    if isinstance(what, Thing):
        return Reply(*_view_of_thing(turn, what), value=what)
    if not light.can_see(turn):
        raise CommandError("It is too dark to see. You need a light.")
    if isinstance(what, Exit):
        return Reply(*_view_of_exit(what), value=what)
    return Reply(*_close_view_of_room(turn, turn.here), value=turn.here)


def view_of_room(turn: Turn) -> Iterator[Block]:
    room, lit = turn.here, light.can_see(turn)
    yield Title(room.name, f"{room.path}/")
    yield from _warnings(room.sheet)
    if not lit:
        yield Text("It is too dark to see. You can still feel your way.")
    elif room.description:
        yield Text(room.description)
    seen = reach.in_sight(turn)
    yield from listing("Things", [item(each) for each in seen if not reach.is_somebody(each)])
    yield from listing("Characters", [item(each) for each in seen if reach.is_somebody(each)])
    yield from listing("Inbox", [item(each) for each in turn.atlas.things_in(room.inbox) if lit])
    yield from listing("Exits", [_way(way) for way in ways.ways_from(turn, room)])
    if lit and (readme := room.readme).strip():
        yield Folded("README.md", (Markdown(readme),))


def listing(label: str, items: list[Item]) -> Iterator[Listing]:
    """A listing, unless there is nothing to list."""
    if items:
        yield Listing(label, tuple(items))


def item(thing: Thing) -> Item:
    """A thing's name, and its id where that is not plain from the name."""
    notes = [thing.id] if values.fold(thing.id) != values.fold(thing.name) else []
    notes += ["lit"] if thing.is_lit else []
    notes += ["listed only"] if thing.form == "listed" else []
    return Item(thing.name, ", ".join(notes))


def _way(way: Exit) -> Item:
    where = way.target or "leads nowhere"
    return Item(way.name, f"{where}, locked" if way.locked else where)


def _view_of_thing(turn: Turn, thing: Thing) -> Iterator[Block]:
    yield Title(thing.name, thing.path)
    yield from _warnings(thing.sheet)
    if thing.form == "listed":
        yield Text(f"It is only listed in {thing.path}, and has no file of its own.", "aside")
    yield from (
        Text(text) for key in _SHOWN_ALREADY[1:] if (text := values.prose(thing.fields.get(key)))
    )
    if thing.form == "file" and thing.sheet.document.data is None:
        yield from _view_of_file(thing.path, turn.files.read(thing.path) or b"")
        return
    if isinstance(thing, Character) and thing.form == "file":
        yield from listing(
            "Carries", [item(each) for each in contents.of_character(turn.atlas, thing)]
        )
    yield from listing("Holds", [item(each) for each in contents.open_contents(turn.atlas, thing)])
    yield from listing("Tags", [Item(f"@{tag}") for tag in thing.tags])
    yield from _actions(turn, thing)
    yield from _fields("Fields", thing.fields)


def _view_of_file(path: str, raw: bytes) -> Iterator[Block]:
    text = decode(raw[: MOST_SHOWN * 4])[:MOST_SHOWN]
    if "\0" in text or not text.strip():
        yield Text(f"A file of {len(raw):,} bytes.")
        return
    is_markdown = paths.suffix(path).lower() == ".md"
    yield Markdown(text) if is_markdown else Code(text, paths.suffix(path)[1:])
    if len(text) == MOST_SHOWN:
        yield Text(f"That is the start of a file of {len(raw):,} bytes.", "aside")


def _view_of_exit(way: Exit) -> Iterator[Block]:
    yield Title(way.name, f"to {way.target}/" if way.target else f"leads nowhere: {way.dead_end}")
    if way.kind == "declared":
        yield from (Text(text) for text in (way.description, way.guard) if text)
        yield from _fields("Fields", way.sheet.fields)
    if way.locked:
        yield Text(f"It is locked, and needs {way.key}." if way.key else "It is locked.")


def _close_view_of_room(turn: Turn, room: Room) -> Iterator[Block]:
    yield Title(room.name, room.sheet.file)
    yield from _warnings(room.sheet)
    yield from (
        Text(text) for key in _SHOWN_ALREADY[1:] if (text := values.prose(room.fields.get(key)))
    )
    yield from _actions(turn, room)
    yield from _fields("Fields", room.fields)


def _actions(turn: Turn, advertiser: Thing | Room) -> Iterator[Listing]:
    offers = actions.offers(turn, advertiser)
    notes = (f"needs {each.barred_by}" if each.barred_by else f"{each.score:g}" for each in offers)
    return listing(
        "Actions", [Item(o.action.verb.upper(), n) for o, n in zip(offers, notes, strict=True)]
    )


def _fields(summary: str, fields: Mapping[str, Any]) -> Iterator[Block]:
    if rest := {key: value for key, value in fields.items() if key not in _SHOWN_ALREADY}:
        yield Folded(summary, (Code(to_yaml(rest), "yaml"),))


def _warnings(sheet: Sheet) -> Iterator[Block]:
    """What was wrong with a file. Duplicate keys do no harm, and are left to LINT."""
    problems = [each for each in sheet.problems if each.kind != "duplicate"]
    for problem in sorted(problems, key=lambda each: each.kind != "broken")[:1]:
        more = f" ({len(problems) - 1} more in this file.)" if len(problems) > 1 else ""
        yield Text(f"{sheet.file}, line {problem.line}: {problem.message}{more}", "warning")
