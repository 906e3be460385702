"""A room's inbox and outbox: what is in them, and throwing all that is in the outbox."""

from msgspec.structs import replace

from moollm_nb.extend import CommandError, Turn
from moollm_nb.rules import inventory, parcels, throwing, ways
from moollm_nb.storage import paths
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing, read_thing


def queued(turn: Turn, folder: str) -> list[Thing]:
    """Return the things in an inbox or an outbox, first come first."""
    things = {each.path: each for each in turn.atlas.things_in(folder)}
    files = (f"{folder}/{each.name}" for each in parcels.in_order(turn, folder))
    visiting = [each for each in things.values() if paths.parent(each.path) != folder]
    return [things[file] for file in files if file in things] + visiting


def first_in(turn: Turn, folder: str) -> Thing | None:
    """Return the first thing in a queue, without reading all the rest."""
    if path := parcels.first(turn, folder):
        thing = read_thing(turn.files, path)
        if turn.files.kind(thing.path) == "file" and not thing.has_home:
            return thing
    return next(iter(queued(turn, folder)), None)


def put_in_outbox(turn: Turn, thing: Thing, way: Exit | None) -> Thing:
    if thing.has_home:
        raise CommandError(f"{thing.name} has a home, so it can be thrown but not staged.")
    moved = inventory.move(turn, thing, turn.here.outbox)
    if way and (parcel := parcels.find(turn, moved.path)):
        parcels.replace(turn, moved.path, replace(parcel, exit=way.name))
    return moved


def outbox_exit(turn: Turn, thing: Thing) -> str:
    """Return the name of the exit that a thing in the outbox waits for, or ""."""
    parcel = parcels.find(turn, thing.path)
    return parcel.exit if parcel else ""


def flush(turn: Turn, only: Exit | None) -> list[tuple[Thing, Room]]:
    """Throw what is in the outbox: all of it, or what is for one exit or for none."""
    thrown = []
    for thing in queued(turn, turn.here.outbox):
        name = outbox_exit(turn, thing)
        if only and name not in ("", only.name):
            continue
        way = ways.find_way(turn, name) if name else only or onward_exit(turn.here)
        if way is None:
            raise CommandError(f"{thing.name} is staged for no exit. Name one: flush EXIT")
        thrown.append((thing, throwing.deliver(turn, thing, way)))
    return thrown


def onward_exit(room: Room) -> Exit | None:
    """Return the exit `next`, else the only exit."""
    exits = ways_on(room)
    return room.exits.get("next") or (exits[0] if len(exits) == 1 else None)


def ways_on(room: Room) -> list[Exit]:
    """Return the exits that an item might take unasked. A neighbour on the map is not one."""
    return [way for name, way in room.exits.items() if name != "errors" and way.kind == "declared"]
