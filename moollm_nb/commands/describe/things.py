"""What one sees on looking closely at a thing, an exit or a room."""

import re
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from moollm_nb.commands.acting import quoted
from moollm_nb.commands.describe.rooms import (
    added_to,
    item,
    items_in,
    listing,
    listing_inside,
    name_beyond,
    source_of,
    warnings,
)
from moollm_nb.commands.reply import (
    Block,
    Code,
    Folded,
    Item,
    Listing,
    Markdown,
    Source,
    Table,
    Text,
    Title,
)
from moollm_nb.rules import access, actions, knowledge, reach, templates
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.encodings import decode, text_of
from moollm_nb.storage.yaml.emit import to_yaml
from moollm_nb.world import contents
from moollm_nb.world.dialects import nesting, values
from moollm_nb.world.errors import CommandError
from moollm_nb.world.exits import Exit
from moollm_nb.world.mounts.codebase import Definition
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing

MOST_LINES = 200  # Of a file that is not YAML.
LONGEST_LINE = 2000
LINES_AROUND = 15
_LINE = re.compile("^.*", re.MULTILINE)


def view_of_thing(turn: Turn, thing: Thing) -> Iterator[Block]:
    yield Title(thing.name, "" if turn.game else thing.path)
    yield from warnings(thing.sheet)
    if thing.is_only_listed and not turn.game:
        why = "With no file of its own, it cannot be dropped or given"
        yield Text(f"It is only listed in {thing.path}. {why}.", "aside")
    yield from (Text(templates.filled(turn, each, thing)) for each in thing.prose)
    yield from added_to(turn, thing)
    is_yaml = paths.is_yaml(thing.path) or thing.is_card
    if thing.has_file and thing.sheet.document.data is None and not (turn.game and is_yaml):
        yield from _view_of_file(thing.path, turn.atlas.read(thing.path) or b"", thing.marked_line)
        return
    if turn.game:
        yield from _as_a_character_sees(turn, thing)
        return
    if home := thing.home:
        yield Text(f"Home: {home}. Location: {turn.atlas.place_of(thing)}/.", "aside")
    if isinstance(thing, Character) and thing.has_file:
        yield from listing("Carries", map(item, contents.of_character(turn.atlas, thing)))
    yield from _holds(turn, thing, contents.open_contents(turn.atlas, thing))
    yield from listing("Tags", (Item(f"@{tag}") for tag in thing.tags))
    yield from _actions(turn, thing)
    yield from _fields(thing.details)


def _as_a_character_sees(turn: Turn, thing: Thing) -> Iterator[Block]:
    """Yield what follows a thing's description in a game, where its fields are not shown."""
    states = {"locked": thing.locked, "shut": thing.is_shut, "lit": thing.is_lit}
    if state := next((word for word, is_so in states.items() if is_so), ""):
        yield Text(f"It is {state}.")
    elif not thing.prose:
        yield Text("You see nothing special.")
    if thing == turn.actor:
        yield from listing("Carries", items_in("inventory", turn.carried))
    yield from _holds(turn, thing, knowledge.seen_in(turn, thing))
    yield from _actions(turn, thing)


def _holds(turn: Turn, holder: Thing, held: list[Thing]) -> Iterator[Listing]:
    address = _address(turn, holder) if held else ""
    return listing("Holds", items_in(address, held) if address else map(item, held))


def _address(turn: Turn, subject: Thing | Room) -> str:
    """Return what to type for the subject of a close look, or nothing if it is elsewhere."""
    if isinstance(subject, Room):
        return "here" if subject == turn.here else ""
    near = reach.address_among(reach.at_hand(turn), subject)
    return near or reach.address_among(reach.within_reach(turn), subject) or ""


