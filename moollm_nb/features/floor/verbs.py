"""The floor: a plan of the room, and a cursor that carries tools across it."""

import re
from collections.abc import Sequence

from moollm_nb.commands import hooks, lines, slots
from moollm_nb.commands.acting import quoted
from moollm_nb.commands.describe.choices import doing
from moollm_nb.commands.describe.rooms import view_of_room
from moollm_nb.commands.reply import Choice, Menu
from moollm_nb.commands.verbs.carrying import show_inventory
from moollm_nb.commands.verbs.frames import stack
from moollm_nb.commands.verbs.menus import choices_for
from moollm_nb.extend import CommandError, NoMatch, Reply, Slot, Turn, command
from moollm_nb.features.floor import dialect, plans, strokes, tools
from moollm_nb.features.floor.blocks import FloorPlan, Spot
from moollm_nb.features.floor.tools import Target, written
from moollm_nb.rules import light, reach, ways
from moollm_nb.world.dialects import values
from moollm_nb.world.errors import did_you_mean, offer

MOST_STOPS = 500

_NUMBER = r"([-+]?\d+(?:\.\d+)?)"
_POINT = re.compile(rf"\(?\s*+{_NUMBER}(?:\s*+,\s*+|\s++){_NUMBER}\s*+\)?", re.ASCII)
_STOP = re.compile(r'(?:^|\sthen\s)((?:"[^"]*+"|(?!\sthen\s).)*+)', re.IGNORECASE | re.DOTALL)


def _tool(_: Turn, text: str) -> str:
    name = values.fold(text).removesuffix("-tool")
    if name not in tools.ICONS:
        hint = did_you_mean(name, tools.ICONS) + offer("Tools", tools.ICONS)
        raise NoMatch(f'There is no tool "{text}".{hint}')
    return name


def _target(turn: Turn, text: str) -> Target:
    """Read a point, as `30,-40`, or else find a thing, a character or a door."""
    if not light.can_see(turn):
        raise CommandError("It is too dark to see the floor. You need a light.")
    if point := _POINT.fullmatch(text):
        x, y = float(point[1]), float(point[2])
        if max(abs(x), abs(y)) > dialect.FURTHEST:
            raise CommandError(f"That is off the floor, which ends at {dialect.FURTHEST:,}.")
        return x, y
    spots = {spot.address: spot for spot in plans.plan_of(turn).spots}
    if spot := spots.get(text):
        return spot
    if (way := ways.way_named(turn, text)) and (door := spots.get(f"door-{way.name}")):
        return door
    standing = [each for each in plans.standing_in(turn, turn.here).items() if each[0] in spots]
    if thing := reach.best_match(text, standing):
        return spots[next(address for address, each in standing if each is thing)]
    hint = did_you_mean(text, spots) + offer("Try a point such as 30,-40, or", spots)
    raise NoMatch(f'There is no "{text[:60]}" on the floor.{hint}')


def _trail(turn: Turn, text: str) -> list[Target]:
    stops = _STOP.findall(text)
    if len(stops) > MOST_STOPS:
        raise CommandError(f"One drag can have at most {MOST_STOPS} stops.")
    return [_target(turn, stop.strip().strip('"')) for stop in stops]


def _addresses(turn: Turn) -> list[str]:
    return [spot.address for spot in plans.plan_of(turn).spots]


TOOL = Slot("TOOL", _tool, lambda turn: tools.ICONS, most_words=1)
LOAD = Slot("LOAD", slots.NAME.read, tools.cards_at_hand, label="COLOUR|CARD")
SPOT = Slot("SPOT", _target, _addresses)
TRAIL = Slot("TRAIL", _trail, _addresses, most_words=None, label="SPOT")


@hooks.world_pictures
@command("floor", reads=True)
def show_floor(turn: Turn) -> Reply:
    """Draw the room from above: its things, doors and characters, and the drawing in floor.svg."""
    plan = plans.illustrated(turn)
    return Reply(FloorPlan(plan), value=plan)


@command("console", reads=True)
def console(turn: Turn) -> Reply:
    """Show the room, its floor, your inventory and the stack. `%room console` shows them live."""
    rest = (block for show in (show_floor, show_inventory, stack) for block in show(turn).blocks)
    return Reply(*view_of_room(turn), *rest)


@command("select TOOL [LOAD]")
def select(turn: Turn, tool: str, load: str | None) -> Reply:
    """Give the cursor a tool: selector, pen, eraser, linker or stamper.

    The pen can take a colour and the stamper a card: `select pen blue`, `select stamper goblin`.
    """
    for name, value in choice_of(turn, tool, load).items():
        cursor = tools.adjust(turn, **{name: value})
    turn.state(tools.Picked).changes = {}
    holds = {"pen": cursor.colour, "stamper": tools.loaded_card(turn) or "no card"}.get(tool)
    return Reply(f"Cursor now carries: {tools.ICONS[tool]} {tool}" + f" ({holds})" * bool(holds))


def choice_of(turn: Turn, tool: str, load: str | None) -> dict[str, str]:
    """Check a choice of tool and load, and return what it changes in the cursor."""
    choice = {"tool": _tool(turn, tool)}
    if load and tool == "pen":
        if not strokes.is_colour(load):
            raise CommandError(
                f'"{load[:60]}" is not a colour. Try a name, or a code like #0a84ff.'
            )
        return choice | {"colour": load.lower()}
    if load and tool == "stamper":
        card = reach.find(turn, load)
        if not card.is_card:
            raise CommandError(f"{card.name} is not a card, and the stamper takes only cards.")
        return choice | {"card": reach.address_of(turn, card)}
    if load:
        raise CommandError(f"The {tool} takes no colour or card. Try: select {tool}")
    return choice


