"""Goods on their way. A shipment is a file in a room's `in-transit/`, so it is never nowhere."""

from moollm_nb.extend import Turn
from moollm_nb.features.logistics import network
from moollm_nb.features.logistics.dialect import Shipment
from moollm_nb.rules import hooks, inline_things, inventory, stacks
from moollm_nb.storage import paths
from moollm_nb.world import folders
from moollm_nb.world.dialects import values
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing, read_thing


def under_way(turn: Turn) -> list[Shipment]:
    places = turn.atlas.index.system_folders(folders.TRANSIT)
    return [each for folder in places for each in in_folder(turn, folder)]


def in_folder(turn: Turn, folder: str) -> list[Shipment]:
    return [
        Shipment(each) for each in turn.atlas.things_in(folder) if each.sheet.wrapper == "shipment"
    ]


def load(turn: Turn, source: Room, thing: Thing, count: int, to: str, carrier: str) -> None:
    """Pack goods in a crate, in the `in-transit/` folder of their room."""
    item, kinds = network.kind_of(thing)
    about = {"name": f"{count} {item}", "item": item, "count": count, "from": source.path, "to": to}
    about |= {"carrier": carrier, "kinds": list(kinds)}
    stem = inline_things.free_stem(
        turn, paths.child(source.path, folders.TRANSIT), values.slug(item) or "goods", ".yml"
    )
    if thing.is_stack:
        goods = stacks.take(turn, source, item, count)
        about["stack"] = {"instances": list(goods.instances), "about": dict(goods.about)}
    else:
        inventory.move(turn, thing, f"{stem}.contents")
    turn.write_yaml(f"{stem}.yml", {"shipment": about})


def advance(turn: Turn, shipment: Shipment) -> str:
    """Carry it one room on, and say what happened. With no open way, it waits where it is."""
    room, goal = turn.atlas.room(shipment.at), turn.atlas.room(shipment.to)
    if room and goal is None:
        return f"{_unload(turn, shipment, room)}, as {shipment.to} is gone"
    way_there = network.ways_between(turn, room).get(goal.path) if room and goal else None
    if goal is None or way_there is None:
        return f"waits in {shipment.at} with {shipment.crate.name}: its way is shut"
    if len(way_there) <= 1:
        return _unload(turn, shipment, goal)
    moved = inventory.transport(
        turn, shipment.crate, f"{way_there[0].target}/{folders.TRANSIT}".removeprefix("./")
    )
    return f"carries {moved.name} to {way_there[0].target}, bound for {goal.path}"


def _unload(turn: Turn, shipment: Shipment, room: Room) -> str:
    crate, count = shipment.crate, shipment.count
    if goods := shipment.goods:
        fits, left = goods.split(int(min(count, stacks.space_for(turn, room, goods.item))))
        if not fits.count:
            return f"waits outside {room.path} with {crate.name}: it is full"
        stacks.put(turn, room, fits)
        count = fits.count
        if left.count:
            turn.write_yaml(crate.path, shipment.holding_only(left))
    for thing in turn.atlas.things_in(crate.path.removesuffix(".yml") + ".contents"):
        inventory.transport(turn, thing, room.path)
    if count == shipment.count:
        inventory.destroy(turn, read_thing(turn.files, crate.path))
    hooks.after_thing_added.run(turn.but(place=room.path))
    return f"delivers {count} {shipment.item} to {room.path}"