def view_of_exit(turn: Turn, way: Exit) -> Iterator[Block]:
    where = f"to {way.target}/" if way.target else f"leads nowhere: {way.dead_end}"
    yield Title(way.name, name_beyond(turn, way) if turn.game else where)
    if way.kind == "declared":
        yield from (Text(templates.filled(turn, e)) for e in (way.description, way.guard) if e)
    if way.locked:
        key = knowledge.key_to(turn, way)
        yield Text(f"It is locked, and needs {key}." if key else "It is locked.")
    if way.target and (room := turn.atlas.room(way.target)):
        if room.parent == turn.here and room.lets_out("visible_from_parent") and room.description:
            yield Text(templates.filled(turn, room.description, room))
        yield from listing_inside(turn, room)
        if not turn.game and (refusal := access.refusal(turn, room)):
            yield Text(refusal, "aside")
    if way.kind == "declared" and not turn.game:
        yield from _fields(way.details)


def view_of_fields(turn: Turn, room: Room) -> Iterator[Block]:
    """A room's own fields, and where each of the others came from."""
    yield Title(room.name, "" if turn.game else room.sheet.file)
    yield from warnings(room.sheet)
    yield from source_of(room) if isinstance(room, Definition) else map(Text, room.prose)
    yield from _actions(turn, room)
    if turn.game:
        return
    if len(room.layers) > 1:
        yield Table(("Field", "Value", "From"), tuple(_origins(room)))
    yield from _fields(_without_secrets(turn, room))


def _origins(room: Room) -> Iterator[tuple[str, str, str]]:
    """Every value of each field that another file has a say in."""
    inherited = {key for _, fields in room.layers[1:] for key in fields}
    seen: dict[str, bool] = {}
    for file, fields in room.layers:
        for name, value in _leaves({key: fields[key] for key in fields if key in inherited}):
            is_list = isinstance(value, list)
            if name not in seen or (is_list and seen[name]):  # Lists merge; scalars override.
                seen[name] = is_list
                yield name, ", ".join(values.words(value)) if is_list else values.line(value), file


def _leaves(fields: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in fields.items():
        if isinstance(value, dict):
            yield from _leaves(value, f"{prefix}{key}.")
        elif value is not None:
            yield prefix + key, value


def _without_secrets(turn: Turn, room: Room) -> Mapping[str, Any]:
    """While a room here is still to be found, the fields that would name it are held back."""
    beyond = (turn.atlas.room(way.target) for way in room.ways if way.target)
    if all(access.may_see(turn, each) for each in beyond if each):
        return room.details
    return {
        key: value for key, value in room.details.items() if key not in ("exits", *nesting.SECTIONS)
    }


def _view_of_file(path: str, raw: bytes, marked: int | None) -> Iterator[Block]:
    if "\0" in decode(raw[:4096]) or not raw.strip():
        yield Text(f"A file of {len(raw):,} bytes.")
        return
    whole = text_of(raw).removesuffix("\n")
    length = whole.count("\n") + 1
    if marked and marked > length:
        raise CommandError(f"{path} has only {length} lines.")
    first = max(1, marked - LINES_AROUND) if marked else 1
    last = min(length, marked + LINES_AROUND if marked else MOST_LINES)
    lines = islice(_LINE.finditer(whole), first - 1, last)
    text = "\n".join(line[0][:LONGEST_LINE] for line in lines)
    is_prose = paths.suffix(path).lower() == ".md" and not marked
    yield Markdown(text) if is_prose else Source(path, text, first, marked)
    if last - first + 1 < length:
        yield Text(f"Lines {first} to {last} of {length:,}.", "aside")


def _actions(turn: Turn, advertiser: Thing | Room) -> Iterator[Listing]:
    offers = actions.offers(turn, advertiser)
    address = quoted(_address(turn, advertiser)) if offers else ""

    def shown(offer: actions.Offer) -> Item:
        verb = offer.action.verb
        if offer.barred_by:
            return Item(verb.upper(), f"needs {offer.barred_by}")
        score = "" if turn.game else f"{offer.score:g}"
        return Item(verb.upper(), score, command=address and f"{verb} {address}")

    if turn.game:  # Neither conditions nor scores, nor the order that the scores would give.
        offers = sorted((e for e in offers if not e.barred_by), key=lambda e: e.action.verb.upper())
    return listing("Actions", map(shown, offers))


def _fields(fields: Mapping[str, Any]) -> Iterator[Block]:
    if fields:
        yield Folded("Fields", (Code(to_yaml(fields), "yaml"),))
