"""What the actor can perceive, and what to type for it. It is the same in a game and out of one."""

import re
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple

from moollm_nb.commands.acting import quoted
from moollm_nb.commands.possible import Seen
from moollm_nb.extend import Turn
from moollm_nb.rules import light, reach, ways
from moollm_nb.storage.cache import remembered
from moollm_nb.world import contents
from moollm_nb.world.exits import Exit
from moollm_nb.world.things import Thing

MOST_OF_A_KIND = 40  # Of exits, things, characters and what is carried.

PLAIN_WORD = re.compile(r"[a-z][a-z\d_-]*")
_KEYWORDS = reach.ME | reach.PRONOUNS | reach.ALL | {"here", "room", "around", "inventory", "off"}


class Sight(NamedTuple):
    """What is perceived, by kind, and how many more of each there are."""

    is_lit: bool
    exits: list[Exit]
    things: list[Seen]
    characters: list[Seen]
    inventory: list[Seen]
    left_out: dict[str, int]


def sight(turn: Turn) -> Sight:
    return _sight(turn, turn.viewpoint)


@remembered
def _sight(turn: Turn, _: Hashable) -> Sight:
    is_lit, near, carried = light.can_see(turn), reach.at_hand(turn), len(turn.carried)
    uses = Counter([*(thing.id for _, thing in near), *turn.here.exits, *_KEYWORDS])
    kinds: dict[str, list[Seen]] = {"things": [], "characters": [], "inventory": []}
    for at, (address, thing) in enumerate(near):
        kind = (
            "inventory" if at < carried else "characters" if reach.is_somebody(thing) else "things"
        )
        is_plain = uses[thing.id] == 1 and _has_a_plain_id(thing)
        kinds[kind].append(Seen(quoted(address), thing, at < carried, "", is_plain))
    for found in (kinds["things"], kinds["inventory"]) if is_lit else ():
        for at, holder in enumerate(found):  # The list grows, so the shallowest come first.
            found += _inside(turn, holder, found) if at < MOST_OF_A_KIND else ()
    exits = list({way.name: way for way in ways.ways_from(turn, turn.here)}.values())
    counts = {"exits": len(exits), **{kind: len(found) for kind, found in kinds.items()}}
    left_out = {kind: n - MOST_OF_A_KIND for kind, n in counts.items() if n > MOST_OF_A_KIND}
    things, characters, inventory = (found[:MOST_OF_A_KIND] for found in kinds.values())
    return Sight(is_lit, exits[:MOST_OF_A_KIND], things, characters, inventory, left_out)


def _inside(turn: Turn, holder: Seen, known: list[Seen]) -> list[Seen]:
    """Return what a container shows, less any neighbour that it only points at."""
    if holder.thing.is_shut or holder.thing.is_stack:
        return []
    if not (held := contents.open_contents(turn.atlas, holder.thing)):
        return []
    already = {(each.thing.path, each.thing.sheet.at) for each in known}
    uses, path = Counter(each.id for each in held), holder.typed.strip('"')
    is_plain = holder.is_plain and not holder.is_carried
    return [
        Seen(
            quoted(f"{path}/{each.id}"),
            each,
            holder.is_carried,
            holder.typed,
            is_plain and uses[each.id] == 1 and _has_a_plain_id(each),
        )
        for each in held
        if (each.path, each.sheet.at) not in already
    ]


def _has_a_plain_id(thing: Thing) -> bool:
    return not thing.is_only_listed and PLAIN_WORD.fullmatch(thing.id) is not None
