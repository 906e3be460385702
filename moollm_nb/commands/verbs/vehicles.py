"""Vehicles: rooms that you can get into and drive, with all that is in them."""

from moollm_nb.commands.reply import Reply
from moollm_nb.commands.verbs.moving import arrival, enter
from moollm_nb.commands.vocabulary import Slot, command
from moollm_nb.rules import access, vehicles
from moollm_nb.rules.questions import Which
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import paths
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import NoMatch, did_you_mean, offer
from moollm_nb.world.exits import COMPASS, direction
from moollm_nb.world.rooms import Room


def _parked(turn: Turn) -> dict[str, Room]:
    seen = (each for each in turn.here.children if each.is_vehicle and access.may_see(turn, each))
    return {paths.name(each.path): each for each in seen}


def _vehicle(turn: Turn, text: str) -> Room:
    parked, typed = _parked(turn), set(values.slug(text).split("-")) - {"the"}
    fits = [
        id
        for id, room in parked.items()
        if typed <= set(values.slug(f"{id} {room.name}").split("-"))
    ]
    found = [text] if text in parked else fits
    if len(found) > 1:
        raise Which(text, found)
    if not found:
        hint = did_you_mean(text, parked) + offer("Vehicles", parked)
        raise NoMatch(f'There is no vehicle "{text}" here.{hint}')
    return parked[found[0]]


VEHICLE = Slot("VEHICLE", _vehicle, _parked)
BEARING = Slot(
    "BEARING", lambda _, text: direction(text), lambda _: COMPASS, most_words=1, label="DIRECTION"
)


@command("embark VEHICLE", character=True, handling=True)
def embark(turn: Turn, vehicle: Room) -> Reply:
    """Get into a vehicle that is parked here."""
    return enter(turn, vehicle)


@command("drive BEARING", character=True)
def drive(turn: Turn, way: str) -> Reply:
    """Move the vehicle that you are in by one unit in a direction: `drive east`."""
    x, y, _ = point = vehicles.drive(turn, way)
    vehicle = vehicles.aboard(turn)
    outside = vehicle.parent
    view = (
        f"Outside is {outside.name}."
        if outside and access.may_see(turn, outside)
        else "There is no room here."
    )
    return Reply(f"{vehicle.name} moves {way}, to ({x:g}, {y:g}). {view}", value=point[:2])


@command("disembark", character=True)
def disembark(turn: Turn) -> Reply:
    """Get out, into whichever room the vehicle has come to."""
    vehicles.disembark(turn)
    return arrival(turn)
