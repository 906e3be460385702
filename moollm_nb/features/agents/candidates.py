"""The core's commands that are worth listing, as far as their own rules can say."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from moollm_nb.commands.acting import quoted
from moollm_nb.commands.possible import Possible, Seen, possible_commands
from moollm_nb.extend import CommandError, Turn
from moollm_nb.features.agents.sight import PLAIN_WORD, sight
from moollm_nb.rules import (
    access,
    certainty,
    condition_values,
    hooks,
    reach,
    room_hooks,
    vehicles,
)
from moollm_nb.world import compass
from moollm_nb.world.exits import Exit
from moollm_nb.world.things import Thing


@possible_commands
def moving(turn: Turn, _: Sequence[Seen]) -> Iterator[Possible | str]:
    here = turn.here
    for way in sight(turn).exits:
        name = quoted(way.name)
        room = turn.atlas.room(way.target) if way.target and not way.locked else None
        if _can_unlock(turn, way):
            yield f"unlock {name}"
        if room and not access.refusal(turn, room):
            is_plain = PLAIN_WORD.fullmatch(name) and here.exits.get(name) == way
            is_sound = not (room.is_mounted or turn.actor.sheet.document.broken)
            is_sure = is_plain and is_sound and room_hooks.cannot_refuse(turn, here, room)
            yield Possible(f"go {name}", is_sure=bool(is_sure))
    if here.is_apart:
        yield "exit"
    if here.is_vehicle:
        yield from ["disembark"] if here.parent else ()
        for bearing in compass.STEPS:
            with suppress(CommandError):
                vehicles.point_ahead(turn, here, bearing)
                yield Possible(f"drive {bearing}", is_sure=certainty.can_be_edited(here))


@possible_commands
def handling(turn: Turn, seen: Sequence[Seen]) -> Iterator[Possible | str]:
    is_lit, holders = sight(turn).is_lit, {each.holder for each in seen}
    if is_lit:
        yield Possible("search")
    for each in seen:
        name, thing, about = each.typed, each.thing, (each,)
        if is_lit:
            yield Possible(f"examine {name}", about)
        if reach.is_somebody(thing):
            continue
        if _is_movable(thing) and each.is_carried and not each.holder:
            is_sure = _moves_freely(thing) and not turn.here.hook("on_item_added")
            yield Possible(f"drop {name}", about, is_sure)
        elif _is_movable(thing):
            is_an_entry = thing.is_inline and not thing.sheet.document.broken
            yield Possible(f"get {name}", about, _moves_freely(thing) or is_an_entry)
        if thing.is_lit:
            yield Possible(f"extinguish {name}", about, certainty.can_be_edited(thing))
        elif thing.is_light_source:
            with suppress(CommandError):
                hooks.before_lighting.run(turn, thing)
                yield Possible(f"light {name}", about, certainty.can_be_edited(thing))
        if is_lit and _can_unlock(turn, thing):
            yield f"unlock {name}"
        if thing.is_open:
            yield f"close {name}"
        elif is_lit and not thing.locked and (thing.is_shut or name in holders):
            yield Possible(f"open {name}", about, not thing.is_shut)
        if thing.is_card:
            yield f"activate {name}"


@possible_commands
def passing_on(turn: Turn, seen: Sequence[Seen]) -> Iterator[Possible | str]:
    """Yield ways to give what is carried, to put it in a container, or to throw it to an inbox."""
    held = [e for e in seen if e.is_carried and not e.holder and _is_movable(e.thing)]
    if not held:
        return
    holders = {each.holder for each in seen}
    for other in seen:
        to = other.thing
        if reach.is_somebody(to) and to.has_file and not to.judges_gifts:
            for each in held:
                line = f"give {each.typed} to {other.typed}"
                yield Possible(line, (each, other), _moves_freely(each.thing) and not other.holder)
        elif (to.is_container or other.typed in holders) and not (to.locked or to.is_shut):
            is_sure = (to.has_file or to.is_folder) and not (to.is_room or other.is_carried)
            for each in (each for each in held if each is not other and not each.thing.is_stack):
                line = f"put {each.typed} in {other.typed}"
                yield Possible(line, (each, other), is_sure and _moves_freely(each.thing))
    for way in sight(turn).exits:
        room = turn.atlas.room(way.target) if way.target and not way.locked else None
        if room and turn.files.kind(room.inbox):
            yield from (f"throw {each.typed} {quoted(way.name)}" for each in held)


def _can_unlock(turn: Turn, lock: Exit | Thing) -> bool:
    return lock.locked and (not lock.key or condition_values.carries(turn, lock.key))


def _is_movable(thing: Thing) -> bool:
    return thing.portable and not thing.is_only_listed


def _moves_freely(thing: Thing) -> bool:
    """Say whether moving a thing only moves its files, and edits none."""
    is_filed = thing.has_file or thing.is_folder
    return is_filed and not (thing.has_home or thing.rider or thing.is_worn or thing.is_room)
