"""Building: change the world while you stand in it."""

from moollm_nb.commands import slots
from moollm_nb.commands.reply import Reply, Table
from moollm_nb.commands.verbs.cards import settings_in
from moollm_nb.commands.verbs.moving import go
from moollm_nb.commands.vocabulary import Slot, command
from moollm_nb.rules import building, cards, inventory, reach, ways
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.storage.yaml.documents import Keys, parse_value
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, NoMatch, offer
from moollm_nb.world.exits import DIRECTIONS, Exit, direction
from moollm_nb.world.lint import Finding, summary_of
from moollm_nb.world.lint import lint as findings_in
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

Subject = Thing | Room | Exit

MOST_DOTS = 8  # In an id.


def _field(turn: Turn, text: str) -> tuple[Subject, Keys]:
    """`lamp.glow.colour`. An id may have dots of its own, so each place to divide it is tried."""
    parts = text.split(".")
    if " " in text and "." in text.rpartition(" ")[0] and not text.startswith('"'):
        raise NoMatch(f'"{text[:60]}" is more than a field.')
    mistake = NoMatch(f'"{text}" names no field. Write thing.key, as in lamp.state or here.name.')
    for at in range(min(len(parts) - 1, MOST_DOTS), 0, -1):
        name = ".".join(parts[:at]).strip('"')
        try:
            subject = slots.ANYTHING.read(turn, name)
        except NoMatch as error:
            mistake = error
            continue
        if isinstance(subject, Subject) and all(parts[at:]) and not _eats_a_key(name, subject):
            return subject, tuple(
                int(k) if k.isascii() and k.isdigit() and len(k) < 9 else k for k in parts[at:]
            )
    raise mistake


def _eats_a_key(typed: str, subject: Subject) -> bool:
    """`can.watering` finds the Watering Can by its words, but there the dot begins a key."""
    last = values.fold(paths.name(typed))
    if "." not in last or not isinstance(subject, Thing):
        return False
    names = (subject.id, subject.name, paths.name(subject.path), *subject.aliases)
    return not any(f"-{last}-" in f"-{values.fold(name)}-" for name in names)


def _full_name(turn: Turn, text: str) -> Thing:
    """Only a whole name may run to several words, or it would eat into the description."""
    thing = reach.find(turn, text)
    if values.fold(text) not in map(values.fold, (thing.name, thing.id)):
        raise NoMatch("Try: describe THING as TEXT")
    return thing


def _sentence(_: Turn, text: str) -> str:
    """Set apart from a thing's name, so that a slip in that does not describe the room instead."""
    if not (text[0].isupper() or text[0] in "\"'"):
        raise NoMatch("Try: describe here TEXT, or describe THING TEXT")
    return text


FIELD = Slot("FIELD", _field, slots.ANYTHING.suggest, most_words=6, label="THING.KEY")
NAMED = Slot("NAMED", _full_name, slots.THING.suggest, label="THING")
SUBJECT = Slot("SUBJECT", slots.ANYTHING.read, slots.ANYTHING.suggest, most_words=1, label="THING")
SENTENCE = Slot("SENTENCE", _sentence, most_words=None, label="TEXT")
DIRECTION = Slot("DIRECTION", slots.WORD.read, lambda turn: DIRECTIONS, most_words=1)


@command("dig DIRECTION [NAME]", builds=True)
def dig(turn: Turn, way: str, name: str | None) -> Reply:
    """Make a room, with exits both ways. A diagonal digs a cell of a storage grid."""
    is_direction = direction(way) in DIRECTIONS
    if not is_direction and way.istitle():
        whole = f"{way} {name or ''}".strip()
        free = next((each for each in DIRECTIONS if each not in turn.here.exits), "door")
        raise CommandError(
            f"DIG needs a direction, or an exit's name in lower case. Try: dig {free} {whole}"
        )
    room = building.dig(turn, way, name)
    by = "" if is_direction else f" The exit to it is called {direction(way)}."
    return Reply(f"You dig {room.name}, in {room.path}/.{by}", value=room.live())


@command("link [ROOM] to ROOM", builds=True)
def link(turn: Turn, one: Room | None, other: Room) -> Reply:
    """Join two rooms, with an exit in each that is named after the other."""
    one = one or turn.here
    building.link(turn, one, other)
    return Reply(f"{one.name} and {other.name} are linked. You can jump between them.")


