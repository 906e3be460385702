"""How a character decides what to do: it takes the best offer, or one step toward it."""

from operator import attrgetter, itemgetter
from random import Random

from moollm_nb.rules import actions, inline_things, movement
from moollm_nb.rules.market import Advert, Market
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError
from moollm_nb.world.exits import Exit

COST_OF_A_STEP = 2  # Points off an offer's score, for each room away that it is.

Option = tuple[float, float, Advert, list[Exit]]  # Its worth from here, its score, and the way.
_WORTH = itemgetter(0)


def act(turn: Turn, market: Market, tick: int) -> str:
    """Do what appeals most and can be done, and say what that was."""
    seed = f"{turn.seed} {tick} {turn.actor_file}"
    for _, score, advert, way_there in _best_first(_options(turn, market), seed):
        chosen = f"{advert.action.verb.upper()} {advert.advertiser.name} ({score:g})"
        try:
            with turn.attempt():
                if way_there:
                    return f"walks to {movement.walk(turn, way_there[0]).path}, to {chosen}"
                _take_up(turn, advert, market)
                return chosen
        except CommandError:
            continue
    return ""


def give_files_to_npcs(turn: Turn) -> None:
    """Give a file to each autonomous character in a room's `npcs` map, so that it can move."""
    for room in turn.atlas.rooms_with("npcs"):
        for each in room.characters:
            if each.is_inline and each.is_autonomous:
                inline_things.give_npc_a_file(turn, each, room)


def _options(turn: Turn, market: Market) -> list[Option]:
    me = turn.actor_file
    scores = _Scores(turn, (market.characters().get(me) or turn.actor).interests)
    options: list[Option] = []
    for adverts, way_there in market.within_reach(turn):
        cost = COST_OF_A_STEP * len(way_there)
        found = [
            (score - cost, score, each, way_there)
            for each in adverts
            if each.character_file != me and (score := scores[each.like]) > 0
        ]
        if any(map(attrgetter("is_one_of_several"), adverts)):
            found.sort(key=lambda each: (each[2].place, -each[1]))  # As each one's pie has them.
        options += found
    return options


def _best_first(options: list[Option], seed: str) -> list[Option]:
    """Sort options by their worth. Ties are settled by chance."""
    if len(set(map(_WORTH, options))) < len(options):
        Random(seed).shuffle(options)
    return sorted(options, key=_WORTH, reverse=True)


class _Scores(dict[Advert, float]):
    """What each kind of advert is worth to one character just now. One that is barred has 0."""

    def __init__(self, turn: Turn, interests: set[str]) -> None:
        self._turn, self._interests = turn, interests

    def __missing__(self, advert: Advert) -> float:
        turn, action = self._turn, advert.action
        score = 0.0
        if not self._interests or action.verb in self._interests:  # A cat does not make tea.
            owner = advert.advertiser if action.fixed_terms else advert.advertiser_now(turn)
            score = actions.score_unless_barred(turn, owner, action)
        self[advert] = score
        return score


def _take_up(turn: Turn, advert: Advert, market: Market) -> None:
    action = advert.action
    is_only_needs = action.fixed_terms and not (action.steps or action.function)
    advertiser = advert.advertiser if is_only_needs else advert.advertiser_now(turn)
    turn.interpreter.perform_action(
        turn.but(is_nested=True), market.room_of(turn), advertiser, action
    )
