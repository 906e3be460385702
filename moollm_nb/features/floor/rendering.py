"""A floor plan as SVG. The floor's y grows northward and SVG's southward, so each is negated."""

import re
from base64 import b64encode
from math import atan2, degrees, dist

from moollm_nb.extend import Turn, block_html, block_text
from moollm_nb.features.floor import labels
from moollm_nb.features.floor.blocks import FloorPlan, Plan, Spot
from moollm_nb.features.floor.labels import Box, Label
from moollm_nb.features.floor.placing import ACROSS, WALL, door_spacing
from moollm_nb.features.floor.plans import illustrated
from moollm_nb.features.floor.strokes import FONT, Stroke, count_lines
from moollm_nb.features.floor.tools import written
from moollm_nb.render.html import picture_html
from moollm_nb.render.prose import escaped
from moollm_nb.render.shapes import ALARM, CARD, EDGE, GOLD, GOLD_CARD, INK, canvas, label, tag
from moollm_nb.render.text import one_line
from moollm_nb.rules.hooks import picture_of
from moollm_nb.world.dialects import values
from moollm_nb.world.rooms import Room

MARGIN = 1.07  # The picture goes this far past the walls, to hold the doors.
SAVED_SIZE = 900  # Pixels. A narrower cell or a lower window shrinks it to fit.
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
_DOOR = 72, 20
_STAR = "m10 -16l1.7 3.7 4 .5-3 2.7.8 4-3.5-2-3.5 2 .8-4-3-2.7 4-.5z"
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
    if words := [each.text for each in plan.strokes if each.text and not each.erases]:
        lines.append(f"  Labels: {one_line(', '.join(words), 500)}")
    lines += [f"  The floor is {plan.background}."] * bool(plan.background)
    return "\n".join(lines)


@block_html.register
def _html(block: FloorPlan) -> str:
    picture = picture_html(floor_svg(block.plan, SAVED_SIZE), one_line(block_text(block), 2000))
    return f'<div style="max-width:82vh">{picture}</div>'


@picture_of
def room_picture(turn: Turn, room: Room) -> str:
    return floor_svg(illustrated(turn, room))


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
    unit, scale = plan.wall / WALL, plan.scale
    doors, turtles = ([s for s in plan.spots if s.kind == kind] for kind in ("door", "turtle"))
    tokens = [spot for spot in plan.spots if spot.kind not in ("door", "turtle")]
    door_size = min(unit, door_spacing(len(doors), plan.wall) / ACROSS)
    more = Label((f"and {plan.left_out:,} more",), 12 * unit, 0, 0.91 * plan.wall)
    notes = [more] * bool(plan.left_out)
    obstacles = [_door_box(door, door_size, plan.wall) for door in doors] + [n.box for n in notes]
    names = labels.arrange(
        tuple((one_line(s.name, 200), (s.at[0] / scale, -s.at[1] / scale)) for s in tokens),
        tuple(Box(*(part / scale for part in box)) for box in obstacles),
        plan.wall / scale - 3,
    )
    layers = [
        *(_link(a, b, scale) for a, b in plan.links),
        *(_mark(s, door_size, _door_turn(s, plan.wall), _door(s)) for s in doors),
        *(_mark(s, scale, 0, _token(s, names.get(n), scale)) for n, s in enumerate(tokens)),
        *(_mark(s, unit, s.heading, _turtle(s)) for s in turtles if s.state != "hidden"),
        *(_text_of(each, class_="moollm-name") for each in notes),
    ]
    return "".join(layers)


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


def _mark(spot: Spot, size: float, turn: float, parts: list[str]) -> str:
    x, y = spot.at
    return tag(
        "g",
        tag("g", *parts, transform=f"scale({size:.6g}) rotate({turn:.6g})"),
        class_=f"moollm-spot moollm-is-{spot.kind} moollm-is-{spot.state or 'plain'}",
        data_address=spot.address,
        transform=f"translate({x:.7g} {0 - y:.7g})",
    )


def _token(spot: Spot, name: Label | None, scale: float) -> list[str]:
    fill, stroke = _COLOURS["you" if spot.state == "lit" else spot.kind]
    side = 2 * labels.TOKEN - 1
    width, round_ = {"thing": (side, 6), "card": (side - 4, 3)}.get(spot.kind, (side, side / 2))
    outline = {"x": -width / 2, "y": -side / 2, "width": width, "height": side}
    dashes = "3 2" if spot.state == "played" else None
    edge = {"rx": round_, "stroke": stroke, "stroke_width": 1.3, "stroke_dasharray": dashes}
    parts = [tag("rect", **outline, **edge, fill=fill, color=stroke, class_="moollm-token")]
    if spot.picture:
        cropped = {"preserveAspectRatio": "xMidYMid slice"}
        rounded = f"clip-path:inset(0 round {round_}px)"
        parts.append(tag("image", href=spot.picture, **outline, **cropped, style=rounded))
        parts.append(tag("rect", **outline, **edge, fill="none"))
    else:
        parts.append(label(spot.icon, 0, 0, 17, class_="moollm-emblem"))
    if spot.kind == "you":
        parts.append(tag("path", d=_STAR, fill=GOLD, stroke="#8a5a00", stroke_width=0.6))
    if name:
        beside = name._replace(x=name.x - spot.at[0] / scale, y=name.y + spot.at[1] / scale)
        parts.append(_text_of(beside, class_="moollm-name"))
    return parts


def _text_of(words: Label, **attributes: object) -> str:
    pitch = words.size * labels.LEADING
    top = words.y - pitch * (len(words.lines) - 1) / 2
    rows = enumerate(words.lines)
    return "".join(
        label(e, words.x, top + row * pitch, words.size, **attributes) for row, e in rows
    )


def _door(spot: Spot) -> list[str]:
    fill = {"locked": ALARM, "nowhere": "#7b8496"}.get(spot.state, "#1769c4")
    sign = {"locked": "🔒 ", "nowhere": "× "}.get(spot.state, "")
    width, height = _DOOR
    name = labels.within(sign + one_line(spot.name, 200), width - 6, height) or Label(("…",), 11)
    leaf = tag("rect", x=-width / 2, y=-height / 2, width=width, height=height, rx=6, fill=fill)
    return [leaf, _text_of(name, fill="#fff", class_="moollm-sign")]


def _door_turn(door: Spot, wall: float) -> float:
    return 0 if abs(door.at[1]) == wall else 90 * door.at[0] / wall


def _door_box(door: Spot, size: float, wall: float) -> Box:
    width, height = _DOOR[::-1] if _door_turn(door, wall) else _DOOR
    return Box(door.at[0], -door.at[1], width * size, height * size)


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
