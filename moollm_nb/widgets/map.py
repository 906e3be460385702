"""The live map."""

from dataclasses import replace
from typing import Any

import traitlets

from moollm_nb.commands.acting import quoted
from moollm_nb.commands.reply import Reply
from moollm_nb.commands.session import Session
from moollm_nb.features.map.blocks import SMALL_WORLD, MapRoom, RoomMap
from moollm_nb.features.map.layout import NoLayout
from moollm_nb.features.map.rendering import as_a_list, outline
from moollm_nb.features.map.svg import map_svg
from moollm_nb.features.map.verbs import MOST_ROOMS, NEARBY, findable_rooms, room_on_the_map
from moollm_nb.render.text import one_line
from moollm_nb.rules.turn import Turn
from moollm_nb.rules.ways import way_named
from moollm_nb.widgets.view import View
from moollm_nb.world.dialects.sheets import Sheet
from moollm_nb.world.errors import CommandError


def show_map(session: Session, args: str = "") -> None:
    """Show the rooms around the player. `args` are those of ZOOM OUT."""
    MapView(session, args).show()


class MapView(View):
    session: Session

    chart = traitlets.Dict().tag(sync=True)
    unfolded = traitlets.Unicode().tag(sync=True)  # The words after ZOOM OUT.

    def __init__(self, session: Session, args: str = "", small: bool = False) -> None:
        super().__init__("map", session)
        self._small = small  # It has space for only the rooms next door, until it is unfolded.
        self.unfolded = args.strip()
        self._drawn: RoomMap | None = None
        self._named: tuple[str, ...] = ()  # The rooms that `unfolded` names.
        self._sought: tuple[str, ...] | None = None  # The rooms to mark. At first, those of `args`.

    def refresh(self) -> None:
        try:
            chart = self._chart(self.unfolded)
        except CommandError:
            if not (self._drawn and self.unfolded):
                raise
            chart = self._chart("")  # An unfolded room has gone, if only while it is saved.
        self._named = chart.marked
        if self._sought is None:
            self._sought = chart.marked
        drawn = {room.path for room in chart.rooms}
        chart = replace(chart, marked=tuple(path for path in self._sought if path in drawn))
        if chart != self._drawn:
            facts = {"here": chart.here, "rooms": len(chart.rooms), "partial": chart.partial}
            facts |= {"marked": chart.marked, "folds": self._small or len(drawn) > SMALL_WORLD}
            self.chart, self._drawn = facts | _drawing(chart), chart

    def sheets(self, turn: Turn) -> list[Sheet]:
        drawn = (turn.atlas.room(each.path) for each in (self._drawn.rooms if self._drawn else ()))
        return [turn.here.sheet, *(room.sheet for room in drawn if room)]

    def picture(self) -> Reply:
        return Reply(self._drawn or "")

    def receive(self, message: dict[str, Any]) -> None:
        match message:
            case {"jump": str(path)} if self.session.game:
                is_an_exit_too = self.session.read(lambda turn: way_named(turn, path))
                self.run(f"go to {_address(path, in_full=bool(is_an_exit_too))}")
            case {"jump": str(path)}:
                self.run(f"zoom in {_address(path)}")
            case {"unfold": str(path)}:
                self._unfold(path)
            case {"list": True}:
                self.send({"rooms": self.session.read(_rooms_to_offer)})
            case {"find": str(name)}:
                self._find(name.strip())
            case {"fold": bool(fold)}:
                self.unfolded = "" if fold else "all"
        self.refresh_soon()

    def _find(self, name: str) -> None:
        """Mark a room, unfolding it if it is not drawn. With no name, take the mark away."""
        self._sought = (self.session.read(lambda turn: _room_named(turn, name)),) if name else ()
        drawn = {room.path for room in self._drawn.rooms} if self._drawn else set()
        for path in set(self._sought) - drawn:
            self._unfold(path, afresh=len(drawn) >= MOST_ROOMS - NEARBY)
        self.send({"found": self._sought})

    def _unfold(self, path: str, afresh: bool = False) -> None:
        with self._drawing:
            self._named = (path,) if afresh else (*self._named, path)
            self.unfolded = " ".join(map(_address, self._named))

    def _chart(self, unfolded: str) -> RoomMap:
        reply = self.session.glance(f"zoom out {unfolded}".strip())
        chart = next(each for each in reply.blocks if isinstance(each, RoomMap))
        return _next_door(chart) if self._small and not unfolded else chart


def _room_named(turn: Turn, name: str) -> str:
    return room_on_the_map(turn, name).path


def _rooms_to_offer(turn: Turn) -> list[tuple[str, str]]:
    """List the path and the name of each room that the search box may suggest."""
    return [(room.path, one_line(room.name, 200)) for room in findable_rooms(turn)]


def _next_door(chart: RoomMap) -> RoomMap:
    here = next(room for room in chart.rooms if room.path == chart.here)
    far = {room.path for room in chart.rooms} - {here.path, *(way.target for way in here.exits)}

    def folded(room: MapRoom) -> MapRoom:
        ways = tuple(way for way in room.exits if way.target not in far)
        beyond = far.intersection(way.target for way in room.exits)
        return replace(room, exits=ways, folded=room.folded + len(beyond))

    near = tuple(folded(room) for room in chart.rooms if room.path not in far)
    return replace(chart, rooms=near, partial=chart.partial or bool(far), grouped=False)


def _address(path: str, in_full: bool = False) -> str:
    """Quote a room's path, spelt in full where it could be taken for a word or a mount."""
    mistakable = path.lower() in ("all", "here") or path.startswith(("$", "'"))
    return quoted(f"$ADVENTURE/{path}" if mistakable or in_full else path)


def _drawing(chart: RoomMap) -> dict[str, Any]:
    try:
        return {"svg": map_svg(chart)}
    except NoLayout as why:
        rows = [[depth, room.path, line] for depth, room, line in outline(chart)]
        return {"outline": rows, "why": as_a_list(why)}