@command("unlink ROOM from|and|to ROOM", "unlink PLACE", builds=True)
def unlink(turn: Turn, one: Room | Exit, other: Room | None = None) -> Reply:
    """Remove the exits between two rooms, or between this room and another."""
    if isinstance(one, Exit):
        beyond = turn.atlas.room(one.target) if one.target else None
        if beyond is None:
            building.remove_exit(turn, one)
            return Reply(f"The way {one.name} is gone.")
        one = beyond
    other = other or turn.here
    building.unlink(turn, one, other)
    return Reply(f"{one.name} and {other.name} are no longer linked.")


@command("jump [to] PLACE", character=True)
def jump(turn: Turn, place: Room | Exit) -> Reply:
    """Go to a room that this one is linked to."""
    if isinstance(place, Exit):
        return go(turn, place)
    for way in sorted(ways.ways_from(turn, turn.here), key=lambda each: each.locked):
        if way.target == place.path:
            return go(turn, way)
    raise CommandError(f"No link leads from here to {place.path}. Try: link to {place.path}")


@command("create NAME [with TEXT]", builds=True)
def create(turn: Turn, name: str, settings: str | None) -> Reply:
    """Make a thing in this room, as in `create candle with type=light_source`."""
    thing = building.create(turn, name, settings_in(settings or ""))
    return Reply(f"You create {thing.name}, in {thing.path}.", value=thing)


@command(
    "describe ANYTHING as TEXT",
    "describe NAMED TEXT",
    "describe SUBJECT TEXT",
    "describe [SUBJECT] SENTENCE",
    builds=True,
)
def describe(turn: Turn, subject: Subject | None, text: str) -> Reply:
    """Write the description of a thing, an exit or the room: `describe here A dusty attic.`"""
    subject = subject or turn.here
    is_quoted = text[0] == text[-1] and text[0] in "\"'" and text.count(text[0]) == 2
    building.set_field(turn, subject, subject.description_keys, text[1:-1] if is_quoted else text)
    return Reply(f"{subject.name} has a new description.")


@command("set FIELD [to|=] VALUE", builds=True)
def set_(turn: Turn, field: tuple[Subject, Keys], written: str) -> Reply:
    """Change one field of a thing, an exit, `here` or `me`: `set lamp.oil 20`."""
    subject, keys = field
    building.set_field(turn, subject, keys, parse_value(written))
    return Reply(f"{subject.name}: {'.'.join(map(str, keys))} is {written}.")


@command("remove THING", builds=True)
def remove(turn: Turn, thing: Thing) -> Reply:
    """Delete a thing, or a played card that has been completed."""
    if thing.is_activation and not cards.is_complete(thing):
        raise CommandError(f"{thing.id} is still in play. First: complete {thing.id} VALUE")
    inventory.destroy(turn, thing)
    return Reply(f"{thing.name} is gone.")


@command("flag [NAME]", builds=True)
def flag(turn: Turn, name: str | None) -> Reply:
    """Give yourself a flag, such as `vip`, that a room may require. Alone, list your flags."""
    if name and not values.is_unicode(name):
        raise CommandError(f"{name!a} is not valid Unicode.")
    if name:
        turn.remember(flags=tuple(sorted({*turn.mind.flags, values.fold(name)})))
    return _flags(turn)


@command("unflag NAME", builds=True)
def unflag(turn: Turn, name: str) -> Reply:
    """Take one of your flags away."""
    if values.fold(name) not in turn.mind.flags:
        raise CommandError(f'You have no flag "{name}".{offer("Flags", turn.mind.flags)}')
    turn.remember(flags=tuple(each for each in turn.mind.flags if each != values.fold(name)))
    return _flags(turn)


@command("lint", reads=True)
def lint(turn: Turn) -> Reply:
    """Check the world's files for mistakes, and suggest how to fix each one."""
    found = findings_in(turn.atlas, turn.world.rule_words)
    return Reply(summary_of(found), table_of(found), value=found)


def table_of(found: list[Finding]) -> Table | str:
    rows = tuple(
        (each.severity, each.type, each.place, f"{each.message} {each.suggestion}")
        for each in found
    )
    return Table(("Severity", "Type", "Where", "What"), rows) if found else ""


def _flags(turn: Turn) -> Reply:
    flags = list(turn.mind.flags)
    return Reply(f"Flags: {', '.join(flags)}." if flags else "You have no flags.", value=flags)
