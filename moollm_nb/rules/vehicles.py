"""A vehicle is a room that moves. Driving changes its `world_position`, and nothing in it stirs."""

from moollm_nb.rules import access, movement
from moollm_nb.rules.turn import Turn
from moollm_nb.world import compass
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import CommandError, NoMatch, offer
from moollm_nb.world.rooms import Room


def aboard(turn: Turn) -> Room:
    """The vehicle that the actor is in, or in some part of."""
    room: Room | None = turn.here
    while room and not room.is_vehicle:
        room = room.parent
    if room is None:
        parked = [each.path.rpartition("/")[2] for each in turn.here.children if each.is_vehicle]
        raise NoMatch(f"You are not in a vehicle.{offer('You could embark', parked)}")
    return room


def point_ahead(turn: Turn, vehicle: Room, direction: str) -> compass.Point:
    """Return where one step would take a vehicle. Raise CommandError if it may not go there."""
    if direction not in compass.STEPS:
        raise CommandError(f'"{direction}" is not a direction.{offer("Directions", compass.STEPS)}')
    parked = vehicle.parent
    start = vehicle.position or (parked.position if parked else None)
    if start is None:
        raise CommandError(
            f"{vehicle.name} has no world_position, and nor has the room that it is in."
        )
    point = compass.stepped(start, direction)
    if (room := turn.atlas.room_at_position(point)) and not access.is_undiscovered(turn, room):
        access.check_entry(turn, room)
        if any(way.locked and way.target == room.path for way in (parked.ways if parked else ())):
            raise CommandError(f"The way {direction} is locked.")
    return point


def drive(turn: Turn, direction: str) -> compass.Point:
    vehicle = aboard(turn)
    x, y, z = point = point_ahead(turn, vehicle, direction)
    if vehicle.position is None:
        turn.set(
            vehicle.sheet,
            ("world_position",),
            {"x": 0, "y": 0} | ({"z": values.tidy(z)} if z else {}),
        )
    for axis, value in (("x", x), ("y", y)):
        turn.set(vehicle.sheet, ("world_position", axis), values.tidy(value))
    return point


def disembark(turn: Turn) -> Room:
    return movement.step_out_of(turn, aboard(turn))
