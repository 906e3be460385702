"""What happens on the way out of one room and into another."""

from collections.abc import Iterator

from moollm_nb.rules import effects, hooks, inline_things
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.world.dialects import values
from moollm_nb.world.rooms import Room


def leaving(turn: Turn, room: Room, for_room: Room) -> None:
    for written in _hooks(turn, "on_exit", room, for_room):
        fire(turn, written, room)


def entering(turn: Turn, room: Room, from_room: Room) -> None:
    for written in reversed([*_hooks(turn, "on_enter", room, from_room)]):
        fire(turn, written, room)
    if not _is_part_of(from_room, room):
        _remember_visitor(turn, room)


@hooks.on_tick
def tick(turn: Turn, _: int) -> None:
    for room in turn.atlas.rooms_with("on_tick"):
        if hook := room.fields.get("on_tick"):
            fire(turn.but(place=room.path), hook, room)


@hooks.after_thing_added
def item_added(turn: Turn) -> None:
    room = turn.here
    fire(
        turn,
        room.fields.get("on_item_added") or values.dig(room.fields, "logistics", "on_item_added"),
        room,
    )


def fire(turn: Turn, hook: object, room: Room) -> None:
    """A hook is text to show, or a map with a `do:` list."""
    if steps := values.mapping(hook).get("do"):
        effects.carry_out(turn.but(hook_room=room.path), steps, room)
    else:
        turn.tell(values.prose(hook))


def _hooks(turn: Turn, name: str, room: Room, other: Room) -> Iterator[object]:
    """The room's hook, then those of the containers whose edge lies between the two rooms."""
    if not _is_part_of(other, room):
        yield values.dig(room.fields, "narrative", name) or room.fields.get(name)
    for container in turn.atlas.containers_around(room.path):
        if not paths.within(other.path, paths.parent(container.file)):
            yield container.fields.get(name)


def _is_part_of(region: Room, room: Room) -> bool:
    """To step into a room's own region is not to leave it."""
    return region.is_region and paths.within(region.path, room.path) and region.whole == room.whole


def _remember_visitor(turn: Turn, room: Room) -> None:
    """Only in a room that counts visits or asks to: others keep prose in `relationships`."""
    written = room.sheet.fields.get("relationships")
    known = values.mapping(written)
    counts = any("visits" in values.mapping(entry) for entry in known.values())
    if not (counts or values.yes(room.fields.get("remember_visitors"))):
        return
    entry = known.get(turn.actor.id)
    visits = values.dig(entry, "visits") or 0
    fits = all(isinstance(each, dict | None) for each in (written, entry)) and isinstance(
        visits, int
    )
    if fits and not room.sheet.document.broken:
        inline_things.spell_out(turn, room.sheet)
        turn.set(room.sheet, ("relationships", turn.actor.id, "visits"), visits + 1)
