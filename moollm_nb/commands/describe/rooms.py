"""What one sees on standing in a room."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from moollm_nb.commands import hooks
from moollm_nb.commands.acting import quoted
from moollm_nb.commands.reply import Block, Folded, Item, Listing, Markdown, Source, Text, Title
from moollm_nb.rules import cards, knowledge, light, parcels, reach, templates, ways
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.errors import StorageError
from moollm_nb.world.dialects import values
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.exits import Exit
from moollm_nb.world.mounts.codebase import Definition
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

LONGEST_README = 100_000
MOST_LINES = 300  # Of a definition. EXAMINE file.py:N shows any other part.


def view_of_room(turn: Turn) -> Iterator[Block]:
    room, lit = turn.here, light.can_see(turn)
    part_of = f", part of {room.whole.name}" if room.is_region else ""
    yield Title(room.name, part_of.removeprefix(", ") if turn.game else f"{room.path}/{part_of}")
    yield from warnings(room.sheet)
    for container in turn.atlas.containers_around(room.path):
        if container.document.broken:
            yield from warnings(container)
    if not lit:
        yield Text("It is too dark to see. You can still feel your way.")
    elif isinstance(room, Definition):
        yield from source_of(room)
    elif room.description:
        yield Text(templates.filled(turn, room.description, room))
    if lit:
        yield from added_to(turn, room)
    yield from (Text(text, "aside") for text in (_ambience(room), _greeting(turn, room)) if text)
    known = ways.ways_from(turn, room)
    if lit:
        yield from _occupants(turn, room, known)
    inner = [way for way in known if way.kind == "inner" and isinstance(room, Definition)]
    yield from listing("Chambers", (Item(way.name, command=walk(way)) for way in inner))
    yield from listing("Exits", (_way(turn, way) for way in known if way not in inner))
    if lit and not turn.game:  # A README is written for the world's readers, and gives it away.
        yield from _readme(room)


def added_to(turn: Turn, subject: Thing | Room) -> Iterator[Block]:
    """Yield what features show under a description."""
    for more in hooks.close_look.answers(turn, subject):
        yield from more.blocks


def listing(label: str, items: Iterable[Item]) -> Iterator[Listing]:
    """A listing, unless there is nothing to list."""
    if found := tuple(items):
        yield Listing(label, found)


def item(thing: Thing, address: str = "") -> Item:
    """A thing's name, and its id where that is not plain from the name.

    With what to type for it, a click examines it.
    """
    plain = values.fold(thing.id) == values.fold(thing.name) or thing.name == paths.name(thing.path)
    notes = [] if plain else [thing.id]
    notes += [f"{thing.count:,}"] if thing.is_stack and thing.place_in_stack[1] is None else []
    notes += ["lit"] if thing.is_lit else []
    notes += ["worn"] if thing.is_worn else []
    notes += ["cannot be dropped"] if thing.is_only_listed else []
    notes += ["complete"] if thing.is_activation and cards.is_complete(thing) else []
    return Item(thing.name, ", ".join(notes), command=address and f"examine {quoted(address)}")


def items_in(place: str, things: Iterable[Thing]) -> Iterator[Item]:
    """Yield items for the things that are in a container or a room, which is typed as `place`."""
    return (item(each, f"{place}/{each.id}") for each in things)


def walk(way: Exit) -> str:
    """Return what a click on an exit does."""
    return f"{'unlock' if way.locked else 'go'} {quoted(way.name)}"


def warnings(sheet: Sheet) -> Iterator[Block]:
    """What was wrong with a file. Duplicate keys do no harm, and are left to LINT."""
    problems = [each for each in sheet.problems if each.kind != "duplicate"]
    for problem in sorted(problems, key=lambda each: each.kind != "broken")[:1]:
        more = f" ({len(problems) - 1} more in this file.)" if len(problems) > 1 else ""
        yield Text(f"{sheet.file}, line {problem.line}: {problem.message}{more}", "warning")


def source_of(room: Definition) -> Iterator[Block]:
    """A function's whole text. For a module or a class, what comes before its first chamber."""
    chamber = room.chamber
    starts = [each.first_line - 1 for each in chamber.inner.values() if chamber.kind != "function"]
    last = min([chamber.last_line, chamber.first_line + MOST_LINES - 1, *starts])
    if text := "\n".join(room.module.lines[chamber.first_line - 1 : last]).rstrip():
        yield Source(room.file, text, chamber.first_line)
    if last < chamber.last_line:
        yield Text(f"It goes on to line {chamber.last_line}.", "aside")


