"""Actions: things advertise verbs with scores, and pie menus offer them."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from moollm_nb.commands import hooks
from moollm_nb.commands.acting import quoted
from moollm_nb.commands.reply import Choice, Menu, Reply, Table
from moollm_nb.commands.vocabulary import command
from moollm_nb.rules import actions, knowledge, reach, ways
from moollm_nb.rules.turn import Turn
from moollm_nb.world.exits import BEARINGS, Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing

_SYNONYMS = {"take": "get", "look": "examine"}


@command("pie [THING]", reads=True)
def pie(turn: Turn, thing: Thing | None) -> Reply:
    """Offer a thing's actions by score, the best as the default. Alone, the room's compass."""
    if thing:
        return Reply(Menu(thing.name, choices_for(turn, thing)))
    exits = [_walking(turn, way) for way in ways.ways_from(turn, turn.here)]
    things = [
        Choice(each.name, hint=_opening(each.description), submenu=choices_for(turn, each))
        for each in reach.in_sight(turn)
    ]
    own = [_offered(turn, each, "here") for each in _offers(turn, turn.here)]
    here = [Choice("This room", submenu=_ranked(turn, own))] if own else []
    return Reply(Menu(turn.here.name, (*exits, *things, *here)))


@command("why ANYTHING", "why NAME", character=True)
def why(turn: Turn, what: Thing | Room | Exit | str) -> Reply:
    """Show the arithmetic behind a thing's scores, or why goods or an item went where they did."""
    name = what.id if isinstance(what, Thing) else what.path if isinstance(what, Room) else what
    explanation = hooks.explanation_of.first(turn, name) if isinstance(name, str) else None
    routed = explanation.blocks if explanation else ()
    if isinstance(what, str):
        return Reply(*routed) if routed else why(turn, reach.find(turn, what))
    offers = [] if isinstance(what, Exit) else actions.offers(turn, what)
    rows = tuple(
        (
            each.action.verb.upper(),
            "barred" if each.barred_by else f"{each.score:g}",
            each.arithmetic,
        )
        for each in offers
    )
    table = Table(("Action", "Score", "Why"), rows)
    return Reply(
        table if offers else "" if routed else f"{what.name} advertises nothing.",
        *routed,
        value=offers,
    )


def choices_for(turn: Turn, thing: Thing) -> tuple[Choice, ...]:
    """What a thing advertises, and the handling that any such thing allows."""
    address = quoted(reach.address_of(turn, thing))
    offered = {
        _SYNONYMS.get(each.action.verb, each.action.verb): _offered(turn, each, address)
        for each in _offers(turn, thing)
    }
    for verb, score, possible in _handling(turn, thing):
        if verb in offered and not possible:
            offered[verb] = replace(offered[verb], enabled=False)
        elif possible:
            offered.setdefault(verb, Choice(verb.upper(), f"{verb} {address}", score=score))
    return _ranked(turn, list(offered.values()))


def _handling(turn: Turn, thing: Thing) -> Iterator[tuple[str, float, bool]]:
    """Our own verbs, with the scores that they have unless the thing gives its own."""
    held = thing in reach.carried(turn)
    yield "examine", 40, True
    if not thing.is_only_listed and not isinstance(thing, Character):
        yield "get", 45, thing.portable and not held
        yield "drop", 20, thing.portable and held
    yield from chain.from_iterable(hooks.pie_verbs.answers(turn, thing))
    if thing.is_room:
        yield "enter", 65, True
    elif thing.is_card:
        yield "activate", 65, True
    elif knowledge.seen_in(turn, thing) or (turn.game and thing.is_shut and not thing.locked):
        yield "open", 42, True
    if turn.game and thing.locked:
        yield "unlock", 42, True
    if thing.is_light_source:
        yield "light", 60, not thing.is_lit
        yield "extinguish", 30, thing.is_lit


def _offers(turn: Turn, advertiser: actions.Advertiser) -> list[actions.Offer]:
    """Return what is advertised. A game does not show what cannot be done yet."""
    return [each for each in actions.offers(turn, advertiser) if not (turn.game and each.barred_by)]


def _offered(turn: Turn, offer: actions.Offer, address: str) -> Choice:
    verb = offer.action.verb
    typed = "examine" if verb == "look" else verb
    arithmetic = "" if turn.game else offer.arithmetic
    hint = "\n".join(filter(None, (_opening(offer.action.description), arithmetic)))
    return Choice(
        verb.upper(), f"{typed} {address}", hint, offer.score, enabled=not offer.barred_by
    )


def _ranked(turn: Turn, choices: list[Choice]) -> tuple[Choice, ...]:
    if turn.game:  # To rank them by score would be to say which one is the answer.
        plain = (replace(each, score=None, default=each.label == "EXAMINE") for each in choices)
        return tuple(
            sorted(plain, key=lambda each: (not each.default, not each.enabled, each.label))
        )
    best = max(choices, key=lambda each: (each.enabled, each.score or 0))
    ranked = sorted(choices, key=lambda each: (not each.enabled, -(each.score or 0)))
    return tuple(replace(each, default=each is best and each.enabled) for each in ranked)


def _walking(turn: Turn, way: Exit) -> Choice:
    why = "" if turn.game else f": {way.dead_end}"
    state = "Locked. " if way.locked else "" if way.target else f"Leads nowhere{why}. "
    hint = state + _opening(way.description)
    verb = "unlock" if way.locked else "go"
    label = f"unlock {way.name}" if way.locked else way.name
    return Choice(
        label,
        f"{verb} {quoted(way.name)}",
        hint,
        enabled=bool(way.target),
        bearing=BEARINGS.get(way.name),
    )


def _opening(description: str) -> str:
    paragraph = " ".join(description.partition("\n\n")[0].split())
    return paragraph if len(paragraph) <= 160 else paragraph[:159].rpartition(" ")[0] + "…"
