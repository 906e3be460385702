"""The fields that the floor reads and writes: a thing's position, and how a room is laid out."""

from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.floor.placing import Point
from moollm_nb.rules import building
from moollm_nb.world.dialects import values
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

FURTHEST = 1_000_000
LINKS = "floor_links"  # The field of a room that the linker writes.
MAGNIFIED = "floor_magnified"  # The field of a room that says whose positions count paces.
MOST_MAGNIFIED = 15


def position_of(thing: Thing) -> Point | None:
    """Read where a thing stands. Worlds also use `position` for prose, such as "on its back"."""
    x, y = (values.number(values.dig(thing.fields, "position", key)) for key in thing.position_keys)
    return None if x is None or y is None or max(abs(x), abs(y)) > FURTHEST else (x, y)


def set_position(turn: Turn, thing: Thing, at: Point) -> None:
    """Write a thing's x and y, and leave any z and comments as they are."""
    written, has_position = thing.fields.get("position"), position_of(thing) is not None
    if not (has_position or isinstance(written, dict) or written in (None, "", [])):
        raise CommandError(
            f"The position of {thing.name} is written in words, which moving it would lose."
        )
    x, y = map(values.tidy, at)
    if has_position:
        for key, value in zip(thing.position_keys, (x, y), strict=True):
            building.set_field(turn, thing, ("position", key), value)
    else:
        building.set_field(turn, thing, ("position",), {**values.mapping(written), "x": x, "y": y})


def magnified_in(room: Room) -> dict[str, float] | None:
    """Read how much each small position is magnified, if the room says."""
    written = room.sheet.fields.get(MAGNIFIED)
    if not isinstance(written, dict):
        return None
    factors = {str(name): values.number(each) or 1 for name, each in written.items()}
    return {name: min(max(factor, 1), MOST_MAGNIFIED) for name, factor in factors.items()}


def set_magnified(turn: Turn, factors: dict[str, float]) -> None:
    tidied = {name: values.tidy(factor) for name, factor in factors.items()}
    building.set_field(turn, turn.here, (MAGNIFIED,), tidied)


def links_in(room: Room) -> list[tuple[str, str]]:
    entries = map(values.mapping, values.several(room.sheet.fields.get(LINKS)))
    return [(values.text(each.get("from")), values.text(each.get("to"))) for each in entries]


def add_link(turn: Turn, pair: tuple[str, str]) -> None:
    entry, written = {"from": pair[0], "to": pair[1]}, turn.here.sheet.fields.get(LINKS)
    if isinstance(written, list):
        turn.append(turn.here.sheet, (LINKS,), entry)
    else:
        building.set_field(turn, turn.here, (LINKS,), [*filter(None, [written]), entry])


def remove_link(turn: Turn, pair: tuple[str, str]) -> None:
    pairs = links_in(turn.here)
    keys = (LINKS, pairs.index(pair)) if len(pairs) > 1 else (LINKS,)
    turn.unset(turn.here.sheet, keys)
