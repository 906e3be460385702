"""A room's floor: what stands where, the doors in its walls, and what is drawn on it.

(0, 0) is the centre, x grows eastward and y northward.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import dist
from typing import Literal

from moollm_nb.extend import Turn
from moollm_nb.features.floor import dialect, drawing, placing, strokes
from moollm_nb.features.floor.blocks import Plan, Spot
from moollm_nb.features.floor.drawing import Drawing
from moollm_nb.features.floor.placing import WALL, Point
from moollm_nb.rules import hooks, icons, light, reach, ways
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

NEAR = 40
MOST_THINGS = 120
MOST_DOORS = 44


@dataclass(frozen=True)
class Figure:
    """A thing that steers itself across the floor, and may be ridden."""

    at: Point
    heading: float
    rider: str
    shown: bool = True


@dataclass
class LastDrawing:
    """The floor.svg that this session read last, so that a new stroke is all there is to read."""

    drawing: Drawing | None = None

    def __deepcopy__(self, _: object) -> "LastDrawing":
        return LastDrawing(self.drawing)


figure_of: hooks.Hook[[Thing], Figure] = hooks.Hook()
"""Answer with where a thing is, if it is such a figure."""


@hooks.condition_names
def condition_names(turn: Turn) -> dict[str, Callable[[], int]]:
    return {"lines": lambda: strokes.count_lines(drawing_in(turn, turn.here).strokes)}


def drawing_in(turn: Turn, room: Room) -> Drawing:
    last = turn.state(LastDrawing)
    last.drawing = drawing.read(drawing.read_floor(turn.files, room.path), last.drawing)
    return last.drawing


def plan_of(turn: Turn, room: Room | None = None) -> Plan:
    """Work out the floor as the actor sees it. In the dark that is the doors alone."""
    room = room or turn.here
    lit, exits = light.can_see(turn, room), ways.ways_from(turn, room)
    things = standing_in(turn, room)
    drawn = drawing_in(turn, room) if lit else Drawing()
    spots, scale = _placed(turn, room, things)
    doors = exits[:MOST_DOORS]
    corners = [(drawn.extent, drawn.extent)]
    corners += (_outer_corner(each, things[each.address], scale) for each in spots)
    wall = placing.wall_for(corners, len(doors))
    hung = placing.hang([way.name for way in doors], wall)
    spots += [_door(way, hung[way.name]) for way in doors]
    named = {spot.address: spot for spot in spots}
    pairs = dialect.links_in(room) if lit else []
    links = tuple((named[a], named[b]) for a, b in pairs if a in named and b in named)
    return Plan(
        room.path,
        room.name,
        tuple(spots),
        links,
        drawn.strokes,
        drawn.backdrop,
        wall,
        scale,
        dark=not lit,
        left_out=len(things) + len(exits) - len(spots),
        background=drawn.background,
    )


def illustrated(turn: Turn, room: Room | None = None) -> Plan:
    """Work out the floor with each thing's icon and picture, which only a drawing of it needs."""
    plan, things = plan_of(turn, room), standing_in(turn, room or turn.here)

    def with_icon(spot: Spot) -> Spot:
        if spot.kind in ("door", "turtle"):
            return spot
        icon = icons.icon_of(turn, things[spot.address])
        return replace(spot, icon=icon.emoji, picture=icon.picture)

    return replace(plan, spots=tuple(map(with_icon, plan.spots)))


def near(turn: Turn, point: Point) -> Spot | None:
    """Find the closest thing, character or door within a step of a point, turtles aside."""
    spots, scale = _placed(turn, turn.here, standing_in(turn, turn.here))
    if max(map(abs, point)) >= WALL - NEAR * scale:  # Only then can a door be near.
        spots = list(plan_of(turn).spots)
    others = [spot for spot in spots if spot.kind not in ("turtle", "you")]
    closest = min(others, key=lambda spot: dist(spot.at, point), default=None)
    return closest if closest and dist(closest.at, point) <= NEAR * scale else None