def listing_inside(turn: Turn, room: Room) -> Iterator[Listing]:
    """List what can be seen of a room from the one around it."""
    is_in_view = room.parent == turn.here and room.lets_out("visible_from_parent")
    seen = reach.in_sight(turn, room) if is_in_view else []
    return listing(f"In {room.name}", items_in(f"./{paths.name(room.path)}", seen))


def _readme(room: Room) -> Iterator[Block]:
    try:
        readme = room.readme
    except StorageError as error:
        yield Text(str(error), "warning")
        return
    rest = [Text("The rest is left out.", "aside")] if len(readme) > LONGEST_README else []
    if shown := readme[:LONGEST_README].rstrip():
        yield Folded("README.md", (Markdown(shown), *rest))


def _occupants(turn: Turn, room: Room, known: list[Exit]) -> Iterator[Block]:
    seen = [(each, item(each, address)) for address, each in reach.in_the_room(turn)]
    things = [(t, shown) for t, shown in seen if not (reach.is_somebody(t) or t.is_activation)]
    if "storage" in room.types:
        yield from listing("Stored", (_stored(turn, *each) for each in things))
    else:
        yield from listing("Things", (shown for _, shown in things))
    yield from listing("In play", (shown for each, shown in seen if each.is_activation))
    yield from listing("Characters", (shown for each, shown in seen if reach.is_somebody(each)))
    for way in known:
        if (
            way.target
            and paths.within(way.target, room.path)
            and (inner := turn.atlas.room(way.target))
        ):
            yield from listing_inside(turn, inner)
    if "personas" in room.types and not turn.game:
        yield from listing("Play as", _personas(turn, room))
    if len(waiting := parcels.in_order(turn, room.inbox)) > 12:
        yield Listing("Inbox", (Item(f"{len(waiting):,} items"),))
    else:
        looks = (Item(e.name, command=f"examine {quoted(f'inbox/{e.name}')}") for e in waiting)
        yield from listing("Inbox", looks)
    for more in hooks.room_listings.answers(turn, room):
        yield from more.blocks
    if not turn.game:
        yield from listing("Rules", (Item(rule) for rule in room.rules))


def _stored(turn: Turn, thing: Thing, shown: Item) -> Item:
    held = ", ".join(each.id for each in knowledge.seen_in(turn, thing))
    return replace(shown, note=f"holds {held}") if held else shown


def _personas(turn: Turn, room: Room) -> Iterator[Item]:
    """Everyone whose file is kept here, wherever they are now."""
    for each in turn.atlas.characters():
        if paths.within(each.path, room.path):
            yield Item(each.name, f"as {each.id}")


def name_beyond(turn: Turn, way: Exit) -> str:
    """Return the name of the room that a way leads to, if the actor has been there in a game."""
    room = (
        turn.atlas.room(way.target)
        if way.target in knowledge.visited(turn) and way.target
        else None
    )
    return room.name if room else ""


def _way(turn: Turn, way: Exit) -> Item:
    if turn.game:
        notes = name_beyond(turn, way), "locked" * way.locked
    elif way.target and paths.is_mounted(way.target):
        notes = "calls" * (way.kind == "call"), ""
    else:
        notes = way.target or "leads nowhere", "locked" * way.locked
    return Item(way.name, ", ".join(filter(None, notes)), command=walk(way))


def _ambience(room: Room) -> str:
    return " ".join(
        f"{sense.title()}: {text.rstrip('.')}." for sense, text in room.ambience.items()
    )


def _greeting(turn: Turn, room: Room) -> str:
    said = room.memory_of(turn.actor.id)
    return f"This room remembers you: {'; '.join(said)}." if said else ""
