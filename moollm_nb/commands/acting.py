"""Actions: the verbs that things advertise, and the pie menus that offer them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from moollm_nb.commands.parsing import Words
from moollm_nb.commands.registry import command
from moollm_nb.commands.reply import Block, Choice, Menu, Reply, Text
from moollm_nb.rules import actions, reach, ways
from moollm_nb.rules.actions import Advertiser
from moollm_nb.rules.turn import Turn
from moollm_nb.world import contents, values
from moollm_nb.world.actions import Action, actions_of
from moollm_nb.world.errors import CommandError, NoMatch, either
from moollm_nb.world.exits import BEARINGS, Exit
from moollm_nb.world.rooms import Room
from moollm_nb.world.things import Character, Thing

_SYNONYMS = {"take": "get", "look": "examine"}


@dataclass(frozen=True)
class Deed:
    """An action, whose it is, and what it is done to if that is something else."""

    advertiser: Advertiser
    action: Action
    target: Thing | None = None


@command("pie [THING]")
def pie(turn: Turn, thing: Thing | None) -> Reply:
    """Offer a thing's actions by score, the best as the default. Alone, the room's compass."""
    if thing:
        return Reply(Menu(thing.name, choices_for(turn, thing)))
    exits = [_walking(way) for way in ways.ways_from(turn, turn.here)]
    things = [
        Choice(each.name, hint=_opening(each.description), submenu=choices_for(turn, each))
        for each in reach.in_sight(turn)
    ]
    own = [_offered(each, "here") for each in actions.offers(turn, turn.here)]
    here = [Choice("This room", submenu=_ranked(own))] if own else []
    return Reply(Menu(turn.here.name, (*exits, *things, *here)))


def choices_for(turn: Turn, thing: Thing) -> tuple[Choice, ...]:
    """What a thing advertises, and the handling that any such thing allows."""
    address = quoted(reach.address_of(turn, thing))
    offered = {
        _SYNONYMS.get(each.action.verb, each.action.verb): _offered(each, address)
        for each in actions.offers(turn, thing)
    }
    for verb, score, possible in _handling(turn, thing):
        if verb in offered and not possible:
            offered[verb] = replace(offered[verb], enabled=False)
        elif possible:
            offered.setdefault(verb, Choice(verb.upper(), f"{verb} {address}", score=score))
    return _ranked(list(offered.values()))


def quoted(name: str) -> str:
    return f'"{name}"' if " " in name and '"' not in name else name


def act(turn: Turn, deed: Deed) -> Reply:
    actions.check(turn, deed.advertiser, deed.action)
    heading = f"{deed.action.verb.upper()} {(deed.target or deed.advertiser).name}"
    about = deed.action.description
    return Reply(f"{heading}: {about}" if about else f"{heading}.", *outcome(turn, deed))


def with_its_action(
    turn: Turn, thing: Thing, verbs: Iterable[str], work: Callable[[], Reply]
) -> Reply:
    """Do the work of a handling verb. If the thing advertises that verb, show its text too."""
    action = actions.action_for(thing, *verbs)
    if action is None:
        return work()
    actions.check(turn, thing, action)
    reply = work()
    now = reply.value if isinstance(reply.value, Thing) and not reply.value.is_activation else thing
    return Reply(*reply.blocks, *outcome(turn, Deed(now, action)), value=reply.value)


def outcome(turn: Turn, deed: Deed) -> list[Block]:
    """The author's text. An `effect` is prose, so it is shown as a note and never as done."""
    action = deed.action
    blocks: list[Block] = [Text(action.response)] if action.response else []
    if action.effect:
        blocks.append(Text(f"Author's note, not carried out: {action.effect}", "aside"))
    return blocks


def on_a_named_thing(turn: Turn, words: Words, loosely: bool) -> Deed | None:
    """`VERB thing`, where the thing advertises the verb. Loosely, more words may follow."""
    verb = values.fold(words[0])
    if not loosely and not any(actions.action_for(each, verb) for each in _things(turn)):
        return None
    longest = min(len(words), 12)
    for end in range(longest, 1, -1) if loosely else [len(words)]:
        thing = _thing_named(turn, words.name(1, end), advertising=verb)
        if thing and (action := actions.action_for(thing, verb)):
            return Deed(thing, action)
    return None


