"""A floor plan as SVG. The floor's y grows northward and SVG's southward, so each is negated."""

import re
from base64 import b64encode
from math import atan2, degrees, dist
from textwrap import wrap

from moollm_nb.extend import Turn, block_html, block_text
from moollm_nb.features.floor.blocks import FloorPlan, Plan, Spot
from moollm_nb.features.floor.placing import WALL
from moollm_nb.features.floor.plans import plan_of
from moollm_nb.features.floor.strokes import FONT, Stroke, count_lines
from moollm_nb.features.floor.tools import written
from moollm_nb.render.html import picture_html
from moollm_nb.render.prose import escaped
from moollm_nb.render.shapes import ALARM, CARD, EDGE, GOLD, GOLD_CARD, INK, canvas, fit, label, tag
from moollm_nb.render.text import one_line
from moollm_nb.rules.hooks import picture_of
from moollm_nb.world.dialects import values
from moollm_nb.world.rooms import Room

MARGIN = 1.07  # The picture goes this far past the walls, to hold the doors.
DARKNESS = "It is too dark to see the floor."

_LINK = "#8a63d2"
_BOARDS = "#fdfbf5"
# An outline keeps names readable on a floor of any colour.
_OUTLINED = ".moollm-name{stroke:#fff;stroke-width:3;stroke-linejoin:round;paint-order:stroke}"
_COLOURS = {
    "thing": (CARD, EDGE),
    "card": ("#efe7ff", _LINK),
    "character": ("#dcf5e7", "#1fa565"),
    "you": (GOLD_CARD, GOLD),
}
_VIEW_BOX = re.compile(rb"""<svg\b[^>]*?\bviewBox\s*=\s*["']([^"']*)""")


@block_text.register
def _text(block: FloorPlan) -> str:
    plan = block.plan
    lines = [f"The floor of {plan.name}, with walls at ±{plan.wall:.10g}."]
    lines += [DARKNESS] * plan.dark
    lines += [f"  {_caption(spot)} at {written(spot.at)}" for spot in plan.spots]
    lines += [f"  {a.address} → {b.address}" for a, b in plan.links]
    lines += [f"  and {plan.left_out:,} more, not shown"] * bool(plan.left_out)
    if drawn := count_lines(plan.strokes):
        lines.append(f"  {drawn:,} line{'s' * (drawn > 1)} in floor.svg")
    if labels := [each.text for each in plan.strokes if each.text and not each.erases]:
        lines.append(f"  Labels: {one_line(', '.join(labels), 500)}")
    lines += [f"  The floor is {plan.background}."] * bool(plan.background)
    return "\n".join(lines)


@block_html.register
def _html(block: FloorPlan) -> str:
    return f"<div>{picture_html(floor_svg(block.plan), one_line(block_text(block), 2000))}</div>"


@picture_of
def room_picture(turn: Turn, room: Room) -> str:
    return floor_svg(plan_of(turn, room))


def floor_svg(plan: Plan, size: int = 440) -> str:
    """Draw a whole floor plan as a standalone SVG, `size` pixels square."""
    layers = ground(plan), backdrop(plan), _ink(plan), marks(plan)
    style = tag("style", _OUTLINED) if plan.background else ""
    zoom = f"scale({size / (2 * MARGIN * plan.wall):.6g})"
    return canvas(-size / 2, -size / 2, size, size, tag("g", style, *layers, transform=zoom))


def ground(plan: Plan) -> str:
    """Draw the boards and the walls, which lie under the drawing."""
    wall, unit = plan.wall, plan.wall / WALL
    boards = tag(
        "rect",
        class_="moollm-boards",
        x=-WALL,
        y=-WALL,
        width=2 * WALL,
        height=2 * WALL,
        rx=6,
        fill="#20242e" if plan.dark else plan.background or _BOARDS,
        stroke="#8792a8",
        stroke_width=5,
    )
    step = 50 * max(1, int(unit))
    ticks = [n * step / unit for n in range(-8, 9) if abs(n * step) < wall]
    rules = "".join(f"M{at:.1f} -197V197M-197 {at:.1f}H197" for at in ticks)
    grid = tag("path", d=rules, stroke="#8792a8", stroke_opacity="0.16")
    darkness = label(DARKNESS, 0, 0, 15, fill="#aab3c5")
    return tag("g", boards, darkness if plan.dark else grid, transform=f"scale({unit:.6g})")


def backdrop(plan: Plan) -> str:
    """Show an author's own shapes as an image, in which no script runs and nothing is fetched."""
    if not plan.backdrop:
        return ""
    found = _VIEW_BOX.search(plan.backdrop)
    words = found[1].decode("latin-1").replace(",", " ").split() if found else []
    box = [number for word in words if (number := values.number(word)) is not None]
    x, y, width, height = box if len(box) == 4 else (-WALL, -WALL, 2 * WALL, 2 * WALL)
    source = "data:image/svg+xml;base64," + b64encode(plan.backdrop).decode()
    return tag("image", href=source, x=x, y=y, width=abs(width), height=abs(height))


def marks(plan: Plan) -> str:
    """Draw the links, things and doors, which lie over the drawing."""
    unit = plan.wall / WALL
    links = [_link(a, b, plan.scale) for a, b in plan.links]
    doors = sum(spot.kind == "door" for spot in plan.spots)
    sizes = {"turtle": unit, "door": unit if doors <= 20 else min(unit, plan.wall / doors / 10)}
    spots = [
        _mark(spot, sizes.get(spot.kind, plan.scale), plan.wall)
        for spot in sorted(plan.spots, key=lambda each: each.kind == "turtle")
        if spot.state != "hidden"
    ]
    more = label(f"and {plan.left_out:,} more", 0, 0.9 * plan.wall, 12 * unit, class_="moollm-name")
    return "".join([*links, *spots, more * bool(plan.left_out)])


