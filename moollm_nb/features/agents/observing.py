"""An observation: what the actor perceives, as short JSON data."""

from typing import Any

from moollm_nb.commands.describe.rooms import name_beyond
from moollm_nb.commands.possible import Seen
from moollm_nb.extend import Turn
from moollm_nb.features.agents import hearing
from moollm_nb.features.agents.sight import sight
from moollm_nb.render.text import printable
from moollm_nb.rules import access, templates
from moollm_nb.world.exits import Exit

LONGEST_DESCRIPTION = 1000
LONGEST_NAME = 80
MOST_HEARD = 20
LONGEST_HEARD = 500


def observe(turn: Turn, score: float, outcome: str | None) -> dict[str, Any]:
    """Return the observation. Only if something did not fit has it the key `left_out`."""
    now, room, heard = sight(turn), turn.here, hearing.news(turn)
    description = templates.filled(turn, room.description, room) if now.is_lit else ""
    over = {"description": len(description) - LONGEST_DESCRIPTION, "heard": len(heard) - MOST_HEARD}
    left_out = now.left_out | {key: count for key, count in over.items() if count > 0}
    return {
        "room": {
            "name": _cut(room.name, LONGEST_NAME),
            "path": None if turn.game else room.path,
            "description": _cut(description, LONGEST_DESCRIPTION),
            "dark": not now.is_lit,
        },
        "exits": [_exit(turn, way) for way in now.exits],
        "things": [_thing(each) for each in now.things],
        "characters": [_thing(each) for each in now.characters],
        "inventory": [_thing(each, now.is_lit) for each in now.inventory],
        "heard": [
            {"who": _cut(who, LONGEST_NAME), "kind": kind, "text": _cut(text, LONGEST_HEARD)}
            for who, kind, text in heard[-MOST_HEARD:]
        ],
        "score": score,
        "outcome": outcome,
        **({"left_out": left_out} if left_out else {}),
    }


def _exit(turn: Turn, way: Exit) -> dict[str, Any]:
    if turn.game:
        beyond = name_beyond(turn, way)
    else:
        room = turn.atlas.room(way.target) if way.target and not way.locked else None
        beyond = room.name if room and not access.refusal(turn, room) else ""
    return {"id": way.name, "to": _cut(beyond, LONGEST_NAME) or None, "locked": way.locked}


def _thing(seen: Seen, is_lit: bool = True) -> dict[str, Any]:
    thing = seen.thing
    about = {
        "in": seen.holder,
        "count": thing.is_stack and thing.count,
        "locked": thing.locked,
        "shut": thing.is_shut,
        "lit": thing.is_lit,
        "worn": thing.is_worn,
    }
    shown = {key: value for key, value in about.items() if value and is_lit}
    return {"id": seen.typed, "name": _cut(thing.name, LONGEST_NAME), **shown}


def _cut(text: str, longest: int) -> str:
    text = f"{text[:longest]}…" if len(text) > longest else text
    return text if text.isprintable() else printable(text)