def any_deed(turn: Turn, words: Words, loosely: bool) -> Deed | None:
    """A verb that a thing does not handle passes to the room, and then to the rooms around it."""
    verb, rest = values.fold(words[0]), words.name(1)
    if deed := on_a_named_thing(turn, words, loosely):
        return deed
    target = _thing_named(turn, rest)
    if not target and rest.lower() != "here" and (loosely or not rest):
        for each in (values.fold(words.line), verb):  # TURN ON may be written as two words.
            if deed := _only_advertiser(turn, each):
                return deed
    for room in _rooms(turn):
        if (action := actions.action_for(room, verb)) and (
            loosely or target or rest in ("", "here")
        ):
            return Deed(room, action, target)
    if target and loosely and verb in advertised_verbs(turn):
        raise CommandError(f"{target.name} does not offer {verb.upper()}. See: pie {target.id}")
    return None


def advertised_verbs(turn: Turn) -> list[str]:
    advertisers: list[Advertiser] = [*_things(turn), *_rooms(turn)]
    return [
        action.verb
        for each in advertisers
        for action in actions_of(each.sheet)
        if not action.hidden
    ]


def _only_advertiser(turn: Turn, verb: str) -> Deed | None:
    found = [
        (address, each) for address, each in reach.at_hand(turn) if actions.action_for(each, verb)
    ]
    if len(found) > 1:
        raise CommandError(f"Which: {either(f'{verb} {quoted(address)}' for address, _ in found)}?")
    action = actions.action_for(found[0][1], verb) if found else None
    return Deed(found[0][1], action) if action else None


def _thing_named(turn: Turn, text: str, advertising: str = "") -> Thing | None:
    def fits(thing: Thing) -> bool:
        return not advertising or actions.action_for(thing, advertising) is not None

    try:
        return reach.find(turn, text, only=fits) if text else None
    except NoMatch:
        return None


def _things(turn: Turn) -> list[Thing]:
    return [*reach.carried(turn), *reach.in_sight(turn)]


def _rooms(turn: Turn) -> Iterator[Room]:
    room: Room | None = turn.here
    while room:
        yield room
        room = room.parent


def _handling(turn: Turn, thing: Thing) -> Iterator[tuple[str, float, bool]]:
    """Our own verbs, with the scores that they have unless the thing gives its own."""
    held = thing in reach.carried(turn)
    yield "examine", 40, True
    if thing.form != "listed" and not isinstance(thing, Character):
        yield "get", 45, thing.portable and not held
        yield "drop", 20, thing.portable and held
    if thing.is_room:
        yield "enter", 65, True
    elif thing.is_card:
        yield "activate", 65, True
    elif contents.open_contents(turn.atlas, thing):
        yield "open", 42, True
    if thing.is_light_source:
        yield "light", 60, not thing.is_lit
        yield "extinguish", 30, thing.is_lit


def _offered(offer: actions.Offer, address: str) -> Choice:
    verb = offer.action.verb
    typed = "examine" if verb == "look" else verb
    hint = "\n".join(filter(None, (_opening(offer.action.description), offer.arithmetic)))
    return Choice(
        verb.upper(), f"{typed} {address}", hint, offer.score, enabled=not offer.barred_by
    )


def _ranked(choices: list[Choice]) -> tuple[Choice, ...]:
    best = max(choices, key=lambda each: (each.enabled, each.score or 0))
    ranked = sorted(choices, key=lambda each: (not each.enabled, -(each.score or 0)))
    return tuple(replace(each, default=each is best and each.enabled) for each in ranked)


def _walking(way: Exit) -> Choice:
    state = "Locked. " if way.locked else "" if way.target else f"Leads nowhere: {way.dead_end}. "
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
