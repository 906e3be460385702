"""The live floor. A gesture arrives as a command line, and the drawing leaves as what is new."""

from collections.abc import Sequence
from math import dist
from typing import Any

import traitlets

from moollm_nb.commands.reply import Menu, Reply
from moollm_nb.commands.session import Session
from moollm_nb.features.floor import plans, tools
from moollm_nb.features.floor import rendering as picture
from moollm_nb.features.floor.blocks import FloorPlan, Plan, Spot
from moollm_nb.features.floor.placing import WALL
from moollm_nb.features.floor.strokes import Stroke
from moollm_nb.features.floor.verbs import choice_of, menu_of
from moollm_nb.render.slices import MenuArranger
from moollm_nb.render.text import one_line
from moollm_nb.rules.turn import Turn
from moollm_nb.widgets.pie import menu_sent
from moollm_nb.widgets.view import View
from moollm_nb.world.errors import CommandError


class FloorView(View):
    session: Session

    scene = traitlets.Dict().tag(sync=True)  # All but the drawing.
    backdrop = traitlets.Unicode().tag(sync=True)
    cursor = traitlets.Dict().tag(sync=True)
    # The latest change to the drawing. A browser that missed the one before asks for the whole.
    ink = traitlets.Dict().tag(sync=True)

    def __init__(self, session: Session) -> None:
        super().__init__("floor", session)
        self._plan = Plan("", "")
        self._arranger = MenuArranger()

    def refresh(self) -> None:
        plan, cursor = self.session.read(_look)
        before, self._plan = self._plan, plan
        with self.hold_sync():
            self.scene, self.backdrop, self.cursor = _scene(plan), picture.backdrop(plan), cursor
            if plan.room != before.room or plan.dark != before.dark:
                self._send_whole_drawing()
            elif plan.strokes != before.strokes:
                self._send_ink(_splice(before.strokes, plan.strokes), by=_artist(before, plan))

    def picture(self) -> Reply:
        return Reply(FloorPlan(self._plan))

    def receive(self, message: dict[str, Any]) -> None:
        match message:
            case {"redraw": True}:
                with self._drawing:
                    self._send_whole_drawing()
            case {"tool": str(tool), "load": str(load)}:
                self.session.read(lambda turn: tools.pick(turn, choice_of(turn, tool, load)))
                self.session.notify()
            case {"pie": str(address), "ticket": ticket}:
                self.send({"ticket": ticket, "menu": self._menu(address)})
            case {"command": str(command), "ticket": ticket}:
                try:
                    self.run(command)
                finally:  # The sketch of a gesture is kept until the real thing has been sent.
                    self._redraw()
                    self.send({"ticket": ticket})
            case _:
                super().receive(message)

    def _menu(self, address: str) -> dict[str, Any]:
        menu = self.session.read(lambda turn: _menu_at(turn, address))
        return menu_sent(menu.title, self._arranger.arrange(menu))

    def _send_whole_drawing(self) -> None:
        self._send_ink(_whole_drawing(self._plan))

    def _send_ink(self, change: dict[str, Any], by: str = "") -> None:
        self.ink = {"serial": self.ink.get("serial", 0) + 1, "by": by, **change}


def floor_sent(plan: Plan) -> dict[str, Any]:
    """Return all that the front end needs to draw a floor that will not change."""
    return {"scene": _scene(plan), "backdrop": picture.backdrop(plan), "ink": _whole_drawing(plan)}


def _whole_drawing(plan: Plan) -> dict[str, Any]:
    return {"whole": True, "add": list(map(_stroke, plan.strokes))}


def _look(turn: Turn) -> tuple[Plan, dict[str, Any]]:
    plan, cursor = plans.illustrated(turn), tools.cursor_as_picked(turn)
    x, y = tools.point_of(tools.under(cursor, plan))
    cards = [[address, one_line(each.name)] for address, each in tools.cards_at_hand(turn).items()]
    return plan, {
        "tools": [each for each in tools.ICONS.items() if each[0] == cursor.tool or not turn.game],
        "game": turn.game,
        "tool": cursor.tool,
        "colour": cursor.colour,
        "cards": cards,
        "card": tools.loaded_card(turn),
        "at": [x, y] if cursor.room == plan.room and not plan.dark else None,
        "eraser": tools.ERASER,
    }


def _menu_at(turn: Turn, address: str) -> Menu:
    for spot in plans.plan_of(turn).spots:
        if spot.address == address:
            return menu_of(turn, spot)
    raise CommandError(f"{address} is not here any more.")


def _scene(plan: Plan) -> dict[str, Any]:
    return {
        "room": plan.room,
        "name": one_line(plan.name),
        "dark": plan.dark,
        "background": plan.background,
        "reach": plan.wall * picture.MARGIN,
        "unit": plan.wall / WALL,
        "scale": plan.scale,
        "ground": picture.ground(plan),
        "marks": picture.marks(plan),
        "spots": list(map(_spot, plan.spots)),
    }


def _spot(spot: Spot) -> dict[str, Any]:
    return {
        "address": spot.address,
        "typed": tools.written(spot),
        "name": one_line(spot.name),
        "kind": spot.kind,
        "state": spot.state,
        "at": list(spot.at),
    }


def _stroke(stroke: Stroke) -> list[object]:
    line: list[object] = [stroke.colour, stroke.width, picture.points_of(stroke)]
    more = {
        key: value for key in ("fill", "text", "erases", "wait") if (value := getattr(stroke, key))
    }
    return [*line, more] if more else line


def _splice(old: Sequence[Stroke], new: Sequence[Stroke]) -> dict[str, Any]:
    """Find the least run of strokes to take out, and those to put in its place."""
    start = _alike(old, new)
    end = _alike(old[start:][::-1], new[start:][::-1])
    removed, added = old[start : len(old) - end], new[start : len(new) - end]
    fresh = not end and not (removed and _is_the_same_drawing(removed, added))
    return {"at": start, "remove": len(removed), "add": list(map(_stroke, added)), "fresh": fresh}


def _is_the_same_drawing(old: Sequence[Stroke], new: Sequence[Stroke]) -> bool:
    """Say whether strokes were only erased or put back, and so need not be animated."""
    was, now = ({point for stroke in each for point in stroke.points} for each in (old, new))
    return now <= was or was <= now


def _alike(old: Sequence[Stroke], new: Sequence[Stroke]) -> int:
    unlike = (index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(unlike, min(len(old), len(new)))


def _artist(before: Plan, after: Plan) -> str:
    """Find the turtle that drew what is new: one that has moved, or is where the line ends."""
    ends = [stroke.points[-1] for stroke in after.strokes[-1:]]
    for spot in after.spots:
        is_at_the_end = any(dist(spot.at, end) < 1 for end in ends)
        if spot.kind == "turtle" and (is_at_the_end or spot not in before.spots):
            return spot.address
    return ""
