"""The map as data: what ZOOM OUT replies with."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from moollm_nb.extend import Block
from moollm_nb.features.map.layout import Layout

Engine = Callable[["RoomMap", Mapping[str, float]], Layout]  # From a map and its rooms' widths.

SMALL_WORLD = 30  # A world of up to this many rooms is drawn whole.


@dataclass(frozen=True)
class MapExit:
    """An exit on the map. One with no target leads nowhere."""

    name: str
    target: str | None
    locked: bool = False
    implied: bool = False  # No exit is declared: one room is simply inside the other.


@dataclass(frozen=True)
class MapRoom:
    """A room on the map."""

    path: str
    name: str
    exits: tuple[MapExit, ...] = ()
    people: tuple[str, ...] = ()
    folded: int = 0  # How many of the rooms next to it are not drawn.
    waiting: int = 0
    failed: int = 0
    traffic: tuple[tuple[str, str, str], ...] = ()  # From, to, and what is moving between them.


@dataclass(frozen=True)
class RoomMap(Block):
    """Some or all of the rooms that the player may know of, nearest first."""

    is_wide = True

    here: str
    rooms: tuple[MapRoom, ...]
    partial: bool = False
    engine: Engine | None = None
    marked: tuple[str, ...] = ()  # The paths of the rooms that were asked for by name.
    grouped: bool = (
        True  # Whether a folder's rooms are kept together in a frame, which takes space.
    )


@dataclass
class MapSettings:
    """How a session's maps are laid out. With no engine of its own, it uses Graphviz."""

    engine: Engine | None = None

    def __deepcopy__(self, _: object) -> "MapSettings":
        return MapSettings(self.engine)