def points_of(stroke: Stroke) -> str:
    return " ".join(f"{x:.7g},{0 - y:.7g}" for x, y in stroke.points)


def _ink(plan: Plan) -> str:
    lines = (_stroke(each, plan.background or _BOARDS, plan.wall / WALL) for each in plan.strokes)
    return tag("g", *lines, fill="none", stroke_linecap="round", stroke_linejoin="round")


def _stroke(stroke: Stroke, floor: str, unit: float) -> str:
    """Draw a stroke. One that erases is a little wider, or a line's soft edge would be left."""
    colour, spread = (floor, 1.5 * unit) if stroke.erases else (stroke.colour, 0)
    if stroke.text:
        x, y = stroke.points[0]
        edge = {"stroke": colour, "stroke_width": spread} if spread else {}
        font = {"font_size": stroke.width, "font_family": FONT, "style": "white-space:pre"}
        return tag("text", escaped(stroke.text), x=x, y=0 - y, fill=colour, **font, **edge)
    fill = {"fill": stroke.fill, "fill_rule": "evenodd"} if stroke.fill else {}
    width = stroke.width * unit + spread
    return tag("polyline", points=points_of(stroke), stroke=colour, stroke_width=width, **fill)


def _mark(spot: Spot, size: float, wall: float) -> str:
    x, y = spot.at
    if spot.kind == "door":
        turn, parts = 0.0 if abs(y) == wall else 90 * x / wall, _door(spot)
    elif spot.kind == "turtle":
        turn, parts = spot.heading, _turtle(spot)
    else:
        turn, parts = 0, _token(spot)
    return tag(
        "g",
        tag("g", *parts, transform=f"scale({size:.6g}) rotate({turn:.6g})"),
        class_=f"moollm-spot moollm-is-{spot.kind} moollm-is-{spot.state or 'plain'}",
        data_address=spot.address,
        transform=f"translate({x:.7g} {0 - y:.7g})",
    )


def _token(spot: Spot) -> list[str]:
    fill, stroke = _COLOURS["you" if spot.state == "lit" else spot.kind]
    width, round_ = {"thing": (26, 6), "card": (21, 3)}.get(spot.kind, (26, 13))
    dashes = "3 2" if spot.state == "played" else None
    shape = tag(
        "rect",
        x=-width / 2,
        y=-13,
        width=width,
        height=26,
        rx=round_,
        fill=fill,
        stroke=stroke,
        stroke_width=1.5,
        stroke_dasharray=dashes,
    )
    lines = wrap(one_line(spot.name, 60), 13, max_lines=2, placeholder="…", break_long_words=False)
    lines = lines if lines and lines[0] != "…" else [one_line(spot.name, 60)]
    names = [
        label(fit(line, 84, 11), 0, 22 + 11.5 * row, 11, class_="moollm-name")
        for row, line in enumerate(lines)
    ]
    return [shape, label(_emblem(spot), 0, 0, 15, font_weight="bold"), *names]


def _emblem(spot: Spot) -> str:
    """Choose the sign on a token: its author's emoji, or else its initial."""
    if spot.kind == "you":
        return "★"
    if first := re.match(r"[☀-\U0001faff]\ufe0f?", spot.icon or spot.name):
        return first[0]
    name = one_line(spot.name).removeprefix("The ")
    return next((letter.upper() for letter in name if letter.isalnum()), "•")


def _door(spot: Spot) -> list[str]:
    fill = {"locked": ALARM, "nowhere": "#7b8496"}.get(spot.state, "#1769c4")
    name = fit({"locked": "🔒 ", "nowhere": "× "}.get(spot.state, "") + spot.name, 76, 11.5)
    leaf = tag("rect", x=-38, y=-10, width=76, height=20, rx=6, fill=fill)
    return [leaf, label(name, 0, 0, 11.5, fill="#fff")]


def _turtle(spot: Spot) -> list[str]:
    feet = [tag("circle", cx=x, cy=y, r=3.2) for x in (-8, 8) for y in (-6.5, 7.5)]
    head = tag("path", d="M-4 -9Q-5 -15 0 -19Q5 -15 4 -9Z")
    shell = tag("ellipse", rx=8.5, ry=10.5, fill="#1f8f55", stroke="#0f5c34", stroke_width=1.2)
    saddle = tag("circle", r=4.5, fill=GOLD if spot.state == "ridden" else "#58c389", stroke=INK)
    return [tag("g", *feet, head, fill="#58c389", stroke="#0f5c34"), shell, saddle]


def _link(one: Spot, other: Spot, size: float) -> str:
    (x, y), (to_x, to_y) = one.at, other.at
    angle, tip = degrees(atan2(y - to_y, to_x - x)), dist(one.at, other.at) / size - 18
    line = tag(
        "path", d=f"M16 0H{tip - 6:.1f}", stroke=_LINK, stroke_width=2, stroke_dasharray="5 4"
    )
    head = tag("path", d=f"M{tip:.1f} 0l-10 -5v10z", fill=_LINK)
    place = f"translate({x:.7g} {0 - y:.7g}) rotate({angle:.2f}) scale({size:.6g})"
    return tag("g", line, head, class_="moollm-tie", transform=place)


def _caption(spot: Spot) -> str:
    heading = f"heading {spot.heading:g}" if spot.kind == "turtle" else ""
    notes = ", ".join(filter(None, (heading, spot.state)))
    return one_line(f"{spot.address} ({notes})" if notes else spot.address)
