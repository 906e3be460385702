"""The cursor, and what each tool that it carries does to the floor."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from math import copysign, dist
from typing import Any

from msgspec import Struct, structs

from moollm_nb.commands.acting import quoted
from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.floor import dialect, drawing, plans
from moollm_nb.features.floor.blocks import Plan, Spot
from moollm_nb.features.floor.placing import ACROSS, WALL, Point
from moollm_nb.features.floor.strokes import Stroke
from moollm_nb.rules import cards, reach
from moollm_nb.rules.history.undoing import own_steps
from moollm_nb.storage import records
from moollm_nb.world.errors import either
from moollm_nb.world.things import Thing

ICONS = {"selector": "👆", "pen": "🖊️", "eraser": "🧽", "linker": "🔗", "stamper": "📌"}
PEN_WIDTH = 2
ERASER = 10  # How far from its path it rubs, in a room of the usual size.

Target = Spot | Point
Segment = tuple[Point, Point]


class Cursor(Struct, frozen=True):
    """A character's cursor: what it carries, and where it was last put."""

    tool: str = "selector"
    colour: str = "red"
    card: str = ""  # The address of the card in the stamper.
    room: str = ""
    at: Point = (0, 0)
    on: str = ""  # The address of what it has snapped to.


@dataclass
class Picked:
    """What has been chosen on the toolbar. It reaches the cursor's file only when it is used."""

    actor_file: str = ""
    step: int = 0  # The journal's latest, when it was chosen.
    changes: dict[str, str] = field(default_factory=dict)


def pick(turn: Turn, changes: dict[str, str]) -> None:
    """Choose a tool without taking a step, so that there is nothing to undo."""
    picked = turn.state(Picked)
    picked.changes = _picked(turn) | changes
    picked.actor_file, picked.step = turn.actor_file, turn.atlas.store.last_number()


def _picked(turn: Turn) -> dict[str, str]:
    """Return the toolbar's choices. RESTORE ends them, as a transcript begins with one."""
    picked = turn.state(Picked)
    if turn.game or not picked.changes or picked.actor_file != turn.actor_file:
        return {}
    since = takewhile(lambda step: step.number > picked.step, own_steps(turn))
    return picked.changes if all(step.restores is None for step in since) else {}


def cursor_as_picked(turn: Turn) -> Cursor:
    return structs.replace(cursor_of(turn), **_picked(turn))


def cursor_of(turn: Turn) -> Cursor:
    """Load the actor's cursor. In a room where it has not been put down, it is at the centre."""
    cursor = records.load(turn.files, "cursors", turn.actor_file, Cursor)
    if turn.game:  # The other tools are an author's.
        cursor = structs.replace(cursor, tool="selector")
    return cursor if cursor.room == turn.here.path else structs.replace(cursor, at=(0, 0), on="")


def adjust(turn: Turn, **changes: Any) -> Cursor:
    cursor = structs.replace(cursor_of(turn), room=turn.here.path, **changes)
    records.save(turn.files, "cursors", turn.actor_file, cursor)
    return cursor


def put_cursor(turn: Turn, target: Target) -> Cursor:
    return adjust(turn, at=point_of(target), on=target.address if isinstance(target, Spot) else "")


def under(cursor: Cursor, plan: Plan) -> Target:
    return next((spot for spot in plan.spots if spot.address == cursor.on), cursor.at)


def point_of(target: Target) -> Point:
    return target.at if isinstance(target, Spot) else target


def written(target: Target) -> str:
    """Return a target as a player would type it."""
    if isinstance(target, Spot):
        return quoted(target.address)
    return ",".join(f"{round(part, 2) + 0:.10g}" for part in target)


def thing_at(turn: Turn, target: Target) -> Thing | None:
    if isinstance(target, Spot) and target.kind != "door":
        return plans.standing_in(turn, turn.here)[target.address]
    return None


def draw(turn: Turn, trail: Sequence[Point], colour: str) -> None:
    if len(set(trail)) < 2:
        raise CommandError("The cursor is there already, so there is no line to draw.")
    file = drawing.floor_file(turn.files, turn.here.path)
    stroke = Stroke(tuple(trail), colour, PEN_WIDTH)
    turn.files.write(file, drawing.with_strokes(turn.files.read(file) or b"", [stroke]))


