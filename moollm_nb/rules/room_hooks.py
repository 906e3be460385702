"""A room's own hooks: `on_enter`, `on_exit` and `on_item_added`. The clock runs `on_tick`."""

from collections.abc import Iterator

from moollm_nb.rules import certainty, do_lists, hooks, inline_things, owners, templates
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


def cannot_refuse(turn: Turn, room: Room, to_room: Room) -> bool:
    """Say whether the hooks on the way from one room to another are sure to let a walk pass."""
    return all(
        certainty.cannot_be_refused(values.mapping(hook).get("do"), owner)
        for name, owner, other in (("on_exit", room, to_room), ("on_enter", to_room, room))
        for hook in _hooks(turn, name, owner, other)
        if hook
    )


@hooks.after_thing_added
def item_added(turn: Turn) -> None:
    if hook := turn.here.hook("on_item_added"):
        fire(turn, hook, turn.here)


def fire(turn: Turn, hook: object, room: Room, owner: owners.Owner | None = None) -> None:
    """Run a hook in a room. It is text to show, or a map with a `do:` list."""
    in_room = turn.but(hook_room=room.path)
    if steps := values.mapping(hook).get("do"):
        do_lists.carry_out(in_room, steps, owner or room)
    else:
        text = values.prose(hook)
        turn.tell(templates.filled(in_room.but(place=room.path), text, owner or room))


def _hooks(turn: Turn, name: str, room: Room, other: Room) -> Iterator[object]:
    """The room's hook, then those of the containers whose edge lies between the two rooms."""
    if not _is_part_of(other, room):
        yield room.hook(name)
    for container in turn.atlas.containers_around(room.path):
        if not paths.within(other.path, paths.parent(container.file)):
            yield container.get(name)


def _is_part_of(region: Room, room: Room) -> bool:
    """To step into a room's own region is not to leave it."""
    return region.is_region and paths.within(region.path, room.path) and region.whole == room.whole


def _remember_visitor(turn: Turn, room: Room) -> None:
    visits = room.visits_by(turn.actor.id)
    if visits is not None and not room.sheet.document.broken:
        inline_things.spell_out(turn, room.sheet)
        turn.set(room.sheet, ("relationships", turn.actor.id, "visits"), visits + 1)
