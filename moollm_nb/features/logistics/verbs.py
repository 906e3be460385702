"""Logistics: on each TICK, goods go to whoever needs them most."""

from collections.abc import Iterator

from moollm_nb.commands import hooks
from moollm_nb.commands.describe.rooms import item, listing
from moollm_nb.extend import Reply, Table, Turn, command
from moollm_nb.features.logistics import dialect, dispatch, network, shipments
from moollm_nb.rules import access
from moollm_nb.rules.hooks import traffic_in
from moollm_nb.storage import paths
from moollm_nb.world import folders
from moollm_nb.world.dialects import values
from moollm_nb.world.rooms import Room


@command("logistics", reads=True)
def logistics(turn: Turn) -> Reply:
    """Show which rooms supply goods and which ask for them, and what is on its way."""
    rooms = [
        room
        for room in network.active_rooms(turn)
        if dialect.mode_of(room) and access.may_see(turn, room)
    ]
    rows = tuple(
        (
            room.path,
            dialect.mode_of(room),
            ", ".join(f"{each.count} {each.id}" for each in network.goods_in(room)),
            ", ".join(
                f"{e.count:.0f} {e.item or '+'.join(e.tags)} ({e.score:g})"
                for e in network.requests_of(turn, room)
            ),
        )
        for room in rooms
    )
    moving = tuple(
        (each.crate.name, each.carrier, each.at, each.to) for each in shipments.under_way(turn)
    )
    return Reply(
        Table(("Room", "Mode", "Has", "Wants (score)"), rows)
        if rows
        else "No room has a logistics mode.",
        Table(("In transit", "By", "Now in", "Bound for"), moving) if moving else "",
    )


@hooks.room_listings
def in_transit(turn: Turn, room: Room) -> Reply:
    crates = turn.atlas.things_in(paths.child(room.path, folders.TRANSIT))
    return Reply(*listing("In transit", map(item, crates)))


@traffic_in
def leaving(turn: Turn, room: Room) -> Iterator[tuple[str, str]]:
    for shipment in shipments.in_folder(turn, paths.child(room.path, folders.TRANSIT)):
        for way in network.ways_between(turn, room).get(shipment.to, [])[:1]:
            yield way.target or "", shipment.crate.name


@hooks.explanation_of
def decisions_about(turn: Turn, name: str) -> Reply | None:
    """Explain where goods were sent, given their name or the room at either end."""
    wanted = values.fold(name)
    found = [
        each
        for each in dispatch.ledger(turn).decisions
        if wanted in map(values.fold, (each.item, each.source, each.to))
    ]
    rows = tuple(
        (str(each.tick), f"{each.item}: {each.source} → {each.to}", each.why) for each in found[-6:]
    )
    return Reply(Table(("Tick", "Routed", "Why"), rows)) if rows else None
