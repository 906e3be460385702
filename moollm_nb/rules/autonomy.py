"""How a character decides what to do: it takes the best offer, or one step toward it."""

from operator import itemgetter
from random import Random

from moollm_nb.rules import actions, inline_things, movement, needs
from moollm_nb.rules.market import Advert, Market
from moollm_nb.rules.turn import Turn
from moollm_nb.world.errors import CommandError
from moollm_nb.world.exits import Exit

COST_OF_A_STEP = 2  # Points off an offer's score, for each room away that it is.

Option = tuple[float, float, Advert, list[Exit]]  # Its worth from here, its score, and the way.


def act(turn: Turn, market: Market, tick: int) -> str:
    """Do what appeals most and can be done, and say what that was."""
    options = _options(turn, market)
    if len(options) > 1:
        Random(f"{turn.seed} {tick} {turn.actor_file}").shuffle(options)  # This settles ties.
        options.sort(key=itemgetter(0), reverse=True)
    for _, score, advert, way_there in options:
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
        if not adverts:
            continue
        cost = COST_OF_A_STEP * len(way_there)
        found = [
            (score - cost, score, each, way_there)
            for each in adverts
            if each.character_file != me and (score := scores[each.like]) > 0
        ]
        if len({each.place for each in adverts}) < len(adverts):
            found.sort(key=lambda each: (each[2].place, -each[1]))  # As each one's pie has them.
        options += found
    return options


class _Scores(dict[Advert, float]):
    """What each kind of advert is worth to one character just now. One that is barred has 0."""

    def __init__(self, turn: Turn, interests: set[str]) -> None:
        self._turn, self._interests = turn, interests

    def __missing__(self, advert: Advert) -> float:
        turn, action = self._turn, advert.action
        if self._interests and action.verb not in self._interests:  # A cat does not make tea.
            score = 0.0
        elif action.fixed_terms:
            score = sum([action.base_score, *needs.points(turn, action.satisfies)])
        else:
            offer = actions.offer(turn, advert.advertiser_now(turn), action)
            score = 0 if offer.barred_by else offer.score
        self[advert] = score
        return score


def _take_up(turn: Turn, advert: Advert, market: Market) -> None:
    action = advert.action
    is_only_needs = action.fixed_terms and not (action.steps or action.function)
    advertiser = advert.advertiser if is_only_needs else advert.advertiser_now(turn)
    turn.interpreter.perform_action(
        turn.but(is_nested=True), market.room_of(turn), advertiser, action
    )