def standing_in(turn: Turn, room: Room) -> dict[str, Thing]:
    """Return what is seen on the floor, by address. Those that come and go most are last."""
    if not light.can_see(turn, room):
        return {}
    is_here = room == turn.here
    seen = reach.in_sight(turn, room)
    found = reach.at_hand(turn, "room") if is_here else [(each.id, each) for each in seen]
    found.sort(key=lambda each: (*_how_often_it_moves(each[1]), each[0]))
    riders = {figure.rider for each in seen if (figure := figure_of.first(turn, each))}
    return {
        address: each
        for address, each in [*found, *([("me", turn.actor)] if is_here else [])]
        if not (reach.is_somebody(each) and each.id in riders)
    }


def put(turn: Turn, thing: Thing, at: Point) -> None:
    """Move a thing to a point, where it is then drawn, and keep magnified positions as they are."""
    positions = _positions(turn, standing_in(turn, turn.here).values())
    factors = _magnifications(turn.here, positions)
    factors.pop(thing.id, None)
    dialect.set_position(turn, thing, at)
    if _magnifications(turn.here, positions | _positions(turn, [thing], at)) != factors:
        dialect.set_magnified(turn, factors)


def _positions(turn: Turn, things: Iterable[Thing], at: Point | None = None) -> dict[str, Point]:
    """Return the written positions by id, or `at` for each. A turtle's is never magnified."""
    standing = (each for each in things if not figure_of.first(turn, each))
    return {each.id: found for each in standing if (found := at or dialect.position_of(each))}


def _magnifications(room: Room, positions: dict[str, Point]) -> dict[str, float]:
    written = dialect.magnified_in(room)
    return placing.magnifications(positions) if written is None else written


def _wish(thing: Thing, factors: dict[str, float]) -> Point | None:
    at, factor = dialect.position_of(thing), factors.get(thing.id, 1)
    return (at[0] * factor, at[1] * factor) if at and placing.is_small(at) else at


def _how_often_it_moves(thing: Thing) -> tuple[bool, ...]:
    return reach.is_somebody(thing), thing.is_activation, thing.portable


def _placed(turn: Turn, room: Room, things: dict[str, Thing]) -> tuple[list[Spot], float]:
    turtles = {a: figure for a, each in things.items() if (figure := figure_of.first(turn, each))}
    others = [address for address in things if address not in turtles]
    shown = sorted(others, key=lambda each: not reach.is_somebody(things[each]))[:MOST_THINGS]
    factors = _magnifications(room, _positions(turn, map(things.__getitem__, others)))
    wanted = {address: _wish(things[address], factors) for address in others if address in shown}
    scale = placing.scale_for([at for at in wanted.values() if at], len(wanted))
    places = placing.stand(tuple(wanted.items()), scale)
    spots = [_standing(turn, address, things[address], places[address]) for address in wanted]
    return spots + [_steered(a, things[a], figure) for a, figure in turtles.items()], scale


def _standing(turn: Turn, address: str, thing: Thing, at: Point) -> Spot:
    if reach.is_somebody(thing):
        return Spot(address, thing.name, "you" if thing == turn.actor else "character", at)
    if thing.is_card or thing.is_activation:
        return Spot(address, thing.name, "card", at, state="" if thing.is_card else "played")
    return Spot(address, thing.name, "thing", at, state="lit" if thing.is_lit else "")


def _steered(address: str, thing: Thing, now: Figure) -> Spot:
    state: Literal["", "ridden"] = "ridden" if now.rider else ""
    return Spot(
        address, thing.name, "turtle", now.at, "", now.heading, state if now.shown else "hidden"
    )


def _door(way: Exit, at: Point) -> Spot:
    if way.locked:
        return Spot(f"door-{way.name}", way.name, "door", at, state="locked")
    return Spot(f"door-{way.name}", way.name, "door", at, state="" if way.target else "nowhere")


def _outer_corner(spot: Spot, thing: Thing, scale: float) -> Point:
    """Return how far out a thing reaches. What has a position may be right up to the wall."""
    margin = 0 if spot.kind == "turtle" or dialect.position_of(thing) else 20 * scale
    return abs(spot.at[0]) + margin, abs(spot.at[1]) + margin
