"""The lab's stage: the rooms, as a map or a grid, and a seat in its room for each character."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, count, pairwise
from math import ceil, sqrt
from typing import NamedTuple

from moollm_nb.commands.session import Session
from moollm_nb.features.floor import colours
from moollm_nb.features.map import graphviz_layout
from moollm_nb.features.map.blocks import MapRoom, RoomMap
from moollm_nb.features.map.layout import Box, Layout, NoLayout
from moollm_nb.features.map.svg import BOLD, map_svg
from moollm_nb.features.simulation.dialect import colour_of
from moollm_nb.render.plot import COLOURS
from moollm_nb.render.prose import escaped
from moollm_nb.render.shapes import CARD, EDGE, canvas, fit, label, tag, width_of
from moollm_nb.render.text import one_line
from moollm_nb.rules.icons import first_sign
from moollm_nb.rules.turn import Turn
from moollm_nb.world.things import Thing

MOST_CELLS = 10_000
MOST_NAMED_CELLS = 25  # In a bigger grid there is no space for names.
LARGEST_TOKEN = 34.0
_CAPTION = 20.0  # The strip at the top of a room that holds its name.
_TALLER = 1.6  # Than the rooms of an ordinary map, to have space for characters.

Seat = tuple[float, float, float]  # Its centre, and its width.


class Token(NamedTuple):
    """How a character is drawn: as its emoji, or else as a disc with its initial."""

    name: str
    emoji: str
    colour: str


class Stage:
    """A drawing of the rooms. A character keeps its seat for as long as it stays in a room."""

    def __init__(self, fork: Session) -> None:
        self.room_count = fork.read(lambda turn: turn.atlas.index.room_count())
        self._floors: dict[str, Box] = {}  # The part of each room that has the seats.
        self._taken: dict[str, tuple[str, int]] = {}  # Each character's room, and seat number.
        self._most_in_a_room = 1
        self.svg = self._drawing(fork)

    def seats(self, rooms: Mapping[str, str]) -> list[Seat | None]:
        """Seat characters, given the room of each. One whose room is not drawn has no seat."""
        self._taken = {who: at for who, at in self._taken.items() if rooms.get(who) == at[0]}
        occupied = set(self._taken.values())
        free = {room: count() for room in rooms.values()}
        for who, room in rooms.items():
            if who not in self._taken:
                number = next(each for each in free[room] if (room, each) not in occupied)
                self._taken[who] = room, number
        needed = {room: number + 1 for room, number in sorted(self._taken.values())}
        drawn = (each for room, each in needed.items() if room in self._floors)
        self._most_in_a_room = max([self._most_in_a_room, *drawn])
        return [self._seat(*self._taken[who], needed[room]) for who, room in rooms.items()]

    def _seat(self, room: str, number: int, needed: int) -> Seat | None:
        if (floor := self._floors.get(room)) is None:
            return None
        # Characters are all of one size, so that crowds can be compared. A small cell is filled.
        capacity = self._most_in_a_room if floor.height > 2 * _CAPTION else needed
        size, rows, columns = _packing(capacity, floor.width, floor.height)
        row, column = divmod(number, columns)
        x = floor.left + floor.width / 2 + size * (column - (columns - 1) / 2)
        y = floor.top + floor.height / 2 + size * (row - (rows - 1) / 2)
        return round(x, 1), round(y, 1), round(size, 1)

    def _drawing(self, fork: Session) -> str:
        if placed := fork.read(_placed_rooms):
            return self._grid(placed)
        chart = next(each for each in fork.glance("zoom out all").blocks if type(each) is RoomMap)
        with suppress(NoLayout):
            return self._map(chart)
        across = ceil(sqrt(len(chart.rooms)))
        return self._grid({room: divmod(n, across)[::-1] for n, room in enumerate(chart.rooms)})

    def _map(self, chart: RoomMap) -> str:
        def lay_out(_: RoomMap, widths: Mapping[str, float]) -> Layout:
            return _taller((chart.engine or graphviz_layout.lay_out)(chart, widths))

        rooms = tuple(MapRoom(each.path, each.name, each.exits) for each in chart.rooms)
        return map_svg(RoomMap("", rooms, engine=lay_out), self._room)

    def _grid(self, cells: Mapping[MapRoom, tuple[int, int]]) -> str:
        is_named = len(cells) <= MOST_NAMED_CELLS
        width, height, gap = (128.0, 104.0, 6.0) if is_named else (30.0, 30.0, 1.5)
        boxes = {
            room: Box(x * width + gap / 2, y * height + gap / 2, width - gap, height - gap)
            for room, (x, y) in cells.items()
        }
        across, down = (max(each) + 1 for each in zip(*cells.values(), strict=True))
        rooms = (self._room(room, box) for room, box in boxes.items())
        return canvas(0, 0, across * width, down * height, *rooms)

    def _room(self, room: MapRoom, box: Box, _is_here: bool = False) -> str:
        caption, margin = (_CAPTION, 4) if box.height > 2 * _CAPTION else (0, 1)
        self._floors[room.path] = Box(
            box.left + margin,
            box.top + (caption or margin),
            box.width - 2 * margin,
            box.height - (caption or margin) - margin,
        )
        space, middle = (box.width - 6) / BOLD, box.width / 2
        size = 13 if width_of(room.name, 13) <= space else 10.5
        name = fit(room.name, space, size) if caption else ""
        frame = {"x": box.left, "y": box.top, "width": box.width, "height": box.height}
        return tag(
            "g",
            tag("title", escaped(one_line(room.name, 200))),
            tag("rect", **frame, rx=2 * margin, fill=CARD, stroke=EDGE if caption else None),
            label(name, box.left + middle, box.top + 12, size, font_weight="bold") if name else "",
            class_="moollm-lab-room" if caption else "moollm-lab-cell",
            data_room=room.path,
        )


def token_of(character: Thing, number: int) -> Token:
    """Choose how to draw a character. One with no colour of its own is given one."""
    written = colour_of(character)
    is_colour = written in colours.NAMES or re.fullmatch(r"#([0-9a-f]{3}){1,2}", written)
    colour = written if is_colour else COLOURS[number % len(COLOURS)]
    return Token(one_line(character.name, 60), first_sign(character.written_icon)[:12], colour)


def with_tokens(stage: str, tokens: Sequence[Token], seats: Sequence[Seat | None]) -> str:
    """Return a stage's drawing with the characters on it, for a still picture."""
    marks = []
    for token, seat in zip(tokens, seats, strict=True):
        if seat and token.emoji:
            marks.append(label(token.emoji, seat[0], seat[1], 0.78 * seat[2]))
        elif seat:
            marks.append(tag("circle", cx=seat[0], cy=seat[1], r=0.43 * seat[2], fill=token.colour))
    return f"{stage.removesuffix('</svg>')}{''.join(marks)}</svg>"


