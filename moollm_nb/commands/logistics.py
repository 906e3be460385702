"""Logistics: goods are counted in stacks, and on each TICK they go to whoever needs them most."""

from collections.abc import Iterator
from contextlib import suppress

from moollm_nb.commands import hooks
from moollm_nb.commands.describe.rooms import item, listing
from moollm_nb.commands.reply import Reply, Table
from moollm_nb.commands.vocabulary import Slot, command
from moollm_nb.rules import access, inventory, reach
from moollm_nb.rules.hooks import traffic_in
from moollm_nb.rules.logistics import engine, network, shipments
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.world import folders
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import NoMatch
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing


def _stack_slot(name: str, scope: reach.Scope) -> Slot:
    def is_stack(thing: Thing) -> bool:
        return thing.form == "stack"

    def read(turn: Turn, text: str) -> Thing:
        """`arrows` means `arrow`, unless a stack has just that name."""
        names = {values.fold(each.id) for _, each in reach.at_hand(turn, scope) if is_stack(each)}
        if values.fold(text) not in names:
            with suppress(NoMatch):
                return reach.find(turn, text.removesuffix("s"), scope, is_stack)
        return reach.find(turn, text, scope, is_stack)

    return Slot(
        name,
        read,
        lambda turn: [typed for typed, each in reach.at_hand(turn, scope) if is_stack(each)],
        label="STACK",
    )


PILE, HELD = _stack_slot("PILE", "room"), _stack_slot("HELD", "carried")


@command("get|take COUNT PILE", character=True)
def get_some(turn: Turn, count: int, stack: Thing) -> Reply:
    """Take some of a stack: `get 20 arrow`."""
    inventory.take(turn, stack, count)
    return Reply(f"You take {count} {stack.id}.")


@command("drop COUNT HELD", character=True)
def drop_some(turn: Turn, count: int, stack: Thing) -> Reply:
    """Put down some of a stack."""
    inventory.drop(turn, stack, count)
    return Reply(f"You drop {count} {stack.id}.")


@command("give COUNT HELD to CHARACTER", character=True)
def give_some(turn: Turn, count: int, stack: Thing, to: Character) -> Reply:
    """Hand over some of a stack."""
    inventory.give(turn, stack, to, count)
    return Reply(f"You give {count} {stack.id} to {to.name}.")


@command("logistics")
def logistics(turn: Turn) -> Reply:
    """Show each room's part in the network, and what is on its way."""
    rooms = [
        room
        for room in network.active_rooms(turn)
        if network.mode_of(room) and access.may_see(turn, room)
    ]
    rows = tuple(
        (
            room.path,
            network.mode_of(room),
            ", ".join(f"{network.count_of(each)} {each.id}" for each in network.goods_in(room)),
            ", ".join(
                f"{e.count:.0f} {e.item or '+'.join(e.tags)} ({e.score:g})"
                for e in network.requests_of(turn, room)
            ),
        )
        for room in rooms
    )
    moving = tuple(
        (each.crate.name, each["carrier"], each.at, each["to"])
        for each in shipments.under_way(turn)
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
        for way in network.ways_between(turn, room).get(shipment["to"], [])[:1]:
            yield way.target or "", shipment.crate.name


@hooks.explanation_of
def decisions_about(turn: Turn, name: str) -> Reply | None:
    """Why goods of that name, or to or from a room of that path, went where they did."""
    wanted = values.fold(name)
    found = [
        each
        for each in engine.ledger(turn).decisions
        if wanted in map(values.fold, (each.item, each.source, each.to))
    ]
    rows = tuple(
        (str(each.tick), f"{each.item}: {each.source} → {each.to}", each.why) for each in found[-6:]
    )
    return Reply(Table(("Tick", "Routed", "Why"), rows)) if rows else None
