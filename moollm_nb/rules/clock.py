"""Time. On each tick needs drain, and every autonomous character does what appeals most."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, count, islice
from random import Random
from typing import NamedTuple

from moollm_nb.rules import (
    actions,
    do_lists,
    hooks,
    light,
    movement,
    needs,
    reach,
    room_hooks,
    routes,
    rule_owners,
    timers,
)
from moollm_nb.rules.actions import Offer
from moollm_nb.rules.timers import Clock
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import records
from moollm_nb.world.errors import CommandError
from moollm_nb.world.exits import Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Thing

MOST_TICKS = 1000
MOST_STEPS = 50_000  # Of `do:` lists, by everybody in all the ticks of one TICK.
ROOMS_CONSIDERED = 30
COST_OF_A_STEP = 2  # Points off an offer's score, for each room away that it is.


@dataclass(frozen=True)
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
    return [
        Status(each.id, each.name, turn.taken_by(each).here.path, each.needs)
        for each in turn.atlas.characters()
    ]


def advance(turn: Turn, ticks: int) -> list[Event]:
    """Let some ticks pass, and return what happened."""
    return [event for moment in moments(turn, ticks) for event in moment.events]


def moments(turn: Turn, ticks: int) -> Iterator[Moment]:
    """Let some ticks pass, stopping after each one so that the world can be read."""
    if ticks > MOST_TICKS:
        raise CommandError(f"One TICK may advance at most {MOST_TICKS:,} ticks.")
    everyone, start = turn.atlas.characters(), now(turn)
    needy = [turn.taken_by(each) for each in everyone if each.needs]
    free = [each for each in everyone if each.is_autonomous and each != turn.actor]
    for each in needy:
        needs.note(each, start)
    for tick in range(start + 1, start + ticks + 1):
        events = []
        records.save(turn.files, "world", "clock", Clock(tick))
        for each in needy:
            needs.decay(each)
        for character in free:
            with _on_account(turn.taken_by(character).but(told=[])) as unseen:
                room = unseen.here.path
                if what := _act(unseen, Random(f"{turn.seed} {tick} {character.path}")):
                    events.append(Event(tick, character.name, what, room))
        told = len(turn.told)
        with _on_account(turn) as rooms_turn:
            by_rules = list(_run_the_worlds_rules(rooms_turn, tick))
            moves = list(chain.from_iterable(hooks.on_tick.answers(rooms_turn, tick)))
        events += [Event(tick, who, what) for who, what in moves] + by_rules
        events += [Event(tick, "", each) for each in turn.told[told:]]
        del turn.told[told:]
        for each in needy:
            needs.note(each, tick)
        yield Moment(tick, events, lambda: statuses(turn))


def _run_the_worlds_rules(turn: Turn, tick: int) -> Iterator[Event]:
    """Run each room's `on_tick`, then each thing's, then the `after` steps that are due."""
    for room in turn.atlas.rooms_with("on_tick"):
        if hook := room.hook("on_tick"):
            yield from _fire(turn, tick, hook, room, room)
    for thing, room in rule_owners.near_key(turn, "on_tick"):
        if thing.on_tick and not thing.is_room:
            there = turn.but(place=room.path, hook_room=room.path)
            if do_lists.as_it_is_now(there, thing):  # An earlier hook may have removed it.
                yield from _fire_or_report(turn, tick, thing.on_tick, thing, room)
    for timer in timers.take_those_due(turn):
        typed = {name: actions.Argument(words) for name, words in timer.arguments.items()}
        theirs = turn.but(actor_file=timer.actor_file, action_arguments=typed)
        hook = {"do": timer.steps}
        yield from _fire_or_report(theirs, tick, hook, *timers.owner_of(theirs, timer))


def _fire(turn: Turn, tick: int, hook: object, owner: do_lists.Owner, room: Room) -> list[Event]:
    there = turn.but(place=room.path, told=[])
    room_hooks.fire(there, hook, room, owner)
    return [Event(tick, "", each, room.path) for each in there.told]


def _fire_or_report(
    turn: Turn, tick: int, hook: object, owner: do_lists.Owner, room: Room
) -> list[Event]:
    """Run a hook. If it is refused, that is the event: one faulty thing must not stop time."""
    try:
        with turn.attempt():
            return _fire(turn, tick, hook, owner, room)
    except CommandError as refusal:
        if turn.spend(1) > do_lists.MOST_STEPS:
            raise
        return [Event(tick, owner.name, f"Not carried out: {refusal}", room.path)]


@contextmanager
def _on_account(turn: Turn) -> Iterator[Turn]:
    """Each part of a tick may take as many steps as a command, but they all add up."""
    yield (part := turn.but(steps_taken=count()))
    if turn.spend(next(part.steps_taken)) > MOST_STEPS:
        raise CommandError(
            f"One TICK may take at most {MOST_STEPS:,} steps of do: lists. Try fewer ticks."
        )


def _act(turn: Turn, chance: Random) -> str:
    """Take the best offer, or one step toward it. Ties are settled by chance."""
    options = list(_options(turn))
    chance.shuffle(options)
    options.sort(key=lambda each: each[0].score - COST_OF_A_STEP * len(each[1]), reverse=True)
    for offer, way_there in options:
        chosen = f"{offer.action.verb.upper()} {offer.advertiser.name} ({offer.score:g})"
        try:
            with turn.attempt():
                if way_there:
                    return f"walks to {movement.walk(turn, way_there[0]).path}, to {chosen}"
                thing = offer.advertiser
                name = reach.address_of(turn, thing) if isinstance(thing, Thing) else "here"
                turn.perform(f'{offer.action.verb} "{name}"')
                return chosen
        except CommandError:
            continue
    return ""


def _options(turn: Turn) -> Iterator[tuple[Offer, list[Exit]]]:
    for room, way_there in islice(routes.outward(turn), ROOMS_CONSIDERED):
        carried = [] if way_there else reach.carried(turn)
        advertisers: list[actions.Advertiser] = [*carried, *reach.in_sight(turn, room)]
        for advertiser in advertisers + ([room] if light.can_see(turn, room) else []):
            for offer in actions.offers(turn, advertiser):
                if not offer.barred_by and offer.score > 0 and _is_for(turn, offer):
                    yield offer, way_there


def _is_for(turn: Turn, offer: Offer) -> bool:
    """`interests` keeps a character to the verbs that it lists: a cat does not make tea."""
    if offer.action.verb == "look":  # Always our command, so it would never fill a need.
        return False
    return not turn.actor.interests or offer.action.verb in turn.actor.interests