def _take_up_picked_tool(turn: Turn) -> None:
    """Do the SELECT that the toolbar has put off, as part of the command that uses the tool."""
    kept, picked = tools.cursor_of(turn), tools.cursor_as_picked(turn)
    load = ""
    if picked.tool == "pen" and picked.colour != kept.colour:
        load = picked.colour
    elif picked.tool == "stamper" and picked.card != kept.card:
        load = picked.card if picked.card in tools.cards_at_hand(turn) else ""
    if load or picked.tool != kept.tool:
        tools.adjust(turn, **choice_of(turn, picked.tool, load))
        turn.state(lines.Memory).implied = f"select {picked.tool} {load and quoted(load)}".strip()


@command("click [at|on] SPOT")
def click(turn: Turn, target: Target) -> Reply:
    """Put the cursor on a thing, a door or a point such as `30,-40`, and use its tool there."""
    _take_up_picked_tool(turn)
    tool = tools.put_cursor(turn, target).tool
    arrival = f"{'*snap* ' * isinstance(target, Spot)}Cursor at {written(target)}."
    if tool == "eraser":
        return Reply(f"{arrival} {_erase(turn, [target])}")
    if tool == "stamper":
        return Reply(f"{arrival} {_load(turn, target) or _stamp(turn, target)}")
    if tool == "selector":
        return Reply(arrival, menu_of(turn, target) if isinstance(target, Spot) else "")
    return Reply(f"{arrival} {tool.title()} ready.")


@command("drag [from SPOT] to TRAIL", "drag SPOT to TRAIL", builds=True)
def drag(turn: Turn, source: Target | None, stops: list[Target]) -> Reply:
    """Drag the cursor's tool, from where it is or from a spot: `drag lamp to 0,0 then 50,80`."""
    _take_up_picked_tool(turn)
    cursor = tools.cursor_of(turn)
    start = source or tools.under(cursor, plans.plan_of(turn))
    end = stops[-1]
    tools.put_cursor(turn, end)
    match cursor.tool:
        case "pen":
            tools.draw(turn, [tools.point_of(each) for each in (start, *stops)], cursor.colour)
            going = f"Drawing line from {written(start)} to {written(end)}..."
            return Reply(f"{going}\nLine added to floor.svg")
        case "eraser":
            return Reply(_erase(turn, [start, *stops]))
        case "linker":
            return Reply(_link(turn, start, end))
        case "stamper":
            _load(turn, start)
            return Reply(_stamp(turn, end))
    return Reply(_move(turn, start, end))


def menu_of(turn: Turn, spot: Spot) -> Menu:
    """Make the pie that opens when the cursor snaps to something."""
    if thing := tools.thing_at(turn, spot):
        own = [doing("stack")] if spot.kind == "you" else []
        return Menu(spot.name, (*choices_for(turn, thing), *own))
    way, locked = ways.find_way(turn, spot.name), spot.state == "locked"
    name, is_open = quoted(way.name), not spot.state
    choices = (
        Choice("GO", f"go {name}", way.description, default=is_open, enabled=is_open),
        Choice("EXAMINE", f"examine {quoted(spot.address)}"),
        *([Choice("UNLOCK", f"unlock {name}", default=True)] if locked else []),
    )
    return Menu(spot.name, choices)


def _erase(turn: Turn, trail: Sequence[Target]) -> str:
    counts = tools.erase(turn, plans.plan_of(turn), [tools.point_of(each) for each in trail])
    gone = [f"{n:,} {w}{'s' * (n > 1)}" for n, w in zip(counts, ("line", "link"), strict=True) if n]
    return f"Erased {' and '.join(gone)}." if gone else "There is nothing to erase there."


def _link(turn: Turn, start: Target, end: Target) -> str:
    if not (isinstance(start, Spot) and isinstance(end, Spot)):
        loose = end if isinstance(start, Spot) else start
        raise CommandError(f"The linker joins two things, and there is none at {written(loose)}.")
    tools.link(turn, start, end)
    return f"Linked {written(start)} to {written(end)}."


def _load(turn: Turn, target: Target) -> str:
    """Load the stamper if it was pressed on a card, and say so."""
    card = tools.thing_at(turn, target)
    if not (card and card.is_card):
        return ""
    turn.state(tools.Picked).changes.pop("card", None)
    tools.adjust(turn, card=reach.address_of(turn, card))
    return f"Stamper loaded with {card.name}."


def _stamp(turn: Turn, target: Target) -> str:
    copy = tools.stamp(turn, tools.beside(turn, target))
    return f"Stamped {copy.name}, as {copy.id}."


def _move(turn: Turn, start: Target, end: Target) -> str:
    thing = tools.thing_at(turn, start)
    if isinstance(start, Spot) and thing:
        if start == end:
            raise CommandError(f"{thing.name} is there already.")
        at = tools.beside(turn, end, start)
        plans.put(turn, thing, at)
        tools.adjust(turn, at=at, on=start.address)
        return f"{thing.name} is at {written(at)} now."
    if isinstance(start, Spot):
        raise CommandError(f"{written(start)} is part of the wall, and cannot be moved.")
    raise CommandError(f"There is nothing at {written(start)} to move. First: click THING")