def erase(turn: Turn, plan: Plan, trail: Sequence[Point]) -> tuple[int, int]:
    """Rub out each straight piece of line and each link that the trail touches, and count them."""
    path, radius = list(pairwise(trail)) or [(trail[0], trail[0])], ERASER * plan.wall / WALL
    runs = [path[start : start + 20] for start in range(0, len(path), 20)]
    boxed = [(_box([end for each in run for end in each], radius), run) for run in runs]

    def is_touched(piece: Segment) -> bool:
        west, east, south, north = _box(piece, 0)
        near = (
            r for (w, e, s, n), r in boxed if w <= east and west <= e and s <= north and south <= n
        )
        return any(_gap(piece, each) <= radius for run in near for each in run)

    rubbed = [  # Rubbing out what PENERASE drew would bring back the lines under it.
        [not each.erases and is_touched(piece) for piece in pairwise(each.points)]
        for each in plan.strokes
    ]
    if any(map(any, rubbed)):
        file = drawing.floor_file(turn.files, turn.here.path)
        turn.files.write(file, drawing.without_pieces(turn.files.read(file) or b"", rubbed))
    cut = [(a, b) for a, b in plan.links if is_touched((a.at, b.at))]
    for a, b in cut:
        dialect.remove_link(turn, (a.address, b.address))
    return sum(map(sum, rubbed)), len(cut)


def beside(turn: Turn, target: Target, mover: Spot | None = None) -> Point:
    """Choose where to put something down: at a point, or next to whatever is there already."""
    plan = plans.plan_of(turn)
    x, y = point_of(target)
    if isinstance(target, Spot) and target.kind == "door":
        x, y = round(0.8 * x), round(0.8 * y)
    elif isinstance(target, Spot):
        x -= copysign(ACROSS, x)
    others = (each for each in plan.spots if each != mover and each.kind not in ("door", "turtle"))
    taken, step = {each.at for each in others}, copysign(ACROSS / 2, x)
    while (x, y) in taken:
        x -= step
    return x, y


def link(turn: Turn, one: Spot, other: Spot) -> None:
    pair = one.address, other.address
    if one == other:
        raise CommandError("A link needs two different things.")
    if "you" in (one.kind, other.kind):
        raise CommandError("A link stays in its room, and you do not. Link two other things.")
    if pair in dialect.links_in(turn.here):
        raise CommandError(f"{one.address} is already linked to {other.address}.")
    dialect.add_link(turn, pair)


def stamp(turn: Turn, at: Point) -> Thing:
    """Put a copy of the stamper's card in play at a point."""
    held = cards_at_hand(turn)
    if not held:
        raise CommandError("The stamper needs a card, and there is none here or in your inventory.")
    card = held.get(loaded_card(turn))
    if card is None:
        raise CommandError(f"Which card: {either(f'select stamper {each}' for each in held)}?")
    copy = cards.activate(turn, card, {})
    plans.put(turn, copy, at)
    return copy


def cards_at_hand(turn: Turn) -> dict[str, Thing]:
    return {address: each for address, each in reach.at_hand(turn) if each.is_card}


def loaded_card(turn: Turn) -> str:
    """Return the address of the stamper's card: the chosen one, or else the only one at hand."""
    held, chosen = list(cards_at_hand(turn)), cursor_as_picked(turn).card
    return chosen if chosen in held else held[0] if len(held) == 1 else ""


def _box(points: Sequence[Point], margin: float) -> tuple[float, float, float, float]:
    """Return the west, east, south and north edges of a box around some points."""
    xs, ys = zip(*points, strict=True)
    return min(xs) - margin, max(xs) + margin, min(ys) - margin, max(ys) + margin


def _gap(one: Segment, other: Segment) -> float:
    """Return the least distance between two segments."""
    if _straddles(one, other) and _straddles(other, one):
        return 0
    return min(*(_distance(end, other) for end in one), *(_distance(end, one) for end in other))


def _straddles(one: Segment, line: Segment) -> bool:
    (ax, ay), (bx, by) = line
    first, second = ((bx - ax) * (y - ay) - (by - ay) * (x - ax) for x, y in one)
    return first * second < 0


def _distance(point: Point, segment: Segment) -> float:
    (ax, ay), (bx, by) = segment
    dx, dy = bx - ax, by - ay
    along = ((point[0] - ax) * dx + (point[1] - ay) * dy) / (dx * dx + dy * dy or 1)
    along = min(1, max(0, along))
    return dist(point, (ax + along * dx, ay + along * dy))
