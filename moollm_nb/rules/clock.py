"""Time. On each tick needs drain, and every autonomous character does what appeals most."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, count, islice
from random import Random

from msgspec import Struct

from moollm_nb.rules import actions, hooks, light, movement, needs, reach, routes
from moollm_nb.rules.actions import Offer
from moollm_nb.rules.turn import Turn
from moollm_nb.storage import records
from moollm_nb.world.errors import CommandError
from moollm_nb.world.exits import Exit
from moollm_nb.world.things import Thing

MOST_TICKS = 1000
MOST_STEPS = 50_000  # Of `do:` lists, by everybody in all the ticks of one TICK.
ROOMS_CONSIDERED = 30
COST_OF_A_STEP = 2  # Points off an offer's score, for each room away that it is.


class Clock(Struct, frozen=True):
    tick: int = 0


@dataclass(frozen=True)
class Event:
    tick: int
    who: str
    what: str


def now(turn: Turn) -> int:
    return records.load(turn.files, "world", "clock", Clock).tick


def advance(turn: Turn, ticks: int) -> list[Event]:
    if ticks > MOST_TICKS:
        raise CommandError(f"One TICK may advance at most {MOST_TICKS:,} ticks.")
    everyone, start = turn.atlas.characters(), now(turn)
    needy = [turn.taken_by(each) for each in everyone if each.needs]
    free = [each for each in everyone if each.is_autonomous and each != turn.actor]
    events = []
    for each in needy:
        needs.note(each, start)
    for tick in range(start + 1, start + ticks + 1):
        records.save(turn.files, "world", "clock", Clock(tick))
        for each in needy:
            needs.decay(each)
        for character in free:
            with _on_account(turn.taken_by(character).but(told=[])) as unseen:
                if what := _act(unseen, Random(f"{turn.seed} {tick} {character.path}")):
                    events.append(Event(tick, character.name, what))
        told = len(turn.told)
        with _on_account(turn) as rooms_turn:
            moves = list(chain.from_iterable(hooks.on_tick.answers(rooms_turn, tick)))
        events += [
            Event(tick, who, what)
            for who, what in moves + [("", each) for each in turn.told[told:]]
        ]
        del turn.told[told:]
        for each in needy:
            needs.note(each, tick)
    return events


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
