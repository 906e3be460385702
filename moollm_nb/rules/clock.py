"""Time. On each tick needs drain, autonomous characters act, and the world's own rules run."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, count
from random import Random
from sys import intern
from typing import NamedTuple, TypeVar

from moollm_nb.rules import (
    actions,
    autonomy,
    do_lists,
    hooks,
    needs,
    needs_history,
    owners,
    room_hooks,
    rule_owners,
    timers,
)
from moollm_nb.rules.market import Market
from moollm_nb.rules.timers import Clock
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import records
from moollm_nb.world.dialects import variables
from moollm_nb.world.errors import CommandError
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character

T = TypeVar("T")

MOST_TICKS = 10_000
MOST_EVENTS = 1_000_000  # That one TICK returns. The latest are kept.
TICKS_NOTED = 1000  # Of one TICK, the latest this many have their needs kept for NEEDS.
FREE_STEPS = 100  # Of `do:` lists, for each character's action and each hook, on each tick.
MOST_STEPS = 50_000  # Beyond those, in all the ticks of one TICK.


@dataclass(frozen=True, slots=True)
class Event:
    """Something that happened on a tick."""

    tick: int
    who: str
    what: str
    room: str = field(default="", compare=False)  # Its path. Blank if a feature did not say.


class Status(NamedTuple):
    """Where a character is, and how it is doing."""

    id: str
    name: str
    room: str
    needs: needs.Levels


@dataclass(frozen=True)
class Moment:
    """A tick that has just passed. Ask for `statuses()` before the next one."""

    tick: int
    events: list[Event]
    statuses: Callable[[], list[Status]]


now = timers.now


def statuses(turn: Turn) -> list[Status]:
    """Return the status of every character."""
    return _statuses(turn, Market(turn))


def advance(
    turn: Turn, ticks: int, on_progress: Callable[[int], None] | None = None
) -> list[Event]:
    """Let some ticks pass, and return what happened. `on_progress` is told how many have."""
    events: deque[Event] = deque(maxlen=MOST_EVENTS)
    for done, moment in enumerate(moments(turn, ticks), 1):
        events += moment.events
        if on_progress:
            on_progress(done)
    return list(events)


def moments(turn: Turn, ticks: int) -> Iterator[Moment]:
    """Let some ticks pass, stopping after each one so that the world can be read."""
    if ticks > MOST_TICKS:
        raise CommandError(f"One TICK may advance at most {MOST_TICKS:,} ticks.")
    autonomy.give_files_to_npcs(turn)
    market, notes, start = Market(turn), needs_history.Notes(), now(turn)
    everyone = market.characters().values()
    needy = [turn.taken_by(each) for each in everyone if each.needs]
    free = [each for each in everyone if each.is_autonomous and each != turn.actor]
    for tick in range(start, start + ticks + 1):
        events = _pass_a_tick(turn, tick, needy, free, market) if tick > start else []
        for each in needy if tick >= start + ticks - TICKS_NOTED else ():
            notes.take(each, tick)
        if tick == start + ticks or (tick + 1) % needs_history.TICKS_A_PAGE == 0:
            notes.save(turn)
        if tick > start:
            yield Moment(tick, events, partial(_statuses, turn, market))


def _pass_a_tick(
    turn: Turn, tick: int, needy: list[Turn], free: list[Character], market: Market
) -> list[Event]:
    records.save(turn.files, "world", "clock", Clock(tick))
    for each in needy:
        needs.decay(each)
    events = []
    for character in _in_order_of_activation(turn, tick, free):
        unseen = turn.but(actor_file=character.path, told=[], steps_taken=count())
        room = market.room_of(unseen).path
        if what := autonomy.act(unseen, market, tick):
            events.append(Event(tick, character.name, intern(what), room))
        _charge(turn, unseen)
    by_rules = list(_run_the_worlds_rules(turn, tick))
    features = turn.but(told=[], steps_taken=count())
    moves = chain.from_iterable(hooks.on_tick.answers(features, tick))
    events += [*(Event(tick, who, what) for who, what in moves), *by_rules]
    _charge(turn, features)
    return events + [Event(tick, "", each) for each in features.told]


def _in_order_of_activation(turn: Turn, tick: int, members: list[T]) -> list[T]:
    """Keep to the order of paths, unless ADVENTURE.yml says `activation: random`."""
    if len(members) < 2 or not variables.is_activation_random(turn.atlas.adventure):
        return members
    return Random(f"{turn.seed} {tick} activation").sample(members, len(members))


def _run_the_worlds_rules(turn: Turn, tick: int) -> Iterator[Event]:
    """Run each room's `on_tick`, then each thing's, then the `after` steps that are due."""
    for room in turn.atlas.rooms_with("on_tick"):
        if hook := room.hook("on_tick"):
            part = turn.but(steps_taken=count())
            yield from _fire(part, tick, hook, room, room)
            _charge(turn, part)
    near = rule_owners.near_key(turn, "on_tick")
    ticking = [(thing, room) for thing, room in near if thing.on_tick and not thing.is_room]
    for thing, room in _in_order_of_activation(turn, tick, ticking):
        there = turn.but(place=room.path, hook_room=room.path)
        if owners.as_it_is_now(there, thing):  # An earlier hook may have removed it.
            part = turn.but(steps_taken=count())
            yield from _fire_or_report(part, tick, thing.on_tick, thing, room)
            _charge(turn, part)
    for timer in timers.take_those_due(turn):
        typed = {name: actions.Argument(words) for name, words in timer.arguments.items()}
        part = turn.but(actor_file=timer.actor_file, action_arguments=typed, steps_taken=count())
        yield from _fire_or_report(part, tick, {"do": timer.steps}, *timers.owner_of(part, timer))
        _charge(turn, part)


def _fire(turn: Turn, tick: int, hook: object, owner: owners.Owner, room: Room) -> list[Event]:
    there = turn.but(place=room.path, told=[])
    room_hooks.fire(there, hook, room, owner)
    return [Event(tick, "", each, room.path) for each in there.told]


def _fire_or_report(
    turn: Turn, tick: int, hook: object, owner: owners.Owner, room: Room
) -> list[Event]:
    """Run a hook. If it is refused, that is the event: one faulty thing must not stop time."""
    try:
        with turn.attempt():
            return _fire(turn, tick, hook, owner, room)
    except CommandError as refusal:
        if turn.spend(1) > do_lists.MOST_STEPS:
            raise
        return [Event(tick, owner.name, f"Not carried out: {refusal}", room.path)]


def _charge(turn: Turn, part: Turn) -> None:
    """Count the steps of a part of a tick. Each may take as many as a command, but they add up."""
    steps = next(part.steps_taken) - FREE_STEPS
    if steps > 0 and turn.spend(steps) > MOST_STEPS:
        raise CommandError(
            f"One TICK may take at most {MOST_STEPS:,} steps of do: lists, besides {FREE_STEPS} "
            "for each action or hook. Try fewer ticks."
        )


def _statuses(turn: Turn, market: Market) -> list[Status]:
    return [
        Status(each.id, each.name, market.room_of(theirs).path, needs.levels(theirs))
        for each in market.characters().values()
        for theirs in [turn.taken_by(each)]
    ]