@lru_cache(maxsize=256)
def _packing(seats: int, width: float, height: float) -> tuple[float, int, int]:
    """Return the largest size at which some seats fit on a floor, and their rows and columns."""
    shapes = ((rows, ceil(seats / rows)) for rows in range(1, ceil(sqrt(seats)) + 1))
    sized = ((min(width / c, height / r, LARGEST_TOKEN), r, c) for r, c in shapes)
    return max(sized, key=lambda each: each[0])


def _placed_rooms(turn: Turn) -> dict[MapRoom, tuple[int, int]]:
    """Return each room's column and row, if most have coordinates. Storeys go side by side."""
    rooms = list(filter(None, map(turn.atlas.room, turn.atlas.index.rooms()[:MOST_CELLS])))
    points = {MapRoom(each.path, each.name): each.position for each in rooms if each.position}
    if 2 * len(points) <= len(rooms):
        return {}
    columns = _lines(x for x, _, _ in points.values())
    rows = _lines(-y for _, y, _ in points.values())
    storeys = sorted({z for _, _, z in points.values()})
    across = max(columns.values()) + 2
    return {
        room: (columns[x] + across * storeys.index(z), rows[-y])
        for room, (x, y, z) in points.items()
    }


def _lines(coordinates: Iterable[float]) -> dict[float, int]:
    """Number the columns or rows of a grid. A wide gap is narrowed to one empty line."""
    used = sorted(set(coordinates))
    steps = (1 if after - before <= 1 else 2 for before, after in pairwise(used))
    return dict(zip(used, accumulate(steps, initial=0), strict=True))


def _taller(layout: Layout) -> Layout:
    def stretched(box: Box) -> Box:
        return replace(box, top=box.top * _TALLER, height=box.height * _TALLER)

    return Layout(
        stretched(layout.page),
        {path: stretched(box) for path, box in layout.rooms.items()},
        {path: stretched(box) for path, box in layout.groups.items()},
        {ends: [(x, y * _TALLER) for x, y in curve] for ends, curve in layout.curves.items()},
    )
