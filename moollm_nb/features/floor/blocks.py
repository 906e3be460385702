"""A floor as data: what FLOOR replies with."""

from dataclasses import dataclass, field
from typing import Literal

from moollm_nb.extend import Block
from moollm_nb.features.floor.placing import WALL, Point
from moollm_nb.features.floor.strokes import Stroke

Kind = Literal["thing", "card", "character", "you", "turtle", "door"]


@dataclass(frozen=True)
class Spot:
    """Something on the floor or in a wall, that the cursor can snap to."""

    address: str  # What to type for it.
    name: str
    kind: Kind
    at: Point
    icon: str = ""
    heading: float = 0
    state: Literal["", "lit", "locked", "nowhere", "ridden", "played", "hidden"] = ""
    picture: str = field(default="", repr=False)  # A `data:` address, shown in place of the icon.


@dataclass(frozen=True)
class Plan:
    """All that is needed to draw a floor, as plain data."""

    room: str
    name: str
    spots: tuple[Spot, ...] = ()
    links: tuple[tuple[Spot, Spot], ...] = ()
    strokes: tuple[Stroke, ...] = ()
    backdrop: bytes | None = None  # An author's own shapes. Show it only as an image.
    wall: float = WALL
    scale: float = 1  # How large things are drawn.
    dark: bool = False
    left_out: int = 0
    background: str = ""


@dataclass(frozen=True)
class FloorPlan(Block):
    """A picture of a room's floor."""

    plan: Plan
